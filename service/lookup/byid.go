// Package lookup finds stored messages by id, key and time. It consumes nothing.
package lookup

import (
	"context"
	"errors"
	"slices"

	"github.com/cometmq/cometmq/service/catalog"
	"github.com/cometmq/cometmq/service/held"
	"github.com/cometmq/cometmq/service/message"
	"github.com/cometmq/cometmq/store"
)

// Service reads one broker's messages.
type Service struct {
	broker  string
	store   *store.Store
	catalog *catalog.Service
	keep    *held.Keep
}

// New makes the service.
func New(broker string, s *store.Store, c *catalog.Service, keep *held.Keep) *Service {
	return &Service{broker: broker, store: s, catalog: c, keep: keep}
}

// Resolve parses an id of this broker. One of a topic for which may is false gets the same error
// as one that names nothing.
func (s *Service) Resolve(text string, may func(topic string) bool) (message.ID, error) {
	if broker, id, ok := message.ParseID(text); ok && broker == s.broker {
		if topic := s.catalog.View().TopicByID(id.Topic); topic != nil && may(topic.Name) {
			return id, nil
		}
	}
	return message.ID{}, message.NotFound(text)
}

// Sender returns the account that sent a delayed or half message. It is empty for any other id.
func (s *Service) Sender(ctx context.Context, id message.ID) (string, error) {
	it, err := s.keep.Get(id)
	if errors.Is(err, held.ErrNotFound) {
		// A new master may have yet to apply the send.
		if err = s.store.Barrier(ctx); err == nil {
			it, err = s.keep.Get(id)
		}
	}
	if errors.Is(err, held.ErrNotFound) {
		return "", nil
	}
	return it.Sender, err
}

// Message returns the JSON of a wire.MessageDetail.
func (s *Service) Message(id message.ID, f message.Format) (json []byte, err error) {
	err = s.read(id, func(view *message.View, at *message.Place, state held.State) {
		json = append(message.AppendString(append(view.AppendOpenJSON(nil, at, f), `,"state":`...), state.String()), '}')
	})
	return json, err
}

// Body returns a message's bare body.
func (s *Service) Body(id message.ID) (body []byte, contentType string, err error) {
	err = s.read(id, func(view *message.View, _ *message.Place, _ held.State) {
		body, contentType = slices.Clone(view.Body), view.MediaType()
	})
	return body, contentType, err
}

func (s *Service) read(id message.ID, see func(*message.View, *message.Place, held.State)) error {
	topic := s.catalog.View().TopicByID(id.Topic)
	if topic == nil {
		return message.NotFound(id.Text(s.broker))
	}
	if !id.IsHeld() {
		found := false
		q := store.Queue{Topic: id.Topic, ID: id.Queue}
		slot, ok, err := s.slot(q, id.Number)
		if ok {
			err = s.readSlot(topic, q, slot, func(view *message.View, at *message.Place) {
				if found = view.OriginAt(at).ID == id; found {
					see(view, at, held.Available)
				}
			})
		}
		if found || err != nil {
			return err
		}
	}
	err := s.keep.Read(id, func(it *held.Item, view *message.View) { see(view, it.Place(s.broker, topic.Name, id), it.State) })
	if errors.Is(err, held.ErrNotFound) {
		return message.NotFound(id.Text(s.broker))
	}
	return err
}

// slot reports false for an offset that is not, or no longer, in the queue.
func (s *Service) slot(q store.Queue, offset int64) (store.Slot, bool, error) {
	if first, next := s.store.Bounds(q); offset < first || offset >= next {
		return store.Slot{}, false, nil
	}
	slots, err := s.store.Slots(q, offset, make([]store.Slot, 0, 1))
	if err != nil || len(slots) == 0 {
		return store.Slot{}, false, unlessTrimmed(err)
	}
	return slots[0], true, nil
}

// readSlot does not call see if the message has just expired.
func (s *Service) readSlot(topic *catalog.Topic, q store.Queue, slot store.Slot, see func(*message.View, *message.Place)) error {
	var malformed error
	err := s.store.Read(slot.Ref, func(data []byte) {
		var view message.View
		if malformed = view.Parse(data); malformed == nil {
			see(&view, &message.Place{Broker: s.broker, Topic: topic.Name, Queue: q, Offset: slot.Offset, StoredAtMs: slot.StoredAtMs})
		}
	})
	return errors.Join(unlessTrimmed(err), malformed)
}

func unlessTrimmed(err error) error {
	if errors.Is(err, store.ErrTrimmed) {
		return nil
	}
	return err
}
