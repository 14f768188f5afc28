// Package vfs is the store's only way to the disk. OS is the real file system; Mem is one in
// which tests cut the power, fill the disk and fail or stall single operations.
//
// A file's content is durable after Sync, and its name after SyncDir of its directory. Until then
// a power loss may keep any part of a change, in any order.
package vfs

import (
	"errors"
	"io"
)

// ErrLocked means that another process holds the lock.
var ErrLocked = errors.New("locked by another process")

// FS is a file system. Errors match fs.ErrNotExist and its like under errors.Is.
type FS interface {
	// Open opens an existing file for reading and writing.
	Open(name string) (File, error)
	// Create opens a file for reading and writing, making it or emptying it.
	Create(name string) (File, error)
	// Remove deletes a file or an empty directory. Windows needs the file closed and unmapped.
	Remove(name string) error
	// RemoveAll deletes a tree. A missing one is no error.
	RemoveAll(name string) error
	// Rename moves a file or directory in one step, replacing a file at newName.
	Rename(oldName, newName string) error
	// MkdirAll makes a directory and its missing parents, durably.
	MkdirAll(dir string) error
	// List returns the names in a directory, sorted.
	List(dir string) ([]string, error)
	// Stat describes a file or directory.
	Stat(name string) (Info, error)
	// SyncDir makes the creations, renames and removals in a directory durable.
	SyncDir(dir string) error
	// Space reports on the volume that holds dir.
	Space(dir string) (Space, error)
	// Lock creates the named file if needed and holds it until Close or the end of the process.
	// It fails with ErrLocked instead of waiting.
	Lock(name string) (io.Closer, error)
}

// File is an open file. Its methods may be called concurrently.
type File interface {
	io.ReaderAt
	io.WriterAt
	io.Closer
	// Sync makes durable the size and all writes that returned before the call. After a failure
	// those writes may be lost for good, even if they can be read and a later Sync succeeds.
	Sync() error
	// Size returns the length in bytes.
	Size() (int64, error)
	// Truncate sets the length. Never shrink a file that is mapped.
	Truncate(size int64) error
	// Allocate grows the file to at least size bytes, with zeros that have disk space behind them.
	Allocate(size int64) error
	// Map maps length bytes from the start for reading. The length may pass the end of the file,
	// to leave room for growth, but only bytes within the file may be touched. On Windows the
	// file is extended to length. WriteAt is visible through the mapping at once.
	Map(length int) (Mapping, error)
}

// Mapping is a file's bytes in memory, for reading. It outlives the File that it came from.
type Mapping interface {
	// Bytes is valid until Close.
	Bytes() []byte
	io.Closer
}

// Info describes a file or directory.
type Info struct {
	Size  int64
	IsDir bool
}

// Space describes a volume. FreeBytes counts what this process may use.
type Space struct {
	FreeBytes  int64
	TotalBytes int64
}
