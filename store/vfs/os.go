package vfs

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/edsrzf/mmap-go"
	"github.com/gofrs/flock"
)

// Data holds messages and account hashes, so other users of the machine get no access.
const (
	fileMode = 0o640
	dirMode  = 0o750
)

// OS is the operating system's file system.
var OS FS = osFS{}

type osFS struct{}

func (osFS) Open(name string) (File, error) { return openFile(name, os.O_RDWR) }

func (osFS) Create(name string) (File, error) {
	return openFile(name, os.O_RDWR|os.O_CREATE|os.O_TRUNC)
}

func openFile(name string, flags int) (File, error) {
	f, err := os.OpenFile(name, flags, fileMode)
	if err != nil {
		return nil, err
	}
	return osFile{f}, nil
}

func (osFS) Remove(name string) error             { return os.Remove(name) }
func (osFS) RemoveAll(name string) error          { return os.RemoveAll(name) }
func (osFS) Rename(oldName, newName string) error { return os.Rename(oldName, newName) }
func (osFS) SyncDir(dir string) error             { return syncDir(dir) }

func (o osFS) MkdirAll(dir string) error {
	dir = filepath.Clean(dir)
	parent := filepath.Dir(dir)
	info, err := os.Stat(dir)
	switch {
	case err == nil && !info.IsDir():
		return fmt.Errorf("%s is a file, not a directory", dir)
	case err == nil:
		// A process killed between mkdir and sync leaves a name that is not yet durable. A parent
		// that we may not open was not ours to write in either.
		if err := syncDir(parent); err != nil && !errors.Is(err, fs.ErrPermission) {
			return err
		}
		return nil
	case !errors.Is(err, fs.ErrNotExist) || parent == dir:
		return err
	}
	if err := o.MkdirAll(parent); err != nil {
		return err
	}
	if err := os.Mkdir(dir, dirMode); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	return syncDir(parent)
}

func (osFS) List(dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	return names, nil
}

func (osFS) Stat(name string) (Info, error) {
	info, err := os.Stat(name)
	if err != nil {
		return Info{}, err
	}
	return Info{Size: info.Size(), IsDir: info.IsDir()}, nil
}

func (osFS) Space(dir string) (Space, error) {
	space, err := volumeSpace(dir)
	return space, pathError("statfs", dir, err)
}

func (osFS) Lock(name string) (io.Closer, error) {
	lock := flock.New(name, flock.SetPermissions(fileMode))
	held, err := lock.TryLock()
	if err != nil {
		return nil, err
	}
	if !held {
		return nil, pathError("lock", name, ErrLocked)
	}
	return lock, nil
}

type osFile struct{ *os.File }

func (f osFile) Sync() error { return syncData(f.File) }

func (f osFile) Size() (int64, error) {
	info, err := f.Stat()
	if err != nil {
		return 0, err
	}
	return info.Size(), nil
}

func (f osFile) Allocate(size int64) error {
	if size == 0 {
		return nil
	}
	if err := reserve(f.File, size); !errors.Is(err, errors.ErrUnsupported) {
		return pathError("allocate", f.Name(), err)
	}
	current, err := f.Size()
	if err != nil {
		return err
	}
	return WriteZeros(f, current, size)
}

func (f osFile) Map(length int) (Mapping, error) {
	if err := prepareToMap(f, int64(length)); err != nil {
		return nil, err
	}
	data, err := mmap.MapRegion(f.File, length, mmap.RDONLY, 0, 0)
	if err != nil {
		return nil, pathError("map", f.Name(), err)
	}
	return &osMapping{data: data}, nil
}

type osMapping struct{ data mmap.MMap }

func (m *osMapping) Bytes() []byte { return m.data }

func (m *osMapping) Close() error {
	if m.data == nil {
		return nil
	}
	return m.data.Unmap()
}

func pathError(op, name string, err error) error {
	if err == nil {
		return nil
	}
	return &fs.PathError{Op: op, Path: name, Err: err}
}
