package consume_test

import (
	"slices"

	"github.com/cometmq/cometmq/openapi/wire"
)

// The model is the API's contract, written down as plainly as it goes: a list of messages for each
// group, searched from the start for everything.

const (
	modelQueues    = 2
	modelRetries   = 2
	modelBackOffMs = 1000
	// redriven stands for the queue of a redriven message.
	redriven = -1
)

type modelMessage struct {
	id, tag, key string
	queue        int
	offset       int64
	queuedAtMs   int64
	expired      bool
}

// item is one message as one group sees it.
type item struct {
	*modelMessage
	isRedriven, lost bool
	finished, leased bool
	// delivered lasts until a reset.
	delivered bool
	attempts  int
	readyAtMs int64
	// delivery counts up whenever the item's receipts lose their worth.
	delivery int
	// forgotten is the delivery before which retention has made the broker forget who had it.
	forgotten int
}

func (it *item) inQueue() int {
	if it.isRedriven {
		return redriven
	}
	return it.queue
}

// gone says that retention has taken the item from its queue, so that only a copy can be left.
func (it *item) gone() bool { return it.lost || it.expired && !it.isRedriven }

type modelReceipt struct {
	text            string
	item            *item
	delivery, moves int
	attempt         int
}

type modelGroup struct {
	name, tag string
	ordered   bool
	items     []*item
	receipts  []modelReceipt
	dead      map[string]*modelMessage
	// next is each queue's first offset that was never handed out, and moves counts its resets.
	next    map[int]int64
	moves   map[int]int
	expired int64
}

func (g *modelGroup) arrive(m *modelMessage) {
	if g.tag == "" || g.tag == m.tag {
		g.items = append(g.items, &item{modelMessage: m})
	}
}

// ready lists, oldest first, what a receive may take.
func (g *modelGroup) ready(nowMs int64) (ready []*item) {
	type key struct {
		text  string
		queue int
	}
	held := map[key]bool{}
	for _, it := range g.items {
		k := key{it.key, it.queue}
		if it.finished || g.ordered && held[k] {
			continue
		}
		if held[k] = true; it.readyAtMs <= nowMs {
			ready = append(ready, it)
		}
	}
	return ready
}

// batch is what a receive takes of the ready items.
func batch(ready []*item, most int) []*item {
	ready = ready[:min(most, len(ready))]
	if last := slices.IndexFunc(ready, func(it *item) bool { return it.attempts >= modelRetries }); last >= 0 {
		return ready[:max(last, 1)]
	}
	return ready
}

func (g *modelGroup) deliver(it *item, m *wire.ReceivedMessage) {
	it.attempts++
	it.delivery++
	it.leased, it.delivered, it.readyAtMs = true, true, m.LeaseExpiresAt.Ms()
	g.next[it.inQueue()] = max(g.next[it.inQueue()], it.offset+1)
	g.receipts = append(g.receipts, modelReceipt{m.Receipt, it, it.delivery, g.moves[it.inQueue()], it.attempts})
}

// settle does something to a receipt's item if the receipt is current. For a finished item the
// verdict is repeatable, unless a reset or another delivery came between.
func (g *modelGroup) settle(r modelReceipt, repeatable bool, do func(*item) bool) bool {
	if r.item.finished {
		superseded := r.item.forgotten <= r.delivery && r.delivery < r.item.delivery
		return repeatable && !superseded && r.moves == g.moves[r.item.inQueue()]
	}
	return r.delivery == r.item.delivery && do(r.item)
}

func (g *modelGroup) die(it *item) { it.finished, g.dead[it.id] = true, it.modelMessage }

func (g *modelGroup) lapse(nowMs int64) {
	for _, it := range g.items {
		if !it.finished && it.leased && it.readyAtMs <= nowMs && it.attempts > modelRetries {
			g.die(it)
		}
	}
}

func (it *item) release(nowMs int64) {
	if it.leased {
		it.attempts--
	}
	it.leased, it.readyAtMs = false, nowMs
}

// move puts a queue's position at an offset.
func (g *modelGroup) move(queue int, to int64, keepOlder bool, nowMs int64) {
	g.moves[queue]++
	g.next[queue] = to
	for _, it := range g.items {
		if it.inQueue() != queue {
			continue
		}
		it.delivery++
		switch {
		case queue != redriven && it.offset >= to:
			*it = item{modelMessage: it.modelMessage, delivery: it.delivery}
		case !keepOlder:
			it.finished = true
		case it.leased:
			it.release(nowMs)
		}
	}
}

func (g *modelGroup) trim() {
	for _, it := range g.items {
		if it.lost, it.forgotten = true, it.delivery; !it.finished && !it.delivered {
			it.finished = true
			g.expired++
		}
	}
}

// figures are lag, in flight, retrying, dead letters and expired unread.
func (g *modelGroup) figures(nowMs int64) []int64 {
	var lag, inFlight, retrying int64
	for _, it := range g.items {
		if it.finished {
			continue
		}
		if lag++; it.leased && it.readyAtMs > nowMs {
			inFlight++
		} else if it.attempts > 0 {
			retrying++
		}
	}
	return []int64{lag, inFlight, retrying, int64(len(g.dead)), g.expired}
}
