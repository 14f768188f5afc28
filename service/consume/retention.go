package consume

import (
	"cmp"
	"context"
	"sort"

	"github.com/cometmq/cometmq/service/consume/internal/ledger"
	"github.com/cometmq/cometmq/service/record"
	"github.com/cometmq/cometmq/store"
)

func owes(span *ledger.Span, below store.Position) bool {
	return span.State != ledger.Undelivered && span.Position < below
}

// Owed implements machine.Keeper: a message that was delivered is owed until it is finished.
func (s *Service) Owed(below store.Position) (owed bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, topics := range s.ledgers {
		for _, l := range topics {
			if l.AllSpans(func(span *ledger.Span) bool { owed = owes(span, below); return !owed }); owed {
				return true
			}
		}
	}
	return false
}

// CarryForward implements machine.Keeper. It copies what is in flight or retrying, and then has
// the groups give up on the rest while their filters can still say how much of it they wanted.
func (s *Service) CarryForward(ctx context.Context, below store.Position) error {
	targets := s.allTargets()
	carry := batch{ctx: ctx, s: s, kind: kindCarry}
	for _, t := range targets {
		if err := s.carry(&carry, t, below); err != nil {
			return err
		}
	}
	if err := carry.flush(); err != nil {
		return err
	}
	expire := batch{ctx: ctx, s: s, kind: kindExpire}
	for _, t := range targets {
		if err := s.expire(&expire, t, below); err != nil {
			return err
		}
	}
	return expire.flush()
}

func (s *Service) allTargets() (targets []target) {
	for sub := range s.opts.Catalog.View().Subscriptions() {
		if t, ok := s.subscribed(sub.ID); ok {
			targets = append(targets, t)
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, l := range s.allLedgers() {
		if t, ok := s.targetOf(l.ID); ok && t.sub == nil {
			targets = append(targets, t)
		}
	}
	return targets
}

// batch gathers items into commands of a bounded size.
type batch struct {
	record.Writer
	ctx  context.Context
	s    *Service
	kind record.Kind
}

func (b *batch) endItem() error {
	if len(b.Writer) < bytesPerCommand {
		return nil
	}
	return b.flush()
}

func (b *batch) flush() (err error) {
	if len(b.Writer) > 0 {
		_, err = b.s.store.Propose(b.ctx, b.kind, b.Writer)
		b.Writer = b.Writer[:0]
	}
	return err
}

// carry writes, for each message: the subscription, the place, the lease, the time stored and the
// bytes. With no bytes the message is given up: it cannot be read, or nobody has come for it in the
// time that a dead letter would have stayed.
func (s *Service) carry(b *batch, t target, below store.Position) error {
	var owed []ledger.Span
	s.inspect(t.id(), func(l *ledger.Ledger) {
		l.AllSpans(func(span *ledger.Span) bool {
			if owes(span, below) {
				owed = append(owed, *span)
			}
			return true
		})
	})
	var copied []byte
	for i := range owed {
		span := &owed[i]
		forsaken := span.IsCopy() && s.store.TrustedAgeMs(span.ReadyAtMs) > s.Limits().DeadLetterMs
		for offset := span.From; offset < span.To && t.sub != nil; offset++ {
			slot, err := s.slotOf(t, span, offset)
			if copied = copied[:0]; err == nil && !forsaken {
				err = s.store.Read(slot.Ref, func(data []byte) { copied = append(copied, data...) })
			}
			if err != nil {
				if !isLost(err) {
					return err
				}
				s.logLost(err, t.group.Name, t.topic.Name)
			}
			b.Uint(t.sub.ID)
			ledger.One(span.Queue, offset).Write(&b.Writer)
			b.Uint(span.Lease)
			b.Int(slot.StoredAtMs)
			b.Bytes(copied)
			if err := b.endItem(); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *Service) applyCarry(e *store.Entry) (any, error) {
	r := record.NewReader(e.Payload)
	for r.Left() > 0 {
		subscription, place, lease, storedAtMs, c := r.Uint(), ledger.ReadRange(&r), r.Uint(), r.Int(), readCarried(e, &r)
		t, ok := s.subscribed(subscription)
		if !ok || s.ledger(t.id()) == nil || place.Len() != 1 {
			continue
		}
		l := s.ledger(t.id())
		if !c.isEmpty() {
			l.Carry(place.Queue, store.Slot{Offset: place.From, Ref: c.ref, StoredAtMs: storedAtMs})
		} else if l.Abandon(place, lease) {
			l.Expired++
		}
		s.changed(l, c.isEmpty())
	}
	return nil, r.Done()
}

// expire writes, for each queue that will lose something unfinished: the ledger, the range from the
// cursor to the first offset that stays, that offset, and how many in the range the filter accepts.
func (s *Service) expire(b *batch, t target, below store.Position) error {
	queues, err := s.standings(t)
	if err != nil {
		return err
	}
	for _, q := range queues {
		// A group that only pulls has no claim on a queue that it never began.
		if t.sub == nil && !q.begun {
			continue
		}
		from := max(q.committed, q.first)
		stays, err := s.firstAtOrAbove(t.queue(q.id), from, q.end, below)
		if err != nil {
			return err
		}
		if stays == from {
			continue
		}
		unread := ledger.Range{Queue: q.id, From: q.next, To: max(q.next, stays)}
		counts, err := s.countWanted(t, []ledger.Range{unread})
		if err != nil {
			return err
		}
		t.id().Write(&b.Writer)
		unread.Write(&b.Writer)
		b.Int(stays)
		b.Int(counts[0].wanted)
		if err := b.endItem(); err != nil {
			return err
		}
	}
	return nil
}

// firstAtOrAbove finds the first offset of a stretch whose message lies at or above a position.
func (s *Service) firstAtOrAbove(q store.Queue, from, to int64, position store.Position) (offset int64, fault error) {
	stays := func(i int) bool {
		slot, err := s.slotAt(q, from+int64(i))
		fault = cmp.Or(fault, err)
		return err != nil || slot.Ref.Position >= position
	}
	if from >= to || stays(0) {
		return from, fault
	}
	offset = from + int64(sort.Search(int(to-from), stays))
	return offset, fault
}

func (s *Service) applyExpire(e *store.Entry) (any, error) {
	r := record.NewReader(e.Payload)
	for r.Left() > 0 {
		id, unread, stays, wanted := ledger.ReadID(&r), ledger.ReadRange(&r), r.Int(), r.Int()
		if _, ok := s.targetOf(id); !ok || stays > unread.To {
			continue
		}
		l := s.ensureLedger(id)
		if unread.Queue != ledger.RedriveQueue {
			l.Begin(unread.Queue, unread.From)
		}
		l.Expire(unread.Queue, unread.From, stays, wanted)
		s.changed(l, true)
	}
	return nil, r.Done()
}

// Trimmed implements machine.TrimFollower. It finds messages to give up on only where a group has
// moved back since CarryForward.
func (s *Service) Trimmed(*store.Entry, store.Position) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, l := range s.allLedgers() {
		t, ok := s.targetOf(l.ID)
		if !ok {
			continue
		}
		expired := l.Expired
		for _, queue := range l.Queues() {
			first, _ := s.store.Bounds(t.queue(queue))
			l.Expire(queue, -1, first, 0)
		}
		l.ForgetExpired()
		s.changed(l, l.Expired != expired)
	}
}
