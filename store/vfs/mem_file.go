package vfs

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"slices"
	"syscall"
)

// content is a file's bytes as programs see them and as the disk has them.
type content struct {
	data     []byte // zero from its length to its capacity
	synced   []byte
	unsynced []write // oldest first
	retired  int     // writes that have left unsynced
	mappings int
	// outgrown holds earlier arrays of data that are still mapped; writes go to them too.
	outgrown [][]byte
}

// write is data at an offset or, with nil data, a change of the length to offset.
type write struct {
	offset int64
	data   []byte
}

func (w write) applyTo(file []byte) []byte {
	end := int(w.offset) + len(w.data)
	if w.data == nil && end < len(file) {
		return file[:end]
	}
	file = append(file, make([]byte, max(0, end-len(file)))...)
	copy(file[w.offset:], w.data)
	return file
}

func (c *content) reserve(capacity int) error {
	if capacity <= cap(c.data) {
		return nil
	}
	if c.mappings > 0 {
		c.outgrown = append(c.outgrown, c.data[:cap(c.data)])
	}
	c.data = append(make([]byte, 0, max(capacity, 2*cap(c.data))), c.data...)
	return nil
}

func (m *Mem) grow(c *content, size int64) error {
	more := size - int64(len(c.data))
	if more <= 0 {
		return nil
	}
	if m.capacity != defaultMemCapacity && more > m.free() {
		return syscall.ENOSPC
	}
	if err := c.reserve(int(size)); err != nil {
		return err
	}
	c.data = c.data[:size]
	return nil
}

func (m *Mem) truncate(c *content, size int64) error {
	if size < int64(len(c.data)) {
		if c.mappings > 0 {
			return errors.New("cannot shrink a mapped file")
		}
		clear(c.data[size:])
		c.data = c.data[:size]
	}
	if err := m.grow(c, size); err != nil {
		return err
	}
	c.unsynced = append(c.unsynced, write{offset: size})
	return nil
}

type memFile struct {
	fs      *Mem
	name    string
	content *content
	closed  bool
}

func (f *memFile) do(kind OpKind, action func(*content) error) error {
	return f.fs.do(kind, f.name, func() error {
		if f.closed {
			return fs.ErrClosed
		}
		return action(f.content)
	})
}

func (f *memFile) ReadAt(p []byte, offset int64) (n int, err error) {
	err = f.do(OpRead, func(c *content) error {
		n = copy(p, c.data[min(offset, int64(len(c.data))):])
		return nil
	})
	if err == nil && n < len(p) {
		err = io.EOF
	}
	return n, err
}

func (f *memFile) WriteAt(p []byte, offset int64) (int, error) {
	err := f.do(OpWrite, func(c *content) error {
		if len(p) == 0 {
			return nil
		}
		if err := f.fs.grow(c, offset+int64(len(p))); err != nil {
			return err
		}
		copy(c.data[offset:], p)
		for _, old := range c.outgrown {
			copy(old[min(offset, int64(len(old))):], p)
		}
		c.unsynced = append(c.unsynced, write{offset, bytes.Clone(p)})
		return nil
	})
	if err != nil {
		return 0, err
	}
	return len(p), nil
}

// Sync covers only the writes before it, however long a hook stalls it. As on Linux, those that a
// failed Sync covered stay readable and are never written back.
func (f *memFile) Sync() error {
	f.fs.mu.Lock()
	c := f.content
	covered := c.retired + len(c.unsynced)
	f.fs.mu.Unlock()

	retire := func() []write {
		n := max(0, covered-c.retired)
		writes := c.unsynced[:n]
		c.unsynced, c.retired = slices.Clone(c.unsynced[n:]), c.retired+n
		return writes
	}
	err := f.do(OpSync, func(c *content) error {
		for _, w := range retire() {
			c.synced = w.applyTo(c.synced)
		}
		return nil
	})
	if errors.Is(err, syscall.EIO) {
		f.fs.mu.Lock()
		retire()
		f.fs.mu.Unlock()
	}
	return err
}

func (f *memFile) Size() (size int64, err error) {
	err = f.do(OpStat, func(c *content) error {
		size = int64(len(c.data))
		return nil
	})
	return size, err
}

func (f *memFile) Truncate(size int64) error {
	return f.do(OpTruncate, func(c *content) error { return f.fs.truncate(c, size) })
}

func (f *memFile) Allocate(size int64) error {
	return f.do(OpAllocate, func(c *content) error {
		return f.fs.truncate(c, max(size, int64(len(c.data))))
	})
}

func (f *memFile) Map(length int) (Mapping, error) {
	var mapping Mapping
	err := f.do(OpMap, func(c *content) error {
		if length <= 0 {
			return syscall.EINVAL
		}
		if err := c.reserve(length); err != nil {
			return err
		}
		c.mappings++
		mapping = &memMapping{&memFile{fs: f.fs, name: f.name, content: c}, c.data[:length:length]}
		return nil
	})
	return mapping, err
}

func (f *memFile) Close() error {
	f.fs.mu.Lock()
	defer f.fs.mu.Unlock()
	if f.closed {
		return pathError("close", f.name, fs.ErrClosed)
	}
	f.closed = true
	return nil
}

type memMapping struct {
	file *memFile
	data []byte
}

func (m *memMapping) Bytes() []byte { return m.data }

func (m *memMapping) Close() error {
	m.file.fs.mu.Lock()
	defer m.file.fs.mu.Unlock()
	if c := m.file.content; !m.file.closed {
		m.file.closed = true
		if c.mappings--; c.mappings == 0 {
			c.outgrown = nil
		}
	}
	return nil
}
