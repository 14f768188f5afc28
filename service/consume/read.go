package consume

import (
	"cmp"

	"github.com/cometmq/cometmq/service/consume/internal/ledger"
	"github.com/cometmq/cometmq/service/message"
	"github.com/cometmq/cometmq/store"
)

// read shows a stored message to a function, during which the view is valid.
func (s *Service) read(ref store.Ref, view *message.View, see func()) error {
	var malformed error
	err := s.store.Read(ref, func(data []byte) {
		if malformed = view.Parse(data); malformed == nil {
			see()
		}
	})
	return cmp.Or(err, malformed)
}

// slotOf finds the bytes of one of a span's messages.
func (s *Service) slotOf(t target, span *ledger.Span, offset int64) (store.Slot, error) {
	if span.IsCopy() {
		return span.Copy, nil
	}
	return s.slotAt(t.queue(span.Queue), offset)
}

func (s *Service) slotAt(q store.Queue, offset int64) (store.Slot, error) {
	slots, err := s.store.Slots(q, offset, make([]store.Slot, 0, 1))
	if len(slots) == 0 {
		return store.Slot{}, cmp.Or(err, store.ErrTrimmed)
	}
	return slots[0], nil
}

// placeOf is where a message of a ledger's queue is said to be. A redriven one keeps the place at
// which it died, and is shown as it was then.
func (s *Service) placeOf(t target, queue int, slot *store.Slot, view *message.View) message.Place {
	if queue == ledger.RedriveQueue {
		failure := view.Origin.Failure
		view.Origin.Failure = message.Failure{}
		return message.Place{
			Broker: s.opts.Broker, Topic: t.topic.Name, Queue: t.queue(failure.QueueID),
			Offset: failure.Offset, StoredAtMs: slot.StoredAtMs,
		}
	}
	return message.Place{
		Broker: s.opts.Broker, Topic: t.topic.Name, Queue: t.queue(queue), Offset: slot.Offset, StoredAtMs: slot.StoredAtMs,
	}
}
