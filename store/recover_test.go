package store_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/cometmq/cometmq/store"
	"github.com/cometmq/cometmq/store/checkpoint"
	"github.com/cometmq/cometmq/store/storetest"
	"github.com/cometmq/cometmq/store/vfs"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// history leaves a trimmed log, a held message, a mark, and two checkpoints after it.
func history(s *site) {
	s.check(s.propose(kindHold, orders, "timer", "owed"))
	s.send(40)
	s.Trim()
	s.send(100)
	s.check(s.Store.Mark(context.Background()))
	s.send(10)
	s.Checkpoint()
	s.send(10)
	s.Checkpoint()
}

func TestAStartReplaysOnlyWhatFollowsTheCheckpoint(t *testing.T) {
	s := open(t)
	history(s)
	s.send(3)
	want := s.state()
	s.Crash()
	if s.wantState(want); s.replayed.Load() != 3 {
		t.Fatalf("after a crash %d entries were replayed", s.replayed.Load())
	}
	s.Reopen()
	if s.wantState(want); s.replayed.Load() != 0 {
		t.Fatalf("after a clean stop %d entries were replayed", s.replayed.Load())
	}
	if exported, err := vfs.ReadFile(s.Disk, storetest.Dir+"/config/sent.json"); string(exported) != "163" {
		t.Fatalf("config/sent.json holds %q, %v", exported, err)
	}
}

func TestDeletedDerivedFoldersAreRebuiltAlsoAfterTrimming(t *testing.T) {
	for _, folders := range []string{"consumequeue", "index", "config", "consumequeue index", "consumequeue index config"} {
		for _, trimmed := range []bool{false, true} {
			s := open(t)
			if s.send(20); trimmed {
				history(s)
			}
			want := s.state()
			s.check(s.Store.Close())
			for _, folder := range strings.Fields(folders) {
				s.check(s.Disk.RemoveAll(storetest.Dir + "/" + folder))
			}
			s.check(s.Start())
			s.wantState(want)
		}
	}
}

func TestADamagedCheckpointFallsBackToThePreviousOne(t *testing.T) {
	s := open(t)
	history(s)
	want := s.state()
	s.check(s.Store.Close())
	checkpoints := s.files("config", "checkpoint-")
	if len(checkpoints) != 2 {
		t.Fatalf("these checkpoints are kept: %v", checkpoints)
	}
	s.flip(checkpoints[1], 30)
	s.check(s.Start())
	if s.wantState(want); s.replayed.Load() != 10 {
		t.Fatalf("%d entries were replayed", s.replayed.Load())
	}
}

func walk(s *site, dir string) (paths []string) {
	for _, path := range s.files(dir, "") {
		if info, _ := s.Disk.Stat(path); info.IsDir {
			paths = append(paths, walk(s, strings.TrimPrefix(path, storetest.Dir+"/"))...)
		} else if info.Size > 0 {
			paths = append(paths, path)
		}
	}
	return paths
}

// Whatever file is harmed, the store reads the same or says that data is damaged. Only the log and
// its own metadata cannot be replaced.
func TestFlippedBitsTruncationAndLossInEveryKindOfFile(t *testing.T) {
	s := open(t)
	history(s)
	want := s.state()
	s.check(s.Store.Close())
	whole := s.Disk
	var paths []string
	for _, dir := range []string{"commitlog", "config", "consumequeue", "index"} {
		paths = append(paths, walk(s, dir)...)
	}
	for _, path := range paths {
		for _, harm := range []string{"flip", "flip at the start", "truncate", "delete"} {
			s.Disk = whole.Crash(0)
			content, err := vfs.ReadFile(s.Disk, path)
			if err != nil || len(content) == 0 {
				continue // The readable copies are not synced.
			}
			middle := len(bytes.TrimRight(content, "\x00")) / 2
			switch harm {
			case "flip":
				s.flip(path, int64(middle))
			case "flip at the start":
				s.flip(path, 0)
			case "truncate":
				s.check(s.Disk.WriteFile(path, content[:middle]))
			case "delete":
				s.check(s.Disk.Remove(path))
			}
			var got string
			if err = s.Start(); err == nil {
				got, err = s.observe()
				_ = s.Store.Close()
			}
			irreplaceable := filepath.Base(filepath.Dir(path)) == "commitlog"
			if err != nil && !irreplaceable {
				t.Errorf("%s %s: %v", harm, path, err)
			} else if err == nil && got != want {
				t.Errorf("%s %s: the state changed silently", harm, path)
			}
		}
	}
}

