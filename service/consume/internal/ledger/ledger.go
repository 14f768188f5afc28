// Package ledger is one group's progress through one topic on one broker.
//
// Each queue has a cursor. What lies at or after it is unread; what lies before it is finished,
// unless a span or a key's backlog names it. So finished messages cost nothing, however they are
// scattered, but for a bounded note of those that were handed out more than once. A ledger reads no
// clock and no message, and is not safe for concurrent use.
package ledger

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/google/btree"

	"github.com/cometmq/cometmq/store"
)

// RedriveQueue stands for the subscription's own queue of redriven dead letters.
const RedriveQueue = -1

// ReasonLapsed is the reason of an attempt that got no answer.
const ReasonLapsed = "the lease expired"

// ID names a ledger.
type ID struct {
	Group uint64
	Topic store.TopicID
}

// Compare orders ids by group, then topic.
func (id ID) Compare(other ID) int {
	return cmp.Or(cmp.Compare(id.Group, other.Group), cmp.Compare(id.Topic, other.Topic))
}

// Range is the offsets from From up to, not including, To.
type Range struct {
	Queue    int
	From, To int64
}

// Len is the number of offsets.
func (r Range) Len() int64 { return r.To - r.From }

func (r Range) before(other Range) bool {
	return r.Queue < other.Queue || r.Queue == other.Queue && r.From < other.From
}

// One is the range of a single message.
func One(queue int, offset int64) Range { return Range{queue, offset, offset + 1} }

// State is what a span waits for. The numbers are part of the data format.
type State uint8

// The states.
const (
	// Undelivered is a message whose key has just become free.
	Undelivered State = iota
	// Leased stays the state after the lease has lapsed, until the span is handed out again.
	Leased
	// Returned was nacked or released, or lost its lease to a reset.
	Returned
	// Blocking is a dead letter that keeps its key.
	Blocking
	stateCount
)

// Span is a run of unfinished messages that have everything but their offsets in common.
type Span struct {
	Range
	State State
	// Attempt counts the deliveries so far.
	Attempt int
	// Lease is the number that the span's receipts carry.
	Lease     uint64
	ReadyAtMs int64
	// Last makes dead letters of the messages once they are ready.
	Last bool
	// Key is 0 unless the span, then a single message, holds an ordering key.
	Key              uint64
	Consumer, Reason string
	// Position is at or below the bytes of each message. It is unknown while Undelivered.
	Position store.Position
	// Copy is set, for a single message, once retention has made the span keep bytes of its own.
	Copy store.Slot
}

// IsCopy reports whether the message is to be read from Copy rather than from its queue.
func (s *Span) IsCopy() bool { return s.Copy.Ref.Size > 0 }

// InFlight reports whether a receiver holds the span.
func (s *Span) InFlight(nowMs int64) bool { return s.State == Leased && s.ReadyAtMs > nowMs }

// LastReason is why the last attempt failed, as of a time.
func (s *Span) LastReason(nowMs int64) string {
	if s.State == Leased && s.ReadyAtMs <= nowMs {
		return ReasonLapsed
	}
	return s.Reason
}

// Cursor is a group's position in one queue.
type Cursor struct {
	// Next is the first unread offset.
	Next int64
	// Floor is the offset below which retention has been accounted for.
	Floor int64
	// Open counts the unfinished messages before Next.
	Open int64
	// voidedThrough is the highest lease number that a reset or commit has voided.
	voidedThrough uint64
}

// Ledger is described in the package comment.
type Ledger struct {
	ID ID
	// Expired and Dropped count the messages lost to retention and to retryQueueNums 0.
	Expired, Dropped int64
	// LastDeliveryMs is zero until a receive has taken something.
	LastDeliveryMs int64

	lastLease uint64
	cursors   map[int]*Cursor
	// spans has every span, by place. Each that is not Blocking is also in one of the next three.
	spans *btree.BTreeG[*Span]
	// hidden is ordered by time and ready by place. Only Ripen moves spans between them, so
	// replicas differ in that and nothing lasting may depend on it.
	hidden, ready *btree.BTreeG[*Span]
	// doomed has the Last spans, by time.
	doomed *btree.BTreeG[*Span]

	superseded superseded

	keys map[uint64]*Backlog
	// fronts has the backlogs that are not empty, by the place of their first message.
	fronts *btree.BTreeG[*Backlog]
	table  Table
	err    error
}

const treeDegree = 16

var (
	spareNodes  = btree.NewFreeListG[*Span](256)
	spareFronts = btree.NewFreeListG[*Backlog](32)
)

func byPlace(a, b *Span) bool { return a.before(b.Range) }

func byTime(a, b *Span) bool {
	return a.ReadyAtMs < b.ReadyAtMs || a.ReadyAtMs == b.ReadyAtMs && byPlace(a, b)
}

// New makes an empty ledger. All ledgers may share one table.
func New(id ID, table Table) *Ledger {
	return &Ledger{
		ID:      id,
		cursors: map[int]*Cursor{},
		spans:   btree.NewWithFreeListG(treeDegree, byPlace, spareNodes),
		ready:   btree.NewWithFreeListG(treeDegree, byPlace, spareNodes),
		hidden:  btree.NewWithFreeListG(treeDegree, byTime, spareNodes),
		doomed:  btree.NewWithFreeListG(treeDegree, byTime, spareNodes),
		keys:    map[uint64]*Backlog{},
		fronts:  btree.NewWithFreeListG(treeDegree, byFront, spareFronts),
		table:   table,
	}
}

