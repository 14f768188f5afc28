package replica

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/cometmq/cometmq/store/vfs"
)

func (n *node) waitsFor(words string) func() bool {
	return func() bool { return strings.Contains(n.Status().Waiting, words) }
}

func TestANewGroupWaitsForAllItsPeers(t *testing.T) {
	t.Parallel()
	g := emptyGroup(t, 3)
	first := g.start(1, vfs.NewMem())
	g.start(2, vfs.NewMem())
	eventually(t, "the missing peer is named", first.waitsFor("waiting for replica 3 at replica-3"))
	if err := first.put("early"); !errors.Is(err, ErrNotMaster) {
		t.Errorf("got %v", err)
	}
	g.start(3, vfs.NewMem())
	g.put("founded")
	g.awaitVoters(3)
	g.converge()
}

func TestAnsweredChangesSurvivePowerLossOnEveryReplica(t *testing.T) {
	g := newGroup(t, 3)
	for round := range uint64(3) {
		g.putMany(fmt.Sprint("round", round), 5, 900)
		disks := map[int]*vfs.Mem{}
		for _, n := range g.running() {
			n.disk.CutPower()
		}
		for id := range g.peers {
			disks[id] = g.crash(id, round)
		}
		// Any majority must have them.
		absent := int(round) + 1
		for id, disk := range disks {
			if id != absent {
				g.start(id, disk)
			}
		}
		g.converge()
		g.start(absent, disks[absent])
	}
	g.converge()
}

func TestAsyncFlushIsIgnoredAmongReplicas(t *testing.T) {
	t.Parallel()
	g := emptyGroup(t, 2)
	g.async = true
	g.start(1, vfs.NewMem())
	g.start(2, vfs.NewMem())
	g.putMany("synced", 5, 10)
	for _, n := range g.running() {
		n.disk.CutPower()
	}
	first, second := g.crash(1, 0), g.crash(2, 0)
	g.start(1, first)
	g.start(2, second)
	g.converge()
}

func TestAnIsolatedMasterAnswersNothingAndLosesItsTail(t *testing.T) {
	g := newGroup(t, 3)
	old := g.master()
	g.isolate(old.id, true)
	barrier := make(chan error)
	go func() { barrier <- old.Barrier(t.Context()) }()
	// It spans segments, so that taking it back must delete one.
	orphan := strings.Repeat("orphan", 1000)
	if err := old.put(orphan); !errors.Is(err, ErrUnknown) && !errors.Is(err, ErrNotMaster) {
		t.Errorf("a proposal: %v", err)
	}
	if err := <-barrier; !errors.Is(err, ErrNotMaster) {
		t.Errorf("a barrier: %v", err)
	}
	g.putMany("majority", 3, 10)
	g.isolate(old.id, false)
	g.converge()
	g.start(old.id, g.crash(old.id, 1))
	g.converge()
	if slices.Contains(g.master().payloads(), orphan) {
		t.Error("the isolated master's entry was applied")
	}
}

func TestAFollowerProposesNothing(t *testing.T) {
	g := newGroup(t, 3)
	var refused string
	for attempt := 0; refused == ""; attempt++ {
		if payload := fmt.Sprint("attempt", attempt); errors.Is(g.follower().put(payload), ErrNotMaster) {
			refused = payload
		}
	}
	g.put("last")
	g.converge()
	if slices.Contains(g.master().payloads(), refused) {
		t.Error("a refused change was applied")
	}
}

func TestAMajorityHasItsVoteOnDiskWhenAMasterIsElected(t *testing.T) {
	g := newGroup(t, 3)
	disks := []*vfs.Mem{g.crash(g.master().id, 0)}
	var term, winner uint64
	g.onMaster("a master is elected", func(n *node) error {
		role := n.Role()
		if term, winner = role.Term, n.currentRaftID(); !role.IsMaster {
			return ErrNotMaster
		}
		return nil
	})
	for _, n := range g.running() {
		disks = append(disks, g.crash(n.id, 0))
	}
	remembering := 0
	for _, disk := range disks {
		file, err := openStateFile(disk, testDir)
		check(t, err)
		if got := file.get(); got.term > term || got.term == term && got.vote == winner {
			remembering++
		}
	}
	if remembering < 2 {
		t.Errorf("%d replicas remember the election of term %d", remembering, term)
	}
}

func TestAMasterWithAFailedDiskIsReplaced(t *testing.T) {
	g := newGroup(t, 3)
	old := g.master()
	old.disk.Inject(func(vfs.Op) error { return syscall.EIO })
	g.putMany("after", 2, 10)
	<-old.failed
	old.disk.Inject(nil)
	g.start(old.id, g.crash(old.id, 3))
	g.converge()
}