func TestWithoutItsBaseATrimmedLogIsRefusedAndNothingIsDeleted(t *testing.T) {
	for _, lost := range []bool{false, true} {
		s := open(t)
		history(s)
		s.check(s.Store.Close())
		if base := s.files("commitlog/base", "base-")[0]; lost {
			s.check(s.Disk.Remove(base))
		} else {
			s.flip(base, 60)
		}
		s.check(s.Disk.RemoveAll(storetest.Dir + "/consumequeue"))
		if err := s.Start(); !errors.Is(err, store.ErrDamaged) || !strings.Contains(err.Error(), "base") {
			t.Fatalf("got %v", err)
		}
		if len(s.files("config", "checkpoint-")) != 2 {
			t.Fatal("the checkpoints were deleted")
		}
	}
}

func TestALostLogIsRefusedAndNotTakenForANewDirectory(t *testing.T) {
	s := open(t)
	history(s)
	s.check(s.Store.Close())
	s.check(s.Disk.RemoveAll(storetest.Dir + "/commitlog"))
	for range 2 {
		if err := s.Start(); !errors.Is(err, store.ErrDamaged) {
			t.Fatalf("got %v", err)
		}
	}
}

func TestDamageFoundWhileRunningIsNeverServedAndARestartRebuilds(t *testing.T) {
	s := open(t)
	history(s)
	want := s.state()
	s.flip(s.files("consumequeue", "")[0], 3000)
	if _, err := s.observe(); !errors.Is(err, store.ErrDamaged) || s.Store.Status().Damage == nil {
		t.Fatalf("got %v", err)
	}
	s.Reopen()
	if s.wantState(want); s.Store.Status().Damage != nil {
		t.Fatal("the damage is still reported")
	}
	if s.Reopen(); s.replayed.Load() != 0 {
		t.Fatal("it was rebuilt twice")
	}
}

func TestADamagedMessageIsNeverServedAndItsNeighboursAre(t *testing.T) {
	s := open(t)
	for _, key := range []string{"k1", "k2", "k3"} {
		s.check(s.propose(kindSend, orders, key, "body of "+key))
	}
	segment := s.files("commitlog", "0")[0]
	content, err := vfs.ReadFile(s.Disk, segment)
	s.check(err)
	s.flip(segment, int64(bytes.Index(content, []byte("body of k2"))))
	slots, err := s.Store.Slots(orders, 0, make([]store.Slot, 3))
	s.check(err)
	for i, want := range []error{nil, store.ErrDamaged, nil} {
		if body, err := read(s.Store, slots[i].Ref); !errors.Is(err, want) || (err != nil) != (body == "") {
			t.Errorf("message %d gave %q, %v", i, body, err)
		}
	}
}

func TestAnEntryThatCannotBeAppliedStopsTheStoreAndIsNotCheckpointed(t *testing.T) {
	s := open(t)
	s.send(1)
	s.Checkpoint()
	if err := s.propose(kindFail, orders, "", ""); !errors.Is(err, store.ErrUnknown) {
		t.Fatalf("got %v", err)
	}
	eventually(t, "the store has stopped", func() bool { return s.Store.Err() != nil })
	if err := s.propose(kindSend, orders, "k", ""); !errors.Is(err, store.ErrUnavailable) {
		t.Fatalf("the next proposal gave %v", err)
	}
	_ = s.Store.Close()
	if err := s.Start(); err == nil || !strings.Contains(err.Error(), "cannot be applied") {
		t.Fatalf("the next start gave %v", err)
	}
}

