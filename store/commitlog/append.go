package commitlog

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"time"

	"github.com/cometmq/cometmq/store/vfs"
)

const (
	// prepareStepBytes is how far a segment is grown ahead of its entries.
	prepareStepBytes = 1 << 20
	// Syncing a write into blocks that were written before needs no journal commit, which is much
	// of the cost of a small write. From this size on, writing zeros first costs more than it saves.
	largeWriteBytes = 128 << 10
	// So it does when a step is filled in fewer syncs than this, however small the writes.
	frequentSyncs = 8
	// Data of this size goes to the file from where it is, without a copy into the buffer.
	directDataBytes = 64 << 10
	// bufferBytes is the size at which the buffer is written out.
	bufferBytes = 512 << 10
)

// Append writes consecutive entries, which Sync then makes durable. If the first does not lie past
// the end, it and everything after it is durably erased first.
//
// After ErrNoSpace some of the entries may be in the log, and the call may be repeated. Any other
// failure of the disk is final: see Err.
func (l *Log) Append(entries []Entry) error {
	l.writeMu.Lock()
	defer l.writeMu.Unlock()
	if err := l.Err(); err != nil || len(entries) == 0 {
		return err
	}
	first, last := entries[0].Index, l.Last().Index
	for i, e := range entries {
		if e.Index != first+uint64(i) || first == 0 || first > last+1 || len(e.Data) > MaxDataBytes {
			return fmt.Errorf("entry %d of %d bytes cannot be appended to a log that ends at %d", e.Index, len(e.Data), last)
		}
	}
	if first <= last {
		if err := l.cutAfter(first - 1); err != nil {
			return err
		}
	}
	for len(entries) > 0 {
		count, size := l.fitting(entries)
		var err error
		if count == 0 {
			err = l.roll(entries[0])
		} else if err = l.prepare(size); err == nil {
			err = l.write(entries[:count])
		}
		if err != nil {
			return err
		}
		entries = entries[count:]
	}
	return nil
}

// fitting counts the leading entries that belong in the last segment, and their bytes.
func (l *Log) fitting(entries []Entry) (count int, size int64) {
	s, end := l.active(), l.written.Load()
	if end > s.start.Position && l.rollSoon.Load() {
		return 0, 0
	}
	room := s.capacity - s.offsetOf(end)
	for _, e := range entries {
		next := size + EntryHeaderBytes + int64(len(e.Data))
		if next > room {
			break
		}
		count, size = count+1, next
	}
	return count, size
}

// prepare makes sure of disk space for size more bytes.
func (l *Log) prepare(size int64) error {
	s := l.active()
	need := s.offsetOf(l.written.Load()) + size
	if need <= l.prepared {
		return nil
	}
	target := min(need+prepareStepBytes, s.capacity)
	err := l.file.Allocate(target)
	if vfs.IsNoSpace(err) {
		target = need
		err = l.file.Allocate(target)
	}
	syncs := l.syncsInStep.Swap(0)
	if err == nil && size < largeWriteBytes && (l.prepared == 0 || syncs >= frequentSyncs) {
		err = vfs.WriteZeros(l.file, need, target)
	}
	if err != nil {
		return l.failUnlessFull(err)
	}
	l.prepared = target
	return nil
}

func (l *Log) failUnlessFull(err error) error {
	if vfs.IsNoSpace(err) {
		return fmt.Errorf("%w: %w", ErrNoSpace, err)
	}
	return l.fail(err)
}

// HasRoom reports whether the disk can take size more bytes of entries.
func (l *Log) HasRoom(size int64) bool {
	if size <= l.room.Load() {
		return true
	}
	space, err := l.options.FS.Space(l.options.Dir)
	return err != nil || size+segmentHeaderBytes <= space.FreeBytes
}

