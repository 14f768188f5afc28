package replica

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/rs/zerolog"

	"github.com/cometmq/cometmq/store/internal/fault"
	"github.com/cometmq/cometmq/store/vfs"
)

func TestSingleNodeIsMasterWhenStartedAndReadsBackItsPayloads(t *testing.T) {
	n := single(t, vfs.NewMem(), Options{})
	want := []string{"one", strings.Repeat("larger than a segment ", 400), "three"}
	for _, payload := range want {
		check(t, n.put(payload))
	}
	check(t, n.Barrier(t.Context()))
	check(t, n.Close())
	if err := n.put("late"); !errors.Is(err, ErrStopped) {
		t.Errorf("after Close: %v", err)
	}

	n = single(t, n.disk.Crash(0), Options{})
	state := n.journal.snapshot()
	if !n.IsMaster() || !slices.Equal(state.Payloads, want) {
		t.Fatalf("master %v with %d payloads", n.IsMaster(), len(state.Payloads))
	}
	for i, payload := range want {
		check(t, n.Read(state.Positions[i], len(payload), func(b []byte) {
			if string(b) != payload {
				t.Errorf("payload %d reads %.20q", i, b)
			}
		}))
	}
}

func TestPowerLossAtEveryWriteAndAgainInRecoveryKeepsAnsweredChanges(t *testing.T) {
	script := func(n *node) (answered []string, err error) {
		for i := 0; i < 12 && err == nil; i++ {
			payload := fmt.Sprintf("%0700d", i)
			if err = n.put(payload); err == nil {
				answered = append(answered, payload)
			}
			if err == nil && i == 3 {
				err = n.checkpoint()
			} else if err == nil && i == 8 {
				err = n.trim()
			}
		}
		return answered, err
	}
	for cut, finished := 0, false; !finished; cut++ {
		n := &node{disk: vfs.NewMem()}
		n.disk.CutPowerAfter(cut)
		var answered []string
		if n.start(Options{}) == nil {
			var err error
			answered, err = script(n)
			finished = err == nil
			n.disk.CutPower()
			_ = n.Close()
		}
		for seed := range uint64(3) {
			again := &node{disk: n.disk.Crash(seed * uint64(cut))}
			again.disk.CutPowerAfter((cut + 7*int(seed)) % 20)
			if again.start(Options{}) == nil {
				_ = again.Close()
			}
			last := &node{disk: again.disk.Crash(seed + uint64(cut))}
			if err := last.start(Options{}); err != nil {
				t.Fatalf("cut %d, seed %d: %v", cut, seed, err)
			}
			got := last.payloads()
			check(t, errors.Join(last.put("more"), last.Close()))
			if len(got) < len(answered) || len(got) > len(answered)+1 || !slices.Equal(got[:len(answered)], answered) {
				t.Fatalf("cut %d, seed %d: %d changes were answered and %d came back", cut, seed, len(answered), len(got))
			}
		}
	}
}

// holdSyncs blocks syncs of segments until release is called.
func holdSyncs(t *testing.T, disk *vfs.Mem) (syncs *atomic.Int64, release func()) {
	gate := make(chan struct{})
	syncs, release = new(atomic.Int64), sync.OnceFunc(func() { close(gate) })
	t.Cleanup(release)
	disk.Inject(func(op vfs.Op) error {
		if strings.HasSuffix(op.Path, ".log") && op.Kind == vfs.OpSync {
			syncs.Add(1)
			<-gate
		}
		return nil
	})
	return syncs, release
}

