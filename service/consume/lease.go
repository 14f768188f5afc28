package consume

import (
	"github.com/cometmq/cometmq/service/consume/internal/ledger"
	"github.com/cometmq/cometmq/service/record"
	"github.com/cometmq/cometmq/store"
)

// action is what a step does. The numbers are part of the data format.
type action uint8

const (
	// actBegin gives a queue its cursor.
	actBegin action = iota
	// actPass moves a cursor over what the filter refuses.
	actPass
	// actDefer puts unread messages into their key's backlog.
	actDefer
	// actTake leases unread messages.
	actTake
	// actRetake leases messages of a span.
	actRetake
	// actAbandon finishes an undelivered message that a new filter refuses.
	actAbandon
	actionCount
)

type step struct {
	action action
	ledger.Range
	key uint64
	// The rest is for the two actions that lease. lease and attempts are the span's, so far.
	grant    int
	lease    uint64
	attempts int
	position store.Position
}

func (st *step) leases() bool { return st.action == actTake || st.action == actRetake }

// grant is one receive's share of a command.
type grant struct {
	leaseMs  int64
	consumer string
}

// leaseCommand serves all the receives that were waiting on one subscription.
type leaseCommand struct {
	subscription, group uint64
	retryMaxTimes       int
	grants              []grant
	steps               []step
}

func (c *leaseCommand) encode() []byte {
	w := make(record.Writer, 0, 32+24*len(c.steps))
	w.Uint(c.subscription)
	w.Uint(c.group)
	w.Uint(uint64(c.retryMaxTimes))
	w.Uint(uint64(len(c.grants)))
	for _, g := range c.grants {
		w.Int(g.leaseMs)
		w.Text(g.consumer)
	}
	w.Uint(uint64(len(c.steps)))
	for i := range c.steps {
		st := &c.steps[i]
		w.Uint(uint64(st.action))
		st.Write(&w)
		w.Uint(st.key)
		if st.leases() {
			w.Uint(uint64(st.grant))
			w.Uint(st.lease)
			w.Uint(uint64(st.attempts))
			w.Uint(uint64(st.position))
		}
	}
	return w
}

func decodeLease(payload []byte) (leaseCommand, error) {
	r := record.NewReader(payload)
	c := leaseCommand{subscription: r.Uint(), group: r.Uint(), retryMaxTimes: int(r.Uint())}
	c.grants = make([]grant, r.Count())
	for i := range c.grants {
		c.grants[i] = grant{r.Int(), r.Text()}
	}
	c.steps = make([]step, r.Count())
	for i := range c.steps {
		st := &c.steps[i]
		st.action, st.Range, st.key = action(r.Uint()), ledger.ReadRange(&r), r.Uint()
		if st.leases() {
			st.grant, st.lease, st.attempts, st.position = int(r.Uint()), r.Uint(), int(r.Uint()), store.Position(r.Uint())
			if st.grant < 0 || st.grant >= len(c.grants) || st.Len() > maxRun || st.key != 0 && st.Len() != 1 {
				r.Fail()
			}
		}
		if st.action >= actionCount || i >= maxSteps || st.action != actBegin && st.Len() == 0 || st.action == actDefer && st.key == 0 {
			r.Fail()
		}
	}
	return c, r.Done()
}

// leaseResult is zero if the subscription has gone.
type leaseResult struct {
	atMs int64
	// leases has a number for each grant, and done a verdict for each step that leases.
	leases []uint64
	done   []bool
}

func (s *Service) applyLease(e *store.Entry) (any, error) {
	c, err := decodeLease(e.Payload)
	if err != nil {
		return nil, err
	}
	t, ok := s.subscribed(c.subscription)
	if !ok {
		return leaseResult{}, nil
	}
	l := s.ensureLedger(t.id())
	result := leaseResult{e.TimeMs, make([]uint64, len(c.grants)), make([]bool, len(c.steps))}
	for i := range result.leases {
		result.leases[i] = l.NewLease()
	}
	journal := journal{entry: e, queue: journalQueue(t.topic.ID, journalLeases), subscription: c.subscription}
	for i := range c.steps {
		st := &c.steps[i]
		if st.action == actBegin || st.action == actDefer || st.action == actTake {
			// A trim may have come since the step was planned. Nothing that it took may enter the ledger.
			if first, _ := s.store.Bounds(t.queue(st.Queue)); st.From < first {
				l.Begin(st.Queue, first)
				continue
			}
		}
		switch st.action {
		case actBegin:
			l.Begin(st.Queue, st.From)
		case actPass:
			l.Pass(st.Range)
		case actDefer:
			l.Defer(st.Range, st.key)
		case actAbandon:
			l.Abandon(st.Range, 0)
		default:
			g := c.grants[st.grant]
			terms := ledger.Terms{
				Lease: result.leases[st.grant], UntilMs: e.TimeMs + g.leaseMs, Consumer: g.consumer,
				Last: st.attempts >= c.retryMaxTimes, Position: st.position,
			}
			if st.action == actTake {
				result.done[i] = l.Take(st.Range, st.key, terms)
			} else {
				result.done[i] = l.Retake(st.Range, st.lease, st.attempts, e.TimeMs, terms)
			}
			if result.done[i] {
				l.LastDeliveryMs = e.TimeMs
				journal.note(i, st.Range)
			}
		}
	}
	// The proposer looks again by itself.
	s.changed(l, false)
	return result, nil
}
