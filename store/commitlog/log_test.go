package commitlog

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/cometmq/cometmq/store/vfs"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func on(disk vfs.FS) Options { return Options{FS: disk, Dir: "log", SegmentBytes: 2048} }

func create(t testing.TB, options Options) *Log {
	t.Helper()
	l, err := Create(options, Point{})
	check(t, err)
	t.Cleanup(func() { _ = l.Close() })
	return l
}

func entry(index, term uint64, size int) Entry {
	return Entry{Index: index, Term: term, Type: uint8(index % 2), Data: bytes.Repeat([]byte{byte(index), byte(term)}, size/2)}
}

// fill appends and syncs entries one at a time.
func fill(t testing.TB, l *Log, count, size int) {
	t.Helper()
	for range count {
		check(t, errors.Join(l.Append([]Entry{entry(l.Last().Index+1, 1, size)}), l.Sync()))
	}
}

func all(t testing.TB, l *Log) (entries []Entry) {
	t.Helper()
	check(t, l.Scan(l.First().Index, func(e Entry) bool {
		e.Data = bytes.Clone(e.Data)
		entries = append(entries, e)
		return true
	}))
	return entries
}

func same(a, b []Entry) bool {
	return slices.EqualFunc(a, b, func(x, y Entry) bool {
		return x.Index == y.Index && x.Term == y.Term && x.Type == y.Type && bytes.Equal(x.Data, y.Data)
	})
}

func TestRandomChangesReadBackTheSameAtAnySegmentSize(t *testing.T) {
	for _, options := range []Options{
		{FS: vfs.NewMem(), Dir: "log", SegmentBytes: 100},
		{FS: vfs.NewMem(), Dir: "log", SegmentBytes: 5000},
		{FS: vfs.OS, Dir: t.TempDir(), SegmentBytes: 1 << 20},
	} {
		luck, l, term := rand.New(rand.NewPCG(1, 2)), create(t, options), uint64(1)
		var model []Entry
		for step := range 120 {
			if luck.IntN(10) == 0 {
				model, term = model[:max(0, len(model)-luck.IntN(6))], term+1
			}
			from := len(model)
			for range 1 + luck.IntN(4) {
				model = append(model, entry(uint64(len(model)+1), term, []int{0, 40, 900, 900, directDataBytes}[luck.IntN(5)]))
			}
			check(t, l.Append(model[from:]))
			if step%40 == 20 {
				check(t, l.Close())
				var err error
				l, err = Open(options)
				check(t, err)
			}
		}
		if !same(all(t, l), model) {
			t.Fatalf("segments of %d bytes: the entries differ", options.SegmentBytes)
		}
		var want Point
		for _, e := range model {
			check(t, l.Read(want.Position+EntryHeaderBytes, len(e.Data), func(b []byte) {
				if !bytes.Equal(b, e.Data) {
					t.Errorf("entry %d reads differently by position", e.Index)
				}
			}))
			want = want.After(e)
			got, pointErr := l.PointAt(e.Index)
			term, termErr := l.Term(e.Index)
			if check(t, errors.Join(pointErr, termErr)); got != want || term != e.Term {
				t.Fatalf("entry %d is at %+v in term %d, want %+v", e.Index, got, term, want)
			}
		}
		if _, err := l.Term(want.Index + 1); !errors.Is(err, ErrPastEnd) || l.Append([]Entry{entry(want.Index+2, term, 0)}) == nil {
			t.Errorf("past the end: %v, or a gap was taken", err)
		}
		check(t, l.Close())
	}
}

