package main

import (
	"context"

	"github.com/cometmq/cometmq/cmd/cometmq/settings"
	"github.com/cometmq/cometmq/handlers"
	"github.com/cometmq/cometmq/openapi/wire"
	"github.com/cometmq/cometmq/service/consume"
	"github.com/cometmq/cometmq/service/pull"
	"github.com/cometmq/cometmq/service/push"
)

// assumedMemory stands in for the size of the memory where the system does not tell it.
const assumedMemory = 16 << 30

// wireConsume builds receiving and pulling, with retries, dead letters and traces.
func (b *brokerWiring) wireConsume() error {
	b.consume = consume.New(consume.Options{
		Broker:         b.name,
		Store:          b.store,
		Catalog:        b.catalog,
		Delivered:      b.recorder.Delivered,
		Held:           b.held,
		Alarm:          b.alarm,
		RetentionWaits: func() bool { return b.store.Status().RetentionWaiting != "" },
		Limits:         settings.ConsumeLimits(b.values),
		AfterReset:     b.noteReset,
		Log:            b.log,
	})
	b.machine.Add(b.consume)
	b.goRun(b.consume.Run)
	pulls := pull.New(pull.Options{
		Broker:       b.name,
		Store:        b.store,
		Catalog:      b.catalog,
		Delivered:    b.recorder.Delivered,
		Progress:     b.consume,
		FilterLimits: settings.FilterLimits(b.values),
		Rules:        settings.PullRules(b.values, machineMemory()),
	})
	webhooks := push.New(push.Options{
		Catalog:  b.catalog,
		Consume:  b.consume,
		IsMaster: b.store.IsMaster,
		Allowed:  settings.WebhookAllowList.Get(b.values),
		Log:      b.log,
	})
	b.goRun(webhooks.Run)
	b.api.Receives = handlers.Receives{Consume: b.consume, KeepAlive: settings.StreamKeepAlive.Func(b.values)}
	b.api.Receipts = handlers.Receipts{Consume: b.consume}
	b.api.Progress = handlers.Progress{Consume: b.consume, Lookup: b.lookup, Webhooks: webhooks}
	b.api.DeadLetters = handlers.DeadLetters{Consume: b.consume}
	b.api.Pulls = handlers.Pulls{Pull: pulls, Consume: b.consume}
	return nil
}

// localBacklog tells the catalog what this broker's queues of a topic still owe.
func (b *brokerWiring) localBacklog(_ context.Context, topic string) ([]wire.QueueBacklog, error) {
	t := b.catalog.View().Topic(topic)
	if t == nil {
		return nil, nil
	}
	// These are counted first, so that one which enters its queue meanwhile is not missed.
	waiting := []map[int]int64{b.transactions.Waiting(t.ID), b.timers.Waiting(t.ID)}
	queues, err := b.consume.Backlog(t)
	if err != nil {
		return nil, err
	}
	for _, counts := range waiting {
		for queueID, count := range counts {
			queues[queueID%len(queues)].Waiting += count
		}
	}
	return queues, nil
}