func TestWaitingChangesShareOneSyncAndNoneIsAnsweredBeforeIt(t *testing.T) {
	n := single(t, vfs.NewMem(), Options{SegmentBytes: 1 << 20})
	syncs, release := holdSyncs(t, n.disk)
	var proposers sync.WaitGroup
	var answered atomic.Int64
	propose := func() {
		if n.put("x") == nil {
			answered.Add(1)
		}
	}
	proposers.Go(propose)
	eventually(t, "the first sync runs", func() bool { return syncs.Load() == 1 && n.Stall() > 0 })
	for range 50 {
		proposers.Go(propose)
	}
	queue := &n.session.Load().queue
	eventually(t, "all are waiting", func() bool {
		queue.mu.Lock()
		defer queue.mu.Unlock()
		return len(queue.waiting) == 50
	})
	if answered.Load() != 0 || len(n.payloads()) != 0 {
		t.Error("a change was answered or applied before its sync")
	}
	release()
	proposers.Wait()
	if answered.Load() != 51 || syncs.Load() != 2 {
		t.Errorf("%d changes took %d syncs", answered.Load(), syncs.Load())
	}
}

func TestALargeWriteOverlapsTheRunningSync(t *testing.T) {
	n := single(t, vfs.NewMem(), Options{SegmentBytes: 1 << 20})
	syncs, release := holdSyncs(t, n.disk)
	results := make(chan error, 2)
	go func() { results <- n.put("small") }()
	eventually(t, "the first sync runs", func() bool { return syncs.Load() == 1 })
	before := n.Last().Index
	go func() { results <- n.put(strings.Repeat("x", overlapBytes)) }()
	eventually(t, "the second change is written", func() bool { return n.Last().Index > before })
	release()
	check(t, errors.Join(<-results, <-results))
	if syncs.Load() != 2 {
		t.Errorf("%d syncs: the first cannot cover what was written after it began", syncs.Load())
	}
}

func TestACallerThatLeavesLearnsThatTheOutcomeIsUnknown(t *testing.T) {
	n := single(t, vfs.NewMem(), Options{})
	syncs, release := holdSyncs(t, n.disk)
	ctx, leave := context.WithCancel(t.Context())
	result := make(chan error)
	go func() {
		_, err := n.Propose(ctx, testKind, 1, []byte("orphan"))
		result <- err
	}()
	eventually(t, "the sync runs", func() bool { return syncs.Load() == 1 })
	leave()
	if err := <-result; !errors.Is(err, ErrUnknown) {
		t.Errorf("got %v", err)
	}
	release()
	check(t, n.put("next"))
	if got := n.payloads(); !slices.Equal(got, []string{"orphan", "next"}) {
		t.Errorf("applied %q", got)
	}
}

func TestAsyncFlushSurvivesAKillAndSyncsByItself(t *testing.T) {
	n := single(t, vfs.NewMem(), Options{Async: true})
	check(t, n.put("killed"))
	n = single(t, n.disk.Kill(), Options{Async: true})
	check(t, n.put("powered off"))
	answeredAt := monotonic()
	eventually(t, "a sync has followed", func() bool { return n.session.Load().disk.syncedAsOf.Load() > answeredAt })
	if got := single(t, n.disk.Crash(0), Options{}).payloads(); !slices.Equal(got, []string{"killed", "powered off"}) {
		t.Errorf("kept %q", got)
	}
}

func TestAFailedWriteOrSyncStopsTheReplica(t *testing.T) {
	for _, kind := range []vfs.OpKind{vfs.OpWrite, vfs.OpSync} {
		n := single(t, vfs.NewMem(), Options{})
		check(t, n.put("kept"))
		n.disk.Inject(func(op vfs.Op) error {
			if op.Kind == kind {
				return syscall.EIO
			}
			return nil
		})
		if err := n.put("doubtful"); !errors.Is(err, ErrUnknown) {
			t.Errorf("failed %s: %v", kind, err)
		}
		n.disk.Inject(nil)
		<-n.failed
		if err := n.put("refused"); !errors.Is(err, ErrStopped) || !errors.Is(n.Err(), syscall.EIO) {
			t.Errorf("after a failed %s: %v", kind, err)
		}
		check(t, n.Read(n.journal.snapshot().Positions[0], 4, func([]byte) {}))

		// What the next process shows must also outlast a power loss.
		next := single(t, n.disk.Kill(), Options{})
		check(t, next.put("later"))
		shown := next.payloads()
		if got := single(t, next.disk.Crash(0), Options{}).payloads(); !slices.Equal(got, shown) {
			t.Errorf("after a failed %s, %q became %q", kind, shown, got)
		}
	}
}

