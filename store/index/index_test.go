package index

import (
	"encoding/hex"
	"errors"
	"io/fs"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/cometmq/cometmq/store/internal/fault"
	"github.com/cometmq/cometmq/store/vfs"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func options() Options { return Options{FS: vfs.NewMem(), Dir: "index", FileBytes: 2048} }

func lookup(x *Index, hash, floor uint64) (found []Entry, err error) {
	err = x.Lookup(hash, 0, math.MaxInt64, func(e Entry) bool {
		if e.Position >= floor {
			found = append(found, e)
		}
		return true
	})
	return found, err
}

func TestLookupFindsEveryEntryNewestFirstAcrossFilesTrimsAndCrashes(t *testing.T) {
	o, luck := options(), rand.New(rand.NewPCG(1, 1))
	x, model := must(Open(o, nil)), map[uint64][]Entry{}
	for step := range uint64(10_000) {
		hash := Hash(luck.Uint64N(2), []byte{byte(luck.IntN(30))})
		switch n := luck.IntN(1000); {
		case n < 700:
			e := Entry{hash, luck.Int64(), luck.Int64(), step, luck.Uint32()}
			x.Add(e)
			model[hash] = slices.Insert(model[hash], 0, e)
		case n < 950:
			want := slices.DeleteFunc(slices.Clone(model[hash]), func(e Entry) bool { return e.Position < o.Floor })
			if got := must(lookup(x, hash, o.Floor)); !slices.Equal(got, want) {
				t.Fatalf("step %d: got %v, want %v", step, got, want)
			}
		case n < 985:
			must(x.Flush(x.Capture()))
		case n < 995:
			layout := must(x.Flush(x.Capture()))
			x.Add(Entry{Hash: hash, Position: step})
			must(x.Flush(x.Capture()))
			_ = x.Close()
			o.FS = o.FS.(*vfs.Mem).Crash(step)
			x = must(Open(o, layout))
		default:
			o.Floor = max(o.Floor, step-min(step, 300*(step%3)))
			if err := x.DropBelow(o.Floor); err != nil {
				t.Fatal(err)
			}
		}
	}
}

func TestEveryFlippedByteOfAFullFileIsNoticed(t *testing.T) {
	o := options()
	x := must(Open(o, nil))
	for i := range uint64(x.bucketCount * entriesPerBucket) {
		x.Add(Entry{Hash: i})
	}
	must(x.Flush(x.Capture()))
	whole, file := must(vfs.ReadFile(o.FS, x.files.Path(1))), must(o.FS.Open(x.files.Path(1)))
	for at, b := range whole {
		must(file.WriteAt([]byte{b ^ 1}, int64(at)))
		var all error
		for hash := range uint64(x.bucketCount) {
			_, err := lookup(x, hash, 0)
			all = errors.Join(all, err)
		}
		if !errors.Is(all, fault.ErrDamaged) {
			t.Fatalf("byte %d: got %v", at, all)
		}
		must(file.WriteAt([]byte{b}, int64(at)))
	}
}

func TestALookupInATimeRangeFindsAllOfItAndSearchesNoOtherFile(t *testing.T) {
	o := options()
	x := must(Open(o, nil))
	perFile := int64(x.bucketCount * entriesPerBucket)
	for i := range 5*perFile + 10 {
		if x.Add(Entry{Hash: uint64(i % 2), Offset: i, StoredAtMs: i / 3}); i == 5*perFile {
			must(x.Flush(x.Capture()))
		}
	}
	check := func(fromMs, toMs int64) {
		t.Helper()
		var got, want []int64
		for i := min(toMs*3+2, 5*perFile+9); i >= fromMs*3; i-- {
			if i%2 == 1 {
				want = append(want, i)
			}
		}
		err := x.Lookup(1, fromMs, toMs, func(e Entry) bool { got = append(got, e.Offset); return true })
		if err != nil || !slices.Equal(got, want) {
			t.Fatalf("from %d to %d: got %v, %v, want %v", fromMs, toMs, got, err, want)
		}
	}
	for fromMs := range 2 * perFile {
		check(fromMs, fromMs)
		check(fromMs, fromMs+20)
	}
	for _, number := range []uint32{1, 2, 4, 5} {
		must(must(o.FS.Open(x.files.Path(number))).WriteAt(slices.Repeat([]byte{0xff}, 1900), entryBytes))
	}
	fromMs, toMs := 2*perFile/3+1, perFile-1
	check(fromMs, toMs)
	if err := x.Lookup(7, fromMs, toMs, func(Entry) bool { return true }); err != nil {
		t.Fatalf("a key that no message has: %v", err)
	}
}

func TestTheFileFormatIsPinned(t *testing.T) {
	o := options()
	x := must(Open(o, nil))
	x.Add(Entry{Hash(7, []byte("order-1")), 0x11, 0x22, 0x33, 0x44})
	must(x.Flush(x.Capture()))
	const want = "3ec44ad132152b681100000000000000220000000000000033000000000000004400000000000000fd7a7a18"
	if got := hex.EncodeToString(must(vfs.ReadFile(o.FS, x.files.Path(1)))); got != want {
		t.Fatalf("got %s", got)
	}
}

func FuzzOpen(f *testing.F) {
	o := options()
	x := must(Open(o, nil))
	for i := range uint64(x.bucketCount*entriesPerBucket + 3) {
		x.Add(Entry{Hash: i})
	}
	f.Add(must(x.Flush(x.Capture())))
	f.Fuzz(func(t *testing.T, layout []byte) {
		copied := o
		copied.FS = o.FS.(*vfs.Mem).Kill()
		x, err := Open(copied, layout)
		for hash := uint64(0); err == nil && hash < 50; hash++ {
			_, err = lookup(x, hash, 0)
		}
		if err != nil && !errors.Is(err, fault.ErrDamaged) && !errors.Is(err, fs.ErrNotExist) {
			t.Fatal(err)
		}
	})
}
