package cometmq

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/cometmq/cometmq/openapi/sdk/go/api"
)

// Handler processes one message. Returning nil acks it. An error or a panic nacks it, so that it comes
// back after the group's back-off. ctx ends if the lease is lost, and not when the consumer stops.
type Handler func(ctx context.Context, message *Delivery) error

// ConsumerOptions tune Consume. A zero field takes its default.
type ConsumerOptions struct {
	// Concurrency is how many messages are handled at once, up to 1,000. The default is 1.
	Concurrency int
	// Lease is how long a message stays hidden after this process dies. It is extended for as long as
	// the handler runs. The default is 30 s.
	Lease time.Duration
	// Tag, SQL, StartFrom and Ordered make the subscription if it is missing.
	Tag, SQL, StartFrom string
	Ordered             bool
	// Name shows in the group's pending list and in traces.
	Name string
	// OnError hears, from any goroutine, of handlers' errors and of the faults that the loop outlives.
	// The default logs them with slog.
	OnError func(error)
}

const (
	pollWait       = 15 * time.Second
	maxConcurrency = 1000
)

type consumer struct {
	ConsumerOptions
	client       *Client
	group, topic string
	handle       Handler
}

// Consume hands a group's messages to handle until ctx ends. It then waits for the running handlers,
// settles their messages and returns nil. It outlives outages and a paused group, and returns an error only
// for a refusal that would not pass, such as wrong credentials.
func (c *Client) Consume(ctx context.Context, group, topic string, options ConsumerOptions, handle Handler) error {
	options.Concurrency, options.Lease = cmp.Or(options.Concurrency, 1), cmp.Or(options.Lease, 30*time.Second)
	if options.Concurrency < 1 || options.Concurrency > maxConcurrency {
		return fmt.Errorf("concurrency must be from 1 to %d", maxConcurrency)
	}
	// A name that makes no URL fails before any request, which would else pass for an outage.
	if _, err := api.NewReceiveRequest(DefaultURL, group, topic, nil); err != nil {
		return err
	}
	if options.OnError == nil {
		options.OnError = func(err error) { slog.Warn("cometmq consumer", "group", group, "topic", topic, "error", err) }
	}
	return (&consumer{ConsumerOptions: options, client: c, group: group, topic: topic, handle: handle}).run(ctx)
}

func (c *consumer) run(ctx context.Context) error {
	var handlers sync.WaitGroup
	defer handlers.Wait()
	finished := make(chan struct{}, c.Concurrency)
	for free, failures := c.Concurrency, 0; ctx.Err() == nil; {
		// A message is leased only when a handler is free for it.
		if free == 0 || len(finished) > 0 {
			select {
			case <-finished:
				free++
			case <-ctx.Done():
			}
			continue
		}
		messages, err := c.receive(ctx, free)
		switch {
		case err == nil || ctx.Err() != nil:
			failures = 0
		case retriable(err) || isPause(err):
			c.OnError(fmt.Errorf("receiving: %w", err))
			backOff(ctx, failures, err)
			failures++
		default:
			return err
		}
		free -= len(messages)
		for _, message := range messages {
			handlers.Go(func() {
				c.process(context.WithoutCancel(ctx), message)
				finished <- struct{}{}
			})
		}
	}
	return nil
}

func isPause(err error) bool {
	refusal, ok := errors.AsType[*APIError](err)
	return ok && refusal.GroupPaused != nil && *refusal.GroupPaused
}

func (c *consumer) receive(ctx context.Context, most int) ([]api.ReceivedMessage, error) {
	ctx, cancel := context.WithTimeout(ctx, pollWait+attemptTimeout)
	defer cancel()
	response, err := c.client.ReceiveWithResponse(ctx, c.group, c.topic, &api.ReceiveParams{
		Max: &most, WaitMs: new(int(pollWait.Milliseconds())), LeaseMs: new(c.Lease.Milliseconds()),
		Tag: optional(c.Tag), SQL: optional(c.SQL), StartFrom: optional(c.StartFrom), Ordered: optional(c.Ordered), Consumer: optional(c.Name),
		BodyEncoding: new(api.ReceiveParamsBodyEncodingBase64),
	})
	if err != nil {
		return nil, err
	}
	if response.JSON200 == nil {
		return nil, fmt.Errorf("the answer holds no messages: %.200q", response.Body)
	}
	return response.JSON200.Messages, nil
}
