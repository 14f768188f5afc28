package push

import (
	"context"
	"errors"
	"net/url"
	"time"

	"github.com/cometmq/cometmq/openapi/wire"
	"github.com/cometmq/cometmq/service/catalog"
	"github.com/cometmq/cometmq/service/consume"
	"github.com/cometmq/cometmq/store"
)

const (
	// leaseMargin is a lease's time for the ack, beyond the call's timeout.
	leaseMargin = 5 * time.Second
	pollMs      = 60_000
	// rest follows a refused receive, as in a paused group.
	rest = 250 * time.Millisecond
)

// worker serves one subscription.
type worker struct {
	*Webhooks
	subscription uint64
	stop         context.CancelFunc
	// health is guarded by Webhooks.mu.
	health wire.WebhookHealth
}

// current returns the subscription as it is now, or nil if it has no webhook any more.
func (k *worker) current() *catalog.Subscription {
	if sub := k.opts.Catalog.View().SubscriptionByID(k.subscription); sub != nil && sub.Webhook != nil {
		return sub
	}
	return nil
}

func (k *worker) run(ctx context.Context) {
	// With this buffer a call never waits to report its end.
	ended, calls := make(chan struct{}, catalog.MaxWebhookConcurrency), 0
	defer func() {
		for ; calls > 0; calls-- {
			<-ended
		}
	}()
	for ctx.Err() == nil {
		for ; len(ended) > 0; calls-- {
			<-ended
		}
		sub := k.current()
		if sub == nil || calls >= sub.Webhook.Concurrency || !k.allowed(sub) {
			select {
			case <-ctx.Done():
			case <-time.After(rest):
			case <-ended:
				calls--
			}
			continue
		}
		for _, p := range k.take(ctx, sub, sub.Webhook.Concurrency-calls) {
			calls++
			go func() {
				k.deliver(ctx, sub, p)
				ended <- struct{}{}
			}()
		}
	}
}

// allowed holds messages back on a broker whose own list lacks the host, rather than spend their attempts.
func (k *worker) allowed(sub *catalog.Subscription) bool {
	u, err := url.Parse(sub.Webhook.URL)
	if err == nil {
		err = k.opts.Allowed.Check(u)
	}
	if err == nil {
		return true
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.health.Healthy {
		k.opts.Log.Warn().Err(err).Str("group", sub.Group).Str("topic", sub.Topic).Msg("a webhook is not called")
	}
	k.health.Healthy, k.health.LastError, k.health.LastFailureAt = false, err.Error(), wire.TimeOf(time.Now())
	return false
}

// take waits for messages. It gives none if the subscription changed meanwhile.
func (k *worker) take(ctx context.Context, sub *catalog.Subscription, most int) (parcels []parcel) {
	req := &consume.Request{
		Subscription: sub.ID, Max: most, WaitMs: pollMs, Consumer: "webhook",
		LeaseMs: sub.Webhook.TimeoutMs + leaseMargin.Milliseconds(),
	}
	if err := k.opts.Consume.Receive(ctx, req, func(d *consume.Delivery) { parcels = append(parcels, pack(d, sub.Group)) }); err != nil {
		select {
		case <-ctx.Done():
		case <-time.After(rest):
		}
		return nil
	}
	if now := k.current(); len(parcels) == 0 || now != nil && *now.Webhook == *sub.Webhook {
		return parcels
	}
	release := wire.NackRequest{Release: true}
	for _, p := range parcels {
		release.Receipts = append(release.Receipts, p.receipt)
	}
	k.nack(ctx, sub, release)
	return nil
}

func (k *worker) deliver(ctx context.Context, sub *catalog.Subscription, p parcel) {
	receipts := []string{p.receipt}
	switch err := k.post(ctx, sub.Webhook, p); {
	case err == nil:
		k.note(sub, nil)
		k.settle(ctx, sub, func(ctx context.Context) ([]wire.ReceiptResult, error) {
			return k.opts.Consume.Ack(ctx, sub.Group, sub.Topic, receipts)
		})
	case ctx.Err() != nil:
		k.nack(ctx, sub, wire.NackRequest{Receipts: receipts, Release: true})
	default:
		k.note(sub, err)
		k.nack(ctx, sub, wire.NackRequest{Receipts: receipts, Reason: err.Error()})
	}
}

func (k *worker) nack(ctx context.Context, sub *catalog.Subscription, req wire.NackRequest) {
	k.settle(ctx, sub, func(ctx context.Context) ([]wire.ReceiptResult, error) {
		return k.opts.Consume.Nack(ctx, sub.Group, sub.Topic, req)
	})
}

// settle makes an ack or nack, also while the worker stops. If it cannot, the lease lapses.
func (k *worker) settle(ctx context.Context, sub *catalog.Subscription, try func(context.Context) ([]wire.ReceiptResult, error)) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), leaseMargin)
	defer cancel()
	_, err := try(ctx)
	for errors.Is(err, store.ErrBusy) && ctx.Err() == nil {
		time.Sleep(rest)
		_, err = try(ctx)
	}
	if err != nil {
		k.opts.Log.Debug().Err(err).Str("group", sub.Group).Str("topic", sub.Topic).Msg("a webhook's answer was not recorded, so its message will come again")
	}
}

func (k *worker) note(sub *catalog.Subscription, failure error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	h, now := &k.health, wire.TimeOf(time.Now())
	if h.Healthy = failure == nil; h.Healthy {
		h.Delivered++
		h.ConsecutiveFailures, h.LastSuccessAt = 0, now
		return
	}
	if now.Std().Sub(h.LastFailureAt.Std()) > time.Minute {
		k.opts.Log.Warn().Err(failure).Str("group", sub.Group).Str("topic", sub.Topic).Msg("a webhook fails; its messages will be retried")
	}
	h.Failed++
	h.ConsecutiveFailures++
	h.LastFailureAt, h.LastError = now, failure.Error()
}
