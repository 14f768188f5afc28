package produce

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/cespare/xxhash/v2"

	"github.com/cometmq/cometmq/openapi/wire"
	"github.com/cometmq/cometmq/service/catalog"
	"github.com/cometmq/cometmq/service/delay"
	"github.com/cometmq/cometmq/service/draft"
	"github.com/cometmq/cometmq/service/record"
)

// Route says how a request came to this broker.
type Route uint8

const (
	// Direct is from a client, or from the gateway in this process.
	Direct Route = iota
	// Forwarded is from a gateway that did not look inside.
	Forwarded
	// Placed is from a gateway that chose this broker, and claimed the idempotency keys that live elsewhere.
	Placed
)

// Request is one call's messages for one topic.
type Request struct {
	Topic  string
	Drafts []draft.Draft
	// Sender is the account that sends, if access control is on.
	Sender string
	// IsBatch makes an error name the index of its message.
	IsBatch bool
	// BatchKey is the idempotency key, at its Index, of each draft that has none of its own.
	// A key of its own is the same as that key at index 0.
	BatchKey string
	// Broker is the broker that the sender asked for, if any.
	Broker string
	Route  Route
	// Waiting, if set, is told when only waiting is left to do.
	Waiting interface{ Park() }
}

func (req *Request) blame(d *draft.Draft, err *wire.Error) error {
	if req.IsBatch {
		return err.AtIndex(d.Index)
	}
	return err
}

func (req *Request) park() {
	if req.Waiting != nil {
		req.Waiting.Park()
	}
}

// maxPooledCommand keeps a rare huge request from pinning its buffer.
const maxPooledCommand = 1 << 20

var commands = sync.Pool{New: func() any { return new(record.Writer) }}

// Send stores all of a request's messages or none, creating the topic if that is allowed.
// A draft with a producer group begins a transaction.
func (s *Service) Send(ctx context.Context, req *Request) (*Stored, error) {
	if err := s.store.Admit(); err != nil {
		return nil, err
	}
	topic, err := s.topicFor(ctx, req)
	if err != nil {
		return nil, err
	}
	w := commands.Get().(*record.Writer)
	defer func() {
		if *w = (*w)[:0]; cap(*w) <= maxPooledCommand {
			commands.Put(w)
		}
	}()
	if err := s.encode(w, topic, req); err != nil {
		return nil, err
	}
	if req.park(); ctx.Err() != nil {
		return nil, ctx.Err()
	}
	// The store bounds the wait, and the entry commits whether or not its sender stays.
	result, err := s.store.Propose(context.Background(), kindSend, *w)
	if err != nil {
		return nil, err
	}
	if refused, ok := result.(*refusal); ok {
		return nil, req.blame(&req.Drafts[refused.item], refused.explain(topic))
	}
	stored := result.(*Stored)
	stored.Broker, stored.Topic = s.opts.Broker, topic.Name
	return stored, nil
}

func (s *Service) topicFor(ctx context.Context, req *Request) (*catalog.Topic, error) {
	topic := s.catalog.View().Topic(req.Topic)
	if topic == nil {
		// A request that will be refused must not leave a topic behind.
		for i := range req.Drafts {
			if _, err := s.timers.Plan(&req.Drafts[i]); err != nil {
				return nil, req.blame(&req.Drafts[i], err)
			}
		}
		if _, system := wire.SystemTopicGroup(req.Topic); system {
			return nil, (&catalog.Topic{Topic: wire.Topic{Name: req.Topic, System: true}}).CheckSend()
		}
		req.park()
		var err error
		if topic, err = s.catalog.EnsureTopic(ctx, req.Topic); err != nil {
			return nil, err
		}
	}
	if err := topic.CheckSend(); err != nil {
		return nil, err
	}
	switch me := s.opts.Broker; {
	case req.Broker != "" && !topic.On(req.Broker):
		return nil, wire.CodeBrokerNotExist.Errorf("topic %q has no queues on broker %.130q; it is on %v", topic.Name, req.Broker, topic.Brokers)
	case !topic.On(me), req.Broker != "" && req.Broker != me && req.Route != Placed:
		return nil, wire.CodeWrongBroker.Errorf("this is broker %q, which does not take this send to topic %q; send it through a name server", me, topic.Name)
	}
	return topic, nil
}

func (s *Service) windowMs(topic *catalog.Topic) int64 {
	return cmp.Or(topic.IdempotencyWindowMs, s.opts.Window().Milliseconds())
}

func (s *Service) encode(w *record.Writer, topic *catalog.Topic, req *Request) error {
	h := header{topic: topic.ID, windowMs: s.windowMs(topic), batchKey: []byte(req.BatchKey), count: len(req.Drafts)}
	h.write(w)
	var keyless uint32
	size := 0
	for i := range req.Drafts {
		d := &req.Drafts[i]
		if d.QueueID == draft.Absent && len(d.ShardingKey)+len(d.IdempotencyKey) == 0 {
			keyless++
		}
		// An item is seldom longer than its JSON.
		size += len(d.Source)
	}
	*w = slices.Grow(*w, size)
	turn := s.turns[int(topic.ID%(1<<14))].Add(keyless) - keyless
	for i := range req.Drafts {
		d := &req.Drafts[i]
		it, err := s.itemFor(topic, req, d, &turn)
		if err == nil && len(topic.Brokers) > 1 {
			err = s.checkBroker(topic, req, d)
		}
		if err != nil {
			return req.blame(d, err)
		}
		if it.isHeld() {
			it.sender = req.Sender
		}
		it.write(w, &d.Content)
	}
	return nil
}

func (s *Service) itemFor(topic *catalog.Topic, req *Request, d *draft.Draft, turn *uint32) (it item, err *wire.Error) {
	if it.queueID, err = queueFor(topic, d, turn); err != nil {
		return it, err
	}
	if d.IsDelayed() {
		if it.plan, err = s.timers.Plan(d); err != nil {
			return it, err
		}
	}
	if it.isHalf = len(d.ProducerGroup) > 0; it.isHalf {
		if it.checkAfterMs = d.CheckAfterMs; d.CheckAfterMs == draft.Absent {
			it.checkAfterMs = s.transactions.Rules().CheckAfter.Milliseconds()
		} else if limit := delay.DefaultMax.Milliseconds(); d.CheckAfterMs > limit {
			return it, wire.Invalid("checkAfterMs is %d; the limit is %d", d.CheckAfterMs, limit)
		}
	}
	if it.isKeyed = len(d.IdempotencyKey) > 0 || req.BatchKey != ""; it.isKeyed {
		it.digest = d.Digest()
		if len(d.ReplyTo) > 0 && req.Sender != "" {
			// Repeating a request earns its reply, so only the account that asked can repeat it.
			it.digest ^= xxhash.Sum64String(req.Sender)
		}
		if len(d.IdempotencyKey) == 0 {
			it.index = d.Index
		}
	}
	return it, nil
}
