package produce

import (
	"slices"

	"github.com/cometmq/cometmq/openapi/wire"
	"github.com/cometmq/cometmq/service/catalog"
	"github.com/cometmq/cometmq/service/delay"
	"github.com/cometmq/cometmq/service/filter"
	"github.com/cometmq/cometmq/service/held"
	"github.com/cometmq/cometmq/service/message"
	"github.com/cometmq/cometmq/service/record"
	"github.com/cometmq/cometmq/store"
)

// refusal is the result of a command that changed nothing.
type refusal struct {
	// item is the position in the command of the one to blame.
	item int
	// key is the idempotency key that was used for other content. Without one, the topic has changed.
	key string
}

func (r *refusal) explain(topic *catalog.Topic) *wire.Error {
	if r.key == "" {
		return wire.CodeServiceNotAvailable.Errorf("topic %q was changed or deleted during the send, and nothing was stored; try again", topic.Name)
	}
	return wire.CodeIdempotencyConflict.Errorf("idempotency key %.80q was already used for other content in topic %q; repeat the first message exactly, or use a new key", r.key, topic.Name)
}

// Kinds implements machine.Capability.
func (s *Service) Kinds() []record.Kind { return []record.Kind{kindSend, kindClaim, kindExpire} }

// Apply implements machine.Capability.
func (s *Service) Apply(e *store.Entry) (any, error) {
	r := record.NewReader(e.Payload)
	if e.Kind == kindExpire {
		most := int(r.Uint())
		if err := r.Done(); err != nil {
			return nil, err
		}
		return nil, s.keys.expire(e.TimeMs, most)
	}
	defer s.keys.close()
	if e.Kind == kindClaim {
		return s.applyClaims(e, &r)
	}
	return s.applySend(e, &r)
}

// applySend checks every message before it stores any.
func (s *Service) applySend(e *store.Entry, r *record.Reader) (any, error) {
	h := readHeader(r)
	s.parsed = slices.Grow(s.parsed[:0], h.count)[:h.count]
	items := s.parsed
	for i := range items {
		items[i].read(r)
	}
	if err := r.Done(); err != nil {
		return nil, err
	}
	topic := s.catalog.View().TopicByID(h.topic)
	if topic == nil || !topic.On(s.opts.Broker) {
		return &refusal{}, nil
	}
	var view message.View
	for i := range items {
		it := &items[i]
		if it.queueID >= topic.Queues() {
			return &refusal{item: i}, nil
		}
		if !it.isKeyed {
			continue
		}
		if err := view.Parse(e.Payload[it.from:][:it.size]); err != nil {
			return nil, err
		}
		key, expected := view.IdempotencyKey, 1
		if len(key) == 0 {
			key, expected = h.batchKey, len(items)
		}
		var err error
		if it.record, err = s.keys.load(h.topic, key, e.TimeMs, expected); err != nil {
			return nil, err
		}
		if !it.record.claim(it.index, it.digest) {
			return &refusal{item: i, key: string(key)}, nil
		}
	}

	stored := newStored(len(items))
	for i := range items {
		it, result := &items[i], &stored.Results[i]
		var first *use
		if it.isKeyed {
			if first = it.record.find(it.index); first.isStored {
				*result = first.result
				result.Duplicate = true
				continue
			}
		}
		if err := view.Parse(e.Payload[it.from:][:it.size]); err != nil {
			return nil, err
		}
		s.storeItem(e, h.topic, it, &view, result)
		if first != nil {
			first.isStored, first.result, it.record.changed = true, *result, true
		}
	}
	s.keys.save(e.TimeMs, e.TimeMs+h.windowMs)
	return stored, nil
}

func (s *Service) storeItem(e *store.Entry, topic store.TopicID, it *item, view *message.View, result *Result) {
	ref := e.Ref(it.from, it.size)
	*result = Result{QueueID: it.queueID, Offset: message.NoOffset, StoredAtMs: e.TimeMs}
	if !it.isHeld() {
		q := store.Queue{Topic: topic, ID: it.queueID}
		result.Offset = view.Enqueue(e, q, ref, filter.TagHash(view.Tag()))
		result.ID = message.QueuedID(q, result.Offset)
		return
	}
	var timer delay.Timer
	if !it.plan.IsNow() {
		var dueMs int64
		result.DeliverAtMs, dueMs = it.plan.From(e.TimeMs)
		timer = delay.NewTimer(dueMs, it.plan.Level, view.Keys)
	}
	result.ID = s.keep.NewID(topic)
	kept := held.Item{Ref: ref, QueueID: it.queueID, Offset: message.NoOffset, StoredAtMs: e.TimeMs, DeliverAtMs: result.DeliverAtMs, Sender: it.sender}
	if it.isHalf {
		s.transactions.Prepare(result.ID, kept, string(view.ProducerGroup), e.TimeMs+it.checkAfterMs, timer)
	} else {
		s.timers.Schedule(result.ID, nil, kept, timer)
	}
}
