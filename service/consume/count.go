package consume

import (
	"errors"
	"math/rand/v2"

	"github.com/cometmq/cometmq/service/consume/internal/ledger"
	"github.com/cometmq/cometmq/service/filter"
	"github.com/cometmq/cometmq/service/message"
	"github.com/cometmq/cometmq/store"
)

// A sample is about sampleSize messages, in windows spread over the backlog.
const (
	sampleSize   = 20_000
	sampleWindow = 40
)

// standing is where a group is in one queue.
type standing struct {
	id int
	// first and end are the queue's bounds, and next its first unread offset within them.
	first, next, end int64
	committed        int64
	// open counts the unfinished messages before next.
	open  int64
	begun bool
}

func (q standing) unread() ledger.Range { return ledger.Range{Queue: q.id, From: q.next, To: q.end} }

// standings covers a topic's queues in order, after the redrive queue if that is in use, and then
// the removed queues in which the group has something to finish.
func (s *Service) standings(t target) ([]standing, error) {
	queues := make([]standing, t.topic.Queues()+1)
	for i := range queues {
		queues[i].id = i + ledger.RedriveQueue
	}
	s.inspect(t.id(), func(l *ledger.Ledger) {
		for _, id := range l.Queues() {
			if c, _ := l.Cursor(id); t.isRemoved(id) && c.Open > 0 {
				queues = append(queues, standing{id: id})
			}
		}
		for i := range queues {
			q := &queues[i]
			c, begun := l.Cursor(q.id)
			q.next, q.open, q.begun = c.Next, c.Open, begun
			q.committed, _ = l.Committed(q.id)
		}
	})
	if !queues[0].begun || t.sub == nil {
		queues = queues[1:]
	}
	for i := range queues {
		q := &queues[i]
		if !q.begun {
			start, err := s.startOf(t, t.queue(q.id))
			if err != nil {
				return nil, err
			}
			q.next, q.committed = start, start
		}
		q.first, q.end = s.store.Bounds(t.queue(q.id))
		if q.next = max(q.next, q.first); t.isRemoved(q.id) {
			q.end = q.next
		}
	}
	return queues, nil
}

// count is what a subscription's filter accepts in a range.
type count struct {
	wanted    int64
	estimated bool
	// oldestMs is the time of the first that was seen, or 0.
	oldestMs int64
}

// countWanted counts each range, from a sample if together they are large and there is a filter.
func (s *Service) countWanted(t target, ranges []ledger.Range) (counts []count, err error) {
	var f *filter.Filter
	if t.sub != nil {
		if f, err = t.sub.Filter(); err != nil {
			return nil, err
		}
	}
	var total int64
	for _, r := range ranges {
		total += r.Len()
	}
	stride := int64(sampleWindow)
	if total > s.Limits().ExactLag {
		stride = max(stride, total/(sampleSize/sampleWindow))
	}
	counts = make([]count, len(ranges))
	for i, r := range ranges {
		c, q := &counts[i], t.queue(r.Queue)
		switch {
		case r.Len() <= 0:
		case f == nil || r.Queue == ledger.RedriveQueue:
			_, err = s.countIn(c, q, nil, r.From, r.From+1)
			c.wanted = r.Len()
		case stride == sampleWindow || r.Len() <= slotsPerRead && len(ranges) <= sampleWindow:
			_, err = s.countIn(c, q, f, r.From, r.To)
		default:
			err = s.sample(c, q, f, r, stride)
		}
		if err != nil {
			return nil, err
		}
	}
	return counts, nil
}

func (s *Service) sample(c *count, q store.Queue, f *filter.Filter, r ledger.Range, stride int64) error {
	// The windows wander, so that traffic with a period cannot hide between them. The seed keeps an
	// unchanged backlog's figure steady.
	random := rand.New(rand.NewPCG(uint64(r.Queue), 0))
	var seen, shift int64
	for from := r.From; from < r.To; from += stride {
		n, err := s.countIn(c, q, f, from+shift, min(from+shift+sampleWindow, r.To))
		if err != nil {
			return err
		}
		seen, shift = seen+n, random.Int64N(stride-sampleWindow+1)
	}
	c.wanted, c.estimated = int64(float64(c.wanted)*float64(r.Len())/float64(max(seen, 1))+0.5), true
	return nil
}

// countIn adds to c what a filter accepts from one offset up to another, and returns how many it saw.
func (s *Service) countIn(c *count, q store.Queue, f *filter.Filter, from, to int64) (seen int64, err error) {
	buffer := make([]store.Slot, 0, min(max(to-from, 0), slotsPerRead))
	var view message.View
	var wanted bool
	judge := func() { wanted = f.Match(&view) }
	for from < to {
		slots, err := s.store.Slots(q, from, buffer[:0:min(to-from, slotsPerRead)])
		if errors.Is(err, store.ErrTrimmed) {
			return seen, nil
		} else if err != nil || len(slots) == 0 {
			return seen, err
		}
		for i := range slots {
			if wanted = f.MayMatch(slots[i].TagHash); wanted && f != nil {
				// As in a receive, what cannot be read counts as wanted.
				_ = s.read(slots[i].Ref, &view, judge)
			}
			if !wanted {
				continue
			}
			if c.wanted++; c.oldestMs == 0 {
				c.oldestMs = slots[i].StoredAtMs
			}
		}
		from, seen = from+int64(len(slots)), seen+int64(len(slots))
	}
	return seen, nil
}