func TestAMasterWhoseMachineHasFailedIsReplaced(t *testing.T) {
	g := newGroup(t, 3)
	old := g.master()
	old.Fail(errors.New("a derived file is damaged"))
	eventually(t, "another replica is master", func() bool {
		return !old.IsMaster() && slices.ContainsFunc(g.running(), func(n *node) bool { return n != old && n.IsMaster() })
	})
	g.put("after")
	g.start(old.id, g.crash(old.id, 3))
	g.converge()
}

func TestAMasterWithAStalledDiskHandsOver(t *testing.T) {
	g := newGroup(t, 3)
	old := g.master()
	_, release := holdSyncs(t, old.disk)
	var proposers sync.WaitGroup
	eventually(t, "another replica is master", func() bool {
		if old.Stall() == 0 {
			proposers.Go(func() { _ = old.put("stuck") })
		}
		return slices.ContainsFunc(g.running(), func(n *node) bool { return n != old && n.IsMaster() })
	})
	release()
	proposers.Wait()
	g.put("after")
	g.converge()
}

func TestAWipedVoterReturnsUnderANewIDAndNeverVotesEmpty(t *testing.T) {
	g := newGroup(t, 3)
	// Replicas 1 and 2 have a change that 3 lacks. If 1 voted after its wipe, 3 would win without it.
	g.isolate(3, true)
	g.put("only on two")
	oldID := g.running()[0].currentRaftID()
	g.crash(1, 0)
	keeper := g.crash(2, 0)
	g.isolate(3, false)
	wiped := g.start(1, vfs.NewMem())
	eventually(t, "the wiped replica has seen the group", wiped.waitsFor("elect a master that can refill"))
	if wiped.session.Load() != nil || g.running()[1].Barrier(t.Context()) == nil {
		t.Fatal("the wiped replica takes part in elections")
	}
	g.start(2, keeper)
	g.awaitVoters(3)
	g.converge()
	if wiped.currentRaftID() == oldID {
		t.Error("the Raft id was used again")
	}
}

func TestTwoWipedReplicasDoNotFoundANewGroup(t *testing.T) {
	g := newGroup(t, 3)
	g.crash(1, 0)
	g.crash(2, 0)
	survivor := g.crash(3, 0)
	first := g.start(1, vfs.NewMem())
	g.start(2, vfs.NewMem())
	eventually(t, "the third is awaited", first.waitsFor("waiting for replica 3"))

	// The operator's way out: the survivor becomes a group of one, and the others are added.
	if id, err := Detach(Options{FS: survivor, Dir: testDir}); id != 3 || err != nil {
		t.Fatalf("detached as replica %d: %v", id, err)
	}
	g.start(3, survivor)
	eventually(t, "the wiped replica waits to be added", first.waitsFor("is not a member"))
	for id := 1; id <= 2; id++ {
		g.onMaster("it is added", func(n *node) error { return n.Add(t.Context(), id, urlOf(id), true) })
	}
	g.awaitVoters(3)
	g.converge()
}

func TestADamagedReplicaNeverLeadsAndIsRefilled(t *testing.T) {
	for name, damage := range map[string]func(*testing.T, *vfs.Mem){
		"a bit in the last segment": func(t *testing.T, disk *vfs.Mem) { flipBitIn(t, disk, "newest") },
		"a bit behind a checkpoint": func(t *testing.T, disk *vfs.Mem) { flipBitIn(t, disk, "first") },
		"no identity":               func(t *testing.T, disk *vfs.Mem) { check(t, disk.Remove(testDir+"/"+stateName)) },
		"no log":                    func(t *testing.T, disk *vfs.Mem) { check(t, disk.RemoveAll(testDir)) },
	} {
		t.Run(name, func(t *testing.T) {
			g := newGroup(t, 3)
			g.putMany("filler", 6, 1000)
			g.put("newest")
			g.converge()
			victim := g.master()
			check(t, errors.Join(victim.checkpoint(), victim.Close()))
			disk := g.crash(victim.id, 0)
			damage(t, disk)

			g.isolate(victim.id, true)
			n := g.start(victim.id, disk)
			if n.session.Load() != nil || !n.waitsFor("damaged")() {
				t.Fatalf("it runs, or waits for %q", n.Status().Waiting)
			}
			g.isolate(victim.id, false)
			g.awaitVoters(3)
			g.converge()
			check(t, verifyNewest(n.log.Load()))
		})
	}
}

