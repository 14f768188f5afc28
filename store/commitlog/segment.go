package commitlog

import (
	"fmt"
	"runtime/debug"
	"sync"
	"sync/atomic"

	"github.com/cometmq/cometmq/store/internal/fault"
	"github.com/cometmq/cometmq/store/vfs"
)

// segment is one file of the log. It is mapped when first read, and holds no descriptor.
type segment struct {
	segmentHeader
	fs   vfs.FS
	path string
	// capacity is the length to which the file may grow, and that of its mapping.
	capacity int64

	// references counts the readers, and the log itself until retire.
	references atomic.Int64
	unused     chan struct{}

	mapMu   sync.Mutex
	mapping vfs.Mapping
	mapped  atomic.Pointer[[]byte]

	outlineMu sync.Mutex
	outline   outline
}

func newSegment(fs vfs.FS, path string, header segmentHeader, capacity int64) *segment {
	s := &segment{segmentHeader: header, fs: fs, path: path, capacity: capacity, unused: make(chan struct{})}
	s.references.Store(1)
	return s
}

func (s *segment) offsetOf(position uint64) int64 {
	return segmentHeaderBytes + int64(position-s.start.Position)
}

func (s *segment) damage(position uint64, problem string) error {
	return &DamageError{Segment: s.path, Offset: s.offsetOf(position), Problem: problem}
}

func (s *segment) acquire() bool {
	for {
		n := s.references.Load()
		if n == 0 {
			return false
		}
		if s.references.CompareAndSwap(n, n+1) {
			return true
		}
	}
}

func (s *segment) release() {
	if s.references.Add(-1) == 0 {
		close(s.unused)
	}
}

// retire waits for the readers of a segment that the log no longer lists, and unmaps it.
func (s *segment) retire() error {
	s.release()
	<-s.unused
	return s.unmap()
}

func (s *segment) unmap() error {
	mapping := s.mapping
	if mapping == nil {
		return nil
	}
	s.mapping = nil
	s.mapped.Store(nil)
	return mapping.Close()
}

func (s *segment) bytes() ([]byte, error) {
	if data := s.mapped.Load(); data != nil {
		return *data, nil
	}
	s.mapMu.Lock()
	defer s.mapMu.Unlock()
	if s.mapping == nil {
		f, err := s.fs.Open(s.path)
		if err != nil {
			return nil, err
		}
		defer func() { _ = f.Close() }()
		if s.mapping, err = f.Map(int(s.capacity)); err != nil {
			return nil, err
		}
		s.mapped.Store(new(s.mapping.Bytes()))
	}
	return s.mapping.Bytes(), nil
}

// view lends use the bytes from one position up to another. The kernel reports an unreadable
// sector, or a file cut short behind our back, as a fault; here that becomes damage.
func (s *segment) view(from, to uint64, use func([]byte)) (err error) {
	if !s.acquire() {
		return ErrTrimmed
	}
	defer s.release()
	data, err := s.bytes()
	if err != nil {
		return err
	}
	begin, end := s.offsetOf(from), s.offsetOf(to)
	if end > int64(len(data)) {
		return fmt.Errorf("position %d: %w", to, ErrPastEnd)
	}
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case interface{ Addr() uintptr }:
			err = s.damage(from, "the file cannot be read")
		default:
			panic(cause)
		}
	}()
	use(data[begin:end:end])
	return nil
}

// walk visits the entries from a point up to the position end, until visit returns false. It
// returns the point before the first entry that visit did not accept.
func (s *segment) walk(at Point, end uint64, checkData bool, visit func(Entry) bool) (Point, error) {
	var problem string
	err := s.view(at.Position, end, func(b []byte) {
		for len(b) > 0 {
			e, header, ok := s.parseEntry(b, at)
			if !ok {
				problem = fmt.Sprintf("the header of entry %d is not valid", at.Index+1)
				return
			}
			if checkData && fault.Sum(e.Data) != header.dataSum {
				problem = fmt.Sprintf("entry %d fails its checksum", e.Index)
				return
			}
			if !visit(e) {
				return
			}
			at, b = at.After(e), b[EntryHeaderBytes+len(e.Data):]
		}
	})
	if problem != "" {
		err = s.damage(at.Position, problem)
	}
	return at, err
}

func everyEntry(Entry) bool { return true }
