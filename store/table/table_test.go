package table_test

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"

	"github.com/cometmq/cometmq/store/internal/fault"
	"github.com/cometmq/cometmq/store/table"
	"github.com/cometmq/cometmq/store/table/tabletest"
	"github.com/cometmq/cometmq/store/vfs"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func eachDisk(t *testing.T, run func(*testing.T, table.Options)) {
	t.Run("bbolt", func(t *testing.T) { run(t, boltOptions(t)) })
	t.Run("vfs", func(t *testing.T) {
		run(t, table.Options{FS: vfs.NewMem(), Path: "index/tables.db", OpenDisk: tabletest.Open})
	})
}

func boltOptions(t *testing.T) table.Options {
	return table.Options{FS: vfs.OS, Path: filepath.Join(t.TempDir(), "tables.db"), OpenDisk: table.OpenBolt}
}

func scan(tables *table.Tables, from, to []byte) (rows []string, err error) {
	err = tables.Scan("t", from, to, func(key, value []byte) bool {
		rows = append(rows, fmt.Sprintf("%s=%s", key, value))
		return true
	})
	return rows, err
}

func expect(model map[string]string, from, to []byte) (rows []string) {
	for _, key := range slices.Sorted(maps.Keys(model)) {
		if key >= string(from) && (to == nil || key < string(to)) {
			rows = append(rows, key+"="+model[key])
		}
	}
	return rows
}

func TestTablesBehaveLikeAMapAcrossLayersAndCommits(t *testing.T) {
	eachDisk(t, func(t *testing.T, o table.Options) {
		tables, model, luck := must(table.Open(o, 0)), map[string]string{}, rand.New(rand.NewPCG(1, 1))
		defer func() { _ = tables.Close() }()
		tables.Put("s", []byte("x"), []byte("before"))
		tables.Put("tt", []byte("x"), []byte("after"))
		randomKey := func() []byte { return fmt.Appendf(nil, "%d", luck.IntN(200)) }
		var captured []*table.Layer
		for step := range 12_000 {
			key := randomKey()
			switch n := luck.IntN(1000); {
			case n < 300:
				model[string(key)] = "value"[:step%5]
				tables.Put("t", key, []byte(model[string(key)]))
			case n < 700:
				delete(model, string(key))
				tables.Delete("t", key)
			case n < 800:
				want, present := model[string(key)]
				if got := must(tables.Get("t", key)); string(got) != want || (got != nil) != present {
					t.Fatalf("step %d: Get(%s) = %q", step, key, got)
				}
			case n < 993:
				from, to := [][]byte{nil, key}[n%2], [][]byte{nil, nil, randomKey()}[n%3]
				if got, want := must(scan(tables, from, to)), expect(model, from, to); !slices.Equal(got, want) {
					t.Fatalf("step %d: scan %s..%s gave\n%v, want\n%v", step, from, to, got, want)
				}
			case n < 996:
				captured = append(captured, tables.Capture())
			case len(captured) > 0:
				must(tables.Commit(captured[0], uint64(step)))
				captured = captured[1:]
			}
		}
	})
}

func TestAScanSeesItsOwnChangesAhead(t *testing.T) {
	eachDisk(t, func(t *testing.T, o table.Options) {
		tables := must(table.Open(o, 0))
		defer func() { _ = tables.Close() }()
		for _, key := range "abcdefgh" {
			tables.Put("t", []byte{byte(key)}, nil)
		}
		must(tables.Commit(tables.Capture(), 1))
		seen := ""
		err := tables.Scan("t", nil, nil, func(key, _ []byte) bool {
			seen += string(key)
			if tables.Delete("t", key); string(key) == "c" {
				tables.Delete("t", []byte("d"))
				tables.Put("t", []byte("e2"), nil)
			}
			return true
		})
		if err != nil || seen != "abcee2fgh" {
			t.Fatalf("saw %q, %v", seen, err)
		}
	})
}

func TestOpenTakesBackOneCommit(t *testing.T) {
	eachDisk(t, func(t *testing.T, o table.Options) {
		tables := must(table.Open(o, 0))
		for number, key := range []string{"a", "b", "c"} {
			tables.Put("t", []byte(key), []byte("new"))
			tables.Put("t", []byte("last"), []byte(key))
			tables.Delete("t", []byte{key[0] - 1})
			must(tables.Commit(tables.Capture(), uint64(number+1)))
		}
		_ = tables.Close()
		if _, err := table.Open(o, 1); !errors.Is(err, fault.ErrDamaged) {
			t.Fatalf("going back two commits gave %v", err)
		}
		for range 2 {
			tables = must(table.Open(o, 2))
			if got := must(scan(tables, nil, nil)); !slices.Equal(got, []string{"b=new", "last=b"}) {
				t.Fatalf("got %v", got)
			}
			_ = tables.Close()
		}
	})
}

