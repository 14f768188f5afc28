package consume

import (
	"cmp"
	"context"
	"slices"

	"github.com/cometmq/cometmq/service/consume/internal/ledger"
	"github.com/cometmq/cometmq/service/record"
	"github.com/cometmq/cometmq/store"
)

// verb is what is done with receipts. The numbers are part of the data format.
type verb uint8

const (
	verbAck verb = iota
	verbExtend
	verbRelease
	verbNack
	// verbDrop is a nack in a group with no retry queue.
	verbDrop
	verbCount
)

// run is neighbouring messages of one lease.
type run struct {
	ledger.Range
	lease   uint64
	attempt int
	// afterMs is the new lease of an extend or the delay of a nack.
	afterMs int64
	// last makes a nack end in dead letters.
	last bool
}

// settlement is the command for an ack, nack or extend.
type settlement struct {
	subscription, group uint64
	verb                verb
	reason              string
	runs                []run
	// terms gives a run's afterMs and last. It is not part of the command.
	terms func(attempt int) (afterMs int64, last bool)
}

func (c *settlement) encode() []byte {
	w := make(record.Writer, 0, 16+len(c.reason)+16*len(c.runs))
	w.Uint(c.subscription)
	w.Uint(c.group)
	w.Uint(uint64(c.verb))
	w.Text(c.reason)
	w.Uint(uint64(len(c.runs)))
	for _, r := range c.runs {
		r.Write(&w)
		w.Uint(r.lease)
		w.Uint(uint64(r.attempt))
		w.Int(r.afterMs)
		w.Bool(r.last)
	}
	return w
}

func decodeSettlement(payload []byte) (settlement, error) {
	r := record.NewReader(payload)
	c := settlement{subscription: r.Uint(), group: r.Uint(), verb: verb(r.Uint()), reason: r.Text()}
	c.runs = make([]run, r.Count())
	var total int64
	for i := range c.runs {
		c.runs[i] = run{ledger.ReadRange(&r), r.Uint(), int(r.Uint()), r.Int(), r.Bool()}
		if total += c.runs[i].Len(); total > maxRun {
			r.Fail()
		}
	}
	if c.verb >= verbCount || len(c.runs) > maxSteps {
		r.Fail()
	}
	return c, r.Done()
}

type settled struct {
	atMs int64
	// ok has a verdict for each message of each run, or none if the subscription has gone.
	ok []bool
}

func (s *Service) applySettle(e *store.Entry) (any, error) {
	c, err := decodeSettlement(e.Payload)
	if err != nil {
		return nil, err
	}
	t, ok := s.subscribed(c.subscription)
	if !ok || s.ledger(t.id()) == nil {
		return settled{}, nil
	}
	l := s.ledger(t.id())
	// An ack makes nothing ready, unless it frees a key or makes room under Limits.Pending.
	if c.verb != verbAck || l.HoldsAny() || l.SpanCount() >= LeastPending {
		s.polls.wake(l.ID)
	}
	s.ringWindowsOf(l.ID, c.runs)
	result := settled{atMs: e.TimeMs, ok: make([]bool, 0, 128)}
	journal := journal{entry: e, queue: journalQueue(t.topic.ID, journalSettlements), subscription: c.subscription}
	for i, r := range c.runs {
		for rest := r.Range; rest.Len() > 0; {
			part, standing, span := l.Part(rest, r.lease)
			rest.From = part.To
			// Whatever finishes a message may be repeated.
			ok := standing == ledger.Finished && (c.verb == verbAck || c.verb == verbDrop || r.last)
			if standing == ledger.Current {
				if ok = c.apply(l, span, part, r, e.TimeMs); ok {
					journal.note(i, part)
				}
			}
			for range part.Len() {
				result.ok = append(result.ok, ok)
			}
		}
	}
	s.changed(l, false)
	return result, nil
}

func (c *settlement) apply(l *ledger.Ledger, span *ledger.Span, part ledger.Range, r run, nowMs int64) bool {
	switch c.verb {
	case verbExtend:
		return l.Extend(span, part, nowMs+r.afterMs)
	case verbRelease:
		l.Release(span, part, nowMs)
	case verbNack:
		l.Nack(span, part, nowMs+r.afterMs, c.reason, r.last)
	case verbDrop:
		l.Dropped += part.Len()
		l.Ack(span, part)
	default:
		l.Ack(span, part)
	}
	return true
}

// claim is a receipt on its way through a settlement.
type claim struct {
	receipt
	// index is its place in the request, and nth that of its message in the command.
	index, nth int
}

// commitSettlement sorts the claims into runs and commits them.
func (s *Service) commitSettlement(ctx context.Context, t target, c *settlement, claims []claim) (settled, error) {
	slices.SortFunc(claims, func(a, b claim) int {
		if a.lease != b.lease {
			return cmp.Compare(a.lease, b.lease)
		}
		if a.queue != b.queue {
			return a.queue - b.queue
		}
		return cmp.Compare(a.offset, b.offset)
	})
	c.subscription, c.group = t.sub.ID, t.group.ID
	var current *run
	messages := 0
	for i := range claims {
		cl := &claims[i]
		sameLease := current != nil && current.lease == cl.lease && current.Queue == cl.queue
		switch {
		case sameLease && cl.offset < current.To:
			messages--
		case sameLease && cl.offset == current.To && cl.attempt == current.attempt:
			current.To++
		default:
			c.runs = append(c.runs, run{Range: ledger.One(cl.queue, cl.offset), lease: cl.lease, attempt: cl.attempt})
			if current = &c.runs[len(c.runs)-1]; c.terms != nil {
				current.afterMs, current.last = c.terms(cl.attempt)
			}
		}
		cl.nth = messages
		messages++
	}
	return propose[settled](ctx, s, kindSettle, c.encode())
}
