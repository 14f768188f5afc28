package vfs

import (
	"testing"

	"golang.org/x/sys/unix"
)

func TestSpaceIsCountedInBlocksAndNotInTransfers(t *testing.T) {
	got := spaceOf(&unix.Statfs_t{Bsize: 1 << 20, Frsize: 4096, Blocks: 100, Bavail: 10})
	if want := (Space{FreeBytes: 10 * 4096, TotalBytes: 100 * 4096}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
