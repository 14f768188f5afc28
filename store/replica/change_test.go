package replica

import (
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	pb "go.etcd.io/raft/v3/raftpb"

	"github.com/cometmq/cometmq/store/commitlog"
	"github.com/cometmq/cometmq/store/vfs"
)

func wantRefusal(t *testing.T, err error, words string) {
	t.Helper()
	if !errors.Is(err, ErrRefused) || !strings.Contains(err.Error(), words) {
		t.Errorf("got %v, want a refusal with %q", err, words)
	}
}

func TestATrimmedSingleNodeGrowsToThreeAndLeaves(t *testing.T) {
	t.Parallel()
	g := emptyGroup(t, 0)
	g.async = true
	g.start(1, vfs.NewMem())
	g.putMany("alone", 5, 2000)
	check(t, g.master().trim())

	// The second is started only once the master has found it missing.
	var asked atomic.Bool
	g.setIntercept(func(int, int, string, []byte) error { asked.Store(true); return nil })
	added := make(chan error)
	go func() { added <- g.running()[0].Add(t.Context(), 2, urlOf(2), true) }()
	eventually(t, "the add has begun", asked.Load)
	g.put("meanwhile")
	g.start(2, vfs.NewMem())
	check(t, <-added)
	g.awaitVoters(2)

	third := g.start(3, vfs.NewMem())
	eventually(t, "the third waits to be added", third.waitsFor("is not a member"))
	g.onMaster("a learner is added", func(n *node) error { return n.Add(t.Context(), 3, urlOf(3), false) })
	g.converge()
	if third.Role().Voter {
		t.Error("the learner got a vote by itself")
	}
	wantRefusal(t, g.refusedBy(func(n *node) error { return n.HandOver(t.Context(), 3) }), "learner")
	g.onMaster("it is promoted", func(n *node) error { return n.Promote(t.Context(), 3) })
	g.awaitVoters(3)

	g.onMaster("the first is removed", func(n *node) error { return n.Remove(t.Context(), 1) })
	eventually(t, "the first knows", g.running()[0].waitsFor("is not a member"))
	g.crash(1, 0)
	g.put("without the first")
	for _, n := range g.running() {
		g.start(n.id, g.crash(n.id, 0))
	}
	g.converge()
}

func TestARemovedReplicaStaysOutUntilItIsAddedAgain(t *testing.T) {
	g := newGroup(t, 3)
	disk := g.crash(3, 0)
	g.onMaster("it is removed", func(n *node) error { return n.Remove(t.Context(), 3) })
	n := g.start(3, disk)
	eventually(t, "it knows", n.waitsFor("is not a member"))
	g.put("without it")
	g.onMaster("it is added", func(n *node) error { return n.Add(t.Context(), 3, urlOf(3), true) })
	g.awaitVoters(3)
	g.converge()
}

func TestTheLastVoterRestartsWithoutTheOneItRemoved(t *testing.T) {
	g := newGroup(t, 2)
	g.onMaster("it is removed", func(n *node) error { return n.Remove(t.Context(), 2) })
	g.crash(2, 0)
	g.put("alone")
	if n := g.start(1, g.crash(1, 0)); !n.IsMaster() {
		t.Errorf("it waits for %s", n.Status().Waiting)
	}
	g.converge()
}

func TestHandOverMakesTheNamedVoterMaster(t *testing.T) {
	g := newGroup(t, 3)
	for id := 1; id <= 3; id++ {
		heir := g.running()[id-1]
		g.onMaster("the heir leads", func(n *node) error {
			return errors.Join(n.HandOver(t.Context(), id), heir.Barrier(t.Context()))
		})
		g.put(fmt.Sprint("under ", id))
	}
	g.converge()
	if err := g.refusedBy(func(n *node) error { return n.HandOver(t.Context(), 9) }); !errors.Is(err, ErrNoSuchReplica) {
		t.Errorf("to a stranger: %v", err)
	}
}

