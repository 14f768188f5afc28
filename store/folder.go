package store

import (
	"errors"
	"io/fs"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/cometmq/cometmq/store/checkpoint"
	"github.com/cometmq/cometmq/store/consumequeue"
	"github.com/cometmq/cometmq/store/internal/fault"
	"github.com/cometmq/cometmq/store/replica"
	"github.com/cometmq/cometmq/store/vfs"
)

// The parts of a data directory. All but the log's folder can be rebuilt from it.
const (
	logDir      = "commitlog"
	baseDir     = logDir + "/base"
	queuesDir   = "consumequeue"
	indexDir    = "index"
	tablesFile  = indexDir + "/tables.db"
	configDir   = "config"
	rebuildFile = configDir + "/REBUILD"
)

// The sections of a checkpoint. A full one has rows in place of the three that describe derived files.
const (
	ledgerSection      = "ledger"
	spansSection       = "queues"
	queueFilesSection  = "queue-files"
	indexFilesSection  = "index-files"
	tableNumberSection = "table-version"
	rowsSection        = "rows"
	machinePrefix      = "machine/"
)

func (o *Options) path(part string) string { return filepath.Join(o.Dir, filepath.FromSlash(part)) }

// folder is the checkpoint files of a data directory.
//
// An ordinary checkpoint describes this replica's derived files. A full one is taken at each mark
// and stands alone; when the log is trimmed to its mark it becomes the base, from which the log
// can be replayed here or on another replica.
type folder struct {
	options                   *Options
	checkpoints, marks, bases checkpoint.Series

	// base is the zero Point until the log has been trimmed.
	base atomic.Pointer[replica.Point]
	// pin is held for reading by whoever needs the base and the log behind it to stay.
	pin sync.RWMutex
	// spared says that expired files were left because of the pin.
	spared atomic.Bool
	// damage is what a read found in a derived file.
	damage atomic.Pointer[error]
}

func newFolder(o *Options) *folder {
	f := &folder{
		options:     o,
		checkpoints: checkpoint.Series{FS: o.FS, Dir: o.path(configDir), Prefix: "checkpoint-"},
		marks:       checkpoint.Series{FS: o.FS, Dir: o.path(baseDir), Prefix: "mark-"},
		bases:       checkpoint.Series{FS: o.FS, Dir: o.path(baseDir), Prefix: "base-"},
	}
	f.base.Store(&replica.Point{})
	return f
}

func (f *folder) prepare() error {
	return errors.Join(f.checkpoints.Prepare(), f.marks.Prepare(), f.bases.Prepare())
}

// takeSpared reports, once, that files which were left because of the pin can go now.
func (f *folder) takeSpared() bool {
	if !f.spared.Load() || !f.pin.TryLock() {
		return false
	}
	defer f.pin.Unlock()
	return f.spared.Swap(false)
}

// fullBytes is the size of the full checkpoint at an index, or 0 if there is none.
func (f *folder) fullBytes(index uint64) int64 {
	info, err := f.options.FS.Stat(f.marks.Path(index))
	if err != nil {
		info, _ = f.options.FS.Stat(f.bases.Path(index))
	}
	return info.Size
}

func everyIndex(uint64) bool { return true }

// discardCheckpoints makes the next recovery start from the base.
func (f *folder) discardCheckpoints() error {
	if err := f.checkpoints.RemoveIf(everyIndex); err != nil {
		return err
	}
	if err := f.options.FS.Remove(f.options.path(rebuildFile)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	f.damage.Store(nil)
	return nil
}

func (f *folder) requestRebuild(cause error) {
	if f.damage.CompareAndSwap(nil, &cause) {
		err := vfs.ReplaceFile(f.options.FS, f.options.path(rebuildFile), []byte(cause.Error()+"\n"))
		f.options.Log.Error().Err(errors.Join(cause, err)).Msg("a derived file is damaged: restart the broker to rebuild it from the log")
	}
}

// saved is a checkpoint file's content, without the rows of a full one.
type saved struct {
	ledger   ledger
	spans    consumequeue.Capture
	sections map[string][]byte
	machine  map[string][]byte
}

// readSaved reads and verifies a whole checkpoint file.
func readSaved(fsys vfs.FS, path string) (saved, error) {
	s := saved{sections: map[string][]byte{}, machine: map[string][]byte{}}
	err := checkpoint.Read(fsys, path, func(name string, data []byte) error {
		if file, ok := strings.CutPrefix(name, machinePrefix); ok {
			s.machine[file] = data
		} else if name != rowsSection {
			s.sections[name] = data
		}
		return nil
	})
	if errors.Is(err, fs.ErrNotExist) {
		return saved{}, fault.Damaged("%s is missing", path)
	} else if err != nil {
		return saved{}, err
	}
	if s.ledger, err = decodeLedger(s.sections[ledgerSection]); err != nil {
		return saved{}, err
	}
	s.spans, err = consumequeue.DecodeCapture(s.sections[spansSection])
	return s, err
}

// readBasePoint reads only the first section of the newest base, so that a start does not wait for
// a large one. If that is damaged, only the index is known.
func (f *folder) readBasePoint() (replica.Point, error) {
	indexes, err := f.bases.List()
	if err != nil || len(indexes) == 0 {
		return replica.Point{}, err
	}
	point := replica.Point{Index: indexes[len(indexes)-1]}
	err = checkpoint.Read(f.options.FS, f.bases.Path(point.Index), func(_ string, data []byte) error {
		l, err := decodeLedger(data)
		if err != nil {
			return err
		}
		point = l.point
		return fs.SkipAll
	})
	if errors.Is(err, ErrDamaged) || errors.Is(err, fs.SkipAll) {
		return point, nil
	}
	return point, err
}

// promote makes the full checkpoint at path the base.
func (f *folder) promote(path string, point replica.Point) error {
	if err := f.options.FS.Rename(path, f.bases.Path(point.Index)); err != nil {
		return err
	}
	f.base.Store(&point)
	return f.options.FS.SyncDir(f.bases.Dir)
}