func TestADumpLoadsIntoEmptyTables(t *testing.T) {
	eachDisk(t, func(t *testing.T, o table.Options) {
		tables := must(table.Open(o, 0))
		for i := range 300 {
			tables.Put("t", fmt.Append(nil, i), make([]byte, 8000))
		}
		must(tables.Commit(tables.Capture(), 5))
		want := must(scan(tables, nil, nil))
		var pieces [][]byte
		err := tables.Dump(func(piece []byte) error { pieces = append(pieces, slices.Clone(piece)); return nil })
		if _ = tables.Close(); err != nil || len(pieces) < 2 {
			t.Fatalf("got %d pieces, %v", len(pieces), err)
		}
		tables = must(table.Open(o, 0))
		for _, piece := range pieces {
			if err := tables.Load(piece, 5); err != nil {
				t.Fatal(err)
			}
		}
		_ = tables.Close()
		tables = must(table.Open(o, 5))
		defer func() { _ = tables.Close() }()
		if !slices.Equal(must(scan(tables, nil, nil)), want) {
			t.Fatal("the loaded rows differ")
		}
	})
}

func TestAFileThatWasLeftHalfMadeIsMadeAgain(t *testing.T) {
	o, full := boltOptions(t), true
	o.OpenDisk = func(fsys vfs.FS, path string) (table.Disk, error) {
		if full {
			return nil, errors.Join(syscall.ENOSPC, os.WriteFile(path, make([]byte, 100), 0o600))
		}
		return table.OpenBolt(fsys, path)
	}
	tables := must(table.Open(o, 0))
	defer func() { _ = tables.Close() }()
	tables.Put("t", []byte("k"), []byte("v"))
	layer := tables.Capture()
	if _, err := tables.Commit(layer, 1); !errors.Is(err, syscall.ENOSPC) {
		t.Fatalf("got %v", err)
	}
	if full = false; must(tables.Commit(layer, 1)) != 1 || string(must(tables.Get("t", []byte("k")))) != "v" {
		t.Fatal("the second try did not store the row")
	}
}

func TestADamagedBoltFileIsRefusedOrReadsTheSame(t *testing.T) {
	o := boltOptions(t)
	tables := must(table.Open(o, 0))
	for i := range 600 {
		tables.Put("t", fmt.Append(nil, i), []byte("a value"))
	}
	must(tables.Commit(tables.Capture(), 1))
	want := must(scan(tables, nil, nil))
	_ = tables.Close()
	whole, refused := must(os.ReadFile(o.Path)), 0
	for page := range min(16, len(whole)/os.Getpagesize()) {
		for _, at := range []int{-1, 0, 8, 10, 17, 20, 24, 33, 1000, 3000} {
			damaged := slices.Clone(whole)
			if at < 0 {
				damaged = damaged[:page*os.Getpagesize()]
			} else {
				damaged[page*os.Getpagesize()+at] ^= 0x10
			}
			o.Path = filepath.Join(filepath.Dir(o.Path), fmt.Sprint(page, "-", at))
			if err := os.WriteFile(o.Path, damaged, 0o600); err != nil {
				t.Fatal(err)
			}
			tables, err := table.Open(o, 1)
			if err != nil {
				refused++
				continue
			}
			if got, err := scan(tables, nil, nil); err != nil || !slices.Equal(got, want) {
				t.Errorf("page %d, byte %d: opened, and then read %d rows, %v", page, at, len(got), err)
			}
			_ = tables.Close()
		}
	}
	if refused == 0 {
		t.Fatal("no damage was noticed")
	}
}

// bbolt never shrinks its file, and each commit needs free pages for what it rewrites and a free
// run for its undo row. Commits of uneven sizes must not fragment it without end.
func TestTheFileLevelsOffWhileRowsTurnOver(t *testing.T) {
	const windows, commitsPerWindow, mostPerCommit = 15, 8, 400
	tables, luck := must(table.Open(boltOptions(t), 0)), rand.New(rand.NewPCG(2, 2))
	defer func() { _ = tables.Close() }()
	var live [][][]byte
	var settledBytes int64
	for commit := range windows * commitsPerWindow {
		var keys [][]byte
		for i := range luck.IntN(mostPerCommit) {
			key := fmt.Appendf(nil, "%06d-%04d", commit, i)
			if i%2 == 0 {
				key = fmt.Appendf(nil, "%x", luck.Uint64())
			}
			tables.Put("t", key, make([]byte, 1+luck.IntN(1500)))
			keys = append(keys, key)
		}
		if live = append(live, keys); len(live) > commitsPerWindow {
			for _, key := range live[0] {
				tables.Delete("t", key)
			}
			live = live[1:]
		}
		must(tables.Commit(tables.Capture(), uint64(commit+1)))
		if commit == windows*commitsPerWindow/3 {
			settledBytes = tables.Bytes()
		}
	}
	if grown := tables.Bytes() - settledBytes; grown > 1<<20+1<<12 {
		t.Errorf("after its first %d bytes the file grew by %d more, which is more than one step", settledBytes, grown)
	}
}

func FuzzLoad(f *testing.F) {
	f.Add([]byte("\x03t\x00k\x01v"))
	f.Add([]byte("\x08\x00version\x00"))
	f.Fuzz(func(t *testing.T, piece []byte) {
		tables := must(table.Open(table.Options{FS: vfs.NewMem(), Path: "tables.db", OpenDisk: tabletest.Open}, 0))
		err := tables.Load(piece, 1)
		if err == nil {
			err = tables.Dump(func([]byte) error { return nil })
		}
		if err != nil && !errors.Is(err, fault.ErrDamaged) {
			t.Fatal(err)
		}
	})
}
