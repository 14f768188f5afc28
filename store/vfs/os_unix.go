//go:build unix

package vfs

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// IsNoSpace reports whether err says that the disk or the user's quota is full.
func IsNoSpace(err error) bool {
	return errors.Is(err, unix.ENOSPC) || errors.Is(err, unix.EDQUOT)
}

func syncDir(dir string) error {
	d, err := os.Open(dir)
	if err != nil {
		return err
	}
	err = d.Sync()
	if errors.Is(err, unix.EINVAL) || errors.Is(err, unix.EROFS) {
		err = nil // Read-only and some shared file systems have no directory to sync.
	}
	return errors.Join(err, d.Close())
}

func volumeSpace(dir string) (Space, error) {
	var stat unix.Statfs_t
	if err := unix.Statfs(dir, &stat); err != nil {
		return Space{}, err
	}
	return spaceOf(&stat), nil
}

func spaceOf(stat *unix.Statfs_t) Space {
	block := blockBytes(stat)
	return Space{FreeBytes: int64(stat.Bavail) * block, TotalBytes: int64(stat.Blocks) * block}
}

func prepareToMap(osFile, int64) error { return nil }
