package replica

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/cometmq/cometmq/store/commitlog"
	"github.com/cometmq/cometmq/store/internal/fault"
)

// An export is a count of entries, then for each its index, term, type, size, data and a checksum
// of those.
const (
	exportHeaderBytes = 8 + 8 + 1 + 4
	exportChunkBytes  = 1 << 20
)

// Export writes the entries after one applied point and through another, for Import. It fails with
// ErrTrimmed if retention overtakes it.
func (r *Replica) Export(w io.Writer, after, through Point) error {
	log := r.log.Load()
	if log == nil {
		return ErrStopped
	}
	chunk := order.AppendUint64(nil, through.Index-after.Index)
	for index := after.Index; ; chunk = chunk[:0] {
		if from := index; index < through.Index {
			err := log.Scan(index, func(e commitlog.Entry) bool {
				chunk, index = appendExported(chunk, e), e.Index
				return index < through.Index && len(chunk) < exportChunkBytes
			})
			if err == nil && index == from {
				err = fmt.Errorf("entry %d: %w", through.Index, commitlog.ErrPastEnd)
			}
			if err != nil {
				return err
			}
		}
		if _, err := w.Write(chunk); err != nil || index >= through.Index {
			return err
		}
	}
}

func appendExported(b []byte, e commitlog.Entry) []byte {
	at := len(b)
	b = append(order.AppendUint64(order.AppendUint64(b, e.Index), e.Term), e.Type)
	b = append(order.AppendUint32(b, uint32(len(e.Data))), e.Data...)
	return order.AppendUint32(b, fault.Sum(b[at:]))
}

func readExported(r io.Reader) (commitlog.Entry, error) {
	// The buffer grows with what arrives, not with what a damaged size claims.
	var buffer bytes.Buffer
	if _, err := io.CopyN(&buffer, r, exportHeaderBytes); err != nil {
		return commitlog.Entry{}, err
	}
	if _, err := io.CopyN(&buffer, r, int64(order.Uint32(buffer.Bytes()[17:]))+4); err != nil {
		return commitlog.Entry{}, err
	}
	b := buffer.Bytes()
	end := len(b) - 4
	if order.Uint32(b[end:]) != fault.Sum(b[:end]) {
		return commitlog.Entry{}, errors.New("it fails its checksum")
	}
	return commitlog.Entry{Index: order.Uint64(b), Term: order.Uint64(b[8:]), Type: b[16], Data: b[exportHeaderBytes:end]}, nil
}

// Import builds the log of a new group of one from an export that began after a point, replacing
// any log in the directory. It may read past the export's end. Options.Machine is not used.
func Import(options Options, after Point, export io.Reader) error {
	options = options.withDefaults()
	log, err := commitlog.Create(options.forLog(), after.inLog())
	if err != nil {
		return err
	}
	if err := importEntries(log, bufio.NewReader(export)); err != nil {
		return errors.Join(err, log.Close())
	}
	_, err = detach(options, log)
	return err
}

func importEntries(log *commitlog.Log, export io.Reader) error {
	var count [8]byte
	if _, err := io.ReadFull(export, count[:]); err != nil {
		return damaged("the exported log is empty: %v", err)
	}
	var batch []commitlog.Entry
	index, size := log.Last().Index, 0
	for range order.Uint64(count[:]) {
		e, err := readExported(export)
		if index++; err == nil && e.Index != index {
			err = fmt.Errorf("entry %d is in its place", e.Index)
		}
		if err != nil {
			return damaged("exported entry %d: %v", index, err)
		}
		if batch, size = append(batch, e), size+entryOverheadBytes+len(e.Data); size >= exportChunkBytes {
			if err := log.Append(batch); err != nil {
				return err
			}
			batch, size = nil, 0
		}
	}
	if err := log.Append(batch); err != nil {
		return err
	}
	return log.Sync()
}

// Detach makes a stopped replica a new group of one, with all that its log holds, and returns its
// ID: the one it had, unless Group gives another. It is the last resort after a majority is lost
// for good. Options.Machine is not used.
func Detach(options Options) (id int, err error) {
	log, err := commitlog.Open(options.forLog())
	if err != nil {
		return 0, err
	}
	return detach(options, log)
}

func detach(options Options, log *commitlog.Log) (id int, err error) {
	file, err := openStateFile(options.FS, options.Dir)
	if err == nil {
		options.Group.ID = cmp.Or(options.Group.ID, file.get().replicaID, 1)
		err = foundAnew(options, file, log)
	}
	return options.Group.ID, errors.Join(err, log.Close())
}