func TestPowerLossAtEveryWriteKeepsSyncedEntriesAndInventsNone(t *testing.T) {
	// Each step appends at an index, and so may take back entries. Unsynced ones follow each other.
	steps := []struct {
		index, term uint64
		count       int
		sync        bool
	}{{1, 1, 2, true}, {3, 1, 1, false}, {4, 1, 3, false}, {7, 1, 4, true}, {3, 2, 2, true}, {5, 2, 1, false}, {5, 3, 5, true}}
	for cut, finished := 0, false; !finished; cut++ {
		disk := vfs.NewMem()
		l := create(t, on(disk))
		disk.CutPowerAfter(cut)
		var before, model []Entry
		var err error
		durable := 0
		for _, step := range steps {
			before, model = model, slices.Clone(model[:step.index-1])
			durable = min(durable, len(model))
			for range step.count {
				model = append(model, entry(uint64(len(model)+1), step.term, 600))
			}
			if err = l.Append(model[step.index-1:]); err == nil && step.sync {
				if err = l.Sync(); err == nil {
					durable = len(model)
				}
			}
			if err != nil {
				break
			}
		}
		finished = err == nil
		for seed := range uint64(30) {
			first := disk.Crash(seed)
			first.CutPowerAfter(int(seed) % 12)
			if l, err := Open(on(first)); err == nil {
				_ = l.Close()
			}
			second := first.Crash(seed + 1)
			l, err := Open(on(second))
			if err != nil {
				t.Fatalf("cut %d, seed %d: %v", cut, seed, err)
			}
			got := all(t, l)
			isPrefix := func(of []Entry) bool { return len(got) <= len(of) && same(got, of[:len(got)]) }
			if len(got) < durable || !isPrefix(model) && !isPrefix(before) {
				t.Fatalf("cut %d, seed %d: %d entries came back, %d were synced", cut, seed, len(got), durable)
			}
			// An entry of the same size must not bring the erased ones behind it back to life.
			got = append(got, entry(uint64(len(got)+1), 9, 600))
			check(t, errors.Join(l.Append(got[len(got)-1:]), l.Sync()))
			l, err = Open(on(second.Crash(0)))
			if check(t, err); !same(all(t, l), got) {
				t.Fatalf("cut %d, seed %d: the log changed after its recovery", cut, seed)
			}
		}
	}
}

func rewrite(t testing.TB, disk *vfs.Mem, name string, change func([]byte) []byte) {
	t.Helper()
	content, err := vfs.ReadFile(disk, name)
	check(t, errors.Join(err, disk.WriteFile(name, change(content))))
}

func TestAnyFlippedOrMissingSyncedByteIsDamage(t *testing.T) {
	disk := vfs.NewMem()
	l := create(t, on(disk))
	fill(t, l, 3, 20)
	name := filepath.Join("log", segmentName(0))
	for at := range segmentHeaderBytes + int(l.Last().Position) {
		for harm, change := range map[string]func([]byte) []byte{
			"a flip": func(b []byte) []byte { b[at] ^= 0x10; return b },
			"a cut":  func(b []byte) []byte { return b[:at] },
		} {
			killed := disk.Kill()
			rewrite(t, killed, name, change)
			changes := killed.Changes()
			_, err := Open(on(killed))
			damage, ok := errors.AsType[*DamageError](err)
			if !ok || damage.Segment != name || damage.Offset > int64(at) || int64(at)-damage.Offset >= EntryHeaderBytes+20 {
				t.Fatalf("%s at %d: %v", harm, at, err)
			}
			if killed.Changes() != changes {
				t.Fatalf("%s at %d: the damaged log was changed", harm, at)
			}
		}
	}
}

func TestLaterEntriesProveDamageWithoutTheMark(t *testing.T) {
	disk := vfs.NewMem()
	fill(t, create(t, on(disk)), 3, 20)
	after := disk.Crash(0)
	check(t, after.Remove(filepath.Join("log", markName)))
	rewrite(t, after, filepath.Join("log", segmentName(0)), func(b []byte) []byte { b[segmentHeaderBytes+60] ^= 1; return b })
	if _, err := Open(on(after)); !errors.Is(err, ErrDamaged) {
		t.Errorf("got %v", err)
	}
}