func TestTheRealDiskRecoversAndIsLocked(t *testing.T) {
	o := store.Options{Dir: filepath.Join(t.TempDir(), "data"), SegmentBytes: 4 << 10, Manual: true}
	clock := storetest.NewClock()
	o.Clock = clock.Read
	start := func() (*broker, error) {
		b := newBroker(store.New(o))
		t.Cleanup(func() { _ = b.store.Close() })
		return b, b.store.Open(b)
	}
	b, err := start()
	for _, step := range script() {
		if err == nil {
			err = step(b, clock)
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	if _, err := start(); !errors.Is(err, vfs.ErrLocked) {
		t.Fatalf("a second store gave %v", err)
	}
	want := observe(t, b)
	for _, deleted := range []string{"nothing", "index"} {
		if err := errors.Join(b.store.Close(), b.store.Close(), vfs.OS.RemoveAll(filepath.Join(o.Dir, deleted))); err != nil {
			t.Fatal(err)
		}
		if b, err = start(); err != nil || observe(t, b) != want {
			t.Fatalf("with %s deleted: %v, or the state differs", deleted, err)
		}
	}
}

func TestCheckpointsAreTakenByBytesAndByTime(t *testing.T) {
	s := open(t, withPolicy(store.Policy{CheckpointBytes: 8 << 10}), storetest.FrozenClock)
	s.send(60)
	eventually(t, "bytes bring a checkpoint", func() bool { return s.Store.Status().CheckpointIndex > 20 })

	s = open(t, automatic, storetest.FrozenClock)
	s.send(1)
	s.Advance(time.Minute)
	eventually(t, "time brings a checkpoint", func() bool { return s.Store.Status().CheckpointIndex > 0 })
}

func FuzzRecoveryFromAnAlteredCheckpoint(f *testing.F) {
	for section := range 6 {
		f.Add(uint8(section), uint16(section), []byte{0xff, 0xff, 0x7f})
		f.Add(uint8(section), uint16(0), []byte{0})
	}
	f.Fuzz(func(t *testing.T, section uint8, at uint16, patch []byte) {
		s := open(t)
		s.send(5)
		s.check(s.Store.Close())
		s.check(alterSection(s.Disk, s.files("config", "checkpoint-")[0], int(section), int(at), patch))
		// The checksums are right, so the content may be believed. It must not crash or hang a reader.
		if s.Start() != nil {
			return
		}
		for q := range s.Store.Queues() {
			first, _ := s.Store.Bounds(q)
			slots, _ := s.Store.Slots(q, first, make([]store.Slot, 8))
			for _, slot := range slots {
				if body, err := read(s.Store, slot.Ref); err == nil && body != fmt.Sprintf("%-300d", slot.Offset+1) {
					t.Fatalf("offset %d gave %q", slot.Offset, body)
				}
			}
		}
	})
}

// alterSection overwrites part of one section and gives the file valid checksums again.
func alterSection(disk vfs.FS, path string, section, at int, patch []byte) error {
	var names []string
	var contents [][]byte
	err := checkpoint.Read(disk, path, func(name string, data []byte) error {
		names, contents = append(names, name), append(contents, data)
		return nil
	})
	if err != nil {
		return err
	}
	data := &contents[section%len(contents)]
	at %= len(*data) + 1
	*data = slices.Concat((*data)[:at], patch, (*data)[min(at+len(patch), len(*data)):])
	_, err = checkpoint.Write(disk, path, func(add checkpoint.Add) (err error) {
		for i, name := range names {
			err = errors.Join(err, add(name, contents[i]))
		}
		return err
	})
	return err
}
