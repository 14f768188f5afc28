package main

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/rs/zerolog"

	"github.com/cometmq/cometmq/cmd/cometmq/e2e/faultnet"
	"github.com/cometmq/cometmq/cmd/cometmq/e2e/harness"
	"github.com/cometmq/cometmq/cmd/cometmq/e2e/history"
	"github.com/cometmq/cometmq/store/replica"
	"github.com/cometmq/cometmq/store/storetest"
	"github.com/cometmq/cometmq/store/vfs"
)

var (
	clusterRounds = flag.Int("torture.clusterRounds", 1, "how often the cluster goes through all faults")
	clusterFaults = flag.String("torture.clusterFaults", "", "a pattern that picks the cluster's faults by name")
	clusterLogs   = flag.Bool("torture.logs", false, "print the replicas' logs")
)

// member is one replica in this process, wired as in production and serving on loopback, with a
// disk and a clock that the test controls.
type member struct {
	id      int
	address string
	clock   *storetest.Clock
	disk    *vfs.Mem
	replica *replica.Replica
	stop    func()
}

func (m *member) url() string { return "http://" + m.address }

type clusterTorture struct {
	t       *testing.T
	luck    *rand.Rand
	members []*member
	network *faultnet.Network
	load    *history.Load
}

func newClusterTorture(t *testing.T, seed uint64) *clusterTorture {
	c := &clusterTorture{t: t, luck: rand.New(rand.NewPCG(seed, 0))}
	var addresses []string
	for id := 1; id <= 3; id++ {
		addresses = append(addresses, harness.Address(t))
		c.members = append(c.members, &member{id: id, address: addresses[id-1], clock: storetest.NewClock()})
	}
	c.network = faultnet.New(t, addresses...)
	for _, m := range c.members {
		c.start(m, vfs.NewMem())
	}
	c.heal()
	return c
}

func (c *clusterTorture) start(m *member, disk *vfs.Mem) {
	c.t.Helper()
	p := newTestProcess(c.t, disk, storetest.Dir, m.clock, "listen="+m.address, fmt.Sprint("replicaId=", m.id), "peers="+c.network.Peers(m.id),
		"electionTimeoutMs=300", "masterWaitMs=200", "mappedFileSizeCommitLog=64KiB", "checkpointBytes=32KiB")
	if *clusterLogs {
		p.log = zerolog.New(os.Stderr).With().Timestamp().Int("self", m.id).Logger()
	}
	handler, err := wireServe(p)
	if err != nil {
		c.t.Fatalf("replica %d did not start: %v", m.id, errors.Join(err, p.listener.Close(), p.closeParts()))
	}
	// Closing a server does not wait for its handlers, which a real crash would end too.
	var requests sync.RWMutex
	p.server.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !requests.TryRLock() {
			panic(http.ErrAbortHandler)
		}
		defer requests.RUnlock()
		handler.ServeHTTP(w, r)
	})
	stopWorkers := p.startWorkers()
	var serving sync.WaitGroup
	serving.Go(func() { _ = p.server.Serve(p.listener) })
	m.disk, m.replica, m.stop = disk, p.api.Replicas.Replica, sync.OnceFunc(func() {
		disk.CutPower()
		_ = p.server.Close()
		serving.Wait()
		_ = p.api.Replicas.Replica.Close()
		for _, drain := range p.drainers {
			drain()
		}
		requests.Lock()
		stopWorkers()
		_ = p.closeParts()
	})
	c.t.Cleanup(m.stop)
}

func (c *clusterTorture) check(err error) {
	c.t.Helper()
	if err != nil {
		c.t.Fatal(err)
	}
}

func (c *clusterTorture) urls() []string {
	return []string{c.members[0].url(), c.members[1].url(), c.members[2].url()}
}

func (c *clusterTorture) master() (master *member) {
	harness.Until(c.t, "there is a master", func() bool {
		return slices.ContainsFunc(c.members, func(m *member) bool { master = m; return m.replica.IsMaster() })
	})
	return master
}

// victim is the master more often than not.
func (c *clusterTorture) victim() *member {
	if c.luck.IntN(2) == 0 {
		return c.master()
	}
	return c.members[c.luck.IntN(3)]
}

// heal waits until each replica is ready and a voter, by its own account and by the master's.
func (c *clusterTorture) heal() {
	c.t.Helper()
	c.network.Heal()
	harness.Eventually(c.t, func() error {
		for _, m := range c.members {
			status := m.replica.Status()
			if !status.Ready || !status.Voter || slices.ContainsFunc(status.Members, func(x replica.MemberStatus) bool { return !x.Voter }) {
				return fmt.Errorf("replica %d is at %+v", m.id, status)
			}
		}
		return nil
	})
}

func (c *clusterTorture) crashed(m *member) *vfs.Mem {
	m.stop()
	return m.disk.Crash(c.luck.Uint64N(3) * c.luck.Uint64())
}

func (c *clusterTorture) loseOnesPower() {
	m := c.victim()
	m.disk.CutPowerAfter(c.luck.IntN(100))
	harness.Until(c.t, "the power is lost", m.disk.PowerLost)
	disk := c.crashed(m)
	c.load.AwaitProgress()
	c.start(m, disk)
}

func (c *clusterTorture) loseAllPower() {
	for _, m := range c.members {
		m.disk.CutPower()
	}
	var disks []*vfs.Mem
	for _, m := range c.members {
		disks = append(disks, c.crashed(m))
	}
	for i, m := range c.members {
		c.start(m, disks[i])
	}
}

