package main

import (
	"bytes"
	"flag"
	"fmt"
	"math/rand/v2"
	"path"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/cometmq/cometmq/store/storetest"
	"github.com/cometmq/cometmq/store/vfs"
)

var (
	tortureSeed   = flag.Uint64("torture.seed", 1, "the seed of the first run")
	tortureRuns   = flag.Int("torture.runs", 2, "how many runs, each with the next seed")
	tortureRounds = flag.Int("torture.rounds", 3, "how often a run goes through all faults")
	tortureStall  = flag.Duration("torture.stall", 60*time.Millisecond, "how long an fsync stalls")
)

// torture runs every feature on one node while its disk and clock misbehave.
type torture struct {
	*ledger
	luck *rand.Rand
	disk *vfs.Mem
	node *node
}

func newTorture(t *testing.T, seed uint64) *torture {
	r := &torture{
		ledger: &ledger{t: t, clock: storetest.NewClock(), lastOf: map[string]*tracked{}, statuses: map[int]int{}},
		luck:   rand.New(rand.NewPCG(seed, 0)),
		disk:   vfs.NewMem(),
	}
	r.restart(r.disk)
	r.mustEventually(r.node, "PUT", "/v1/topics/orders", `{"readQueueNums":2,"writeQueueNums":2}`, nil)
	r.mustEventually(r.node, "PUT", "/v1/groups/billing", `{"retryMaxTimes":1000}`, nil)
	r.mustEventually(r.node, "PUT", tortureGroup, `{"ordered":true}`, nil)
	return r
}

func (r *torture) start(disk *vfs.Mem) (*node, error) {
	return startNode(r.t, disk, storetest.Dir, r.clock,
		"mappedFileSizeCommitLog=64KiB", "checkpointBytes=16KiB", "osPageCacheBusyTimeOutMills=20")
}

func (r *torture) restart(disk *vfs.Mem) {
	r.t.Helper()
	var err error
	if r.node, err = r.start(disk); err != nil {
		r.t.Fatalf("the node did not start: %v", err)
	}
	r.disk = disk
}

func (r *torture) crashed() *vfs.Mem {
	r.disk.CutPower()
	_ = r.node.stop()
	return r.disk.Crash(r.luck.Uint64N(4) * r.luck.Uint64())
}

// load makes that many requests from each of three workers.
func (r *torture) load(steps int) {
	var workers sync.WaitGroup
	for worker := range 3 {
		luck := rand.New(rand.NewPCG(r.luck.Uint64(), 0))
		workers.Go(func() {
			for range steps {
				r.step(r.node, worker, luck)
			}
		})
	}
	workers.Wait()
}

func (r *torture) powerLoss() {
	r.disk.CutPowerAfter(r.luck.IntN(200))
	r.load(25)
	recovering := r.crashed()
	recovering.CutPowerAfter(r.luck.IntN(30))
	if n, err := r.start(recovering); err == nil {
		_ = n.stop()
	}
	r.restart(recovering.Crash(r.luck.Uint64()))
}

func (r *torture) kill() {
	r.disk.CutPowerAfter(r.luck.IntN(200))
	r.load(25)
	killed := r.disk.Kill()
	_ = r.node.stop()
	r.restart(killed)
}

func (r *torture) fullDisk() {
	space, err := r.disk.Space(storetest.Dir)
	if err != nil {
		r.t.Fatal(err)
	}
	used := space.TotalBytes - space.FreeBytes
	// By turns the reserve is reached, or the disk has no room at all.
	r.disk.SetCapacity(used + r.luck.Int64N(2)*used/3 + 1)
	r.load(40)
	r.disk.SetCapacity(space.TotalBytes)
}

func (r *torture) ioError() {
	kind := []vfs.OpKind{vfs.OpWrite, vfs.OpSync, vfs.OpSync, vfs.OpRename, vfs.OpSyncDir}[r.luck.IntN(5)]
	var left atomic.Int64
	left.Store(1 + r.luck.Int64N(map[bool]int64{true: 60, false: 3}[kind == vfs.OpWrite || kind == vfs.OpSync]))
	r.disk.Inject(func(op vfs.Op) error {
		if op.Kind == kind && left.Add(-1) == 0 {
			return syscall.EIO
		}
		return nil
	})
	r.load(25)
	// The process is restarted first, with the page cache as it is, and the power goes later.
	killed := r.disk.Kill()
	_ = r.node.stop()
	r.restart(killed)
	r.load(5)
	r.restart(r.crashed())
}

