package consume

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/cometmq/cometmq/openapi/wire"
	"github.com/cometmq/cometmq/service/catalog"
	"github.com/cometmq/cometmq/service/consume/internal/ledger"
	"github.com/cometmq/cometmq/service/message"
	"github.com/cometmq/cometmq/service/record"
	"github.com/cometmq/cometmq/store"
)

// maxTraceEvents bounds a trace. A message that was released in a loop keeps its newest events.
const maxTraceEvents = 5000

type traceEvent struct {
	wire.TraceEvent
	// position orders events of one millisecond.
	position store.Position
}

// tracer gathers one message's events from the journals.
type tracer struct {
	s           *Service
	view        *catalog.View
	id          message.ID
	shardingKey []byte
	events      []traceEvent
	err         error
}

// spot is a place at which a group may have consumed the message.
type spot struct {
	target
	queue  int
	offset int64
	// orderedIn is the queue within which it is ordered if it has no sharding key.
	orderedIn int
}

// Trace returns what the groups did with a message, and where it stands in each. m is the message
// as it is found by its id.
func (s *Service) Trace(m *wire.MessageDetail, visible func(group string) bool) (wire.Trace, error) {
	trace := wire.Trace{ID: m.ID, Topic: m.Topic, Events: birthEvents(m), Groups: []wire.TraceGroup{}}
	tr := &tracer{s: s, view: s.opts.Catalog.View(), shardingKey: []byte(m.ShardingKey)}
	_, tr.id, _ = message.ParseID(m.ID)
	topic := tr.view.TopicByID(tr.id.Topic)
	if topic == nil || m.QueueOffset == nil {
		return trace, nil
	}
	tr.incidents()
	tr.leases(topic.ID, 0, m.QueueID, *m.QueueOffset)
	for _, t := range tr.consumers(topic) {
		if visible(t.group.Name) {
			spots := append([]spot{{t, m.QueueID, *m.QueueOffset, m.QueueID}}, tr.copies(t, m.QueueID)...)
			trace.Groups = append(trace.Groups, wire.TraceGroup{Group: t.group.Name, State: tr.standing(t, spots)})
		}
	}
	tr.events = slices.DeleteFunc(tr.events, func(e traceEvent) bool { return !visible(e.Group) })
	slices.SortFunc(tr.events, func(a, b traceEvent) int { return cmp.Compare(a.position, b.position) })
	trace.Events = append(trace.Events, withLapses(tr.events, s.store.NowMs())...)
	return trace, tr.err
}

func birthEvents(m *wire.MessageDetail) []wire.TraceEvent {
	events := []wire.TraceEvent{{Type: wire.TraceStored, At: m.StoredAt, Until: m.DeliverAt}}
	switch queuedAt := max(m.QueuedAt, m.StoredAt); {
	case m.QueueOffset == nil:
	case m.DeliverAt != 0:
		events = append(events, wire.TraceEvent{Type: wire.TraceDue, At: queuedAt})
	case m.ProducerGroup != "":
		events = append(events, wire.TraceEvent{Type: wire.TraceCommitted, At: queuedAt})
	}
	return events
}

// withLapses adds the ends of the leases that nobody answered, which no record marks.
func withLapses(found []traceEvent, nowMs int64) (events []wire.TraceEvent) {
	leases := map[string]wire.TraceEvent{}
	lapse := func(group string, byMs int64) {
		if lease, held := leases[group]; held && lease.Until.Ms() <= byMs {
			events = append(events, wire.TraceEvent{Type: wire.TraceLeaseExpired, At: lease.Until, Group: group, Attempt: lease.Attempt})
		}
		delete(leases, group)
	}
	for _, e := range found {
		lapse(e.Group, e.At.Ms())
		if events = append(events, e.TraceEvent); e.Type == wire.TraceDelivered || e.Type == wire.TraceExtended {
			leases[e.Group] = e.TraceEvent
		}
	}
	for _, e := range found {
		lapse(e.Group, nowMs)
	}
	slices.SortStableFunc(events, func(a, b wire.TraceEvent) int { return cmp.Compare(a.At, b.At) })
	return events
}

// consumers lists the topic's groups, and those that only ever sent the message back.
func (tr *tracer) consumers(topic *catalog.Topic) []target {
	targets := tr.s.consumersOf(topic)
	for _, e := range tr.events {
		if !slices.ContainsFunc(targets, func(t target) bool { return t.group.Name == e.Group }) {
			targets = append(targets, target{group: tr.view.Group(e.Group), topic: topic})
		}
	}
	slices.SortFunc(targets, func(a, b target) int { return cmp.Compare(a.group.Name, b.group.Name) })
	return targets
}

// slots visits what the key index has under a key.
func (tr *tracer) slots(topic store.TopicID, key []byte, visit func(queue int, slot store.Slot) error) {
	var hits []store.Hit
	tr.fail(tr.s.store.Lookup(topic, key, 0, math.MaxInt64, func(hit store.Hit) bool {
		hits = append(hits, hit)
		return true
	}))
	for _, hit := range hits {
		if len(tr.events) >= maxTraceEvents {
			return
		}
		slot, err := tr.s.slotAt(store.Queue{Topic: topic, ID: hit.QueueID}, hit.Offset)
		if err == nil {
			err = visit(hit.QueueID, slot)
		}
		tr.fail(err)
	}
}

func (tr *tracer) fail(err error) {
	if !errors.Is(err, store.ErrTrimmed) {
		tr.err = cmp.Or(tr.err, err)
	}
}

func (tr *tracer) add(slot store.Slot, group uint64, e wire.TraceEvent, forMs int64) {
	if g := tr.view.GroupByID(group); g != nil {
		if e.Group, e.At = g.Name, wire.Time(slot.StoredAtMs); forMs > 0 {
			e.Until = e.At + wire.Time(forMs)
		}
		tr.events = append(tr.events, traceEvent{e, slot.Ref.Position})
	}
}