// Err is the first failure of the backlog table, after which the ledger is not to be trusted.
func (l *Ledger) Err() error { return l.err }

// Cursor returns a queue's cursor, if the group has begun that queue.
func (l *Ledger) Cursor(queue int) (Cursor, bool) {
	if c := l.cursors[queue]; c != nil {
		return *c, true
	}
	return Cursor{}, false
}

// Queues lists, in order, the queues that have a cursor.
func (l *Ledger) Queues() []int { return slices.Sorted(maps.Keys(l.cursors)) }

// Committed is the offset before which all is finished, copies of expired messages aside.
func (l *Ledger) Committed(queue int) (offset int64, ok bool) {
	c := l.cursors[queue]
	if c == nil {
		return 0, false
	}
	if offset = c.Next; c.Open == 0 {
		return offset, true
	}
	l.Spans(queue, c.Floor, func(s *Span) bool { offset = s.From; return false })
	// A backlog's first message is usually behind a span of the same queue, but the span that
	// holds its key may be a copy, a redriven message or, after a change of queues, in another.
	if b := l.firstBacklog(queue); b != nil {
		offset = min(offset, b.first.From)
	}
	return offset, true
}

// QueuesWithSpans lists, in order, the queues from one on that have a span.
func (l *Ledger) QueuesWithSpans(from int) (queues []int) {
	for found := l.spans.Len() > 0; found; {
		found = false
		l.spans.AscendGreaterOrEqual(&Span{Range: Range{Queue: from}}, func(s *Span) bool {
			queues, from, found = append(queues, s.Queue), s.Queue+1, true
			return false
		})
	}
	return queues
}

// SpanCount is the measure of the ledger's memory.
func (l *Ledger) SpanCount() int { return l.spans.Len() }

// Find returns the span that has a message, or nil. Callers must not change it.
func (l *Ledger) Find(queue int, offset int64) (found *Span) {
	l.spans.DescendLessOrEqual(&Span{Range: Range{Queue: queue, From: offset}}, func(s *Span) bool {
		if s.Queue == queue && offset < s.To {
			found = s
		}
		return false
	})
	return found
}

// Spans visits, in order, a queue's spans that end after an offset.
func (l *Ledger) Spans(queue int, from int64, visit func(*Span) bool) {
	if s := l.Find(queue, from); s != nil {
		from = s.From
	}
	ascend(l.spans, queue, from, visit)
}

// AllSpans visits the spans of every queue.
func (l *Ledger) AllSpans(visit func(*Span) bool) { l.spans.Ascend(visit) }

func ascend(tree *btree.BTreeG[*Span], queue int, from int64, visit func(*Span) bool) {
	if tree.Len() > 0 {
		tree.AscendGreaterOrEqual(&Span{Range: Range{Queue: queue, From: from}}, func(s *Span) bool {
			return s.Queue == queue && visit(s)
		})
	}
}

// Ripen makes Ready see what has fallen due, and returns when more will, or math.MaxInt64.
func (l *Ledger) Ripen(nowMs int64) (nextMs int64) {
	for {
		s, ok := l.hidden.Min()
		if !ok {
			return math.MaxInt64
		}
		if s.ReadyAtMs > nowMs {
			return s.ReadyAtMs
		}
		l.hidden.DeleteMin()
		l.ready.ReplaceOrInsert(s)
	}
}

// Ready visits, in order, a queue's spans that may be handed out.
func (l *Ledger) Ready(queue int, visit func(*Span) bool) { ascend(l.ready, queue, 0, visit) }

// Doomed visits the spans that are on their last attempt, soonest first.
func (l *Ledger) Doomed(visit func(*Span) bool) { l.doomed.Ascend(visit) }

// NextDoom is when the first last attempt ends.
func (l *Ledger) NextDoom() (atMs int64, ok bool) {
	s, ok := l.doomed.Min()
	if !ok {
		return 0, false
	}
	return s.ReadyAtMs, true
}

func (l *Ledger) put(s *Span) {
	l.spans.ReplaceOrInsert(s)
	switch {
	case s.State == Blocking:
	case s.Last:
		l.doomed.ReplaceOrInsert(s)
	default:
		l.hidden.ReplaceOrInsert(s)
	}
}

func (l *Ledger) remove(s *Span) {
	l.spans.Delete(s)
	if s.Last {
		l.doomed.Delete(s)
	} else if _, was := l.hidden.Delete(s); !was {
		l.ready.Delete(s)
	}
}

// carve takes a part of a span out of the ledger. The caller puts it back or finishes it.
func (l *Ledger) carve(s *Span, part Range) *Span {
	l.remove(s)
	if s.From < part.From {
		before := *s
		before.To = part.From
		l.put(&before)
	}
	if part.To < s.To {
		after := *s
		after.From = part.To
		l.put(&after)
	}
	s.Range = part
	return s
}

// finish accounts for a carved span that will not be put back.
func (l *Ledger) finish(s *Span) {
	l.cursors[s.Queue].Open -= s.Len()
	if s.Key != 0 {
		l.passKey(l.keys[s.Key])
	}
}
