package replica

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"testing"

	"github.com/cometmq/cometmq/store/vfs"
)

// group is replicas in one process, joined by a network that the test controls.
type group struct {
	t     *testing.T
	peers map[int]string
	// listed is what the name servers know.
	listed map[int]string
	async  bool
	acked  []string

	mu       sync.Mutex
	nodes    map[int]*node
	isolated map[int]bool
	// intercept may fail a call.
	intercept func(from, to int, call string, request []byte) error
}

func emptyGroup(t *testing.T, size int) *group {
	g := &group{t: t, peers: map[int]string{}, nodes: map[int]*node{}, isolated: map[int]bool{}}
	for id := 1; id <= size; id++ {
		g.peers[id] = urlOf(id)
	}
	t.Cleanup(func() {
		for _, n := range g.running() {
			_ = n.Close()
		}
	})
	return g
}

func newGroup(t *testing.T, size int) *group {
	t.Parallel()
	g := emptyGroup(t, size)
	for id := range g.peers {
		g.start(id, vfs.NewMem())
	}
	g.put("first")
	g.converge()
	return g
}

type endpoint struct {
	*group
	from int
}

func (e endpoint) Call(ctx context.Context, url, call string, request []byte) ([]byte, error) {
	var to int
	_, _ = fmt.Sscanf(url, "replica-%d", &to)
	e.mu.Lock()
	n, cut, intercept := e.nodes[to], e.isolated[to] || e.isolated[e.from], e.intercept
	e.mu.Unlock()
	if intercept != nil {
		if err := intercept(e.from, to, call, request); err != nil {
			return nil, err
		}
	}
	if n == nil || cut {
		return nil, errors.New("unreachable")
	}
	reply, err := n.Serve(ctx, call, request)
	if err != nil {
		return nil, errors.New(err.Error())
	}
	return reply, nil
}

func (g *group) tryStart(id int, disk *vfs.Mem) (*node, error) {
	n := &node{id: id, disk: disk}
	err := n.start(Options{Async: g.async, Group: Group{
		ID: id, URL: urlOf(id), Peers: g.peers, Transport: endpoint{g, id}, ElectionTimeout: testTimeout,
		Listed: func(context.Context) map[int]string { return g.listed },
	}})
	if err == nil {
		g.mu.Lock()
		defer g.mu.Unlock()
		g.nodes[id] = n
	}
	return n, err
}

func (g *group) start(id int, disk *vfs.Mem) *node {
	g.t.Helper()
	n, err := g.tryStart(id, disk)
	check(g.t, err)
	return n
}

// crash cuts a replica's power and returns what is left of its disk.
func (g *group) crash(id int, seed uint64) *vfs.Mem {
	g.mu.Lock()
	n := g.nodes[id]
	delete(g.nodes, id)
	g.mu.Unlock()
	n.disk.CutPower()
	_ = n.Close()
	return n.disk.Crash(seed)
}

func (g *group) isolate(id int, isolated bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.isolated[id] = isolated
}

func (g *group) setIntercept(intercept func(from, to int, call string, request []byte) error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.intercept = intercept
}

// running lists the replicas that are started, by ID.
func (g *group) running() (nodes []*node) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, n := range g.nodes {
		nodes = append(nodes, n)
	}
	slices.SortFunc(nodes, func(a, b *node) int { return a.id - b.id })
	return nodes
}

func (g *group) master() (master *node) {
	g.t.Helper()
	g.onMaster("a master is confirmed", func(n *node) error {
		master = n
		return n.Barrier(g.t.Context())
	})
	return master
}

func (g *group) follower() *node {
	master := g.master()
	nodes := g.running()
	return nodes[slices.IndexFunc(nodes, func(n *node) bool { return n != master })]
}

// onMaster repeats an action until a master carries it out, as a client would.
func (g *group) onMaster(what string, action func(*node) error) {
	g.t.Helper()
	eventually(g.t, what, func() bool {
		return slices.ContainsFunc(g.running(), func(n *node) bool { return n.IsMaster() && action(n) == nil })
	})
}

// refusedBy returns the first error of an action that is not due to an election.
func (g *group) refusedBy(action func(*node) error) (err error) {
	g.t.Helper()
	g.onMaster("the master decides", func(n *node) error {
		if err = action(n); errors.Is(err, ErrNotMaster) || errors.Is(err, ErrUnknown) {
			return err
		}
		return nil
	})
	return err
}

func (g *group) put(payload string) {
	g.t.Helper()
	g.onMaster("a change is answered", func(n *node) error { return n.put(payload) })
	g.acked = append(g.acked, payload)
}

func (g *group) putMany(prefix string, count, size int) {
	g.t.Helper()
	for i := range count {
		g.put(fmt.Sprintf("%s-%0*d", prefix, size, i))
	}
}

// converge waits until all running replicas have the same payloads at the same positions, and
// checks that none of the answered ones is missing.
func (g *group) converge() {
	g.t.Helper()
	var agreed journalState
	eventually(g.t, "the replicas agree", func() bool {
		agreed = g.master().journal.snapshot()
		return !slices.ContainsFunc(g.running(), func(n *node) bool {
			check(g.t, n.Err())
			own := n.journal.snapshot()
			return !n.Role().Ready || own.At.Index != agreed.At.Index ||
				!slices.Equal(own.Payloads, agreed.Payloads) || !slices.Equal(own.Positions, agreed.Positions)
		})
	})
	for _, payload := range g.acked {
		if !slices.Contains(agreed.Payloads, payload) {
			g.t.Fatalf("the answered change %.40q is lost", payload)
		}
	}
}

func (g *group) awaitVoters(count int) {
	g.t.Helper()
	eventually(g.t, fmt.Sprint("there are ", count, " voters"), func() bool {
		members := g.master().book.members()
		return members.voters() == count && !slices.ContainsFunc(g.running(), func(n *node) bool {
			self, _ := members.byID(n.id)
			return self.Voter && (self.RaftID != n.currentRaftID() || !n.Role().Voter)
		})
	})
}
