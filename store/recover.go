package store

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/cometmq/cometmq/store/checkpoint"
	"github.com/cometmq/cometmq/store/internal/fault"
	"github.com/cometmq/cometmq/store/replica"
	"github.com/cometmq/cometmq/store/vfs"
)

// recover loads the newest checkpoint that is whole, or else the base, and returns the point from
// which to replay. The log starts at logStart. ErrDamaged means that neither can be used.
func (a *applier) recover(logStart replica.Point) (replica.Point, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	o, f := &a.store.options, a.store.folder
	if err := f.prepare(); err != nil {
		return replica.Point{}, err
	}
	base, err := f.readBasePoint()
	if err != nil {
		return replica.Point{}, err
	}
	f.base.Store(&base)
	indexes, err := f.checkpoints.List()
	if err != nil {
		return replica.Point{}, err
	}
	rebuild, err := vfs.Exists(o.FS, o.path(rebuildFile))
	if err != nil {
		return replica.Point{}, err
	}
	for _, at := range slices.Backward(indexes) {
		if rebuild || at < max(base.Index, logStart.Index) {
			break
		}
		err := a.loadCheckpoint(at, max(base.Position, logStart.Position))
		if err == nil {
			if base.Position < logStart.Position || base.Index != 0 && base.Position == 0 {
				o.Log.Error().Str("folder", f.bases.Dir).
					Msg("the base checkpoint is damaged or missing: until the next trim this replica cannot be rebuilt, copied or backed up")
				f.base.Store(new(a.ledger.trimmed.Point))
			}
			a.store.checkpoints.resume(at)
			return a.ledger.point, f.checkpoints.RemoveIf(func(other uint64) bool { return other > at })
		}
		if !errors.Is(err, ErrDamaged) && !errors.Is(err, fs.ErrNotExist) {
			return replica.Point{}, err
		}
		o.Log.Warn().Err(err).Str("checkpoint", f.checkpoints.Path(at)).Msg("a checkpoint cannot be used, so more of the log is replayed")
	}
	logEnd := a.store.Replica().Last()
	if n := len(indexes); n > 0 && indexes[n-1] > logEnd.Index {
		// It is the log that is lost or damaged. The replica refuses this point, and says why.
		return replica.Point{Index: indexes[n-1]}, nil
	}
	if base.Index < logStart.Index {
		return replica.Point{}, fault.Damaged("the log is trimmed to entry %d, and %s has no checkpoint from there: restore a backup",
			logStart.Index, f.bases.Dir)
	}
	if logEnd.Position > base.Position+uint64(o.policy().CheckpointBytes) {
		o.Log.Info().Uint64("bytes", logEnd.Position-base.Position).Msg("rebuilding the queues, the index and the tables from the log")
	}
	err = a.loadBase(base.Index)
	return a.ledger.point, err
}

func (a *applier) loadCheckpoint(at, floor uint64) error {
	from, err := readSaved(a.store.options.FS, a.store.folder.checkpoints.Path(at))
	if err != nil {
		return err
	}
	if err := a.replaceDerived(from, floor); err != nil {
		return err
	}
	return a.restore(from, floor)
}

// loadBase starts afresh from the base at an index, or with 0 from nothing.
func (a *applier) loadBase(at uint64) (err error) {
	fsys, f := a.store.options.FS, a.store.folder
	var from saved
	if at != 0 {
		if from, err = readSaved(fsys, f.bases.Path(at)); err != nil {
			return err
		}
	}
	if err := f.discardCheckpoints(); err != nil {
		return err
	}
	a.store.checkpoints.resume(0)
	if err := a.replaceDerived(from, 0); err != nil {
		return err
	}
	if at != 0 {
		err := checkpoint.Read(fsys, f.bases.Path(at), func(name string, data []byte) error {
			if name != rowsSection {
				return nil
			}
			return a.store.derived.Load().tables.Load(data, at)
		})
		if err != nil {
			return err
		}
	}
	err = a.restore(from, from.ledger.point.Position)
	// No checkpoint covers this state yet.
	a.captured.Index = 0
	return err
}

func (a *applier) replaceDerived(from saved, floor uint64) error {
	a.sound = false
	if err := a.store.derived.Load().close(); err != nil {
		return err
	}
	d, err := openDerived(&a.store.options, from, floor)
	if err == nil {
		a.store.derived.Store(d)
	}
	return err
}

func (a *applier) restore(from saved, floor uint64) error {
	s := a.store
	s.trimmed.Store(max(from.ledger.trimmed.Position, floor))
	s.clock.advance(from.ledger.timeMs)
	s.guard.checkpointBytes.Store(s.folder.fullBytes(from.ledger.lastMark().Index))
	if err := a.machine.Restore(from.machine); err != nil {
		return fmt.Errorf("%w: the checkpoint at entry %d: %w", ErrDamaged, from.ledger.point.Index, err)
	}
	a.ledger, a.sound = from.ledger, true
	a.captured, a.capturedAt, a.slots = a.ledger.point, s.clock.steady(), 0
	a.appliedIndex.Store(a.ledger.point.Index)
	a.appliedPosition.Store(a.ledger.point.Position)
	return nil
}

// Base implements replica.Machine.
func (a *applier) Base() (replica.Point, string) {
	f := a.store.folder
	if base := *f.base.Load(); base.Position != 0 {
		return base, f.bases.Path(base.Index)
	}
	return replica.Point{}, ""
}

// Install implements replica.Machine: it replaces all state with the master's base, or with nothing.
func (a *applier) Install(path string) (replica.Point, error) {
	f := a.store.folder
	var point replica.Point
	if path != "" {
		from, err := readSaved(a.store.options.FS, path)
		if errors.Is(err, ErrDamaged) {
			return replica.Point{}, fmt.Errorf("%w: %w", replica.ErrDamaged, err)
		} else if err != nil {
			return replica.Point{}, err
		}
		point = from.ledger.point
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	a.sound = false
	a.store.checkpoints.cancel()
	// In this order, whatever a crash leaves is either the old state or not taken for any.
	if err := errors.Join(f.prepare(), f.discardCheckpoints()); err != nil {
		return replica.Point{}, err
	}
	if err := errors.Join(f.marks.RemoveIf(everyIndex), f.bases.RemoveIf(everyIndex)); err != nil {
		return replica.Point{}, err
	}
	if f.base.Store(&replica.Point{}); path != "" {
		if err := f.promote(path, point); err != nil {
			return replica.Point{}, err
		}
	}
	return point, a.loadBase(point.Index)
}
