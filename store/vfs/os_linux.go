package vfs

import (
	"cmp"
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// syncData skips the timestamps that fsync would also journal.
func syncData(f *os.File) error {
	return pathError("sync", f.Name(), withDescriptor(f, unix.Fdatasync))
}

func reserve(f *os.File, size int64) error {
	return withDescriptor(f, func(fd int) error { return unix.Fallocate(fd, 0, 0, size) })
}

// blockBytes is the unit of statfs's counts. Bsize is the best size for a transfer, which on some
// shared file systems is hundreds of blocks.
func blockBytes(stat *unix.Statfs_t) int64 { return int64(cmp.Or(stat.Frsize, stat.Bsize)) }

// withDescriptor keeps f from being closed during call, which it repeats when interrupted.
func withDescriptor(f *os.File, call func(fd int) error) error {
	raw, err := f.SyscallConn()
	if err != nil {
		return err
	}
	var callErr error
	err = raw.Control(func(fd uintptr) {
		for callErr = call(int(fd)); errors.Is(callErr, unix.EINTR); {
			callErr = call(int(fd))
		}
	})
	if err != nil {
		return err
	}
	return callErr
}
