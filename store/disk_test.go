package store_test

import (
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/cometmq/cometmq/store"
	"github.com/cometmq/cometmq/store/storetest"
	"github.com/cometmq/cometmq/store/vfs"
)

func TestAFillingDiskRefusesSendsKeepsRoomForAcksAndDeletesNothing(t *testing.T) {
	s := open(t, func(h *storetest.Harness) { h.Disk.SetCapacity(512 << 10) })
	for s.Store.Admit() == nil {
		s.send(1)
	}
	if err := s.Store.Admit(); !errors.Is(err, store.ErrDiskShort) || !s.Store.Status().DiskShort {
		t.Fatalf("got %v", err)
	}
	for range 50 {
		s.check(s.propose(kindRelease, orders, "an ack", ""))
	}
	s.check(s.Store.ApplyRetention(t.Context()))
	s.wantBounds(0, int64(s.keys))
	s.Trim()
	s.check(s.Store.Admit())
}

func TestTheReserveHasRoomForAFullCheckpointAlsoAfterARestart(t *testing.T) {
	s := open(t)
	s.send(20)
	s.mark()
	s.Checkpoint()
	want := s.Store.Status().DiskReserveBytes
	if want <= store.DefaultReserveBytes {
		t.Fatalf("the reserve is only %d bytes", want)
	}
	for _, restart := range []func(){s.Reopen, s.Rebuild} {
		restart()
		if s.Checkpoint(); s.Store.Status().DiskReserveBytes != want {
			t.Fatalf("the reserve is %d bytes, and was %d", s.Store.Status().DiskReserveBytes, want)
		}
	}
}

func TestRunningOutOfSpaceIsNotSticky(t *testing.T) {
	s := open(t)
	s.send(5)
	s.Disk.SetCapacity(1)
	var err error
	for err == nil {
		s.keys++
		err = s.propose(kindSend, orders, fmt.Sprint("k", s.keys), strings.Repeat("x", 1000))
	}
	if !errors.Is(err, store.ErrDiskShort) {
		t.Fatalf("got %v", err)
	}
	if err := s.Store.Checkpoint(); !vfs.IsNoSpace(err) {
		t.Fatalf("a checkpoint gave %v", err)
	}
	s.wantBounds(0, int64(s.keys-1))
	s.Disk.SetCapacity(1 << 30)
	s.send(5)
	s.Checkpoint()
	want := s.state()
	s.Crash()
	s.wantState(want)
}

func inLog(op vfs.Op) bool { return strings.HasSuffix(op.Path, ".log") }

func TestAStalledDiskRefusesSendsAndLosesNothing(t *testing.T) {
	s := open(t, withPolicy(store.Policy{BusyAfter: 10 * time.Millisecond}))
	release, answer := make(chan struct{}), make(chan error)
	s.Disk.Inject(func(op vfs.Op) error {
		if op.Kind == vfs.OpSync && inLog(op) {
			<-release
		}
		return nil
	})
	go func() { answer <- s.propose(kindSend, orders, "k", "slow") }()
	eventually(t, "sends are refused", func() bool { return errors.Is(s.Store.Admit(), store.ErrBusy) })
	s.wantBounds(0, 0)
	close(release)
	s.check(<-answer)
	eventually(t, "sends are taken", func() bool { return s.Store.Admit() == nil })
	s.wantBounds(0, 1)
}

func TestAFailedSyncOfTheLogIsStickyAndReadsGoOn(t *testing.T) {
	s := open(t)
	s.send(3)
	want := s.state()
	s.Disk.Inject(func(op vfs.Op) error {
		if op.Kind == vfs.OpSync && inLog(op) {
			return syscall.EIO
		}
		return nil
	})
	if err := s.propose(kindSend, orders, "k", "lost"); !errors.Is(err, store.ErrUnknown) {
		t.Fatalf("got %v", err)
	}
	s.Disk.Inject(nil)
	if err := s.propose(kindSend, orders, "k", "refused"); err == nil {
		t.Fatal("a write was taken after a failed sync")
	}
	s.wantState(want)
	s.Crash()
	s.wantState(want)
}

