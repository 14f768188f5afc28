package replica

import (
	"bytes"
	"errors"
	"fmt"
	"sync"

	"go.etcd.io/raft/v3"
	pb "go.etcd.io/raft/v3/raftpb"

	"github.com/cometmq/cometmq/store/commitlog"
)

const (
	// maxRecentBytes bounds the entries that stay in memory after being written.
	maxRecentBytes = 64 << 20
	// recentBytesForPeers is how much of that is kept, once applied, for followers a little behind.
	recentBytesForPeers = 4 << 20
	// entryOverheadBytes is roughly what an entry takes in memory or on the wire besides its data.
	entryOverheadBytes = 128
)

// storage is the commit log as Raft's Storage. The entries that it returns are never mapped memory.
type storage struct {
	log     *commitlog.Log
	machine Machine
	hard    *pb.HardState
	conf    *pb.ConfState
	// unreadable is told of entries that could not be read.
	unreadable func(error)

	batch []commitlog.Entry // append's scratch space

	mu          sync.Mutex
	recent      []*pb.Entry // the end of the log
	recentBytes int
}

func weight(e *pb.Entry) int { return len(e.GetData()) + entryOverheadBytes }

func toLog(e *pb.Entry) commitlog.Entry {
	entryType := typeCommand
	if e.GetType() == pb.EntryConfChange {
		entryType = typeMembers
	}
	return commitlog.Entry{Index: e.GetIndex(), Term: e.GetTerm(), Type: entryType, Data: e.GetData()}
}

func fromLog(e commitlog.Entry) (*pb.Entry, error) {
	entry := &pb.Entry{Index: &e.Index, Term: &e.Term, Data: bytes.Clone(e.Data)}
	switch e.Type {
	case typeCommand:
	case typeMembers:
		entry.Type = pb.EntryConfChange.Enum()
	default:
		return nil, fmt.Errorf("entry %d has the unknown type %d: a newer release wrote it", e.Index, e.Type)
	}
	return entry, nil
}

func (s *storage) append(entries []*pb.Entry) error {
	s.batch = s.batch[:0]
	for _, e := range entries {
		s.batch = append(s.batch, toLog(e))
	}
	err := s.log.Append(s.batch)
	clear(s.batch)
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for n := len(s.recent); n > 0 && s.recent[n-1].GetIndex() >= entries[0].GetIndex(); n-- {
		s.recentBytes -= weight(s.recent[n-1])
		s.recent = s.recent[:n-1]
	}
	s.recent = append(s.recent, entries...)
	for _, e := range entries {
		s.recentBytes += weight(e)
	}
	s.evict(s.recent[len(s.recent)-1].GetIndex(), maxRecentBytes)
	return nil
}

// forget drops entries up to an index from memory, until keepBytes are left.
func (s *storage) forget(through uint64, keepBytes int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.evict(through, keepBytes)
}

func (s *storage) evict(through uint64, keepBytes int) {
	for s.recentBytes > keepBytes && s.recent[0].GetIndex() <= through {
		s.recentBytes -= weight(s.recent[0])
		s.recent[0] = nil
		s.recent = s.recent[1:]
	}
}

// from returns the entries in memory from an index on. The caller holds mu.
func (s *storage) from(index uint64) []*pb.Entry {
	if len(s.recent) == 0 || index < s.recent[0].GetIndex() {
		return nil
	}
	return s.recent[min(index-s.recent[0].GetIndex(), uint64(len(s.recent))):]
}

func (s *storage) InitialState() (*pb.HardState, *pb.ConfState, error) { return s.hard, s.conf, nil }
func (s *storage) FirstIndex() (uint64, error)                         { return s.log.First().Index + 1, nil }
func (s *storage) LastIndex() (uint64, error)                          { return s.log.Last().Index, nil }

func (s *storage) Term(index uint64) (uint64, error) {
	s.mu.Lock()
	if recent := s.from(index); len(recent) > 0 {
		defer s.mu.Unlock()
		return recent[0].GetTerm(), nil
	}
	s.mu.Unlock()
	term, err := s.log.Term(index)
	return term, s.forRaft(err)
}

func (s *storage) Entries(lo, hi, maxSize uint64) ([]*pb.Entry, error) {
	entries := make([]*pb.Entry, 0, min(hi-lo, 1024))
	var size uint64
	// take reports whether more entries are wanted. The first is taken whatever its size.
	take := func(e *pb.Entry) bool {
		if size += uint64(weight(e)); size > maxSize && len(entries) > 0 {
			return false
		}
		entries = append(entries, e)
		return e.GetIndex()+1 < hi
	}
	s.mu.Lock()
	for _, e := range s.from(lo) {
		if !take(e) {
			break
		}
	}
	s.mu.Unlock()
	if len(entries) > 0 {
		return entries, nil
	}
	var entryErr error
	err := s.log.Scan(lo-1, func(stored commitlog.Entry) bool {
		var e *pb.Entry
		e, entryErr = fromLog(stored)
		return entryErr == nil && take(e)
	})
	if err = errors.Join(err, entryErr); err != nil {
		return nil, s.forRaft(err)
	}
	return entries, nil
}

// forRaft turns a failure into ErrCompacted, the only one that Raft survives when it reads for a
// follower. Where it cannot do without the entries it panics, and the session ends.
func (s *storage) forRaft(err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, commitlog.ErrPastEnd):
		return raft.ErrUnavailable
	case !errors.Is(err, commitlog.ErrTrimmed):
		s.unreadable(err)
	}
	return raft.ErrCompacted
}

// Snapshot only names the base. The follower fetches it: see baseOffer.
func (s *storage) Snapshot() (*pb.Snapshot, error) {
	base, _ := s.machine.Base()
	if base.Index == 0 || base.Index < s.log.First().Index {
		return nil, raft.ErrSnapshotTemporarilyUnavailable
	}
	return &pb.Snapshot{Metadata: &pb.SnapshotMetadata{Index: &base.Index, Term: &base.Term}}, nil
}
