package cometmq

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/cometmq/cometmq/openapi/sdk/go/api"
)

// ErrOutcomeUnknown matches the error of a send that may have been stored all the same.
var ErrOutcomeUnknown = errors.New("the message may or may not have been stored")

// ProducerOptions tune a Producer. A zero field takes its default.
type ProducerOptions struct {
	// MaxBatch is the most messages in one request. The default is 500.
	MaxBatch int
	// Timeout is how long a batch is repeated before its sends fail. The default is one minute.
	// Keep it below the topic's idempotency window.
	Timeout time.Duration
}

const maxBatchBytes = 1 << 20

// Producer sends to one topic. It has one request out at a time, which keeps messages in order, and
// gathers what comes meanwhile into the next. It is safe for concurrent use.
type Producer struct {
	client  *Client
	topic   string
	options ProducerOptions
	// badTopic is why the topic's name makes no URL, which would else pass for an outage.
	badTopic error
	// room holds a token for each message that is not settled, which bounds their number.
	room chan struct{}

	mu      sync.Mutex
	waiting []*PendingSend
	last    *PendingSend
	sending bool
}

// Producer returns a producer for a topic. It runs a goroutine only while it has messages to send.
func (c *Client) Producer(topic string, options ProducerOptions) *Producer {
	options.MaxBatch, options.Timeout = cmp.Or(max(options.MaxBatch, 0), 500), cmp.Or(options.Timeout, time.Minute)
	_, badTopic := api.NewGetTopicRequest(DefaultURL, topic)
	return &Producer{client: c, topic: topic, options: options, badTopic: badTopic, room: make(chan struct{}, 4*options.MaxBatch)}
}

// PendingSend is a send that is under way.
type PendingSend struct {
	encoded []byte
	done    chan struct{}
	result  api.SendResult
	err     error
}

// Wait returns the send's result. If ctx ends first, the send goes on.
func (p *PendingSend) Wait(ctx context.Context) (api.SendResult, error) {
	select {
	case <-p.done:
		return p.result, p.err
	case <-ctx.Done():
		return api.SendResult{}, fmt.Errorf("%w: %w", ErrOutcomeUnknown, ctx.Err())
	}
}

// Send returns once the broker has stored the message.
func (p *Producer) Send(ctx context.Context, m Message) (api.SendResult, error) {
	pending, err := p.Enqueue(ctx, m)
	if err != nil {
		return api.SendResult{}, err
	}
	return pending.Wait(ctx)
}

// Enqueue starts a send and leaves the waiting to the caller. It blocks while four batches' worth are unsettled.
func (p *Producer) Enqueue(ctx context.Context, m Message) (*PendingSend, error) {
	encoded, err := m.encode()
	if err = cmp.Or(p.badTopic, err, ctx.Err()); err != nil {
		return nil, err
	}
	select {
	case p.room <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	pending := &PendingSend{encoded: encoded, done: make(chan struct{})}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.waiting, p.last = append(p.waiting, pending), pending
	if !p.sending {
		p.sending = true
		go p.drain()
	}
	return pending, nil
}

// Flush waits until every send so far has succeeded or failed. Their errors are in their PendingSends.
func (p *Producer) Flush(ctx context.Context) error {
	p.mu.Lock()
	last := p.last
	p.mu.Unlock()
	if last == nil {
		return nil
	}
	select {
	case <-last.done:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (p *Producer) drain() {
	for batch := p.nextBatch(); len(batch) > 0; batch = p.nextBatch() {
		ctx, cancel := context.WithTimeout(context.Background(), p.options.Timeout)
		p.send(ctx, batch)
		cancel()
		for _, pending := range batch {
			pending.encoded = nil
			close(pending.done)
			<-p.room
		}
	}
}

func (p *Producer) nextBatch() []*PendingSend {
	p.mu.Lock()
	defer p.mu.Unlock()
	count, size := 0, 0
	for count < min(len(p.waiting), p.options.MaxBatch) {
		if size += len(p.waiting[count].encoded); size > maxBatchBytes && count > 0 {
			break
		}
		count++
	}
	batch := slices.Clone(p.waiting[:count])
	p.waiting, p.sending = slices.Delete(p.waiting, 0, count), count > 0
	return batch
}

// send sets the result or the error of each message. One that the broker blames fails alone.
func (p *Producer) send(ctx context.Context, batch []*PendingSend) {
	for len(batch) > 0 {
		results, err := p.post(ctx, batch)
		// What may have been stored is never sent again under a new key.
		if refusal, ok := errors.AsType[*APIError](err); ok && !errors.Is(err, ErrOutcomeUnknown) {
			if refusal.Code == api.ProblemCodeRequestTooLarge && len(batch) > 1 {
				p.send(ctx, batch[:len(batch)/2])
				batch = batch[len(batch)/2:]
				continue
			}
			if i := refusal.Index; i != nil && *i < len(batch) {
				batch[*i].err = err
				batch = slices.Concat(batch[:*i], batch[*i+1:])
				continue
			}
		}
		for i, pending := range batch {
			if pending.err = err; err == nil {
				pending.result = results[i]
			}
		}
		return
	}
}

func (p *Producer) post(ctx context.Context, batch []*PendingSend) (results []api.SendResult, err error) {
	body := []byte(`{"messages":[`)
	for _, pending := range batch {
		body = append(append(body, pending.encoded...), ',')
	}
	body = append(body[:len(body)-1], "]}"...)

	var key string
	maybeStored := false
	err = repeat(ctx, func(ctx context.Context) error {
		// A key pins the batch to one broker. While nothing can have been stored, a new one goes round a dead broker.
		if !maybeStored {
			key = rand.Text()
		}
		params := &api.SendBatchParams{IdempotencyKey: &key}
		response, err := p.client.SendBatchWithBodyWithResponse(ctx, p.topic, params, "application/json", bytes.NewReader(body))
		if err == nil && (response.JSON200 == nil || len(response.JSON200.Results) != len(batch)) {
			err = fmt.Errorf("the answer is not the batch's results: %.200q", response.Body)
		}
		if err != nil {
			maybeStored = maybeStored || !changedNothing(err)
			return err
		}
		results = response.JSON200.Results
		return nil
	})
	if err != nil && maybeStored {
		err = fmt.Errorf("%w: %w", ErrOutcomeUnknown, err)
	}
	return results, err
}
