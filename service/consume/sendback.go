package consume

import (
	"context"
	"errors"

	"github.com/cometmq/cometmq/openapi/wire"
	"github.com/cometmq/cometmq/service/consume/internal/failed"
	"github.com/cometmq/cometmq/service/consume/internal/ledger"
	"github.com/cometmq/cometmq/service/held"
	"github.com/cometmq/cometmq/service/message"
	"github.com/cometmq/cometmq/service/record"
	"github.com/cometmq/cometmq/store"
)

// SendBack has a pulled message retried through the group's retry topic, or makes a dead letter
// of it, by the rules of a nack. Its command is the ledger, an incident and, unless the message is
// dropped, a copy.
func (s *Service) SendBack(ctx context.Context, group, topic string, queueID int, req wire.SendBackRequest) (result wire.SendBackResult, err error) {
	f, err := s.newFailure(req.DelayMs, req.Dead, req.Reason)
	if err != nil {
		return result, err
	}
	q, err := s.FindQueue(topic, queueID)
	if err != nil {
		return result, err
	}
	if first, next := s.store.Bounds(q); *req.Offset >= next {
		return result, wire.Invalid("offset %d is past the last message of queue %d, whose next offset is %d", *req.Offset, queueID, next)
	} else if *req.Offset < first {
		return result, wire.CodeMessageNotFound.Errorf("the message at offset %d has passed retention; queue %d starts at %d", *req.Offset, queueID, first)
	}
	var t target
	if t.group, t.topic, err = s.opts.Catalog.EnsureSource(ctx, group, topic); err != nil {
		return result, err
	}
	slot, err := s.slotAt(q, *req.Offset)
	if err != nil {
		return result, err
	}
	in := incident{what: mishapSentBack, group: t.group.ID, attempts: 1, reason: f.reason}
	var view message.View
	var copied []byte
	err = s.read(slot.Ref, &view, func() {
		if t.topic.ID == t.group.RetryTopicID {
			in.attempts += view.Origin.Failure.Attempts
		}
		at := s.placeOf(t, queueID, &slot, &view)
		copied, in.id = t.failedCopy(&view, &at, in.attempts, f.reason)
	})
	if err != nil {
		return result, err
	}
	result = wire.SendBackResult{ID: in.id.Text(s.opts.Broker), Outcome: wire.SentBackRetrying, Attempts: in.attempts}
	var dead bool
	if in.delayMs, dead = f.terms(t.group, in.attempts); f.drops(t.group) {
		in.what, in.delayMs, copied, result.Outcome = mishapDropped, 0, nil, wire.SentBackDropped
	} else if dead {
		in.what, result.Outcome = mishapDeadLettered, wire.SentBackDeadLetter
	}
	// A copy is as large as a send, so it may not use the room that is kept for acks.
	if err := s.store.Admit(); err != nil && copied != nil {
		return wire.SendBackResult{}, err
	}
	var w record.Writer
	t.id().Write(&w)
	in.write(&w)
	w.Bytes(copied)
	dueMs, err := propose[int64](ctx, s, kindSendBack, w)
	result.RetryAt = wire.Time(dueMs)
	return result, err
}

// applySendBack gives the time at which a retry is due.
func (s *Service) applySendBack(e *store.Entry) (any, error) {
	r := record.NewReader(e.Payload)
	id, in, c := ledger.ReadID(&r), readIncident(&r), readCarried(e, &r)
	if c.isEmpty() != (in.what == mishapDropped) || in.delayMs < 0 {
		r.Fail()
	}
	if err := r.Done(); err != nil {
		return nil, err
	}
	t, ok := s.targetOf(id)
	switch {
	case !ok:
		return nil, nil
	case in.what == mishapDropped:
		s.ensureLedger(id).Dropped++
		s.noteIncident(e, &in)
		return nil, nil
	case in.what == mishapDeadLettered:
		return nil, s.addDeadLetter(e, t.group, &failed.Letter{}, &in, &c)
	}
	// A repeat of the request finds the retry that the first one made.
	if waiting, err := s.retries.Find(id.Group, in.id); err != nil {
		return nil, err
	} else if waiting != nil {
		return waiting.DueMs, nil
	}
	s.noteIncident(e, &in)
	if in.delayMs == 0 {
		c.enqueue(e, store.Queue{Topic: t.group.RetryTopicID})
		return e.TimeMs, nil
	}
	retry := &failed.Retry{
		Group: id.Group, Held: failed.RetryID(t.group.RetryTopicID, e.Index), ID: in.id,
		Topic: string(c.view.Origin.Failure.Topic), DueMs: e.TimeMs + in.delayMs,
	}
	s.opts.Alarm.At(retry.DueMs)
	return retry.DueMs, s.retries.Add(retry, c.ref)
}

// fireRetries moves some due retries into their retry topics. Its command is, for each: the group,
// the message's id, the retry's own id and a copy, which is empty if it cannot be read.
func (s *Service) fireRetries(ctx context.Context, nowMs int64) error {
	due, err := s.retries.Due(nowMs, copiesPerCommand)
	if err != nil {
		return err
	}
	var w record.Writer
	for _, retry := range due {
		var copied []byte
		err := s.opts.Held.Read(retry.Held, func(_ *held.Item, view *message.View) { copied = view.AppendCopy(nil, view.Origin) })
		if err != nil {
			if !isLost(err) && !errors.Is(err, held.ErrNotFound) {
				return err
			}
			if g := s.opts.Catalog.View().GroupByID(retry.Group); g != nil {
				s.logLost(err, g.Name, retry.Topic)
			}
		}
		w.Uint(retry.Group)
		retry.ID.Write(&w)
		retry.Held.Write(&w)
		if w.Bytes(copied); len(w) >= bytesPerCommand {
			break
		}
	}
	_, err = s.store.Propose(ctx, kindRetryDue, w)
	return err
}

func (s *Service) applyRetryDue(e *store.Entry) (any, error) {
	r := record.NewReader(e.Payload)
	for r.Left() > 0 {
		group, id, heldID, c := r.Uint(), message.ReadID(&r), message.ReadID(&r), readCarried(e, &r)
		retry, err := s.retries.Find(group, id)
		if err != nil {
			return nil, err
		}
		if retry == nil || retry.Held != heldID || retry.DueMs > e.TimeMs {
			continue
		}
		if err := s.retries.Remove(retry); err != nil {
			return nil, err
		}
		if !c.isEmpty() {
			c.enqueue(e, store.Queue{Topic: retry.Held.Topic})
		}
	}
	if err := r.Done(); err != nil {
		return nil, err
	}
	return nil, s.retries.FindFirst()
}
