package settings

import (
	"time"

	"github.com/cometmq/cometmq/service/consume"
	"github.com/cometmq/cometmq/service/pull"
)

var consuming = Area{Title: "Receiving and pulling", Scope: Broker}

var consumeDefaults = consume.DefaultLimits()

func inMs(ms int64) time.Duration { return time.Duration(ms) * time.Millisecond }

var (
	defaultLease = consuming.Millis(Def{Key: "defaultLeaseMs", Live: true,
		Help: "The lease of a receive that names none. It is kept between `minLeaseMs` and `maxLeaseMs`."}, inMs(consumeDefaults.LeaseMs), time.Millisecond, 366*Day)

	minLease = consuming.Millis(Def{Key: "minLeaseMs", Live: true,
		Help: "The shortest `leaseMs`."}, inMs(consumeDefaults.MinLeaseMs), time.Millisecond, 366*Day)

	maxLease = consuming.Millis(Def{Key: "maxLeaseMs", Live: true,
		Help: "The longest `leaseMs`."}, inMs(consumeDefaults.MaxLeaseMs), time.Millisecond, 366*Day)

	maxPending = consuming.Int(Def{Key: "maxPendingRuns", Live: true,
		Help: "How many runs of in-flight and retrying messages a subscription may have on a broker; a run is neighbours in a queue. At the limit it hands out only those."},
		consumeDefaults.Pending, consume.LeastPending, 100_000_000)

	exactLag = consuming.Int(Def{Key: "maxExactLag", Live: true,
		Help: "The largest backlog of a filtered subscription that lag counts rather than samples."}, int(consumeDefaults.ExactLag), 0, 100_000_000)

	deadLetterRetention = consuming.Millis(Def{Key: "deadLetterRetentionMs", Live: true,
		Help: "How long dead letters stay."}, inMs(consumeDefaults.DeadLetterMs), 100*time.Millisecond, 3660*Day)

	longPolling = consuming.Bool(Def{Key: "longPollingEnable", Live: true,
		Help: "Answer a waiting pull as soon as a message arrives. Off, it waits `shortPollingTimeMills` at most and looks once more."}, true)

	shortPollingTime = consuming.Millis(Def{Key: "shortPollingTimeMills", Live: true,
		Help: "The wait of a pull while `longPollingEnable` is off."}, time.Second, 0, time.Minute)

	slaveRead = consuming.Bool(Def{Key: "slaveReadEnable", Live: true,
		Help: "Suggest the group's `brokerId` to pulls, or its `whichBrokerWhenConsumeSlowly` when they are far behind. Off, the suggestion is always the master."}, true)

	inMemoryRatio = consuming.Int(Def{Key: "accessMessageInMemoryMaxRatio", Live: true,
		Help: "A pull is far behind when more log follows it than this percentage of the machine's memory."}, 40, 0, 100)
)

// ConsumeLimits returns a function that gives the limits in force.
func ConsumeLimits(v *Values) func() consume.Limits {
	lease, shortest, longest := defaultLease.Func(v), minLease.Func(v), maxLease.Func(v)
	replyBytes, pending, exact, deadLetters := MaxPageBytes.Func(v), maxPending.Func(v), exactLag.Func(v), deadLetterRetention.Func(v)
	fixed := consume.Limits{MaxDelayMs: MaxDelay.Get(v).Milliseconds()}
	for _, level := range MessageDelayLevel.Get(v) {
		fixed.DelayLevelsMs = append(fixed.DelayLevelsMs, level.Milliseconds())
	}
	return func() consume.Limits {
		l := fixed
		l.MaxLeaseMs = longest().Milliseconds()
		l.MinLeaseMs = min(shortest().Milliseconds(), l.MaxLeaseMs)
		l.LeaseMs = min(max(lease().Milliseconds(), l.MinLeaseMs), l.MaxLeaseMs)
		l.ReplyBytes, l.Pending, l.ExactLag, l.DeadLetterMs = int(replyBytes()), pending(), int64(exact()), deadLetters().Milliseconds()
		return l
	}
}

// PullRules returns a function that gives the rules in force on a machine with so much memory.
func PullRules(v *Values, memoryBytes int64) func() pull.Rules {
	long, short, replyBytes := longPolling.Func(v), shortPollingTime.Func(v), MaxPageBytes.Func(v)
	suggest, ratio, unknownGroups := slaveRead.Func(v), inMemoryRatio.Func(v), AutoCreateGroups.Func(v)
	return func() pull.Rules {
		rules := pull.Rules{LongPolling: long(), ShortPoll: short(), ReplyBytes: int(replyBytes()), FarBehindBytes: -1, UnknownGroups: unknownGroups()}
		if suggest() {
			rules.FarBehindBytes = memoryBytes / 100 * int64(ratio())
		}
		return rules
	}
}
