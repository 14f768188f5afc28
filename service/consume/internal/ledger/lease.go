package ledger

import "github.com/cometmq/cometmq/store"

// Every change here checks that what its proposer saw still holds, and otherwise does nothing.

// Terms are those of one delivery.
type Terms struct {
	Lease    uint64
	UntilMs  int64
	Consumer string
	// Last says that no attempt follows this one.
	Last bool
	// Position is that of the first message.
	Position store.Position
}

// NewLease returns a number that no receipt carries yet.
func (l *Ledger) NewLease() uint64 {
	l.lastLease++
	return l.lastLease
}

// Begin gives a queue its cursor, unless it has one.
func (l *Ledger) Begin(queue int, offset int64) {
	if l.cursors[queue] == nil {
		l.cursors[queue] = &Cursor{Next: offset}
	}
}

// Pass moves a cursor over messages that the filter refuses.
func (l *Ledger) Pass(r Range) bool {
	c := l.cursors[r.Queue]
	if c == nil || c.Next != r.From {
		return false
	}
	c.Next = r.To
	return true
}

// Take leases the unread messages at a cursor. With a key it is one message, which joins the key's
// backlog instead if the key is held.
func (l *Ledger) Take(r Range, key uint64, t Terms) bool {
	if l.Holds(key) {
		l.Defer(r, key)
		return false
	}
	if !l.Pass(r) {
		return false
	}
	l.cursors[r.Queue].Open += r.Len()
	if key != 0 {
		l.keys[key] = &Backlog{key: key}
	}
	l.lease(&Span{Range: r, Key: key}, t)
	return true
}

// Retake leases a part of a span that is ready and still has the given lease and attempts.
func (l *Ledger) Retake(r Range, lease uint64, attempts int, nowMs int64, t Terms) bool {
	s := l.unchanged(r, lease)
	if s == nil || s.Attempt != attempts || s.ReadyAtMs > nowMs || s.Last || s.State == Blocking {
		return false
	}
	s = l.carve(s, r)
	if s.Reason = s.LastReason(nowMs); s.State != Undelivered {
		l.superseded.add(delivery{r, lease})
	}
	l.lease(s, t)
	return true
}

func (l *Ledger) lease(s *Span, t Terms) {
	s.State, s.Lease, s.ReadyAtMs, s.Consumer, s.Last = Leased, t.Lease, t.UntilMs, t.Consumer, t.Last
	s.Attempt++
	if !s.IsCopy() {
		s.Position = t.Position
	}
	l.put(s)
}

func (l *Ledger) unchanged(r Range, lease uint64) *Span {
	if s := l.Find(r.Queue, r.From); s != nil && s.Lease == lease && r.To <= s.To {
		return s
	}
	return nil
}

// Abandon finishes a part of a span that cannot or need not be delivered.
func (l *Ledger) Abandon(r Range, lease uint64) bool {
	s := l.unchanged(r, lease)
	if s != nil {
		l.finish(l.carve(s, r))
	}
	return s != nil
}

// Standing is what a receipt is worth.
type Standing uint8

// The standings.
const (
	// Stale messages were handed out again, or their leases were voided.
	Stale Standing = iota
	// Finished messages need nothing more, and are not known to have been handed out since.
	Finished
	// Current receipts are the latest of unfinished messages.
	Current
)

// Part returns the first stretch of r that has one standing under a lease, with its span if Current.
func (l *Ledger) Part(r Range, lease uint64) (Range, Standing, *Span) {
	var next *Span
	l.Spans(r.Queue, r.From, func(s *Span) bool { next = s; return false })
	if next != nil && next.From <= r.From {
		r.To = min(r.To, next.To)
		if next.Lease != lease {
			return r, Stale, nil
		}
		return r, Current, next
	}
	if next != nil {
		r.To = min(r.To, next.From)
	}
	c := l.cursors[r.Queue]
	if c == nil || lease <= c.voidedThrough || lease > l.lastLease || r.From >= c.Next {
		return r, Stale, nil
	}
	r.To = min(r.To, c.Next)
	r, stale := l.superseded.part(delivery{r, lease})
	if stale {
		return r, Stale, nil
	}
	return r, Finished, nil
}

// Ack finishes what Part gave.
func (l *Ledger) Ack(s *Span, part Range) { l.finish(l.carve(s, part)) }

// Extend moves the end of the lease on what Part gave, unless that was handed back.
func (l *Ledger) Extend(s *Span, part Range, untilMs int64) bool {
	if s.State != Leased {
		return false
	}
	s = l.carve(s, part)
	s.ReadyAtMs = untilMs
	l.put(s)
	return true
}

// Release makes what Part gave ready at once, and gives back the attempt of a lease.
func (l *Ledger) Release(s *Span, part Range, nowMs int64) {
	s = l.carve(s, part)
	s.release(nowMs)
	l.put(s)
}

func (s *Span) release(nowMs int64) {
	switch s.State {
	case Leased:
		s.Attempt--
	case Blocking:
		s.Attempt = 0
	}
	s.State, s.ReadyAtMs, s.Last = Returned, nowMs, false
}

// Nack hides what Part gave until a time. If last, it is then due to be buried.
func (l *Ledger) Nack(s *Span, part Range, untilMs int64, reason string, last bool) {
	if s.State == Returned && s.Last {
		return
	}
	s = l.carve(s, part)
	if s.State == Blocking {
		s.Attempt = 0
	}
	if reason != "" || s.Reason == ReasonLapsed {
		s.Reason = reason
	}
	s.State, s.ReadyAtMs, s.Last = Returned, untilMs, last
	l.put(s)
}

// Bury ends a message's last attempt. With block, a message that has a key goes on holding it.
func (l *Ledger) Bury(r Range, lease uint64, nowMs int64, block bool) bool {
	s := l.unchanged(r, lease)
	if s == nil || !s.Last || s.ReadyAtMs > nowMs {
		return false
	}
	if s = l.carve(s, r); !block || s.Key == 0 {
		l.finish(s)
		return true
	}
	// A new number, so that a repeat of the nack that buried it does not raise it again.
	s.Reason, s.Lease = s.LastReason(nowMs), l.NewLease()
	l.superseded.add(delivery{r, lease})
	s.State, s.Last, s.ReadyAtMs = Blocking, false, nowMs
	l.put(s)
	return true
}

// Unblock deals with a dead letter that may be holding its key: again starts its attempts anew,
// ahead of the key's backlog, and otherwise the key passes on.
func (l *Ledger) Unblock(r Range, buriedAtMs int64, again bool, nowMs int64) bool {
	s := l.Find(r.Queue, r.From)
	switch {
	case s == nil || s.State != Blocking || s.ReadyAtMs != buriedAtMs:
		return false
	case again:
		s.Reason = ""
		l.Release(s, r, nowMs)
	default:
		l.Ack(s, r)
	}
	return true
}

// Carry gives a delivered message bytes of its own, if it is still unfinished.
func (l *Ledger) Carry(queue int, slot store.Slot) {
	if s := l.Find(queue, slot.Offset); s != nil && s.State != Undelivered {
		s = l.carve(s, One(queue, slot.Offset))
		s.Copy, s.Position = slot, slot.Ref.Position
		l.put(s)
	}
}
