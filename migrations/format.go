// Package migrations owns a data directory's format version: it marks a new directory, upgrades
// an older one, and refuses one that is newer or not CometMQ's.
package migrations

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/cometmq/cometmq/store/vfs"
)

// The files at the top of a data directory that this package owns.
const (
	formatFile = "FORMAT"
	lockFile   = "lock"
)

// NameServerDir holds a name server's files. It may be there before the broker's first start.
const NameServerDir = "namesrv"

const markerPrefix = "cometmq "

// upgrade takes a directory from one format to the next. It makes its work durable before it
// returns, and can be run again on whatever a crash leaves of it.
type upgrade func(fsys vfs.FS, dir string) error

// upgrades[i] leads from format i+1 to format i+2. Add to the end; never change a released one.
var upgrades []upgrade

// Current is the format that this release writes.
func Current() int { return len(upgrades) + 1 }

// Create has fill make a data directory of the current format in dir, which is missing or empty.
// The marker comes last, so that what a crash leaves is never taken for whole.
func Create(fsys vfs.FS, dir string, fill func() error) error {
	if err := checkEmpty(fsys, dir); err != nil {
		return err
	}
	lock, err := lockDir(fsys, dir)
	if err != nil {
		return err
	}
	if err = checkEmpty(fsys, dir); err == nil {
		err = fill()
	}
	if err == nil {
		err = writeFormat(fsys, dir, Current())
	}
	return errors.Join(err, lock.Close())
}

// Open locks dir and brings it to the current format, making it if it is missing or empty.
// A directory that is refused is left untouched.
func Open(fsys vfs.FS, dir string) (lock io.Closer, err error) { return open(fsys, dir, upgrades) }

func open(fsys vfs.FS, dir string, steps []upgrade) (io.Closer, error) {
	current := len(steps) + 1
	if _, err := readFormat(fsys, dir, current); err != nil {
		return nil, err
	}
	lock, err := lockDir(fsys, dir)
	if err != nil {
		return nil, err
	}
	if err := bringUp(fsys, dir, steps); err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	return lock, nil
}

func lockDir(fsys vfs.FS, dir string) (io.Closer, error) {
	if err := fsys.MkdirAll(dir); err != nil {
		return nil, fmt.Errorf("cannot make the data directory: %w", err)
	}
	lock, err := fsys.Lock(filepath.Join(dir, lockFile))
	if errors.Is(err, vfs.ErrLocked) {
		return nil, fmt.Errorf("the data directory %s is %w: stop it, or choose another --data", dir, vfs.ErrLocked)
	} else if err != nil {
		return nil, fmt.Errorf("cannot lock the data directory: %w", err)
	}
	return lock, nil
}

// bringUp reads the marker again, since another process may have changed it before the lock was won.
func bringUp(fsys vfs.FS, dir string, steps []upgrade) error {
	current := len(steps) + 1
	format, err := readFormat(fsys, dir, current)
	if err != nil {
		return err
	}
	if format == 0 {
		return writeFormat(fsys, dir, current)
	}
	// A killed process may have renamed the marker without making that durable.
	if err := fsys.SyncDir(dir); err != nil {
		return err
	}
	for ; format < current; format++ {
		if err := steps[format-1](fsys, dir); err != nil {
			return fmt.Errorf("upgrading %s from format %d: %w", dir, format, err)
		}
		if err := writeFormat(fsys, dir, format+1); err != nil {
			return err
		}
	}
	return nil
}

func writeFormat(fsys vfs.FS, dir string, format int) error {
	return vfs.ReplaceFile(fsys, filepath.Join(dir, formatFile), fmt.Appendf(nil, "%s%d\n", markerPrefix, format))
}

// readFormat returns 0 for a directory that is missing or empty.
func readFormat(fsys vfs.FS, dir string, current int) (int, error) {
	path := filepath.Join(dir, formatFile)
	marker, err := vfs.ReadFile(fsys, path)
	if errors.Is(err, fs.ErrNotExist) {
		return 0, checkEmpty(fsys, dir)
	} else if err != nil {
		return 0, fmt.Errorf("cannot read the data directory: %w", err)
	}
	// The line end is required: without it, "cometmq 12" cut short would pass for format 1.
	line, whole := strings.CutSuffix(string(marker), "\n")
	digits, ours := strings.CutPrefix(strings.TrimSuffix(line, "\r"), markerPrefix)
	format, err := strconv.Atoi(digits)
	switch {
	case !whole || !ours || err != nil || format < 1:
		return 0, fmt.Errorf("%s is damaged or not CometMQ's: it should be one line such as \"%s%d\"", path, markerPrefix, current)
	case format > current:
		return 0, fmt.Errorf("%s says format %d, and this release reads up to %d: run a newer release", path, format, current)
	}
	return format, nil
}

// checkEmpty fails unless dir is missing or holds only what a volume or an unfinished first start leaves.
func checkEmpty(fsys vfs.FS, dir string) error {
	names, err := fsys.List(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("cannot read the data directory: %w", err)
	}
	for _, name := range names {
		switch name {
		case lockFile, NameServerDir, formatFile + vfs.TempSuffix, "lost+found", "System Volume Information", "$RECYCLE.BIN":
		case formatFile:
			return fmt.Errorf("%s already holds a broker's data: choose an empty directory", dir)
		default:
			if !strings.HasPrefix(name, ".") {
				return fmt.Errorf("%s is not a CometMQ data directory: it has %q and no %s file; choose an empty directory", dir, name, formatFile)
			}
		}
	}
	return nil
}