// refusing is a machine that cannot apply a change.
type refusing struct{ *journal }

func (m refusing) Apply(e *Entry) (any, error) {
	if e.Kind == testKind {
		return nil, syscall.EIO
	}
	return m.journal.Apply(e)
}

func TestAReplicaThatStopsForGoodLogsTheCauseOnce(t *testing.T) {
	failing := func(kind vfs.OpKind) func(*node) {
		return func(n *node) {
			n.disk.Inject(func(op vfs.Op) error {
				if op.Kind == kind {
					return syscall.EIO
				}
				return nil
			})
		}
	}
	for cause, arrange := range map[string]func(*node){
		"write": failing(vfs.OpWrite),
		"sync":  failing(vfs.OpSync),
		"apply": func(*node) {},
		"Fail":  func(n *node) { n.Fail(syscall.EIO) },
	} {
		t.Run(cause, func(t *testing.T) {
			var log bytes.Buffer
			n := &node{disk: vfs.NewMem()}
			var err error
			n.Replica, err = Open(Options{
				FS: n.disk, Dir: testDir, SegmentBytes: 4096, Machine: refusing{&journal{fs: n.disk}},
				Log: zerolog.New(zerolog.SyncWriter(&log)).Level(zerolog.ErrorLevel),
			})
			check(t, err)
			check(t, n.Start(Point{}))
			arrange(n)
			_ = n.put("doomed")
			<-n.failed
			n.Fail(errors.New("a later cause"))
			check(t, n.Close())
			if got := log.String(); strings.Count(got, "\n") != 1 || !strings.Contains(got, syscall.EIO.Error()) {
				t.Errorf("the errors in the log are %q", got)
			}
		})
	}
}

func TestAFullDiskRefusesChangesUntilThereIsRoom(t *testing.T) {
	n := single(t, vfs.NewMem(), Options{})
	n.disk.SetCapacity(1)
	if err := n.put(strings.Repeat("x", 5000)); !errors.Is(err, ErrNoSpace) {
		t.Fatalf("got %v", err)
	}
	check(t, n.put("fits in the prepared space"))
	n.disk.SetCapacity(1 << 30)
	check(t, n.put(strings.Repeat("y", 5000)))
	if got := n.payloads(); len(got) != 2 {
		t.Errorf("%d changes were applied", len(got))
	}
}

func TestASingleNodeRefusesToStartOnDamage(t *testing.T) {
	n := single(t, vfs.NewMem(), Options{})
	check(t, errors.Join(n.put("precious"), n.put(strings.Repeat("x", 5000)), n.Close()))
	flipBitIn(t, n.disk, "precious")
	err := n.start(Options{})
	if !errors.Is(err, ErrDamaged) || !strings.Contains(err.Error(), "00000000000000000000.log is damaged at offset") {
		t.Errorf("got %v", err)
	}
}

func TestAReadThatFaultsHasItsSegmentChecked(t *testing.T) {
	j := &journal{fs: vfs.NewMem()}
	dir := t.TempDir()
	logged := make(chan struct{}, 1)
	log := zerolog.New(io.Discard).Hook(zerolog.HookFunc(func(_ *zerolog.Event, level zerolog.Level, _ string) {
		if level == zerolog.ErrorLevel {
			signal(logged)
		}
	}))
	r, err := Open(Options{FS: vfs.OS, Dir: dir, Machine: j, Log: log})
	check(t, err)
	defer func() { _ = r.Close() }()
	check(t, r.Start(Point{}))
	_, err = r.Propose(t.Context(), testKind, 1, make([]byte, 256<<10))
	check(t, err)
	if err := os.Truncate(filepath.Join(dir, "00000000000000000000.log"), 4096); err != nil {
		t.Skip("this system does not let a mapped file be cut short:", err)
	}
	if err := r.Read(j.snapshot().Positions[0], 256<<10, func(b []byte) { fault.Sum(b) }); !errors.Is(err, ErrDamaged) {
		t.Fatalf("got %v", err)
	}
	eventually(t, "the damage is logged", func() bool { return len(logged) > 0 })
}