func TestAReorderedUnsyncedWriteIsATornTail(t *testing.T) {
	disk := vfs.NewMem()
	l := create(t, on(disk))
	fill(t, l, 1, 20)
	hole := l.active().offsetOf(l.Last().Position)
	check(t, errors.Join(l.Append([]Entry{entry(2, 1, 20)}), l.Append([]Entry{entry(3, 1, 20)})))
	after := disk.Kill()
	rewrite(t, after, filepath.Join("log", segmentName(0)), func(b []byte) []byte { clear(b[hole : hole+10]); return b })
	l, err := Open(on(after))
	if check(t, err); l.Last().Index != 1 {
		t.Errorf("the log ends at %+v", l.Last())
	}
}

func TestVerifyAndScanFindDamageInAnOldSegment(t *testing.T) {
	disk := vfs.NewMem()
	fill(t, create(t, on(disk)), 10, 600)
	after := disk.Crash(0)
	rewrite(t, after, filepath.Join("log", segmentName(0)), func(b []byte) []byte { b[1000] ^= 1; return b })
	l, err := Open(on(after))
	check(t, err)
	next, err := l.Verify(0)
	if !errors.Is(err, ErrDamaged) || !errors.Is(l.Scan(0, everyEntry), ErrDamaged) {
		t.Errorf("got %v", err)
	}
	_, err = l.Verify(next)
	check(t, err)
}

func TestAScanOfOldSegmentsLeavesNoOutlinesBehind(t *testing.T) {
	l := create(t, on(vfs.NewMem()))
	fill(t, l, 200, 200)
	for after := uint64(0); after < l.Last().Index; after += 4 {
		check(t, l.Scan(after, func(e Entry) bool { return e.Index <= after+4 }))
	}
	outlined := slices.DeleteFunc(slices.Clone(l.list()), func(s *segment) bool { return s.outline.points == nil })
	if len(outlined) > outlinedSegments {
		t.Errorf("%d of %d segments keep an outline", len(outlined), len(l.list()))
	}
}

func TestTrimWaitsForAReader(t *testing.T) {
	l := create(t, Options{FS: vfs.OS, Dir: t.TempDir(), SegmentBytes: 2048})
	fill(t, l, 7, 600)
	trimmed := make(chan error, 1)
	check(t, l.Read(EntryHeaderBytes, 600, func(b []byte) {
		go func() { trimmed <- l.TrimBefore(l.Last().Position) }()
		for l.First().Index == 0 {
			runtime.Gosched()
		}
		if len(trimmed) > 0 || !bytes.Equal(b, entry(1, 1, 600).Data) {
			t.Error("the segment went from under its reader")
		}
	}))
	check(t, <-trimmed)
	if err := l.Read(EntryHeaderBytes, 1, func([]byte) {}); !errors.Is(err, ErrTrimmed) || l.First().Index != 6 {
		t.Errorf("after the trim to %+v: %v", l.First(), err)
	}
	// The last segment goes too, once something has followed it.
	end := l.Last()
	fill(t, l, 1, 2)
	if check(t, l.TrimBefore(end.Position)); l.First() != end {
		t.Errorf("the log starts at %+v", l.First())
	}
}

func TestAFileCutShortUnderItsMappingIsDamageAndNoCrash(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("other systems refuse the truncation, or keep the pages")
	}
	dir := t.TempDir()
	l := create(t, Options{FS: vfs.OS, Dir: dir})
	fill(t, l, 3, 100<<10)
	check(t, os.Truncate(filepath.Join(dir, segmentName(0)), 100))
	if err := l.Scan(0, everyEntry); !errors.Is(err, ErrDamaged) {
		t.Errorf("got %v", err)
	}
}

func TestAFailedSyncSticksAndAFullDiskDoesNot(t *testing.T) {
	disk := vfs.NewMem()
	l := create(t, on(disk))
	fill(t, l, 3, 600)
	for _, capacity := range []int64{1, 2048 + markBytes + segmentHeaderBytes} {
		disk.SetCapacity(capacity)
		if err := l.Append([]Entry{entry(4, 1, 3000)}); !errors.Is(err, ErrNoSpace) || l.HasRoom(3000) || l.Err() != nil {
			t.Fatalf("with %d bytes of disk: %v", capacity, err)
		}
	}
	disk.SetCapacity(1 << 20)
	check(t, l.Append([]Entry{entry(4, 1, 5000)}))

	disk.Inject(func(vfs.Op) error { return syscall.EIO })
	_ = l.Sync()
	disk.Inject(nil)
	for _, err := range []error{l.Sync(), l.Append([]Entry{entry(5, 1, 2)}), l.Err()} {
		if !errors.Is(err, syscall.EIO) {
			t.Errorf("after a failed sync: %v", err)
		}
	}
	if got := all(t, l); len(got) != 4 {
		t.Errorf("%d entries can be read", len(got))
	}
}

