// Package index finds messages by key. Like RocketMQ's IndexFile, each memory-mapped file is a
// hash table whose entries chain from newest to oldest. Entries are only appended; the buckets
// follow them once the file is full, and until then are kept in memory and rebuilt at start-up.
package index

import (
	"encoding/binary"
	"errors"
	"slices"
	"sync"

	"github.com/cespare/xxhash/v2"

	"github.com/cometmq/cometmq/service/record"
	"github.com/cometmq/cometmq/store/internal/chunk"
	"github.com/cometmq/cometmq/store/internal/fault"
	"github.com/cometmq/cometmq/store/vfs"
)

const (
	entryBytes       = 44
	bucketBytes      = 8
	entriesPerBucket = 4
)

var le = binary.LittleEndian

// Entry says that a message carries a key.
type Entry struct {
	Hash       uint64
	Offset     int64
	StoredAtMs int64
	Position   uint64
	QueueID    uint32
}

// Hash identifies a key within a topic.
func Hash(topic uint64, key []byte) uint64 { return xxhash.Sum64(key) ^ topic*0x9e3779b97f4a7c15 }

// Options say where the index is.
type Options struct {
	FS  vfs.FS
	Dir string
	// FileBytes is the size of a file, for a folder that starts empty.
	FileBytes int
	// Floor is the log position below which files are no longer needed.
	Floor uint64
}

// Index is a broker's key index. One goroutine adds, another flushes, and any may look up.
type Index struct {
	files       *chunk.Files
	bucketCount int

	mu sync.RWMutex
	// view is replaced, and its pending only appended to, so a copy needs no lock.
	view    view
	flushed int64
}

type view struct {
	files []chunk.Info
	// heads are the buckets of the last file while it is not full. Entries count from 1.
	heads   []uint32
	pending []Entry
}

// Open opens the index as of the Flush that returned layout. With none the folder is emptied.
func Open(o Options, layout []byte) (*Index, error) {
	state, r := chunk.Empty(o.FileBytes), record.NewReader(layout)
	if layout != nil {
		state = chunk.DecodeState(&r)
	}
	if r.Done() != nil {
		return nil, fault.Damaged("the layout of %s is malformed", o.Dir)
	}
	files, err := chunk.Open(o.FS, o.Dir, state, o.Floor)
	if err != nil {
		return nil, err
	}
	x := &Index{files: files, bucketCount: state.FileBytes / (entriesPerBucket*entryBytes + bucketBytes)}
	x.view.files = files.State().Files
	if err := x.rebuildHeads(); err != nil {
		return nil, errors.Join(err, files.Close())
	}
	return x, nil
}

// bucketsOffset is where the entries of a full file end.
func (x *Index) bucketsOffset() int { return x.bucketCount * entriesPerBucket * entryBytes }

func (x *Index) bucketOf(hash uint64) int { return int(hash % uint64(x.bucketCount)) }

// rebuildHeads relies on chunk.Open, which has verified the last file.
func (x *Index) rebuildHeads() error {
	if len(x.view.files) == 0 {
		return nil
	}
	last := x.view.files[len(x.view.files)-1]
	if last.Size > x.bucketsOffset() {
		return nil
	}
	x.view.heads = make([]uint32, x.bucketCount)
	buffer := make([]byte, 1024*entryBytes)
	for offset := 0; offset+entryBytes <= last.Size; {
		b := buffer[:min(len(buffer), last.Size-offset)]
		if err := x.files.ReadAt(b, chunk.At(last.Number, offset)); err != nil {
			return err
		}
		for ; len(b) >= entryBytes; b = b[entryBytes:] {
			offset += entryBytes
			x.view.heads[x.bucketOf(le.Uint64(b))] = uint32(offset / entryBytes)
		}
	}
	return nil
}

// Add notes an entry. Entries come in log order, so their times never go back.
func (x *Index) Add(e Entry) {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.view.pending = append(x.view.pending, e)
}

// Capture notes how many entries there are, for a later Flush.
func (x *Index) Capture() int64 {
	x.mu.RLock()
	defer x.mu.RUnlock()
	return x.flushed + int64(len(x.view.pending))
}

func (x *Index) current() view {
	x.mu.RLock()
	defer x.mu.RUnlock()
	return x.view
}

// Flush makes the captured entries durable and returns the layout that Open needs. Captures are
// flushed in order, and a Flush may be repeated.
func (x *Index) Flush(capture int64) (layout []byte, err error) {
	if count := int(capture - x.flushed); count > 0 {
		v := x.current()
		heads, err := x.write(v.pending[:count], slices.Clone(v.heads))
		if err != nil {
			return nil, err
		}
		x.mu.Lock()
		x.view = view{x.files.State().Files, heads, append([]Entry(nil), x.view.pending[count:]...)}
		x.flushed = capture
		x.mu.Unlock()
	}
	var w record.Writer
	x.files.State().Encode(&w)
	return w, nil
}

