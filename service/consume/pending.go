package consume

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/cometmq/cometmq/openapi/wire"
	"github.com/cometmq/cometmq/service/consume/internal/ledger"
	"github.com/cometmq/cometmq/service/message"
	"github.com/cometmq/cometmq/service/record"
	"github.com/cometmq/cometmq/store"
)

type pendingMessage struct {
	span *ledger.Span
	slot store.Slot
}

// Pending lists the messages that a subscription has delivered and not finished, oldest first.
// Its cursor is the offset to go on from in each queue.
func (s *Service) Pending(group, topic string, page wire.PageRequest) (wire.PendingList, error) {
	list := wire.PendingList{Messages: []wire.PendingMessage{}}
	t, err := s.findSubscribed(group, topic)
	if err != nil {
		return list, err
	}
	from, err := decodeOffsets(page.Cursor)
	if err != nil {
		return list, err
	}
	found, err := s.firstPending(t, from, page.Max+1)
	if err != nil {
		return list, err
	}
	nowMs := s.store.NowMs()
	for i, p := range found {
		if i == page.Max {
			list.NextCursor = encodeOffsets(from)
			break
		}
		from[p.span.Queue] = p.slot.Offset + 1
		list.Messages = append(list.Messages, s.describePending(t, p, nowMs))
	}
	return list, nil
}

// firstPending returns, oldest first, up to most pending messages of each queue.
func (s *Service) firstPending(t target, from map[int]int64, most int) (found []pendingMessage, err error) {
	var spans []ledger.Span
	s.inspect(t.id(), func(l *ledger.Ledger) {
		for _, queue := range l.Queues() {
			left := int64(most)
			l.Spans(queue, from[queue], func(span *ledger.Span) bool {
				if part := *span; span.Attempt > 0 {
					part.From = max(part.From, from[queue])
					part.To = min(part.To, part.From+left)
					spans, left = append(spans, part), left-part.Len()
				}
				return left > 0
			})
		}
	})
	for i := range spans {
		span, slots := &spans[i], []store.Slot{spans[i].Copy}
		if !span.IsCopy() {
			slots, err = s.store.Slots(t.queue(span.Queue), span.From, make([]store.Slot, 0, span.Len()))
			if err != nil && !errors.Is(err, store.ErrTrimmed) {
				return nil, err
			}
		}
		for _, slot := range slots {
			found = append(found, pendingMessage{span, slot})
		}
	}
	// Where a copy lies says nothing of its age.
	position := func(p pendingMessage) store.Position {
		if p.span.IsCopy() {
			return 0
		}
		return p.slot.Ref.Position
	}
	slices.SortStableFunc(found, func(a, b pendingMessage) int {
		return cmp.Or(cmp.Compare(a.slot.StoredAtMs, b.slot.StoredAtMs), cmp.Compare(position(a), position(b)))
	})
	return found, nil
}

func (s *Service) describePending(t target, p pendingMessage, nowMs int64) wire.PendingMessage {
	span := p.span
	m := wire.PendingMessage{
		ID:    message.QueuedID(t.queue(span.Queue), p.slot.Offset).Text(s.opts.Broker),
		Topic: t.topic.Name, Broker: s.opts.Broker, QueueID: max(span.Queue, 0), QueueOffset: p.slot.Offset,
		StoredAt: wire.Time(p.slot.StoredAtMs), Attempt: span.Attempt, Consumer: span.Consumer, Reason: span.LastReason(nowMs),
		Receipt: receipt{t.sub.ID, span.Queue, p.slot.Offset, span.Lease, span.Attempt}.text(s.opts.Broker),
	}
	switch {
	case span.InFlight(nowMs):
		m.State, m.LeaseExpiresAt = wire.PendingInFlight, wire.Time(span.ReadyAtMs)
	case span.State == ledger.Blocking:
		m.State = wire.PendingBlocking
	default:
		m.State, m.RetryAt = wire.PendingRetrying, wire.Time(span.ReadyAtMs)
	}
	// A message that cannot be read is listed by its place, so that an operator can still ack it.
	var view message.View
	_ = s.read(p.slot.Ref, &view, func() {
		at := s.placeOf(t, span.Queue, &p.slot, &view)
		m.ID, m.QueueID, m.QueueOffset = view.OriginAt(&at).ID.Text(s.opts.Broker), at.Queue.ID, at.Offset
		m.Tag, m.ShardingKey = string(view.Content.Tag), string(view.ShardingKey)
	})
	return m
}

func encodeOffsets(offsets map[int]int64) string {
	var w record.Writer
	for _, queue := range slices.Sorted(maps.Keys(offsets)) {
		ledger.One(queue, offsets[queue]).Write(&w)
	}
	return wire.EncodeCursor(string(w))
}

func decodeOffsets(cursor string) (map[int]int64, error) {
	text, err := wire.DecodeCursor(cursor)
	if err != nil {
		return nil, err
	}
	offsets := map[int]int64{}
	r := record.NewReader([]byte(text))
	for r.Left() > 0 {
		at := ledger.ReadRange(&r)
		if offsets[at.Queue] = at.From; at.Len() != 1 {
			r.Fail()
		}
	}
	if r.Done() != nil {
		return nil, errBadCursor(cursor)
	}
	return offsets, nil
}
