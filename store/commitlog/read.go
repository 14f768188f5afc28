package commitlog

import (
	"fmt"
	"sort"
)

// Read lends use the size bytes at a position, which must lie within one entry. They are mapped
// memory: valid only during the call, and not checked against the entry's checksum.
func (l *Log) Read(position uint64, size int, use func([]byte)) error {
	end := position + uint64(size)
	if end > l.written.Load() || end < position {
		return fmt.Errorf("position %d: %w", position, ErrPastEnd)
	}
	segments := l.list()
	i := sort.Search(len(segments), func(i int) bool { return segments[i].start.Position > position })
	switch {
	case len(segments) == 0:
		return ErrClosed
	case i == 0:
		return ErrTrimmed
	case i < len(segments) && end > segments[i].start.Position:
		return fmt.Errorf("the %d bytes at position %d are not within one entry", size, position)
	}
	return segments[i-1].view(position, end, use)
}

// span is a segment and the point at which it ends for now.
type span struct {
	*segment
	end Point
}

// find returns the last segment whose start is not beyond what the caller looks for.
func (l *Log) find(beyond func(start Point) bool) (span, error) {
	l.mu.Lock()
	segments, last := l.list(), l.last
	l.mu.Unlock()
	i := sort.Search(len(segments), func(i int) bool { return beyond(segments[i].start) })
	switch {
	case len(segments) == 0:
		return span{}, ErrClosed
	case i == 0:
		return span{}, ErrTrimmed
	case i < len(segments):
		return span{segments[i-1], segments[i].start}, nil
	}
	return span{segments[i-1], last}, nil
}

// findIndex returns the segment that holds, or will hold, the entry after index.
func (l *Log) findIndex(index uint64) (span, error) {
	s, err := l.find(func(start Point) bool { return start.Index > index })
	if err == nil && index > s.end.Index {
		err = fmt.Errorf("entry %d: %w", index, ErrPastEnd)
	}
	return s, err
}

// Term returns the term of an entry, or that of the point before the first.
func (l *Log) Term(index uint64) (uint64, error) {
	l.cutMu.RLock()
	defer l.cutMu.RUnlock()
	s, err := l.findIndex(index)
	switch {
	case err != nil:
		return 0, err
	case index == s.end.Index || s.start.Term == s.end.Term:
		return s.end.Term, nil
	}
	near, err := s.nearest(index, s.end.Position)
	return near.Term, err
}

// PointAt returns the point after an entry, or the point before the first.
func (l *Log) PointAt(index uint64) (Point, error) {
	l.cutMu.RLock()
	defer l.cutMu.RUnlock()
	return l.pointAt(index)
}

func (l *Log) pointAt(index uint64) (Point, error) {
	s, err := l.findIndex(index)
	if err != nil || index == s.end.Index {
		return s.end, err
	}
	near, err := s.nearest(index, s.end.Position)
	if err != nil {
		return Point{}, err
	}
	return s.walk(near, s.end.Position, false, func(e Entry) bool { return e.Index <= index })
}

// Scan visits the entries after an index, in order, until visit returns false or the log ends.
// Their data has passed its checksum, and is valid only during the visit, which must be brief and
// must not call the log.
func (l *Log) Scan(after uint64, visit func(Entry) bool) error {
	l.cutMu.RLock()
	defer l.cutMu.RUnlock()
	at, err := l.pointAt(after)
	for err == nil {
		var s span
		if s, err = l.findIndex(at.Index); err != nil || at == s.end {
			break
		}
		from := at
		if at, err = s.walk(at, s.end.Position, true, visit); at.Position < s.end.Position || at == from {
			break
		}
		// A rebuild, a backup or a refill passes every segment, and must not leave memory in each.
		if segments := l.list(); len(segments) > outlinedSegments && at.Position <= segments[len(segments)-outlinedSegments].start.Position {
			s.dropOutline()
		}
	}
	return err
}

// Verify checks every entry in the segment that holds a position, and returns where it ends.
func (l *Log) Verify(position uint64) (end uint64, err error) {
	l.cutMu.RLock()
	defer l.cutMu.RUnlock()
	s, err := l.find(func(start Point) bool { return start.Position > position })
	if err != nil {
		return 0, err
	}
	// A mapping of its own leaves no pages behind in the process.
	own := newSegment(s.fs, s.path, s.segmentHeader, s.capacity)
	if !s.acquire() {
		return 0, ErrTrimmed
	}
	defer s.release()
	defer func() { _ = own.retire() }()
	reached, err := own.walk(s.start, s.end.Position, true, everyEntry)
	if err == nil && reached != s.end {
		err = s.damage(reached.Position, "the next segment does not continue it")
	}
	return s.end.Position, err
}