func TestASingleNodeNoticesAMissingSegment(t *testing.T) {
	for missing := range 3 {
		n := single(t, vfs.NewMem(), Options{})
		check(t, errors.Join(n.put(strings.Repeat("x", 5000)), n.put("last"), n.checkpoint(), n.Close()))
		names, err := n.disk.List(testDir)
		check(t, errors.Join(err, n.disk.Remove(testDir+"/"+names[missing])))
		if err := n.start(Options{}); !errors.Is(err, ErrDamaged) {
			t.Errorf("without %s: %v", names[missing], err)
		}
	}
}

func TestASingleNodeReplacesItsLostIdentity(t *testing.T) {
	n := single(t, vfs.NewMem(), Options{})
	check(t, errors.Join(n.put("kept"), n.Close(), n.disk.Remove(testDir+"/"+stateName)))
	n = single(t, n.disk, Options{})
	check(t, n.put("more"))
	if got := n.payloads(); !slices.Equal(got, []string{"kept", "more"}) {
		t.Errorf("applied %q", got)
	}
}

func TestADirectoryIsRefusedUnderAnotherID(t *testing.T) {
	n := single(t, vfs.NewMem(), Options{})
	check(t, n.Close())
	if err := n.start(Options{Group: Group{ID: 2}}); err == nil || !strings.Contains(err.Error(), "--id 1") {
		t.Errorf("got %v", err)
	}
}

func TestAnExportOfAGroupImportsAsAGroupOfOne(t *testing.T) {
	g := newGroup(t, 3)
	g.putMany("exported", 10, 500)
	master := g.master()
	want := master.journal.snapshot()
	var export bytes.Buffer
	check(t, master.Export(&export, Point{}, want.At))

	options := Options{FS: vfs.NewMem(), Dir: testDir, SegmentBytes: 4096}
	if err := Import(options, Point{}, bytes.NewReader(export.Bytes()[:export.Len()-1])); !errors.Is(err, ErrDamaged) {
		t.Errorf("a short export: %v", err)
	}
	check(t, Import(options, Point{}, &export))
	restored := single(t, options.FS.(*vfs.Mem).Crash(0), Options{})
	if got := restored.journal.snapshot(); !slices.Equal(got.Payloads, want.Payloads) || !slices.Equal(got.Positions, want.Positions) {
		t.Errorf("restored %d of %d payloads", len(got.Payloads), len(want.Payloads))
	}
	check(t, restored.put("alone"))
}

type discard struct{ journal }

func (*discard) Apply(*Entry) (any, error) { return nil, nil }

func BenchmarkPropose(b *testing.B) {
	for _, size := range []int{1 << 10, 100 << 10} {
		for _, async := range []bool{false, true} {
			b.Run(fmt.Sprintf("bytes=%d/async=%v", size, async), func(b *testing.B) {
				r, err := Open(Options{FS: vfs.OS, Dir: b.TempDir(), Async: async, Machine: new(discard)})
				check(b, err)
				check(b, r.Start(Point{}))
				defer func() { check(b, r.Close()) }()
				payload := make([]byte, size)
				b.SetBytes(int64(size))
				b.ReportAllocs()
				b.SetParallelism(32)
				b.ResetTimer()
				b.RunParallel(func(pb *testing.PB) {
					for pb.Next() {
						if _, err := r.Propose(b.Context(), testKind, 1, payload); err != nil {
							b.Error(err)
						}
					}
				})
			})
		}
	}
}
