package consume

import (
	"context"
	"math"
	"time"

	"github.com/cometmq/cometmq/store"
)

// await stands in a subscription's line until there is an answer or ctx ends. An answer may hold
// leases even if ctx has ended.
func (s *Service) await(ctx context.Context, t target, w *waiter, waitMs int64) (a answer) {
	w.done = make(chan answer, 1)
	n := s.polls.join(t.id(), w, waitMs > 0, s.store.NowMs())
	if waitMs > 0 {
		timer := time.AfterFunc(time.Duration(waitMs)*time.Millisecond, func() { s.polls.hurry(n, w) })
		defer timer.Stop()
	}
	select {
	case a = <-w.done:
		s.polls.leave(n, w)
		return a
	case <-ctx.Done():
		s.polls.leave(n, w)
	case <-n.turn:
		s.serve(ctx, n, w)
		n.turn <- struct{}{}
		s.polls.leave(n, w)
	}
	select {
	case a = <-w.done:
		return a
	default:
		return answer{err: ctx.Err()}
	}
}

// serve runs rounds until its own waiter is answered or ctx ends.
func (s *Service) serve(ctx context.Context, n *line, own *waiter) {
	for ctx.Err() == nil && len(own.done) == 0 {
		select {
		case <-n.wake:
		default:
		}
		againAtMs, err := s.runRound(context.WithoutCancel(ctx), n)
		if err != nil {
			r := s.polls.begin(n, -1)
			for _, w := range append(r.waiters, r.probes...) {
				s.polls.tell(n, w, answer{err: err})
			}
			return
		}
		if againAtMs == 0 || len(own.done) > 0 {
			continue
		}
		if n.unwatch == nil {
			// What arrived before the watch began is found by one more round.
			n.unwatch = s.store.Watch(n.id.Topic, n.ring)
			continue
		}
		s.sleep(ctx, n, againAtMs)
	}
}

func (s *Service) sleep(ctx context.Context, n *line, untilMs int64) {
	var ripe <-chan time.Time
	if untilMs != math.MaxInt64 {
		timer := time.NewTimer(time.Duration(untilMs-s.store.NowMs()) * time.Millisecond)
		defer timer.Stop()
		ripe = timer.C
	}
	select {
	case <-ctx.Done():
	case <-n.wake:
	case <-ripe:
	}
}

// runRound hands out what there is. It returns when to look again unless woken, or 0 for at once.
func (s *Service) runRound(ctx context.Context, n *line) (againAtMs int64, err error) {
	const waitersPerRound = 256
	r := s.polls.begin(n, waitersPerRound)
	t, ok := s.targetOf(n.id)
	if !ok || t.sub == nil {
		return 0, errUnsubscribed
	}
	if err := t.checkConsume(); err != nil {
		return 0, err
	}
	if !s.store.IsMaster() {
		return 0, store.ErrNotMaster
	}
	if n.sub != t.sub {
		n.passed, n.scratch, n.sub = nil, scratch{}, t.sub
	}
	p, err := s.newPicker(t, r.wanted, n.passed, &n.scratch)
	if err != nil {
		return 0, err
	}
	var picks [][]pick
	replyBytes := s.Limits().ReplyBytes
	for _, w := range r.waiters {
		own := p.pickFor(w.most, replyBytes, w.grant)
		if len(own) == 0 {
			break
		}
		picks = append(picks, own)
	}
	var ready bool
	if len(r.waiters) == 0 {
		_, ready = p.find(looksPerRound)
	}
	if p.err != nil {
		return 0, p.err
	}
	drained := len(picks) < max(len(r.waiters), 1) && !ready && !p.cutShort
	passed, idle := p.onlyPassed()
	if n.passed = passed; !idle || len(passed) > 0 && drained && len(r.leaving) > 0 {
		n.passed, idle = nil, false
		asPlanned, err := s.commitRound(ctx, n, p, r.waiters, picks)
		if !asPlanned {
			return 0, err
		}
	}
	if ready {
		for _, w := range r.probes {
			s.polls.tell(n, w, answer{ready: true})
		}
	}
	if drained {
		for _, w := range r.leaving {
			s.polls.tell(n, w, answer{})
		}
	}
	if !idle || !drained && !ready {
		return 0, nil
	}
	return p.ripeAtMs, nil
}

// commitRound reports whether every waiter that was to get something did.
func (s *Service) commitRound(ctx context.Context, n *line, p *picker, waiters []*waiter, picks [][]pick) (bool, error) {
	result, err := propose[leaseResult](ctx, s, kindLease, p.command.encode())
	if err != nil || result.done == nil {
		return false, err
	}
	asPlanned := true
	for i, planned := range picks {
		a := answer{target: p.target, picks: planned[:0], lease: result.leases[i]}
		a.untilMs = result.atMs + waiters[i].grant.leaseMs
		for _, found := range planned {
			if result.done[found.step] {
				a.picks = append(a.picks, found)
			}
		}
		if len(a.picks) == 0 {
			asPlanned = false
		} else if !s.polls.tell(n, waiters[i], a) {
			asPlanned = false
			s.giveBack(ctx, a)
		}
	}
	return asPlanned, nil
}
