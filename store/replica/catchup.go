package replica

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"strings"
	"time"

	pb "go.etcd.io/raft/v3/raftpb"

	"github.com/cometmq/cometmq/store/commitlog"
)

const (
	incomingPrefix = "incoming-"
	baseChunkBytes = 1 << 20
	baseChunkLimit = 30 * time.Second
)

var errInstalling = errors.New("a base is being installed")

// baseOffer is the master's word that it no longer has the entries which this replica needs next.
//
// Raft is not given the offer, since a base can take long to fetch. The replica fetches it while
// the session goes on, then restarts Raft on a log that begins at the base. From there the master
// sends entries as usual.
type baseOffer struct {
	fromID     int
	fromRaftID uint64
	index      uint64
	term       uint64
}

// baseRequest asks for the next chunk of a base. An empty reply is the end of the file.
type baseRequest struct {
	Index  uint64 `json:"index"`
	Offset int64  `json:"offset"`
	// Rejected instead says that the whole file failed its checks.
	Rejected bool `json:"rejected,omitempty"`
}

func (s *session) noteOffer(fromID int, m *pb.Message) {
	at := m.GetSnapshot().GetMetadata()
	select {
	case s.offers <- baseOffer{fromID, m.GetFrom(), at.GetIndex(), at.GetTerm()}:
	default:
	}
}

// neededBy is false for a log that reaches the base. Its later entries may count toward a majority,
// so it must not be thrown away.
func (o baseOffer) neededBy(log *commitlog.Log) bool {
	term, err := log.Term(o.index)
	return errors.Is(err, commitlog.ErrPastEnd) || err == nil && term != o.term
}

func (r *Replica) readBase(request baseRequest) ([]byte, error) {
	base, path := r.options.Machine.Base()
	if base.Index != request.Index || path == "" || request.Offset < 0 {
		return nil, fmt.Errorf("the base is at entry %d, not %d", base.Index, request.Index)
	}
	if request.Rejected {
		// The fault may lie with this copy, and the next master has its own.
		r.options.Log.Error().Str("file", path).Msg("a replica found the base checkpoint damaged; handing over")
		return nil, r.beginTransfer(0)
	}
	f, err := r.options.FS.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	chunk := make([]byte, baseChunkBytes)
	n, err := f.ReadAt(chunk, request.Offset)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return chunk[:n], err
}

// fetchBase goes on from where an earlier attempt, or an earlier process, stopped.
func (r *Replica) fetchBase(s *session, offer baseOffer) (path string, fetched bool) {
	if !offer.neededBy(s.log) {
		return "", false
	}
	name := fmt.Sprintf("%s%d-%x", incomingPrefix, offer.index, offer.fromRaftID)
	path = filepath.Join(r.options.Dir, name)
	_, err := r.removeIncoming(func(other string) bool { return other != name })
	if err == nil {
		err = r.download(s.ctx, offer, path)
	}
	if err != nil && s.ctx.Err() == nil {
		r.options.Log.Warn().Err(err).Msg("fetching the master's base checkpoint will be resumed")
	}
	return path, err == nil
}

func (r *Replica) download(ctx context.Context, offer baseOffer, path string) error {
	f, err := r.options.FS.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		f, err = r.options.FS.Create(path)
	}
	if err != nil {
		return err
	}
	defer func() { _ = f.Close() }()
	request := baseRequest{Index: offer.index}
	if request.Offset, err = f.Size(); err != nil {
		return err
	}
	for {
		callCtx, cancel := context.WithTimeout(ctx, baseChunkLimit)
		chunk, err := r.callJSON(callCtx, r.book.url(offer.fromID), callBase, request)
		cancel()
		if err != nil {
			return err
		}
		if _, err = f.WriteAt(chunk, request.Offset); err == nil {
			err = f.Sync()
		}
		if err != nil {
			_ = f.Truncate(0) // What it holds can no longer be trusted to reach the disk.
			return err
		}
		if len(chunk) == 0 {
			return nil
		}
		request.Offset += int64(len(chunk))
	}
}

// removeIncoming deletes the fetched files that are unwanted, and reports whether any may be left.
func (r *Replica) removeIncoming(unwanted func(name string) bool) (left bool, err error) {
	names, err := r.options.FS.List(r.options.Dir)
	for _, name := range names {
		switch {
		case !strings.HasPrefix(name, incomingPrefix):
		case unwanted(name):
			err = errors.Join(err, r.options.FS.Remove(filepath.Join(r.options.Dir, name)))
		default:
			left = true
		}
	}
	return left || err != nil, err
}

// removePassedBases deletes what was fetched of a base that the log has reached after all, as it
// does under a master that has trimmed less. It reports whether to look again.
func (r *Replica) removePassedBases(s *session) bool {
	s.mu.Lock()
	applied := s.applied.Index
	s.mu.Unlock()
	left, _ := r.removeIncoming(func(name string) bool {
		var index uint64
		_, _ = fmt.Sscanf(name, incomingPrefix+"%d", &index)
		return index <= applied
	})
	return left
}

func (r *Replica) installBase(s *session, offer baseOffer, path string) (*session, error) {
	r.setWaiting("this replica is installing the master's base checkpoint")
	s.stop(errInstalling)
	if err := s.wait(); !errors.Is(err, errInstalling) {
		return nil, err
	}
	if offer.neededBy(s.log) {
		if err := r.install(offer, path); err != nil {
			return nil, err
		}
	}
	if _, err := r.removeIncoming(func(string) bool { return true }); err != nil {
		return nil, err
	}
	return r.restart()
}

func (r *Replica) install(offer baseOffer, path string) error {
	if err := r.state.update(func(next *state) { next.installing = offer.index }); err != nil {
		return err
	}
	switch at, err := r.options.Machine.Install(path); {
	case errors.Is(err, ErrDamaged):
		r.options.Log.Warn().Err(err).Msg("the master's base checkpoint will be fetched again")
		ctx, cancel := context.WithTimeout(r.ctx, r.options.Group.ElectionTimeout)
		defer cancel()
		_, _ = r.callJSON(ctx, r.book.url(offer.fromID), callBase, baseRequest{Index: offer.index, Rejected: true})
	case err != nil:
		return err
	case at.Index != offer.index:
		return fmt.Errorf("the base offered for entry %d is that of entry %d", offer.index, at.Index)
	default:
		r.applied = at
		r.options.Log.Info().Uint64("entry", at.Index).Msg("installed the master's base checkpoint")
	}
	return r.finishInstall(offer.index)
}

// finishInstall restarts the log at the base, if the machine got as far as installing it.
func (r *Replica) finishInstall(index uint64) error {
	if r.applied.Index == index {
		if err := r.newLog(); err != nil {
			return err
		}
	}
	return r.state.update(func(next *state) { next.installing = 0 })
}
