package vfs

import (
	"errors"
	"io"
	"io/fs"
	"path/filepath"
)

// TempSuffix ends the name of a file that ReplaceFile has not finished. A crash may leave one.
const TempSuffix = ".tmp"

var zeros [256 << 10]byte

// ReadFile returns the content of a file.
func ReadFile(fsys FS, name string) ([]byte, error) {
	f, err := fsys.Open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	size, err := f.Size()
	if err != nil {
		return nil, err
	}
	data := make([]byte, size)
	n, err := f.ReadAt(data, 0)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	return data[:n], nil
}

// WriteStream makes a file of what fill writes, and syncs it. Its name is not durable until SyncDir.
func WriteStream(fsys FS, name string, fill func(io.Writer) error) error {
	f, err := fsys.Create(name)
	if err != nil {
		return err
	}
	if err = fill(io.NewOffsetWriter(f, 0)); err == nil {
		err = f.Sync()
	}
	return errors.Join(err, f.Close())
}

// ReplaceFile durably gives a file new content. A crash leaves the old content or the new.
func ReplaceFile(fsys FS, name string, data []byte) error {
	return ReplaceStream(fsys, name, writeAll(data))
}

// ReplaceStream is ReplaceFile for content that fill writes.
func ReplaceStream(fsys FS, name string, fill func(io.Writer) error) error {
	temp := name + TempSuffix
	err := WriteStream(fsys, temp, fill)
	if err == nil {
		err = fsys.Rename(temp, name)
	}
	if err != nil {
		_ = fsys.Remove(temp)
		return err
	}
	return fsys.SyncDir(filepath.Dir(name))
}

func writeAll(data []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	}
}

// Exists reports whether a file or directory is there.
func Exists(fsys FS, name string) (bool, error) {
	_, err := fsys.Stat(name)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil, err
}

// WriteZeros overwrites the bytes from offset from up to, and not including, offset to.
func WriteZeros(f io.WriterAt, from, to int64) error {
	for from < to {
		n, err := f.WriteAt(zeros[:min(to-from, int64(len(zeros)))], from)
		if err != nil {
			return err
		}
		from += int64(n)
	}
	return nil
}