func (c *clusterTorture) isolate(fault faultnet.Fault) func() {
	return func() {
		m := c.master()
		c.network.Isolate(m.id, fault)
		c.load.ExpectNoChange(m.url())
		c.load.AwaitProgress()
	}
}

func (c *clusterTorture) cutOneWay() {
	m := c.master()
	c.network.Cut(m.id, m.id%3+1, faultnet.Reset)
	c.load.AwaitProgress()
}

func (c *clusterTorture) fillDisk() {
	m := c.victim()
	space, err := m.disk.Space(storetest.Dir)
	c.check(err)
	m.disk.SetCapacity(space.TotalBytes - space.FreeBytes + c.luck.Int64N(2)*4096)
	time.Sleep(500*time.Millisecond + *tortureStall)
	m.disk.SetCapacity(space.TotalBytes)
}

func (c *clusterTorture) failDisk() {
	m, kind := c.victim(), []vfs.OpKind{vfs.OpWrite, vfs.OpSync}[c.luck.IntN(2)]
	var left atomic.Int64
	left.Store(1 + c.luck.Int64N(30))
	m.disk.Inject(func(op vfs.Op) error {
		if op.Kind == kind && left.Add(-1) == 0 {
			return syscall.EIO
		}
		return nil
	})
	harness.Until(c.t, "the disk has failed", func() bool { return left.Load() <= 0 })
	c.load.AwaitProgress()
	m.stop()
	c.start(m, m.disk.Kill())
}

func (c *clusterTorture) stallDisk() {
	m, stalled := c.victim(), make(chan struct{})
	var once sync.Once
	m.disk.Inject(func(op vfs.Op) error {
		if op.Kind == vfs.OpSync && strings.HasSuffix(op.Path, ".log") {
			once.Do(func() { time.Sleep(*tortureStall); close(stalled) })
		}
		return nil
	})
	<-stalled
	m.disk.Inject(nil)
}

// damageFile flips a bit in any one file of a replica, or cuts it short.
func (c *clusterTorture) damageFile() {
	m := c.victim()
	disk := c.crashed(m)
	folder := []string{"commitlog", "commitlog", "config", "consumequeue", "index"}[c.luck.IntN(5)]
	c.t.Logf("replica %d: %s", m.id, harmOneFile(c.t, c.luck, disk, folder))
	c.start(m, disk)
}

func (c *clusterTorture) wipe() {
	m := c.victim()
	m.stop()
	c.start(m, vfs.NewMem())
}

func (c *clusterTorture) handOver() { _ = c.master().replica.HandOver(c.t.Context(), 0) }

func (c *clusterTorture) jumpClock() {
	for _, jump := range []time.Duration{-10 * time.Minute, 10 * time.Minute} {
		m := c.master()
		m.clock.Step(jump)
		c.load.AwaitProgress()
		c.handOver()
		c.load.AwaitProgress()
		m.clock.Step(-jump)
	}
}

// trimWithoutOne lets all messages expire while a replica is away, which then needs the base.
func (c *clusterTorture) trimWithoutOne() {
	away := c.victim()
	disk, behind := c.crashed(away), away.replica.Last().Position
	c.post("/v1/topics/filler/messages/raw", strings.Repeat("x", 100<<10))
	for _, m := range c.members {
		harness.Until(c.t, "the log is trimmed", func() bool {
			if m == away || m.replica.First().Position > behind {
				return true
			}
			for _, each := range c.members {
				each.clock.Advance(40 * time.Hour)
			}
			c.post(cleanPath, "")
			return false
		})
	}
	c.start(away, disk)
}

func (c *clusterTorture) post(path, body string) {
	harness.Until(c.t, path+" is answered", func() bool {
		r, err := harness.NewClient(c.t, c.master().url()).Try(http.MethodPost, path, body)
		return err == nil && r.Status == http.StatusOK
	})
}

type clusterFault struct {
	name   string
	inject func()
}

// run checks one history, of those faults in random order.
func (c *clusterTorture) run(options history.Options, faults ...clusterFault) {
	options.URLs, options.Seed, options.Damage = c.urls(), c.luck.Uint64(), true
	c.load = history.Start(c.t, options)
	for _, i := range c.luck.Perm(len(faults)) {
		if regexp.MustCompile(*clusterFaults).MatchString(faults[i].name) {
			c.load.AwaitProgress()
			c.t.Log(time.Now().Format(time.StampMilli), faults[i].name)
			faults[i].inject()
			c.heal()
		}
	}
	c.load.AwaitProgress()
	c.load.Finish(c.urls()...)
}

func TestTortureCluster(t *testing.T) {
	c := newClusterTorture(t, *tortureSeed)
	for round := 0; round < *clusterRounds && !t.Failed(); round++ {
		c.run(history.Options{Topic: fmt.Sprint("clocks", round), ClockJumps: true}, clusterFault{"clock jump", c.jumpClock})
		c.trimWithoutOne()
		c.heal()
		c.run(history.Options{Topic: fmt.Sprint("orders", round)}, []clusterFault{
			{"power lost on one", c.loseOnesPower}, {"power lost on all", c.loseAllPower},
			{"master isolated, silently", c.isolate(faultnet.Silence)}, {"master isolated, with resets", c.isolate(faultnet.Reset)},
			{"one way cut", c.cutOneWay}, {"disk full", c.fillDisk}, {"disk failed", c.failDisk}, {"disk stalled", c.stallDisk},
			{"file damaged", c.damageFile}, {"replica wiped", c.wipe}, {"hand-over", c.handOver},
		}...)
	}
}
