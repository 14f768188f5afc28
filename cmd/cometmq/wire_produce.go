package main

import (
	"github.com/cometmq/cometmq/cmd/cometmq/settings"
	"github.com/cometmq/cometmq/handlers"
	"github.com/cometmq/cometmq/openapi/wire"
	"github.com/cometmq/cometmq/service/delay"
	"github.com/cometmq/cometmq/service/held"
	"github.com/cometmq/cometmq/service/lookup"
	"github.com/cometmq/cometmq/service/produce"
	"github.com/cometmq/cometmq/service/reply"
	"github.com/cometmq/cometmq/service/txn"
)

// wireProduce builds sending, with delays, transactions and replies, and the finding of messages.
func (b *brokerWiring) wireProduce() error {
	b.held = held.New(b.store, b.alarm)
	b.timers = delay.New(b.store, b.catalog, b.held, delay.Options{
		Broker:   b.name,
		Levels:   settings.MessageDelayLevel.Get(b.values),
		MaxDelay: settings.MaxDelay.Get(b.values),
		Alarm:    b.alarm,
		Damaged: func(id string, err error) {
			b.log.Error().Err(err).Str("id", id).Msg("a delayed message cannot be read, and is put off for a minute")
		},
	})
	b.transactions = txn.New(b.store, b.catalog, b.held, b.timers, txn.Options{Broker: b.name, Rules: settings.TransactionRules(b.values)})
	sends := produce.New(b.store, b.catalog, b.held, b.timers, b.transactions, produce.Options{
		Broker: b.name,
		Window: settings.IdempotencyWindow.Func(b.values),
	})
	b.machine.Add(b.held, b.timers, b.transactions, sends)

	replies := reply.New(b.catalog, sends, reply.Options{
		Broker: b.name,
		Topic:  settings.BrokerClusterName.Get(b.values) + wire.ReplyTopicSuffix,
		Store:  settings.StoreReplies.Func(b.values),
	})
	b.lookup = lookup.New(b.name, b.store, b.catalog, b.held)
	replyBytes := settings.MaxPageBytes.Func(b.values)
	b.api.Sends = handlers.Sends{Produce: sends, Limits: settings.SendLimits(b.values)}
	b.api.Messages = handlers.Messages{Lookup: b.lookup, ReplyBytes: replyBytes}
	b.api.Delays = handlers.Delays{Timers: b.timers, Lookup: b.lookup, ReplyBytes: replyBytes}
	b.api.Transactions = handlers.Transactions{Txn: b.transactions, Lookup: b.lookup, ReplyBytes: replyBytes}
	b.api.Replies = handlers.Replies{Sends: b.api.Sends, Replies: replies}
	return nil
}