func TestDamageFoundWhileRunningIsMendedByARefill(t *testing.T) {
	g := newGroup(t, 3)
	victim := g.master()
	oldID, position := victim.currentRaftID(), victim.journal.snapshot().Positions[0]
	flipBitIn(t, victim.disk, "first")
	victim.Suspect(position)
	eventually(t, "it has a new id", func() bool { return victim.currentRaftID() != oldID })
	g.awaitVoters(3)
	g.converge()
	check(t, victim.Read(position, 5, func(b []byte) {
		if string(b) != "first" {
			t.Errorf("read %q", b)
		}
	}))
}

func TestAnOldCopyOfAReplacedDirectoryIsRefilled(t *testing.T) {
	g := newGroup(t, 3)
	old := g.crash(3, 0)
	g.start(3, vfs.NewMem())
	g.awaitVoters(3)
	g.put("since")
	g.crash(3, 0)
	g.start(3, old)
	g.awaitVoters(3)
	g.converge()
}

// trimAll leaves no running replica with the start of the log, and a base of several chunks.
func (g *group) trimAll() {
	g.put(strings.Repeat("b", baseChunkBytes+baseChunkBytes/2))
	g.putMany("before the trim", 3, 2000)
	g.converge()
	for _, n := range g.running() {
		check(g.t, n.trim())
	}
	g.put("after the trim")
}

func TestAFarBehindReplicaResumesFetchingTheBase(t *testing.T) {
	g := newGroup(t, 3)
	disk := g.crash(3, 0)
	g.trimAll()

	var interrupted atomic.Bool
	g.setIntercept(func(_, _ int, call string, request []byte) error {
		if call != callBase || strings.HasSuffix(string(request), `"offset":0}`) {
			return nil
		}
		interrupted.Store(true)
		return errors.New("cut off")
	})
	n := g.start(3, disk)
	eventually(t, "the first chunk is fetched", interrupted.Load)
	check(t, n.Close())
	disk = n.disk.Kill()
	g.crash(3, 0)

	// A partial file is of use only with the replica that it came from.
	fetched := map[int]int64{}
	for _, source := range g.running() {
		base, _ := source.journal.Base()
		info, _ := disk.Stat(fmt.Sprintf("%s/%s%d-%x", testDir, incomingPrefix, base.Index, source.currentRaftID()))
		fetched[source.id] = info.Size
	}
	var first sync.Once
	g.setIntercept(func(_, to int, call string, request []byte) error {
		if call == callBase {
			first.Do(func() {
				var asked baseRequest
				if err := json.Unmarshal(request, &asked); err != nil || asked.Offset != fetched[to] {
					t.Errorf("asked for %s with %d bytes fetched", request, fetched[to])
				}
			})
		}
		return nil
	})
	n = g.start(3, disk)
	g.converge()
	if n.First().Index == 0 {
		t.Error("the log does not start at a base")
	}
}

func TestAHalfFetchedBaseIsDeletedOnceTheLogHasPassedIt(t *testing.T) {
	g := newGroup(t, 3)
	id := g.follower().id
	disk := g.crash(id, 0)
	passed, ahead := testDir+"/"+incomingPrefix+"2-abc", testDir+"/"+incomingPrefix+"9000-abc"
	check(t, errors.Join(disk.WriteFile(passed, []byte("half")), disk.WriteFile(ahead, []byte("half"))))
	g.start(id, disk)
	eventually(t, "the file is gone", func() bool { found, _ := vfs.Exists(disk, passed); return !found })
	if found, err := vfs.Exists(disk, ahead); !found {
		t.Errorf("a base that may still be needed is gone: %v", err)
	}
}

func TestPowerLossAtEveryWriteOfARefill(t *testing.T) {
	g := newGroup(t, 3)
	g.putMany("before the trim", 4, 2000)
	g.converge()
	victim := g.running()[2]
	check(t, victim.Close())
	disk := g.crash(3, 0)
	flipBitIn(t, disk, "first")
	for _, n := range g.running() {
		check(t, n.trim())
	}
	// Each attempt goes on from what the last one left, and gets one write further.
	for cut := 0; ; cut++ {
		disk.CutPowerAfter(cut)
		n, err := g.tryStart(3, disk)
		if err != nil && !errors.Is(err, vfs.ErrPowerLost) {
			t.Fatalf("cut %d: %v", cut, err)
		}
		if err != nil {
			disk = disk.Crash(uint64(cut))
			continue
		}
		eventually(t, "it is refilled or off", func() bool { return disk.PowerLost() || n.Role().Ready })
		finished := !disk.PowerLost()
		if disk = g.crash(3, uint64(cut)); finished {
			break
		}
	}
	g.start(3, disk)
	g.awaitVoters(3)
	g.converge()
}
