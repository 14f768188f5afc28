package vfs

import (
	"bytes"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
)

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func onBoth(t *testing.T, test func(t *testing.T, fsys FS, dir string)) {
	for name, fsys := range map[string]FS{"os": OS, "mem": NewMem()} {
		t.Run(name, func(t *testing.T) {
			dir := filepath.Join(t.TempDir(), "a", "b")
			check(fsys.MkdirAll(dir))
			test(t, fsys, dir)
		})
	}
}

func TestFilesAreReplacedListedAndRemoved(t *testing.T) {
	onBoth(t, func(t *testing.T, fsys FS, dir string) {
		name := filepath.Join(dir, "f")
		check(ReplaceFile(fsys, name, []byte("the first")))
		check(ReplaceFile(fsys, name, []byte("second")))
		if got := must(ReadFile(fsys, name)); string(got) != "second" {
			t.Errorf("read %q", got)
		}
		if got := must(fsys.List(dir)); !slices.Equal(got, []string{"f"}) {
			t.Errorf("listed %q", got)
		}
		if space := must(fsys.Space(dir)); space.FreeBytes <= 0 || space.TotalBytes < space.FreeBytes {
			t.Errorf("space %+v", space)
		}
		check(fsys.RemoveAll(dir))
		if _, err := fsys.Open(name); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("open after removal: %v", err)
		}
	})
}

func TestMappingSeesLaterWritesAndOutlivesItsFile(t *testing.T) {
	onBoth(t, func(t *testing.T, fsys FS, dir string) {
		f := must(fsys.Create(filepath.Join(dir, "f")))
		mapping := must(f.Map(1 << 20))
		must(f.WriteAt([]byte("late"), 70000))
		check(f.Close())
		if got := mapping.Bytes()[70000:70004]; string(got) != "late" {
			t.Errorf("mapped %q", got)
		}
		check(mapping.Close())
	})
}

func TestLockIsExclusive(t *testing.T) {
	onBoth(t, func(t *testing.T, fsys FS, dir string) {
		name := filepath.Join(dir, "lock")
		lock := must(fsys.Lock(name))
		if _, err := fsys.Lock(name); !errors.Is(err, ErrLocked) {
			t.Errorf("second lock: %v", err)
		}
		check(lock.Close())
		check(must(fsys.Lock(name)).Close())
	})
}

func TestCrashLosesTearsAndReordersOnlyUnsyncedWrites(t *testing.T) {
	mem := NewMem()
	check(ReplaceFile(mem, "f", append([]byte("synced"), make([]byte, 4090)...)))
	f := must(mem.Open("f"))
	must(f.WriteAt(bytes.Repeat([]byte("a"), 2048), 1024))
	must(f.WriteAt([]byte("b"), 4000))
	check(mem.WriteFile("unlinked", nil))

	seen := map[string]bool{}
	for seed := range uint64(100) {
		after := mem.Crash(seed)
		data := must(ReadFile(after, "f"))
		if !bytes.HasPrefix(data, []byte("synced")) {
			t.Fatalf("seed %d lost synced bytes", seed)
		}
		first := bytes.Count(data, []byte("a"))
		seen["lost"] = seen["lost"] || first == 0
		seen["kept"] = seen["kept"] || first == 2048
		seen["torn"] = seen["torn"] || first > 0 && first < 2048
		seen["reordered"] = seen["reordered"] || first == 0 && data[4000] == 'b'
		seen["name lost"] = seen["name lost"] || !must(Exists(after, "unlinked"))
		seen["name kept"] = seen["name kept"] || must(Exists(after, "unlinked"))
	}
	for outcome, happened := range seen {
		if !happened {
			t.Errorf("no seed gave %q", outcome)
		}
	}
}

func TestReplaceFileIsAtomicAtEveryPowerCut(t *testing.T) {
	for cut, done := 0, false; !done; cut++ {
		mem := NewMem()
		check(ReplaceFile(mem, "f", []byte("old")))
		mem.CutPowerAfter(cut)
		done = ReplaceFile(mem, "f", []byte("new")) == nil
		for seed := range uint64(20) {
			if got := string(must(ReadFile(mem.Crash(seed), "f"))); got != "new" && (done || got != "old") {
				t.Fatalf("cut %d, seed %d: read %q", cut, seed, got)
			}
		}
	}
}

func TestKillKeepsUnsyncedWritesUntilACrash(t *testing.T) {
	mem := NewMem()
	check(ReplaceFile(mem, "f", []byte("old")))
	must(must(mem.Open("f")).WriteAt([]byte("new"), 0))
	next := mem.Kill()
	if got := must(ReadFile(next, "f")); string(got) != "new" {
		t.Errorf("after the kill: %q", got)
	}
	if got := must(ReadFile(next.Crash(0), "f")); string(got) != "old" {
		t.Errorf("after the crash: %q", got)
	}
}

func TestWritesUnderAFailedSyncNeverBecomeDurable(t *testing.T) {
	mem := NewMem()
	check(ReplaceFile(mem, "f", []byte("old")))
	f := must(mem.Open("f"))
	must(f.WriteAt([]byte("new"), 0))
	mem.Inject(func(Op) error { return syscall.EIO })
	if err := f.Sync(); !errors.Is(err, syscall.EIO) {
		t.Fatalf("sync: %v", err)
	}
	mem.Inject(nil)
	check(f.Sync())
	if got := must(ReadFile(mem.Crash(0), "f")); string(got) != "old" {
		t.Errorf("read %q", got)
	}
}

func TestFullDiskRefusesGrowthOnly(t *testing.T) {
	mem := NewMem()
	mem.SetCapacity(100)
	f := must(mem.Create("f"))
	check(f.Allocate(100))
	must(f.WriteAt([]byte("x"), 99))
	if _, err := f.WriteAt([]byte("x"), 100); !IsNoSpace(err) {
		t.Errorf("write past the capacity: %v", err)
	}
}