func (tr *tracer) incidents() {
	types := [mishapCount]string{wire.TraceSentBack, wire.TraceDropped, wire.TraceDeadLettered, wire.TraceRedriven, wire.TraceDiscarded}
	tr.slots(journalTopics|tr.id.Topic, idKey(tr.id), func(queue int, slot store.Slot) error {
		return tr.s.store.Read(slot.Ref, func(data []byte) {
			r := record.NewReader(data)
			if in := readIncident(&r); queue == journalIncidents && r.Done() == nil && in.id == tr.id {
				tr.add(slot, in.group, wire.TraceEvent{Type: types[in.what], Attempt: in.attempts, Reason: in.reason}, in.delayMs)
			}
		})
	})
}

// leases adds the deliveries and settlements of the message at one place.
func (tr *tracer) leases(topic store.TopicID, subscription uint64, queue int, offset int64) {
	has := func(r ledger.Range) bool { return r.Queue == queue && r.From <= offset && offset < r.To }
	types := [verbCount]string{wire.TraceAcked, wire.TraceExtended, wire.TraceReleased, wire.TraceNacked, wire.TraceDropped}
	tr.slots(journalTopics|topic, blockKey(nil, subscription, queue, offset), func(which int, slot store.Slot) error {
		i, ok := marked(slot, offset)
		if !ok {
			return nil
		}
		return tr.s.store.Read(slot.Ref, func(data []byte) {
			if which == journalLeases {
				if c, err := decodeLease(data); err == nil && i < len(c.steps) && c.steps[i].leases() && has(c.steps[i].Range) {
					g := c.grants[c.steps[i].grant]
					tr.add(slot, c.group, wire.TraceEvent{Type: wire.TraceDelivered, Attempt: c.steps[i].attempts + 1, Consumer: g.consumer}, g.leaseMs)
				}
			} else if c, err := decodeSettlement(data); err == nil && i < len(c.runs) && has(c.runs[i].Range) {
				tr.add(slot, c.group, wire.TraceEvent{Type: types[c.verb], Attempt: c.runs[i].attempt, Reason: c.reason}, c.runs[i].afterMs)
			}
		})
	})
}

// copies finds the message in a group's redrive queue and retry topic, and adds what became of it there.
func (tr *tracer) copies(t target, firstQueue int) (spots []spot) {
	search := func(t target, queue, orderedIn int, subscription uint64) {
		tr.slots(t.queue(queue).Topic, idKey(tr.id), func(_ int, slot store.Slot) error {
			spots = append(spots, spot{t, queue, slot.Offset, orderedIn})
			tr.leases(t.topic.ID, subscription, queue, slot.Offset)
			return nil
		})
	}
	if t.sub != nil {
		search(t, ledger.RedriveQueue, firstQueue, t.sub.ID)
	}
	if retry := tr.view.TopicByID(t.group.RetryTopicID); retry != nil {
		search(target{t.group, retry, tr.view.Subscription(t.group.Name, retry.Name)}, 0, 0, 0)
	}
	return spots
}

// standing is the liveliest of the message's states at the spots, of which the first is the original.
func (tr *tracer) standing(t target, spots []spot) string {
	letter, err := tr.s.dead.Find(t.group.ID, tr.id)
	tr.fail(err)
	retry, err := tr.s.retries.Find(t.group.ID, tr.id)
	tr.fail(err)
	states := make([]string, len(spots))
	for i, at := range spots {
		states[i] = tr.standingAt(at)
	}
	switch {
	case slices.Contains(states, wire.StandingInFlight):
		return wire.StandingInFlight
	case retry != nil || slices.Contains(states, wire.StandingRetrying):
		return wire.StandingRetrying
	case letter != nil:
		return wire.StandingDeadLetter
	case !slices.ContainsFunc(tr.events, func(e traceEvent) bool { return e.Group == t.group.Name }) && !tr.wanted(spots[0]):
		return wire.StandingFilteredOut
	case slices.Contains(states, wire.StandingWaiting):
		return wire.StandingWaiting
	}
	return wire.StandingFinished
}

func (tr *tracer) standingAt(at spot) string {
	next, err := tr.s.startOf(at.target, at.target.queue(at.queue))
	tr.fail(err)
	state, nowMs := wire.StandingFinished, tr.s.store.NowMs()
	var backlog ledger.Backlog
	tr.s.inspect(at.id(), func(l *ledger.Ledger) {
		if c, begun := l.Cursor(at.queue); begun {
			next = c.Next
		}
		switch span := l.Find(at.queue, at.offset); {
		case span == nil:
			backlog = l.Backlog(orderingKey(tr.shardingKey, at.orderedIn))
		case span.InFlight(nowMs):
			state = wire.StandingInFlight
		case span.Attempt == 0:
			state = wire.StandingWaiting
		case span.State != ledger.Blocking:
			state = wire.StandingRetrying
		}
	})
	if at.offset >= next {
		return wire.StandingWaiting
	}
	// A key's rows of one queue rise, so the first that ends after the message decides.
	tr.fail(backlog.Rows(tr.s.backlog, at.id(), func(r ledger.Range) bool {
		reached := r.Queue == at.queue && r.To > at.offset
		if reached && r.From <= at.offset {
			state = wire.StandingWaiting
		}
		return !reached
	}))
	return state
}

func (tr *tracer) wanted(at spot) bool {
	counts, err := tr.s.countWanted(at.target, []ledger.Range{ledger.One(at.queue, at.offset)})
	tr.fail(err)
	return err != nil || counts[0].wanted > 0
}
