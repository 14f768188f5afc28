package consume

import (
	"container/list"
	"context"
	"sync"
	"time"

	"github.com/cometmq/cometmq/service/catalog"
	"github.com/cometmq/cometmq/service/consume/internal/ledger"
)

const (
	// picksPerRound bounds how many messages one command leases, to within one receive.
	picksPerRound = 8192
	// roleCheck is how soon parked polls learn that this replica has stopped being master.
	roleCheck = 200 * time.Millisecond
	// lingerMs is how long after its last receive came an empty line keeps what it has read.
	lingerMs = 5000
)

// waiter is one receive, or one probe, in a line.
type waiter struct {
	// most is 0 for a probe, which only wants to know that there is something.
	most  int
	grant grant
	// done gets the one answer, unless the waiter has left the line.
	done chan answer
	// place is nil once it has left the line or been answered.
	place *list.Element
}

type answer struct {
	target  target
	picks   []pick
	lease   uint64
	untilMs int64
	ready   bool
	err     error
}

// line is the receives that wait on one subscription, first come first served. They take turns at
// serving the whole line, one command at a time, so that they neither race for messages nor need
// a goroutine, and share their commits.
type line struct {
	id ledger.ID
	// turn holds a token while nobody serves. wake rings if there is news for the server.
	turn chan struct{}
	wake bell

	// These are guarded by polls.mu.
	users           int
	waiters, probes list.List
	// leaving will take an empty answer, once a round that began after they came finds nothing.
	leaving []*waiter

	// These belong to whoever has the turn.
	unwatch func()
	// passed has what the filter refused. It is committed only with something else, or
	// when a poll ends, since a parked poll would otherwise write for every message it does not want.
	passed  map[int]ledger.Range
	scratch scratch
	// sub is the version of the subscription that those two hold for.
	sub *catalog.Subscription
}

// bell holds one ring until it is heard.
type bell chan struct{}

func (b bell) ring() {
	select {
	case b <- struct{}{}:
	default:
	}
}

func (n *line) ring() { n.wake.ring() }

func (n *line) listOf(w *waiter) *list.List {
	if w.most == 0 {
		return &n.probes
	}
	return &n.waiters
}

// polls has the lines of the subscriptions that are being asked, or were just now. None of it lasts.
type polls struct {
	mu        sync.Mutex
	lines     map[ledger.ID]*line
	askedAtMs map[ledger.ID]int64
}

func (ps *polls) wake(id ledger.ID) {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	if n := ps.lines[id]; n != nil {
		n.ring()
	}
}

func (ps *polls) wakeWhere(wanted func(ledger.ID) bool) {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	for id, n := range ps.lines {
		if wanted(id) {
			n.ring()
		}
	}
}

func (ps *polls) forget(id ledger.ID) {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	delete(ps.askedAtMs, id)
}

func (ps *polls) lastAsked(id ledger.ID) int64 {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	return ps.askedAtMs[id]
}

func (ps *polls) join(id ledger.ID, w *waiter, patient bool, nowMs int64) *line {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	n := ps.lines[id]
	if n == nil {
		n = &line{id: id, turn: make(chan struct{}, 1), wake: make(bell, 1)}
		n.turn <- struct{}{}
		ps.lines[id] = n
	}
	n.users++
	ps.askedAtMs[id] = nowMs
	w.place = n.listOf(w).PushBack(w)
	if !patient {
		n.leaving = append(n.leaving, w)
	}
	n.ring()
	return n
}

func (ps *polls) hurry(n *line, w *waiter) {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	n.leaving = append(n.leaving, w)
	n.ring()
}

// leave takes a waiter out. No answer comes after it.
func (ps *polls) leave(n *line, w *waiter) {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	if w.place != nil {
		n.listOf(w).Remove(w.place)
		w.place = nil
	}
	if n.users--; n.users == 0 {
		n.leaving = nil
	}
}

// closeIdle drops the empty lines that nobody has joined since a time.
func (ps *polls) closeIdle(sinceMs int64) {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	for id, n := range ps.lines {
		if n.users > 0 || ps.askedAtMs[id] >= sinceMs {
			continue
		}
		if delete(ps.lines, id); n.unwatch != nil {
			n.unwatch()
		}
	}
}

// tell answers a waiter, and reports false if it has gone.
func (ps *polls) tell(n *line, w *waiter, a answer) bool {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	if w.place == nil {
		return false
	}
	n.listOf(w).Remove(w.place)
	w.place = nil
	w.done <- a
	return true
}

// round is who a round may serve.
type round struct {
	waiters, probes, leaving []*waiter
	wanted                   int
}

// begin takes up to most waiters, or all with no limit on what they want if most is negative.
func (ps *polls) begin(n *line, most int) (r round) {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	e := n.waiters.Front()
	for ; e != nil && (most < 0 || len(r.waiters) < most && r.wanted < picksPerRound); e = e.Next() {
		w := e.Value.(*waiter)
		r.waiters, r.wanted = append(r.waiters, w), r.wanted+w.most
	}
	for e := n.probes.Front(); e != nil; e = e.Next() {
		r.probes = append(r.probes, e.Value.(*waiter))
	}
	for _, w := range n.leaving {
		if w.place != nil {
			r.leaving = append(r.leaving, w)
		}
	}
	clear(n.leaving)
	n.leaving = append(n.leaving[:0], r.leaving...)
	return r
}

// Run closes idle lines, and tells parked polls and streams when this replica stops being master,
// until ctx ends.
func (s *Service) Run(ctx context.Context) {
	tick := time.NewTicker(roleCheck)
	defer tick.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-tick.C:
			s.polls.closeIdle(s.store.NowMs() - lingerMs)
			if !s.store.IsMaster() {
				s.polls.wakeWhere(func(ledger.ID) bool { return true })
				s.ringWindows()
			}
		}
	}
}