func TestChangesThatWouldHarmTheGroupAreRefused(t *testing.T) {
	g := newGroup(t, 3)
	g.crash(3, 0)
	g.put("more than the third has")
	for _, n := range g.running() {
		s, third := n.session.Load(), n.book.members().Members[2]
		eventually(t, "the third is missed", func() (missed bool) {
			s.step(func() { missed = !s.hears(s.peers[third.RaftID]) })
			return missed
		})
	}
	eventually(t, "the master counts its lag", func() bool {
		third := g.master().Status().Members[2]
		return !third.Answering && third.LagEntries > 0 && third.LagBytes > uint64(len("more than the third has"))
	})
	wantRefusal(t, g.refusedBy(func(n *node) error { return n.Remove(t.Context(), 2) }), "of 2 voters would be answering")
	wantRefusal(t, g.refusedBy(func(n *node) error { return n.HandOver(t.Context(), 3) }), "out of reach")
	wantRefusal(t, g.refusedBy(func(n *node) error { return n.Add(t.Context(), 2, "elsewhere", true) }), "already a member")
	wantRefusal(t, g.refusedBy(func(n *node) error { return n.Add(t.Context(), 4, urlOf(2), true) }), "--id 2, not 4")

	foreign := single(t, vfs.NewMem(), Options{Group: Group{ID: 4, Peers: map[int]string{4: urlOf(4)}}})
	g.mu.Lock()
	g.nodes[4] = foreign
	g.mu.Unlock()
	wantRefusal(t, g.refusedBy(func(n *node) error {
		if n == foreign {
			return ErrNotMaster
		}
		return n.Add(t.Context(), 4, urlOf(4), true)
	}), "another group")
	wantRefusal(t, foreign.Remove(t.Context(), 4), "only voter")
}

func TestARestartIsNeverTwoChangesOfMembersBehindItsLog(t *testing.T) {
	log, err := commitlog.Create(commitlog.Options{FS: vfs.NewMem(), Dir: testDir, SegmentBytes: 4096}, commitlog.Point{})
	check(t, err)
	defer func() { check(t, log.Close()) }()
	var members membership
	for id := 1; id <= 3; id++ {
		members = members.with(member{ID: id, RaftID: uint64(id), Voter: true})
		check(t, appendMembers(log, 1, members))
	}
	from, err := readOutset(log, Point{}, 1)
	check(t, err)
	if from.commit != 2 || from.members.voters() != 2 || from.lastChange != 3 {
		t.Errorf("got %+v", from)
	}
}

func TestAWipedFirstReplicaWithoutPeersStopsInsteadOfLeading(t *testing.T) {
	// The survivor of two can elect no master, and only asks for votes.
	for _, size := range []int{2, 3} {
		t.Run(fmt.Sprint(size, " replicas"), func(t *testing.T) {
			g := newGroup(t, size)
			g.crash(1, 0)
			g.peers = nil
			alone := g.start(1, vfs.NewMem())
			eventually(t, "it has stopped", func() bool { return alone.Err() != nil })
			if err := alone.put("split"); !errors.Is(err, ErrStopped) || !strings.Contains(err.Error(), "--peers") {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestAWipedFirstReplicaWithoutPeersRejoinsTheReplicasThatAreListed(t *testing.T) {
	g := newGroup(t, 3)
	g.crash(1, 0)
	g.listed, g.peers = g.peers, nil
	// This network answers a probe however late, so a stall cannot make it miss its group.
	if wiped := g.start(1, vfs.NewMem()); wiped.Alone() {
		t.Fatal("it founded a group of its own")
	}
	g.awaitVoters(3)
	g.converge()
}

func TestListedReplicasThatAreEmptyOrGoneDoNotKeepTheFirstFromStarting(t *testing.T) {
	g := emptyGroup(t, 3)
	g.listed, g.peers = g.peers, nil
	g.start(2, vfs.NewMem())
	check(t, g.start(1, vfs.NewMem()).put("alone"))
}

func TestADetachedReplicaIsNotStoppedByALostOneThatAsksForVotes(t *testing.T) {
	g := newGroup(t, 2)
	disk := g.crash(1, 0)
	_, err := Detach(Options{FS: disk, Dir: testDir})
	check(t, err)
	var asked atomic.Int64
	g.setIntercept(func(from, _ int, call string, request []byte) error {
		if e, _ := parseEnvelope(request); from == 2 && call == callMessages && e.messages[0].GetType() == pb.MsgPreVote {
			asked.Add(1)
		}
		return nil
	})
	eventually(t, "the lost one has stopped leading", func() bool { return asked.Load() > 0 })
	detached := g.start(1, disk)
	before := asked.Load()
	eventually(t, "it has been asked twice", func() bool { return asked.Load() >= before+2 })
	check(t, detached.put("still serving"))
}

func TestAMasterWithADamagedBaseLetsAnotherRefill(t *testing.T) {
	g := newGroup(t, 3)
	g.crash(3, 0)
	g.putMany("before the trim", 4, 2000)
	g.converge()
	for _, n := range g.running() {
		check(t, n.trim())
	}
	check(t, g.master().disk.WriteFile(testBasePath, []byte("damaged")))
	g.start(3, vfs.NewMem())
	g.awaitVoters(3)
	g.converge()
}
