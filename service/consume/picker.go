package consume

import (
	"math"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/cometmq/cometmq/service/consume/internal/ledger"
	"github.com/cometmq/cometmq/service/filter"
	"github.com/cometmq/cometmq/service/message"
	"github.com/cometmq/cometmq/store"
)

const (
	// maxSteps keeps a step's index within the 16 bits that the journal has for it.
	maxSteps = 1 << 16
	maxRun   = 1 << 20
	// A round stops after so many steps, or after looking at so many messages, and the next goes on.
	stepsPerRound = 20_000
	looksPerRound = 50_000
	// looksForMore is how far past its last find a receive that has something looks for more.
	looksForMore = 2000
	slotsPerRead = 1024
)

// pick is a message that may be handed out.
type pick struct {
	queue int
	slot  store.Slot
	// attempts counts the deliveries before this one.
	attempts int
	step     int
}

// picker plans one round: it walks a subscription's queues in log order and records the steps
// that would hand out what it finds.
type picker struct {
	s *Service
	target
	filter  *filter.Filter
	command leaseCommand
	// sources is a heap by age, of those that have not run out. opened is how many it began with.
	sources []*source
	opened  int
	// wanted is about how many messages will be asked for.
	wanted int
	// keys are those that this round has taken.
	keys map[uint64]bool
	// room is how many more spans the ledger may have.
	room  int
	looks int
	// ripeAtMs is when a hidden message is next ready.
	ripeAtMs int64
	// cutShort says that there may be more than the picker could see.
	cutShort bool
	view     message.View
	// head is the verdict on the first source's next message, while headKnown.
	headKey   uint64
	headKnown bool
	err       error
}

// newPicker looks at the ledger once. passed has the ranges that earlier rounds found nothing in.
func (s *Service) newPicker(t target, wanted int, passed map[int]ledger.Range, sc *scratch) (*picker, error) {
	f, err := t.sub.Filter()
	if err != nil {
		return nil, err
	}
	p := &picker{
		s: s, target: t, filter: f, wanted: wanted, room: s.Limits().Pending, ripeAtMs: math.MaxInt64, sources: sc.heap[:0],
		command: leaseCommand{subscription: t.sub.ID, group: t.group.ID, retryMaxTimes: t.group.RetryMaxTimes},
	}
	var sources []source
	nowMs := s.store.NowMs()
	s.inspect(t.id(), func(l *ledger.Ledger) {
		p.ripeAtMs, p.room = l.Ripen(nowMs), p.room-l.SpanCount()
		sources = sc.begin(t, l.QueuesWithSpans(t.topic.Queues()))
		for i := range sources {
			p.copyFrom(l, &sources[i])
		}
	})
	if sources == nil {
		sources = sc.begin(t, nil)
	}
	for i := range sources {
		if err := p.open(&sources[i], passed); err != nil {
			return nil, err
		}
	}
	sc.heap, p.opened = p.sources, len(p.sources)
	p.sources = slices.DeleteFunc(p.sources, func(src *source) bool { return !p.fill(src) })
	for i := len(p.sources)/2 - 1; i >= 0; i-- {
		p.sink(i)
	}
	return p, p.err
}

// advance drops the first source's next message and records what is done with it.
func (p *picker) advance(st step) (index int) {
	src := p.sources[0]
	st.Range = ledger.One(src.id, src.slots[0].Offset)
	index = p.addStep(src, st)
	src.slots, p.headKnown = src.slots[1:], false
	p.looks++
	if len(src.ready) == 0 {
		src.next++
	} else if src.ready[0].From++; src.ready[0].Len() == 0 {
		src.ready, src.lastStep = src.ready[1:], -1
	}
	if p.fill(src) {
		p.sink(0)
	} else {
		p.dropFirst()
	}
	return index
}

// addStep lengthens the source's last step if it can.
func (p *picker) addStep(src *source, st step) (index int) {
	steps := &p.command.steps
	if !src.begun {
		*steps = append(*steps, step{action: actBegin, Range: ledger.Range{Queue: src.id, From: src.cursor, To: src.cursor}})
		src.begun = true
	}
	if src.lastStep >= 0 {
		last := &(*steps)[src.lastStep]
		alike := last.action == st.action && last.key == st.key && last.grant == st.grant
		if alike && last.To == st.From && (st.key == 0 || !st.leases()) {
			last.To = st.To
			return src.lastStep
		}
	}
	if st.action == actTake || st.action == actDefer && !p.holds(st.key) {
		p.room--
	}
	src.lastStep = len(*steps)
	*steps = append(*steps, st)
	return src.lastStep
}