func TestASegmentThatCannotBeOpenedFailsReadsOnlyForNow(t *testing.T) {
	s := open(t)
	s.send(40)
	want := s.state()
	s.Reopen()
	s.Disk.Inject(func(op vfs.Op) error {
		if inLog(op) && !op.Kind.Changes() {
			return syscall.EMFILE
		}
		return nil
	})
	if _, err := s.observe(); !errors.Is(err, store.ErrUnavailable) {
		t.Fatalf("got %v", err)
	}
	s.Disk.Inject(nil)
	s.wantState(want)
}

func TestAnErrorAtEveryStepOfACheckpointLosesNothing(t *testing.T) {
	for failAt := int64(1); ; failAt++ {
		s := open(t)
		s.send(3)
		s.Checkpoint()
		s.send(3)
		want := s.state()
		var steps atomic.Int64
		s.Disk.Inject(func(op vfs.Op) error {
			derived := !strings.Contains(op.Path, "commitlog") || strings.Contains(op.Path, "base")
			if derived && steps.Add(1) == failAt {
				return syscall.EIO
			}
			return nil
		})
		s.mark()
		_ = s.Store.Checkpoint()
		if s.Disk.Inject(nil); steps.Load() < failAt {
			return
		}
		s.Checkpoint()
		s.wantState(want)
		s.Crash()
		if s.wantState(want); s.replayed.Load() != 0 {
			t.Fatalf("after an error at step %d the checkpoint could not be used", failAt)
		}
	}
}

func TestWhileCheckpointsFailSendsAreRefusedBeforeMemoryGrows(t *testing.T) {
	s := open(t, automatic, func(h *storetest.Harness) { h.Options.SegmentBytes = 1 << 20 }, withPolicy(store.Policy{CheckpointBytes: 4 << 10, BusyAfter: time.Hour}))
	s.Disk.Inject(func(op vfs.Op) error {
		if op.Kind == vfs.OpCreate && strings.Contains(op.Path, "checkpoint-") {
			return syscall.EIO
		}
		return nil
	})
	for s.Store.Admit() == nil && s.keys < 1000 {
		s.send(1)
	}
	if err := s.Store.Admit(); !errors.Is(err, store.ErrBusy) || s.Store.Status().CheckpointErr == nil {
		t.Fatalf("got %v", err)
	}
	s.Disk.Inject(nil)
	eventually(t, "sends are taken", func() bool { return s.Store.Admit() == nil })
}

func TestAsyncFlushSurvivesAKillAndPowerLossLeavesAPrefix(t *testing.T) {
	s := open(t, func(h *storetest.Harness) { h.Options.AsyncFlush = true })
	s.send(20)
	s.Checkpoint()
	s.send(20)
	want, killed := s.state(), s.Disk.Kill()
	_ = s.Store.Close()
	crashed := s.Disk.Crash(1)
	s.Disk = killed
	s.check(s.Start())
	s.wantState(want)
	s.check(s.Store.Close())
	s.Disk = crashed
	s.check(s.Start())
	if _, next := s.Store.Bounds(orders); next < 20 || s.sent.Load() != next || strings.Count(s.state(), " hit ") != int(next) {
		t.Fatalf("%d messages are left, and %d are counted", next, s.sent.Load())
	}
}

func TestWatchWakesOnlyItsTopicUntilCancelled(t *testing.T) {
	s := open(t)
	var own, other, later atomic.Int64
	cancel := s.Store.Watch(orders.Topic, func() { own.Add(1) })
	defer s.Store.Watch(orders.Topic+1, func() { other.Add(1) })()
	s.send(1)
	eventually(t, "the watch is woken", func() bool { return own.Load() == 1 })
	cancel()
	defer s.Store.Watch(orders.Topic, func() { later.Add(1) })()
	s.check(s.propose(kindDrop, orders, "", ""))
	eventually(t, "a drop wakes the watch", func() bool { return later.Load() == 1 })
	if s.wantBounds(0, 0); own.Load() != 1 || other.Load() != 0 {
		t.Fatalf("the cancelled watch ran %d times, and the other topic's %d", own.Load(), other.Load())
	}
}
