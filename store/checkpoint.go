package store

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/cometmq/cometmq/service/record"
	"github.com/cometmq/cometmq/store/checkpoint"
	"github.com/cometmq/cometmq/store/consumequeue"
	"github.com/cometmq/cometmq/store/table"
	"github.com/cometmq/cometmq/store/vfs"
)

// capture is all state as of one entry.
type capture struct {
	ledger   ledger
	atMark   bool
	derived  *derived
	queues   consumequeue.Capture
	index    int64
	tables   *table.Layer
	snapshot Snapshot
	// files is the encoded snapshot, kept for another try.
	files map[string][]byte
}

// checkpointWriter belongs to the checkpointer's goroutine.
type checkpointWriter struct {
	store *Store
	// previous is the index of the checkpoint before the next one.
	previous uint64
	// exported holds a hash of each readable file's content.
	exported map[string]uint64
	// unusable is the index of a mark whose full checkpoint was found damaged.
	unusable uint64
}

// write makes the log durable, then the derived files, and only then the checkpoint that names them.
func (w *checkpointWriter) write(c *capture) error {
	o, f, at := &w.store.options, w.store.folder, c.ledger.point.Index
	if err := c.encodeSnapshot(); err != nil {
		return err
	}
	if err := w.store.Replica().Sync(); err != nil {
		return err
	}
	queueFiles, err := c.derived.queues.Flush(c.queues)
	if err != nil {
		return err
	}
	indexFiles, err := c.derived.index.Flush(c.index)
	if err != nil {
		return err
	}
	tableNumber, err := c.derived.tables.Commit(c.tables, at)
	if err != nil {
		return err
	}
	if c.atMark {
		size, err := checkpoint.Write(o.FS, f.marks.Path(at), func(add checkpoint.Add) error {
			if err := c.addState(add); err != nil {
				return err
			}
			return c.derived.tables.Dump(func(piece []byte) error { return add(rowsSection, piece) })
		})
		if err != nil {
			return err
		}
		w.store.guard.checkpointBytes.Store(size)
	}
	_, err = checkpoint.Write(o.FS, f.checkpoints.Path(at), func(add checkpoint.Add) error {
		var number record.Writer
		number.Uint(tableNumber)
		return errors.Join(c.addState(add), add(queueFilesSection, queueFiles),
			add(indexFilesSection, indexFiles), add(tableNumberSection, number))
	})
	if err != nil {
		return err
	}
	if at != w.previous {
		err = f.checkpoints.RemoveIf(func(other uint64) bool { return other < w.previous })
		w.previous = at
	}
	// The checkpoint stands without these steps, and the next one repeats them.
	if err := errors.Join(err, w.prune(c), w.export(c.files)); err != nil {
		o.Log.Warn().Err(err).Msg("tidying up after a checkpoint failed")
	}
	return nil
}

func (c *capture) encodeSnapshot() error {
	if c.files == nil {
		c.files = make(map[string][]byte, len(c.snapshot))
	}
	for name, encode := range c.snapshot {
		if _, done := c.files[name]; done {
			continue
		}
		data, err := encode()
		if err != nil {
			return fmt.Errorf("encoding %s: %w", name, err)
		}
		c.files[name] = data
	}
	return nil
}

// addState adds the sections that mean the same on every replica, the ledger first.
func (c *capture) addState(add checkpoint.Add) error {
	err := errors.Join(add(ledgerSection, c.ledger.encode()), add(spansSection, c.queues.Encode()))
	for _, name := range slices.Sorted(maps.Keys(c.files)) {
		if err == nil {
			err = add(machinePrefix+name, c.files[name])
		}
	}
	return err
}

// prune deletes what a trim has made needless. The new base comes first and is verified first:
// without it the rest of the log could not be replayed.
func (w *checkpointWriter) prune(c *capture) error {
	f, trimmed := w.store.folder, c.ledger.trimmed.Index
	if trimmed == 0 || trimmed == w.unusable {
		return nil
	}
	if !f.pin.TryLock() {
		f.spared.Store(true)
		return nil
	}
	defer f.pin.Unlock()
	if f.base.Load().Index < trimmed {
		next, err := readSaved(w.store.options.FS, f.marks.Path(trimmed))
		if errors.Is(err, ErrDamaged) {
			w.unusable = trimmed
			return fmt.Errorf("the old log stays until the next trim: %w", err)
		} else if err != nil {
			return err
		}
		if err := f.promote(f.marks.Path(trimmed), next.ledger.point); err != nil {
			return err
		}
	} else if err := w.store.options.FS.SyncDir(f.bases.Dir); err != nil {
		return err
	}
	base := *f.base.Load()
	if base.Position == 0 {
		return nil
	}
	older := func(index uint64) bool { return index < base.Index }
	return errors.Join(
		f.bases.RemoveIf(older),
		f.marks.RemoveIf(older),
		w.store.Replica().TrimBefore(base),
		c.derived.queues.DropBelow(base.Position),
		c.derived.index.DropBelow(base.Position),
	)
}

// export copies the snapshot's JSON files into config/, where RocketMQ's users look for them. They
// are never read back, so they are not synced.
func (w *checkpointWriter) export(files map[string][]byte) error {
	o := &w.store.options
	if w.exported == nil {
		w.exported = map[string]uint64{}
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if filepath.Ext(name) != ".json" || filepath.Base(name) != name {
			continue
		}
		if hash := xxhash.Sum64(files[name]); w.exported[name] != hash {
			if err := replaceUnsynced(o.FS, filepath.Join(o.path(configDir), name), files[name]); err != nil {
				return err
			}
			w.exported[name] = hash
		}
	}
	return nil
}

func replaceUnsynced(fsys vfs.FS, path string, data []byte) error {
	temp := path + vfs.TempSuffix
	file, err := fsys.Create(temp)
	if err != nil {
		return err
	}
	_, err = file.WriteAt(data, 0)
	if err = errors.Join(err, file.Close()); err == nil {
		return fsys.Rename(temp, path)
	}
	if removeErr := fsys.Remove(temp); !errors.Is(removeErr, fs.ErrNotExist) {
		err = errors.Join(err, removeErr)
	}
	return err
}
