// Package fault is how the store's files notice damage: their checksum, and the errors that say so.
package fault

import (
	"errors"
	"fmt"
	"hash/crc32"
	"runtime/debug"
)

var (
	// ErrTrimmed means that retention has dropped the data.
	ErrTrimmed = errors.New("the data has passed retention")
	// ErrDamaged means that bytes on disk are not those that were written.
	ErrDamaged = errors.New("stored data is damaged")
	// ErrClosed means that the files are closed.
	ErrClosed = errors.New("the store is not running")
)

// Castagnoli is the table of CRC-32C, the checksum of every file.
var Castagnoli = crc32.MakeTable(crc32.Castagnoli)

// Sum returns the CRC-32C of b.
func Sum(b []byte) uint32 { return crc32.Checksum(b, Castagnoli) }

// Damaged returns an ErrDamaged that says where.
func Damaged(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrDamaged, fmt.Sprintf(format, args...))
}

// Guard runs read, which touches the mapped file at path. A disk error or a file that was cut
// short arrives there as a memory fault; Guard returns that, or a panic, as ErrDamaged.
func Guard(path string, read func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			err = Damaged("%s cannot be read: %v", path, cause)
		}
	}()
	return read()
}
