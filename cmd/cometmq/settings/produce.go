package settings

import (
	"time"

	"github.com/cometmq/cometmq/service/delay"
	"github.com/cometmq/cometmq/service/draft"
	"github.com/cometmq/cometmq/service/produce"
	"github.com/cometmq/cometmq/service/txn"
)

var sending = Area{Title: "Messages, delays and transactions", Scope: Broker}

// What a send may hold, and what becomes of it.
var (
	maxMessageSize = sending.Bytes(Def{Key: "maxMessageSize", Live: true,
		Help: "The largest body of a message."}, int64(draft.DefaultLimits.BodyBytes), 1, 32*MiB)

	maxPropertiesBytes = sending.Bytes(Def{Key: "maxPropertiesBytes", Live: true,
		Help: "The most that a message's properties, tag and keys may take together."}, int64(draft.DefaultLimits.PropertyBytes), 1, MiB)

	maxBatchMessages = sending.Int(Def{Key: "maxBatchMessages", Live: true,
		Help: "The most messages in a batch."}, draft.DefaultLimits.BatchMessages, 1, 100_000)

	MaxPageBytes = sending.Bytes(Def{Key: "maxPageBytes", Live: true,
		Help: "The size at which a receive, a pull or a list of messages ends its answer. The first message always fits."}, 8*MiB, 1, 256*MiB)

	IdempotencyWindow = sending.Millis(Def{Key: "idempotencyWindowMs", Live: true,
		Help: "How long an idempotency key is remembered, in a topic that has no window of its own."}, produce.DefaultWindow, time.Millisecond, 366*Day)

	MessageDelayLevel = custom(sending, Def{Key: "messageDelayLevel",
		Help: "The delays that `delayLevel` counts through, from 1."}, defaultDelayLevels(), "delays such as 1s 5m 2h 1d", delay.ParseLevels, delay.Levels.String)

	MaxDelay = sending.Millis(Def{Key: "maxDelayMs",
		Help: "The longest delay that `delayMs` or `deliverAt` may ask for."}, delay.DefaultMax, time.Second, delay.Longest)

	transactionTimeout = sending.Millis(Def{Key: "transactionTimeOut", Live: true,
		Help: "How long a transaction without `checkAfterMs` may stay undecided before it is checked."}, txn.DefaultRules.CheckAfter, 0, 366*Day)

	transactionCheckInterval = sending.Millis(Def{Key: "transactionCheckInterval", Live: true,
		Help: "The time between two checks of one transaction."}, txn.DefaultRules.CheckInterval, time.Millisecond, 366*Day)

	transactionCheckMax = sending.Int(Def{Key: "transactionCheckMax", Live: true,
		Help: "How many checks of a transaction are handed out before it is parked."}, txn.DefaultRules.MaxChecks, 1, 1_000_000)

	StoreReplies = sending.Bool(Def{Key: "storeReplyMessageEnable", Live: true,
		Help: "Also keep each reply, in the topic named by `brokerClusterName` and `_REPLY_TOPIC`."}, true)
)

func defaultDelayLevels() delay.Levels {
	levels, _ := delay.ParseLevels(delay.DefaultLevels)
	return levels
}

// SendLimits returns a function that gives the limits in force.
func SendLimits(v *Values) func() draft.Limits {
	body, properties, batch := maxMessageSize.Func(v), maxPropertiesBytes.Func(v), maxBatchMessages.Func(v)
	return func() draft.Limits {
		return draft.Limits{BodyBytes: int(body()), PropertyBytes: int(properties()), BatchMessages: batch()}
	}
}

// TransactionRules returns a function that gives the rules in force.
func TransactionRules(v *Values) func() txn.Rules {
	after, interval, most := transactionTimeout.Func(v), transactionCheckInterval.Func(v), transactionCheckMax.Func(v)
	return func() txn.Rules { return txn.Rules{CheckAfter: after(), CheckInterval: interval(), MaxChecks: most()} }
}
