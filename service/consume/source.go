package consume

import (
	"errors"
	"slices"

	"github.com/cometmq/cometmq/service/consume/internal/ledger"
	"github.com/cometmq/cometmq/store"
)

// leastReadAhead slots cost about as much to read as one.
const leastReadAhead = 16

// source is one queue's messages in the order in which they are handed out: those of ready spans,
// then the unread ones.
type source struct {
	id    int
	queue store.Queue
	ready []ledger.Span
	// next is the first unread offset that has not been looked at, and end the queue's end.
	next, end int64
	// cursor is where the ledger's cursor is, or would begin.
	cursor int64
	begun  bool
	// slots are the next ones, of the first ready span if there is one.
	slots    []store.Slot
	lastStep int
	known    known
}

// known is what rounds have read of a queue. Slots never change, so it is never out of date.
// Without it each round would read from every queue, to hand out messages of a few.
type known struct {
	slots []store.Slot
	// start is where the subscription begins, as found when the queue ended at searchedTo.
	start, searchedTo int64
}

// scratch is what one subscription's rounds pass on to each other.
type scratch struct {
	sources []source
	heap    []*source
}

// begin empties the sources for a round, and keeps what is known of their queues.
func (sc *scratch) begin(t target, removed []int) []source {
	count := t.topic.Queues() + 1
	sc.sources = slices.Grow(sc.sources[:0], count+len(removed))[:count+len(removed)]
	for i := range sc.sources {
		src, id := &sc.sources[i], i+ledger.RedriveQueue
		if i >= count {
			id = removed[i-count]
		}
		if src.id != id {
			src.known = known{}
		}
		*src = source{id: id, queue: t.queue(id), lastStep: -1, known: src.known}
	}
	return sc.sources
}

// age orders sources by their next message. Copies and redriven messages come first.
func (src *source) age() store.Position {
	if src.id == ledger.RedriveQueue || len(src.ready) > 0 && src.ready[0].IsCopy() {
		return 0
	}
	return src.slots[0].Ref.Position
}

func (p *picker) copyFrom(l *ledger.Ledger, src *source) {
	c, begun := l.Cursor(src.id)
	src.cursor, src.begun = c.Next, begun
	if c.Open == 0 {
		return
	}
	wanted := p.wanted
	l.Ready(src.id, func(span *ledger.Span) bool {
		if wanted < 0 {
			p.cutShort = true
			return false
		}
		src.ready = append(src.ready, *span)
		wanted -= int(span.Len())
		return true
	})
}

func (p *picker) open(src *source, passed map[int]ledger.Range) (err error) {
	if src.id == ledger.RedriveQueue && !src.begun {
		return nil
	}
	var first int64
	first, src.end = p.s.store.Bounds(src.queue)
	if !src.begun {
		k := &src.known
		if k.start >= k.searchedTo && k.searchedTo < src.end {
			if k.start, err = p.s.startOf(p.target, src.queue); err != nil {
				return err
			}
			k.searchedTo = src.end
		}
		src.cursor = max(k.start, first)
	}
	if p.isRemoved(src.id) {
		src.end = src.cursor
	}
	src.next = max(src.cursor, first)
	if r, ok := passed[src.id]; ok && r.From == src.cursor {
		src.next = max(src.next, r.To)
	}
	if src.next > src.cursor {
		p.addStep(src, step{action: actPass, Range: ledger.Range{Queue: src.id, From: src.cursor, To: src.next}})
	}
	if len(src.ready) > 0 || src.cursor < src.end {
		p.sources = append(p.sources, src)
	}
	return nil
}

// startOf is where a group begins a queue that it has no cursor for.
func (s *Service) startOf(t target, q store.Queue) (int64, error) {
	first, next := s.store.Bounds(q)
	if first == next || t.sub == nil || t.sub.StartAt == 0 {
		return first, nil
	}
	return s.store.SearchTime(q, t.sub.StartAt.Ms())
}

// fill reads a source's next slots if it has none, and reports whether it has any.
func (p *picker) fill(src *source) bool {
	if len(src.slots) > 0 {
		return true
	}
	from, to := src.next, src.end
	if len(src.ready) > 0 {
		span := &src.ready[0]
		if span.IsCopy() {
			src.slots = []store.Slot{span.Copy}
			return true
		}
		from, to = span.From, span.To
	}
	if from >= to {
		return false
	}
	known := src.known.slots
	if len(known) == 0 || from < known[0].Offset || from > known[len(known)-1].Offset {
		if known = p.readSlots(src, from); len(known) == 0 {
			return false
		}
	}
	known = known[from-known[0].Offset:]
	src.slots = known[:min(int64(len(known)), to-from)]
	return true
}

func (p *picker) readSlots(src *source, from int64) []store.Slot {
	// A long search earns larger reads.
	n := min(max(p.wanted/p.opened+2, p.looks/p.opened, leastReadAhead), slotsPerRead)
	slots, err := p.s.store.Slots(src.queue, from, slices.Grow(src.known.slots[:0], n)[:0:n])
	if errors.Is(err, store.ErrTrimmed) {
		// The ledger has heard of the trim by now, and the next round starts after it.
		p.cutShort = true
	} else if err != nil {
		p.err = err
	}
	src.known.slots = slots
	return slots
}

func (p *picker) sink(i int) {
	for {
		least := i
		for _, child := range [2]int{2*i + 1, 2*i + 2} {
			if child < len(p.sources) && p.sources[child].age() < p.sources[least].age() {
				least = child
			}
		}
		if least == i {
			return
		}
		p.sources[i], p.sources[least] = p.sources[least], p.sources[i]
		i = least
	}
}

func (p *picker) dropFirst() {
	last := len(p.sources) - 1
	p.sources[0], p.sources = p.sources[last], p.sources[:last]
	p.sink(0)
}
