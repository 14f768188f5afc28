package migrations

import (
	"errors"
	"io/fs"
	"strings"
	"testing"

	"github.com/cometmq/cometmq/store/vfs"
)

func diskWith(t *testing.T, files map[string]string) *vfs.Mem {
	t.Helper()
	disk := vfs.NewMem()
	if err := disk.MkdirAll("data"); err != nil {
		t.Fatal(err)
	}
	for name, content := range files {
		if err := vfs.ReplaceFile(disk, "data/"+name, []byte(content)); err != nil {
			t.Fatal(err)
		}
	}
	return disk
}

func content(disk vfs.FS, name string) string {
	data, _ := vfs.ReadFile(disk, "data/"+name)
	return string(data)
}

func TestANewDirectoryIsMarkedAndLocked(t *testing.T) {
	disk := diskWith(t, map[string]string{".DS_Store": "", "lost+found": ""})
	lock, err := Open(disk, "data")
	if err != nil || content(disk, formatFile) != "cometmq 1\n" {
		t.Fatalf("got %v and the marker %q", err, content(disk, formatFile))
	}
	if _, err := Open(disk, "data"); !errors.Is(err, vfs.ErrLocked) {
		t.Fatalf("a second Open gave %v", err)
	}
	if err := lock.Close(); err != nil {
		t.Fatal(err)
	}
	if _, err := Open(disk, "data"); err != nil {
		t.Fatal(err)
	}
}

func TestANewerOrForeignDirectoryIsRefusedUntouched(t *testing.T) {
	for want, files := range map[string]map[string]string{
		"run a newer release":       {formatFile: "cometmq 2\n"},
		"not CometMQ's":             {formatFile: "other 1\n"},
		"is damaged":                {formatFile: "cometmq 1"},
		`has "abort" and no FORMAT`: {"abort": "", "commitlog": ""},
	} {
		disk := diskWith(t, files)
		before := disk.Changes()
		if _, err := Open(disk, "data"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		if locked, _ := vfs.Exists(disk, "data/lock"); locked || disk.Changes() != before {
			t.Errorf("%v: the directory was changed", files)
		}
	}
}

// move is an upgrade that loses the content if it runs out of order or is skipped.
func move(from, to string) upgrade {
	return func(fsys vfs.FS, dir string) error {
		if err := fsys.Rename(dir+"/"+from, dir+"/"+to); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return fsys.SyncDir(dir)
	}
}

func TestUpgradesRunInOrderAndSurvivePowerLossAtEveryWrite(t *testing.T) {
	steps := []upgrade{move("a", "b"), move("b", "c")}
	for cut, finished := 0, false; !finished; cut++ {
		disk := diskWith(t, map[string]string{formatFile: "cometmq 1\n", "a": "kept"})
		disk.CutPowerAfter(cut)
		_, err := open(disk, "data", steps)
		finished = err == nil
		for seed := range uint64(8) {
			after := disk.Crash(seed)
			if _, err := open(after, "data", steps); err != nil {
				t.Fatalf("cut %d, seed %d: %v", cut, seed, err)
			}
			if marker, kept := content(after, formatFile), content(after, "c"); marker != "cometmq 3\n" || kept != "kept" {
				t.Fatalf("cut %d, seed %d: marker %q, content %q", cut, seed, marker, kept)
			}
		}
	}
}

func FuzzFormatMarker(f *testing.F) {
	f.Add("cometmq 1\n")
	f.Add("cometmq 99999999999999999999\r\n")
	f.Fuzz(func(t *testing.T, marker string) {
		format, err := readFormat(diskWith(t, map[string]string{formatFile: marker}), "data", 1)
		if err == nil && (format != 1 || !strings.HasPrefix(marker, markerPrefix)) {
			t.Fatalf("%q passed as format %d", marker, format)
		}
	})
}