func (r *torture) stall() {
	var once sync.Once
	r.disk.Inject(func(op vfs.Op) error {
		if op.Kind == vfs.OpSync && strings.HasSuffix(op.Path, ".log") {
			once.Do(func() { time.Sleep(*tortureStall) })
		}
		return nil
	})
	r.load(15)
	r.disk.Inject(nil)
}

func (r *torture) clockJump() {
	const jump = 1000 * time.Hour
	r.clock.Step(-jump)
	r.load(10)
	r.repeat(r.node)
	// Timers follow a step forward; messages must not expire by it.
	for _, m := range r.messages {
		m.mayBeEarly = true
	}
	r.clock.Step(2 * jump)
	r.load(10)
	r.clock.Step(-jump)
}

// retention lets everything expire that has been consumed. Timers and transactions must outlive it.
func (r *torture) retention() {
	r.drain(r.node)
	for range 2 {
		r.mustEventually(r.node, "POST", cleanPath, "", nil)
		r.clock.Advance(40 * time.Hour)
		r.drain(r.node)
	}
	r.disk.CutPowerAfter(r.luck.IntN(100))
	r.call(r.node, "POST", cleanPath, "", nil)
	r.restart(r.crashed())
}

const cleanPath = "/v1/brokers/broker-a/clean-expired-queues"

func filesUnder(disk *vfs.Mem, dir string) (paths []string) {
	names, _ := disk.List(dir)
	for _, name := range names {
		if info, _ := disk.Stat(path.Join(dir, name)); info.IsDir {
			paths = append(paths, filesUnder(disk, path.Join(dir, name))...)
		} else if info.Size > 0 {
			paths = append(paths, path.Join(dir, name))
		}
	}
	return paths
}

// damage flips a bit in one file of each folder, or cuts it short. Derived files must heal. Of
// the log and its base, on a copy of the disk, it asks only that no wrong byte is served.
func (r *torture) damage() {
	for _, folder := range []string{"config", "consumequeue", "index", "commitlog"} {
		r.load(5)
		crashed := r.crashed()
		disk, whole := crashed.Crash(0), crashed.Crash(0)
		harm := harmOneFile(r.t, r.luck, disk, folder)
		if folder == "commitlog" {
			if n, err := r.start(disk); err == nil {
				_ = r.pullAll(n, r.checkBytes)
				_ = n.stop()
			}
			disk = whole
		}
		r.restart(disk)
		if err := r.pullAll(r.node, r.checkStored); err != nil {
			r.t.Fatalf("%s, which has not healed: %v", harm, err)
		}
	}
}

// harmOneFile flips a bit in any one file of a folder, or cuts it short, and says what it did.
func harmOneFile(t *testing.T, luck *rand.Rand, disk *vfs.Mem, folder string) string {
	t.Helper()
	files := filesUnder(disk, path.Join(storetest.Dir, folder))
	if len(files) == 0 {
		return "found no file in " + folder
	}
	file := files[luck.IntN(len(files))]
	content, err := vfs.ReadFile(disk, file)
	if err != nil {
		t.Fatal(err)
	}
	at, did := luck.IntN(max(1, len(bytes.TrimRight(content, "\x00")))), "flipped a bit of"
	if luck.IntN(3) == 0 {
		content, did = content[:at], "cut"
	} else {
		content[at] ^= 1 << luck.IntN(8)
	}
	if err := disk.WriteFile(file, content); err != nil {
		t.Fatal(err)
	}
	return fmt.Sprintf("%s %s at byte %d", did, file, at)
}

// finish settles all transactions, lets every timer fall due, and requires every answered message.
func (r *torture) finish() {
	for _, m := range r.messages {
		m.deciding = true
	}
	r.repeat(r.node)
	for range 3 {
		r.drain(r.node)
		r.clock.Advance(40 * time.Hour)
	}
	r.drain(r.node)
	if err := r.pullAll(r.node, r.checkStored); err != nil {
		r.t.Fatal(err)
	}
}

func TestTortureOneNode(t *testing.T) {
	for run := range uint64(*tortureRuns) {
		t.Run(fmt.Sprint("seed", *tortureSeed+run), func(t *testing.T) {
			r := newTorture(t, *tortureSeed+run)
			faults := []func(){r.powerLoss, r.powerLoss, r.kill, r.fullDisk, r.ioError, r.ioError, r.stall, r.clockJump, r.retention, r.damage}
			for range *tortureRounds {
				for _, i := range r.luck.Perm(len(faults)) {
					faults[i]()
					if r.repeat(r.node); t.Failed() {
						t.Fatalf("that was during fault %d", i)
					}
				}
			}
			r.finish()
			t.Logf("%d messages; answers by status: %v", len(r.messages), r.statuses)
		})
	}
}
