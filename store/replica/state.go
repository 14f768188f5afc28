package replica

import (
	"bytes"
	"errors"
	"io/fs"
	"math/rand/v2"
	"path/filepath"
	"sync"

	"github.com/cometmq/cometmq/store/internal/fault"
	"github.com/cometmq/cometmq/store/vfs"
)

const (
	stateName  = "replica"
	stateMagic = "COMETREP"
	stateBytes = 8 + 8*8 + 1 + 4
	// stateCopyAt puts the second copy in another disk block than the first.
	stateCopyAt = 4096
)

// state is what a replica must remember outside its log. The zero state is a missing or
// unreadable file.
type state struct {
	replicaID int
	// raftID is random and belongs to this directory: a wiped replica returns as a stranger.
	raftID uint64
	// groupID is 0 until the replica has founded or joined a group.
	groupID uint64
	term    uint64
	vote    uint64
	// commit is the index of the last change of members known to be committed.
	commit uint64
	// joined is the version of the first membership known to list raftID.
	joined uint64
	// installing is the index of a base that is being installed, after which the log restarts.
	installing uint64
	// wiping says that the log and the machine's state are being thrown away.
	wiping bool
}

// isNew reports that the replica has a Raft id and has never used it.
func (s state) isNew() bool { return s.raftID != 0 && s.groupID == 0 }

// newID is never 0, nor one of the ids that Raft reserves at the top of the range.
func newID() uint64 { return rand.Uint64N(1<<62) + 1 }

func (s state) encode() []byte {
	b := []byte(stateMagic)
	for _, field := range []uint64{uint64(s.replicaID), s.raftID, s.groupID, s.term, s.vote, s.commit, s.joined, s.installing} {
		b = order.AppendUint64(b, field)
	}
	if b = append(b, 0); s.wiping {
		b[len(b)-1] = 1
	}
	return order.AppendUint32(b, fault.Sum(b))
}

func parseState(b []byte) (state, bool) {
	const sumAt = stateBytes - 4
	if len(b) < stateBytes || string(b[:8]) != stateMagic || order.Uint32(b[sumAt:]) != fault.Sum(b[:sumAt]) {
		return state{}, false
	}
	field := func(i int) uint64 { return order.Uint64(b[8+8*i:]) }
	return state{
		replicaID: int(field(0)), raftID: field(1), groupID: field(2), term: field(3), vote: field(4),
		commit: field(5), joined: field(6), installing: field(7), wiping: b[sumAt-1] == 1,
	}, true
}

// stateFile keeps two copies of the state and overwrites one after the other. A torn write or a
// flipped bit leaves one intact, and voting needs no free disk space.
type stateFile struct {
	fs   vfs.FS
	path string

	saveMu sync.Mutex
	whole  bool // the file has its full length

	mu      sync.Mutex
	current state
}

func openStateFile(fsys vfs.FS, dir string) (*stateFile, error) {
	f := &stateFile{fs: fsys, path: filepath.Join(dir, stateName)}
	content, err := vfs.ReadFile(fsys, f.path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	f.whole = len(content) >= stateCopyAt+stateBytes
	found, ok := parseState(content)
	if !ok && f.whole {
		found, ok = parseState(content[stateCopyAt:])
	}
	if !ok {
		return f, nil
	}
	// What was read may be in the kernel's cache only, or the last good copy.
	if !f.whole || bytes.Equal(content[:stateBytes], content[stateCopyAt:][:stateBytes]) {
		err = f.save(found)
	} else {
		err = f.mend(found, content)
	}
	if err != nil {
		return nil, err
	}
	return f, fsys.SyncDir(dir)
}

// mend writes over the copy that differs from found before it touches the good one.
func (f *stateFile) mend(found state, content []byte) error {
	f.current = found
	if bytes.HasPrefix(content, found.encode()) {
		return f.overwrite(found, stateCopyAt, 0)
	}
	return f.overwrite(found, 0, stateCopyAt)
}

func (f *stateFile) get() state {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.current
}

func (f *stateFile) save(next state) error {
	return f.update(func(current *state) { *current = next })
}

func (f *stateFile) update(change func(*state)) (err error) {
	f.saveMu.Lock()
	defer f.saveMu.Unlock()
	next := f.get()
	change(&next)
	if f.whole {
		err = f.overwrite(next, 0, stateCopyAt)
	} else {
		content := make([]byte, stateCopyAt, stateCopyAt+stateBytes)
		copy(content, next.encode())
		err = vfs.ReplaceFile(f.fs, f.path, append(content, next.encode()...))
	}
	if err != nil {
		return err
	}
	f.whole = true
	f.mu.Lock()
	defer f.mu.Unlock()
	f.current = next
	return nil
}

func (f *stateFile) overwrite(next state, offsets ...int64) error {
	file, err := f.fs.Open(f.path)
	if err != nil {
		return err
	}
	for _, offset := range offsets {
		if err == nil {
			_, err = file.WriteAt(next.encode(), offset)
		}
		if err == nil {
			err = file.Sync()
		}
	}
	return errors.Join(err, file.Close())
}
