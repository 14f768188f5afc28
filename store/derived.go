package store

import (
	"errors"

	"github.com/cometmq/cometmq/service/record"
	"github.com/cometmq/cometmq/store/consumequeue"
	"github.com/cometmq/cometmq/store/index"
	"github.com/cometmq/cometmq/store/table"
)

// derived is the files that applying the log builds.
type derived struct {
	queues *consumequeue.Queues
	index  *index.Index
	tables *table.Tables
}

// openDerived opens the files as a checkpoint describes them. For a full one it empties them.
func openDerived(o *Options, from saved, floor uint64) (_ *derived, err error) {
	d := &derived{}
	defer func() {
		if err != nil {
			_ = d.close()
		}
	}()
	number := record.NewReader(from.sections[tableNumberSection])
	d.tables, err = table.Open(table.Options{FS: o.FS, Path: o.path(tablesFile), OpenDisk: o.OpenTables}, number.Uint())
	if err != nil {
		return nil, err
	}
	d.queues, err = consumequeue.Open(
		consumequeue.Options{FS: o.FS, Dir: o.path(queuesDir), FileBytes: o.derivedFileBytes(), Floor: floor},
		from.spans, from.sections[queueFilesSection])
	if err != nil {
		return nil, err
	}
	d.index, err = index.Open(
		index.Options{FS: o.FS, Dir: o.path(indexDir), FileBytes: o.derivedFileBytes(), Floor: floor},
		from.sections[indexFilesSection])
	return d, err
}

func (d *derived) close() (err error) {
	if d == nil {
		return nil
	}
	if d.queues != nil {
		err = d.queues.Close()
	}
	if d.index != nil {
		err = errors.Join(err, d.index.Close())
	}
	if d.tables != nil {
		err = errors.Join(err, d.tables.Close())
	}
	return err
}