var goldenHeader = segmentHeader{start: Point{Index: 7, Term: 2, Position: 0x1000}, salt: 0xa1b2c3d4}

func goldenSegment() []byte {
	e := Entry{Index: 8, Term: 3, Type: 1, Data: []byte("data")}
	return append(goldenHeader.appendEntryHeader(goldenHeader.encode(), e, 0x1000, 0xff0), e.Data...)
}

func TestGoldenBytes(t *testing.T) {
	for got, want := range map[string]string{
		hex.EncodeToString(goldenSegment()): "434f4d45544c4f47 0010000000000000 0700000000000000 0200000000000000 d4c3b2a1 5824c6dc" +
			"e7448c82 d17dd8ae 04000000 10000000 0800000000000000 0300000000000000 01 64617461",
		hex.EncodeToString(mark{0x1025, true}.appendTo(nil)): "2510000000000000 01 d1d11e0d",
		segmentName(0x1000): "00000000000000004096.log",
	} {
		if got != strings.ReplaceAll(want, " ", "") {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func FuzzRecovery(f *testing.F) {
	f.Add(goldenSegment()[segmentHeaderBytes:], mark{position: 0x1025}.appendTo(nil))
	f.Add(goldenSegment()[segmentHeaderBytes:], mark{0x10, true}.appendTo(nil))
	f.Fuzz(func(t *testing.T, entries, marked []byte) {
		disk := vfs.NewMem()
		check(t, errors.Join(
			disk.MkdirAll("log"),
			disk.WriteFile(filepath.Join("log", markName), marked),
			disk.WriteFile(filepath.Join("log", segmentName(0x1000)), append(goldenHeader.encode(), entries...)),
		))
		l, err := Open(on(disk))
		if errors.Is(err, ErrDamaged) || errors.Is(err, ErrMissing) {
			return
		}
		check(t, err)
		fill(t, l, 1, 10)
		want := all(t, l)
		check(t, l.Close())
		l, err = Open(on(disk))
		if check(t, err); !same(all(t, l), want) {
			t.Error("the log changed after its recovery")
		}
	})
}

func BenchmarkAppendAndSync(b *testing.B) {
	for _, batch := range []int{1, 64, 1024} {
		b.Run(fmt.Sprint("entries=", batch), func(b *testing.B) {
			l := create(b, Options{FS: vfs.OS, Dir: b.TempDir()})
			entries := slices.Repeat([]Entry{entry(0, 1, 1024)}, batch)
			b.SetBytes(int64(batch) * 1024)
			b.ReportAllocs()
			for b.Loop() {
				last := l.Last()
				for i := range entries {
					entries[i].Index = last.Index + 1 + uint64(i)
				}
				check(b, errors.Join(l.Append(entries), l.Sync(), l.TrimBefore(l.active().start.Position)))
			}
		})
	}
}

func BenchmarkRead(b *testing.B) {
	const count = 10_000
	l := create(b, Options{FS: vfs.OS, Dir: b.TempDir()})
	for i := range uint64(count) {
		check(b, l.Append([]Entry{entry(i+1, 1, 1024)}))
	}
	copied := make([]byte, 1024)
	b.SetBytes(1024)
	b.ReportAllocs()
	for i := uint64(0); b.Loop(); i++ {
		if err := l.Read(i%count*(EntryHeaderBytes+1024)+EntryHeaderBytes, 1024, func(data []byte) { copy(copied, data) }); err != nil {
			b.Fatal(err)
		}
	}
}