func (l *Log) write(entries []Entry) error {
	s, from, synced := l.active(), l.Last(), l.synced.Load()
	at, offset := from, s.offsetOf(from.Position)
	var err error
	put := func(b []byte) {
		if err == nil && len(b) > 0 {
			_, err = l.file.WriteAt(b, offset)
			offset += int64(len(b))
		}
	}
	b := l.buffer[:0]
	for _, e := range entries {
		b = s.appendEntryHeader(b, e, at.Position, synced)
		if len(e.Data) >= directDataBytes {
			put(b)
			put(e.Data)
			b = b[:0]
		} else if b = append(b, e.Data...); len(b) >= bufferBytes {
			put(b)
			b = b[:0]
		}
		at = at.After(e)
	}
	put(b)
	l.buffer = b
	if err != nil {
		return l.fail(err)
	}
	s.noteAppended(from, entries)
	l.room.Store(l.prepared - offset)
	l.setLast(at)
	return nil
}

// Sync makes durable every entry whose Append returned before the call.
func (l *Log) Sync() error {
	l.syncMu.Lock()
	defer l.syncMu.Unlock()
	return l.syncLocked()
}

func (l *Log) syncLocked() error {
	written := l.written.Load()
	if err := l.Err(); err != nil || written == l.synced.Load() {
		return err
	}
	began := time.Now()
	if err := l.file.Sync(); err != nil {
		return l.fail(err)
	}
	if l.options.OnSync != nil {
		l.options.OnSync(time.Since(began))
	}
	l.synced.Store(written)
	l.syncsInStep.Add(1)
	// The mark is true whenever it reaches the disk, so it needs no sync of its own.
	return l.writeMark(mark{position: written})
}

func (l *Log) writeMark(m mark) error {
	if _, err := l.markFile.WriteAt(m.appendTo(l.markBuffer[:0]), 0); err != nil {
		return l.fail(err)
	}
	return nil
}

func (l *Log) syncMark(m mark) error {
	if err := l.writeMark(m); err != nil {
		return err
	}
	if err := l.markFile.Sync(); err != nil {
		return l.fail(err)
	}
	return nil
}

// roll starts a segment with room for next. The old one is synced first, so only the last segment
// can have a torn tail.
func (l *Log) roll(next Entry) error {
	l.syncMu.Lock()
	defer l.syncMu.Unlock()
	if err := l.syncLocked(); err != nil {
		return err
	}
	capacity := max(l.options.SegmentBytes, segmentHeaderBytes+EntryHeaderBytes+int64(len(next.Data)))
	if old := l.active(); old.start == l.Last() {
		// An empty segment has the name that its successor would get, so it is made larger instead.
		l.publish(newSegment(old.fs, old.path, old.segmentHeader, capacity))
		if err := old.retire(); err != nil {
			return l.fail(err)
		}
		return nil
	}
	return l.startSegment(l.Last(), capacity)
}

func (l *Log) startSegment(start Point, capacity int64) error {
	fs, path := l.options.FS, filepath.Join(l.options.Dir, segmentName(start.Position))
	header := segmentHeader{start: start, salt: rand.Uint32()}
	if err := vfs.ReplaceFile(fs, path, header.encode()); err != nil {
		if named, statErr := vfs.Exists(fs, path); named || statErr != nil {
			return l.fail(err) // Entries added to the old segment now would overlap this one.
		}
		return l.failUnlessFull(err)
	}
	s := newSegment(fs, path, header, capacity)
	if err := l.writeTo(s); err != nil {
		return l.fail(err)
	}
	l.publish(s)
	l.rollSoon.Store(false)
	if segments := l.list(); len(segments) > outlinedSegments {
		segments[len(segments)-1-outlinedSegments].dropOutline()
	}
	return nil
}

// publish makes s the last segment, in place of any with the same start.
func (l *Log) publish(s *segment) {
	l.mu.Lock()
	defer l.mu.Unlock()
	segments := slices.DeleteFunc(slices.Clone(l.list()), func(old *segment) bool { return old.start == s.start })
	l.segments.Store(new(append(segments, s)))
}

// writeTo opens the file that entries go to from now on.
func (l *Log) writeTo(s *segment) error {
	if old := l.file; old != nil {
		l.file = nil
		if err := old.Close(); err != nil {
			return err
		}
	}
	f, err := s.fs.Open(s.path)
	if err != nil {
		return err
	}
	l.file, l.prepared = f, 0
	l.room.Store(0)
	return nil
}
