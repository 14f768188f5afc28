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
	span ledger.Span
	slot store.Slot
}

// compare puts the older first. Where a copy lies says nothing of its age.
func (p *pendingMessage) compare(other *pendingMessage) int {
	position := func(p *pendingMessage) store.Position {
		if p.span.IsCopy() {
			return 0
		}
		return p.slot.Ref.Position
	}
	return cmp.Or(cmp.Compare(p.slot.StoredAtMs, other.slot.StoredAtMs), cmp.Compare(position(p), position(other)))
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
	// heads has each queue's next message, oldest first.
	var heads []*pendingMessage
	advance := func(queue int) error {
		p, err := s.nextPending(t, queue, from[queue])
		if p != nil {
			at, _ := slices.BinarySearchFunc(heads, p, (*pendingMessage).compare)
			heads = slices.Insert(heads, at, p)
		}
		return err
	}
	var queues []int
	s.inspect(t.id(), func(l *ledger.Ledger) { queues = l.QueuesWithSpans(ledger.RedriveQueue) })
	for _, queue := range queues {
		if err := advance(queue); err != nil {
			return list, err
		}
	}
	for nowMs := s.store.NowMs(); len(heads) > 0; {
		if len(list.Messages) == page.Max {
			list.NextCursor = encodeOffsets(from)
			break
		}
		p := heads[0]
		heads, from[p.span.Queue] = slices.Delete(heads, 0, 1), p.slot.Offset+1
		list.Messages = append(list.Messages, s.describePending(t, p, nowMs))
		if err := advance(p.span.Queue); err != nil {
			return list, err
		}
	}
	return list, nil
}

// nextPending returns a queue's first pending message from an offset on, or nil.
func (s *Service) nextPending(t target, queue int, from int64) (*pendingMessage, error) {
	for {
		var p *pendingMessage
		s.inspect(t.id(), func(l *ledger.Ledger) {
			l.Spans(queue, from, func(span *ledger.Span) bool {
				if span.Attempt > 0 {
					p = &pendingMessage{span: *span}
				}
				return p == nil
			})
		})
		if p == nil {
			return nil, nil
		}
		var err error
		if p.slot, err = s.slotOf(t, &p.span, max(from, p.span.From)); err == nil {
			return p, nil
		} else if !errors.Is(err, store.ErrTrimmed) {
			return nil, err
		}
		from = p.span.To
	}
}

func (s *Service) describePending(t target, p *pendingMessage, nowMs int64) wire.PendingMessage {
	span := &p.span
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