func (x *Index) write(entries []Entry, heads []uint32) ([]uint32, error) {
	appender := x.files.Append()
	b := make([]byte, 0, entryBytes)
	for _, e := range entries {
		var at chunk.Address
		if heads == nil {
			// No full file has room for this much, so a new one starts.
			at, _ = appender.Reserve(x.bucketsOffset())
			heads = make([]uint32, x.bucketCount)
		} else {
			at, _ = appender.Reserve(entryBytes)
		}
		number, head := uint32(at.Offset()/entryBytes+1), &heads[x.bucketOf(e.Hash)]
		b = le.AppendUint64(b[:0], e.Hash)
		b = le.AppendUint64(b, uint64(e.Offset))
		b = le.AppendUint64(b, uint64(e.StoredAtMs))
		b = le.AppendUint64(b, e.Position)
		b = le.AppendUint32(b, e.QueueID)
		b = le.AppendUint32(b, *head)
		appender.Write(le.AppendUint32(b, fault.Sum(b)^number), e.Position)
		*head = number
		if at.Offset()+entryBytes == x.bucketsOffset() {
			for bucket, head := range heads {
				b = le.AppendUint32(b[:0], head)
				appender.Write(le.AppendUint32(b, fault.Sum(b)^uint32(bucket)), 0)
			}
			heads = nil
		}
	}
	return heads, appender.Commit()
}

// Lookup visits the entries with a hash that were stored from fromMs to toMs inclusive, newest
// first, until visit returns false. It searches only the files that overlap that time.
func (x *Index) Lookup(hash uint64, fromMs, toMs int64, visit func(Entry) bool) error {
	// offer reports whether older entries are wanted.
	offer := func(e Entry) bool {
		return e.StoredAtMs >= fromMs && (e.Hash != hash || e.StoredAtMs > toMs || visit(e))
	}
	v := x.current()
	for i := len(v.pending) - 1; i >= 0; i-- {
		if !offer(v.pending[i]) {
			return nil
		}
	}
	scratch := make([]byte, entryBytes)
	for _, file := range slices.Backward(v.files) {
		var number uint32
		oldest, _, err := x.readEntry(file.Number, 1, scratch)
		if err == nil && oldest.StoredAtMs <= toMs {
			number, err = x.head(v, file, x.bucketOf(hash), scratch)
		}
		for err == nil && number != 0 {
			var e Entry
			if e, number, err = x.readEntry(file.Number, number, scratch); err == nil && !offer(e) {
				return nil
			}
		}
		switch {
		case errors.Is(err, fault.ErrTrimmed):
			return nil
		case err != nil || oldest.StoredAtMs < fromMs:
			return err
		}
	}
	return nil
}

func (x *Index) head(v view, file chunk.Info, bucket int, scratch []byte) (uint32, error) {
	if file.Size <= x.bucketsOffset() {
		return v.heads[bucket], nil
	}
	b := scratch[:bucketBytes]
	if err := x.read(b, chunk.At(file.Number, x.bucketsOffset()+bucket*bucketBytes), uint32(bucket)); err != nil {
		return 0, err
	}
	return le.Uint32(b), nil
}

func (x *Index) readEntry(file, number uint32, b []byte) (e Entry, previous uint32, err error) {
	if err := x.read(b, chunk.At(file, int(number-1)*entryBytes), number); err != nil {
		return Entry{}, 0, err
	}
	e = Entry{le.Uint64(b), int64(le.Uint64(b[8:])), int64(le.Uint64(b[16:])), le.Uint64(b[24:]), le.Uint32(b[32:])}
	return e, min(le.Uint32(b[36:]), number-1), nil
}

// read fills b and checks the checksum that ends it.
func (x *Index) read(b []byte, at chunk.Address, salt uint32) error {
	if err := x.files.ReadAt(b, at); err != nil {
		return err
	}
	if end := len(b) - 4; le.Uint32(b[end:]) != fault.Sum(b[:end])^salt {
		return fault.Damaged("%s at offset %d", x.files.Path(at.File()), at.Offset())
	}
	return nil
}

// DropBelow deletes the files that hold only entries below a log position. It belongs to the
// goroutine that flushes.
func (x *Index) DropBelow(position uint64) error {
	err := x.files.DropBelow(position)
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.view.files = x.files.State().Files; len(x.view.files) == 0 {
		x.view.heads = nil
	}
	return err
}

// Bytes is the size of the files.
func (x *Index) Bytes() int64 { return x.files.Bytes() }

// Close unmaps the files.
func (x *Index) Close() error { return x.files.Close() }