// find moves on to the next message that may be handed out, looking at no more than limit others.
func (p *picker) find(limit int) (found pick, ok bool) {
	limit = min(p.looks+limit, looksPerRound)
	for len(p.sources) > 0 && p.err == nil {
		src := p.sources[0]
		found = pick{queue: src.id, slot: src.slots[0]}
		isReady := len(src.ready) > 0
		if isReady {
			found.attempts = src.ready[0].Attempt
		}
		switch {
		case len(p.command.steps) >= stepsPerRound || p.looks > limit:
			p.cutShort = true
			return pick{}, false
		case p.headKnown || isReady && src.ready[0].State != ledger.Undelivered:
			return found, true
		case !isReady && p.room <= 0:
			p.dropFirst()
			continue
		}
		wanted, key := p.judge(src)
		switch {
		case !wanted && isReady:
			// Its key passes on only once the step is applied.
			p.advance(step{action: actAbandon})
			p.cutShort = true
		case !wanted:
			p.advance(step{action: actPass})
		case !isReady && key != 0 && p.holds(key):
			p.advance(step{action: actDefer, key: key})
		default:
			p.headKey, p.headKnown = key, true
		}
	}
	return pick{}, false
}

// judge applies the filter to a source's next message and finds its ordering key. A message that
// cannot be read is wanted, so that the fault shows when it is delivered.
func (p *picker) judge(src *source) (wanted bool, key uint64) {
	slot, f := &src.slots[0], p.filter
	if src.id == ledger.RedriveQueue {
		f = nil
	}
	if !f.MayMatch(slot.TagHash) {
		return false, 0
	}
	if wanted = true; f == nil && !p.sub.Ordered {
		return true, 0
	}
	key = orderingKey(nil, src.id)
	_ = p.s.read(slot.Ref, &p.view, func() {
		queue := src.id
		if queue == ledger.RedriveQueue {
			queue = p.view.Origin.Failure.QueueID
		}
		wanted, key = f.Match(&p.view), orderingKey(p.view.ShardingKey, queue)
	})
	if !p.sub.Ordered {
		return wanted, 0
	}
	return wanted, key
}

// orderingKey is odd for a sharding key. Messages with none are ordered per queue, under even keys.
func orderingKey(shardingKey []byte, queue int) uint64 {
	if len(shardingKey) > 0 {
		return xxhash.Sum64(shardingKey) | 1
	}
	return uint64(queue+2) << 1
}

func (p *picker) holds(key uint64) (held bool) {
	if p.keys[key] {
		return true
	}
	p.s.inspect(p.id(), func(l *ledger.Ledger) { held = l.Holds(key) })
	return held
}

// take plans to lease, under the newest grant, what find has just returned.
func (p *picker) take(found pick) pick {
	st := step{action: actTake, grant: len(p.command.grants) - 1, position: found.slot.Ref.Position}
	if src := p.sources[0]; len(src.ready) > 0 {
		st.action, st.lease, st.attempts = actRetake, src.ready[0].Lease, found.attempts
	} else if st.key = p.headKey; st.key != 0 {
		if p.keys == nil {
			p.keys = map[uint64]bool{}
		}
		p.keys[st.key] = true
	}
	found.step = p.advance(st)
	return found
}

// replyCost is about the most that a stored message adds to a JSON reply.
func replyCost(ref store.Ref) int { return int(ref.Size)/3*4 + 320 }

// pickFor plans one receive. It returns nothing only if find does.
func (p *picker) pickFor(most, bytes int, g grant) (picks []pick) {
	for limit := looksPerRound; len(picks) < most; limit = looksForMore {
		found, ok := p.find(limit)
		if !ok {
			break
		}
		// A last attempt goes alone, so that a message which crashes its consumer takes no others with it.
		alone := found.attempts >= p.group.RetryMaxTimes
		if bytes -= replyCost(found.slot.Ref); len(picks) == 0 {
			p.command.grants = append(p.command.grants, g)
			picks = make([]pick, 0, min(most, 128))
		} else if alone || bytes < 0 {
			break
		}
		if picks = append(picks, p.take(found)); alone {
			break
		}
	}
	return picks
}

// onlyPassed returns, if the round does no more than move cursors, the ranges that it passes.
func (p *picker) onlyPassed() (passed map[int]ledger.Range, ok bool) {
	if slices.ContainsFunc(p.command.steps, func(st step) bool { return st.action > actPass }) {
		return nil, false
	}
	for _, st := range p.command.steps {
		if st.action == actPass {
			if passed == nil {
				passed = map[int]ledger.Range{}
			}
			passed[st.Queue] = st.Range
		}
	}
	return passed, true
}
