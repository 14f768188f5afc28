package commitlog

import (
	"slices"

	"github.com/cometmq/cometmq/store/vfs"
)

// TrimBefore deletes the segments that end at or before a position, once their readers are done.
// If the position lies in the last segment, a new one is started, so that a later trim can delete
// this one however little is written.
func (l *Log) TrimBefore(position uint64) error {
	l.trimMu.Lock()
	defer l.trimMu.Unlock()
	for {
		l.mu.Lock()
		segments := l.list()
		if len(segments) < 2 || segments[1].start.Position > position {
			l.mu.Unlock()
			if len(segments) == 1 && position > segments[0].start.Position {
				l.rollSoon.Store(true)
			}
			return nil
		}
		l.segments.Store(new(segments[1:]))
		l.mu.Unlock()
		if err := l.remove(segments[0]); err != nil {
			return l.fail(err) // Going on to the next segment would leave a hole.
		}
	}
}

// remove syncs the directory each time, since removals that overtook each other would leave a hole.
func (l *Log) remove(s *segment) error {
	if err := s.retire(); err != nil {
		return err
	}
	if err := s.fs.Remove(s.path); err != nil {
		return err
	}
	return s.fs.SyncDir(l.options.Dir)
}

// cutAfter erases the entries after an index. The mark announces the cut first: half erased, they
// would look like damage.
func (l *Log) cutAfter(index uint64) error {
	at, err := l.PointAt(index)
	if err != nil {
		return err
	}
	l.syncMu.Lock()
	defer l.syncMu.Unlock()
	if err := l.syncLocked(); err != nil {
		return err
	}
	if err := l.syncMark(mark{position: at.Position, cutting: true}); err != nil {
		return err
	}
	if err := l.eraseFrom(at); err != nil {
		return l.fail(err)
	}
	return l.syncMark(mark{position: at.Position})
}

func (l *Log) eraseFrom(at Point) error {
	l.cutMu.Lock()
	defer l.cutMu.Unlock()
	l.mu.Lock()
	segments, end := l.list(), l.last.Position
	keep := len(segments)
	for segments[keep-1].start.Position > at.Position {
		keep--
		end = segments[keep].start.Position
	}
	l.segments.Store(new(segments[:keep:keep]))
	l.last = at
	l.written.Store(at.Position)
	l.synced.Store(at.Position)
	l.mu.Unlock()

	s := segments[keep-1]
	s.dropOutline()
	if err := l.writeTo(s); err != nil {
		return err
	}
	for _, later := range slices.Backward(segments[keep:]) {
		if err := l.remove(later); err != nil {
			return err
		}
	}
	// The file may be mapped, so it is overwritten and not shrunk.
	if err := vfs.WriteZeros(l.file, s.offsetOf(at.Position), s.offsetOf(end)); err != nil {
		return err
	}
	return l.file.Sync()
}
