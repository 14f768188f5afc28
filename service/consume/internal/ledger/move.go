package ledger

// Move sets a queue's cursor.
type Move struct {
	Queue int
	To    int64
	// KeepOlder keeps the unfinished messages before To.
	KeepOlder bool
	// Floor is the queue's first offset.
	Floor int64
}

// Move sets cursors and voids those queues' leases. A message that is kept loses no attempt by it.
func (l *Ledger) Move(moves []Move, nowMs int64) {
	keepBelow := make(map[int]int64, len(moves))
	for _, m := range moves {
		l.Begin(m.Queue, m.To)
		c := l.cursors[m.Queue]
		// Messages that Expire gave up on are still there until the trim, and can be gone back to.
		c.Next, c.Floor, c.voidedThrough = m.To, max(min(c.Floor, m.To), m.Floor), l.lastLease
		if keepBelow[m.Queue] = 0; m.KeepOlder {
			keepBelow[m.Queue] = m.To
		}
	}
	keep := func(r Range) Range {
		if below, moved := keepBelow[r.Queue]; moved {
			r.To = min(r.To, below)
		}
		return r
	}
	// Backlogs first, so that a key that comes free passes to a message that stays.
	l.sift(keep)
	var affected []*Span
	for _, m := range moves {
		ascend(l.spans, m.Queue, 0, func(s *Span) bool { affected = append(affected, s); return true })
	}
	for _, s := range affected {
		l.remove(s)
		kept := keep(s.Range)
		if kept.Len() <= 0 {
			l.finish(s)
			continue
		}
		l.cursors[s.Queue].Open -= s.Len() - kept.Len()
		if s.Range = kept; s.State == Leased {
			s.release(nowMs)
		}
		if s.State != Undelivered {
			s.Lease = l.NewLease()
		}
		l.put(s)
	}
}

// Expire gives up on a queue's messages below an offset, copies aside, and counts them. Of the
// unread ones, the filter accepts wanted; that figure is used only if the cursor is still at from.
func (l *Ledger) Expire(queue int, from, below, wanted int64) {
	c := l.cursors[queue]
	if c == nil || below <= c.Floor && below <= c.Next {
		return
	}
	if c.Next < below {
		if c.Next != from {
			wanted = max(below-max(c.Next, c.Floor), 0)
		}
		l.Expired += wanted
		c.Next = below
	}
	c.Floor = max(c.Floor, below)
	for b := l.firstBacklog(queue); b != nil && b.first.From < c.Floor; b = l.firstBacklog(queue) {
		l.expireFront(b)
	}
	var lost []*Span
	ascend(l.spans, queue, 0, func(s *Span) bool {
		if s.From < below && !s.IsCopy() {
			lost = append(lost, s)
		}
		return s.From < below
	})
	for _, s := range lost {
		s = l.carve(s, Range{queue, s.From, min(s.To, below)})
		l.Expired += s.Len()
		l.finish(s)
	}
}
