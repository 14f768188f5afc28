package cometmq

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/cometmq/cometmq/openapi/sdk/go/api"
)

// A late ack still counts until the message is handed out again, so it is worth a long try.
const settleTimeout = time.Minute

// process runs the handler while it keeps the message's lease, then acks or nacks.
func (c *consumer) process(ctx context.Context, message api.ReceivedMessage) {
	leased, release := context.WithCancelCause(ctx)
	var keeper sync.WaitGroup
	keeper.Go(func() { release(c.keepLease(leased, message.Receipt)) })
	outcome := c.handleSafely(leased, message)
	release(nil)
	keeper.Wait()
	if outcome != nil {
		c.OnError(fmt.Errorf("the handler failed on message %s: %w", message.ID, outcome))
	}

	ctx, cancel := context.WithTimeout(ctx, settleTimeout)
	defer cancel()
	var result api.ReceiptResult
	err := repeat(ctx, func(ctx context.Context) (err error) {
		result, err = c.settle(ctx, message.Receipt, outcome)
		return err
	})
	if err == nil && result.Code != nil {
		err = errors.New(string(*result.Code))
	}
	if err != nil {
		c.OnError(fmt.Errorf("message %s may be delivered again: %w", message.ID, err))
	}
}

func (c *consumer) handleSafely(ctx context.Context, message api.ReceivedMessage) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	delivery, err := newDelivery(message)
	if err != nil {
		return err
	}
	return c.handle(ctx, delivery)
}

// keepLease extends a lease until ctx ends, or returns why it was lost. A failed request loses none.
func (c *consumer) keepLease(ctx context.Context, receipt string) error {
	for pause := c.Lease / 3; ; {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(pause):
		}
		pause = c.Lease / 3
		result, err := c.extend(ctx, receipt)
		if result.Code != nil {
			return fmt.Errorf("the lease was lost: %s", *result.Code)
		}
		if err != nil && ctx.Err() == nil {
			c.OnError(fmt.Errorf("extending a lease: %w", err))
			pause = min(pause, time.Second)
		}
	}
}

func (c *consumer) extend(ctx context.Context, receipt string) (api.ReceiptResult, error) {
	ctx, cancel := context.WithTimeout(ctx, attemptTimeout)
	defer cancel()
	response, err := c.client.ExtendWithResponse(ctx, c.group, c.topic, api.ExtendRequest{Receipts: []string{receipt}, LeaseMs: new(c.Lease.Milliseconds())})
	if err != nil {
		return api.ReceiptResult{}, err
	}
	return onlyResult(response.JSON200)
}

func (c *consumer) settle(ctx context.Context, receipt string, outcome error) (api.ReceiptResult, error) {
	if outcome == nil {
		response, err := c.client.AckWithResponse(ctx, c.group, c.topic, api.AckRequest{Receipts: []string{receipt}})
		if err != nil {
			return api.ReceiptResult{}, err
		}
		return onlyResult(response.JSON200)
	}
	request := api.NackRequest{Receipts: []string{receipt}, Reason: new(fmt.Sprintf("%.250s", outcome))}
	if nack, ok := errors.AsType[*Nack](outcome); ok {
		request.Dead, request.DelayMs = optional(nack.Dead), delayMs(nack.Delay)
	}
	response, err := c.client.NackWithResponse(ctx, c.group, c.topic, request)
	if err != nil {
		return api.ReceiptResult{}, err
	}
	return onlyResult(response.JSON200)
}

// onlyResult reads the answer for one receipt. Its code is final, since a lone broker's outage fails the whole request.
func onlyResult(answer *api.ReceiptResults) (api.ReceiptResult, error) {
	if answer == nil || len(answer.Results) != 1 {
		return api.ReceiptResult{}, errors.New("the answer holds no result for the receipt")
	}
	return answer.Results[0], nil
}
