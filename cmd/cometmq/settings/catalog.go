package settings

import (
	"github.com/cometmq/cometmq/service/catalog"
	"github.com/cometmq/cometmq/service/filter"
)

var topicsAndGroups = Area{Title: "Topics and groups", Scope: Broker}

// Settings of the catalog.
var (
	AutoCreateTopics = topicsAndGroups.Bool(Def{Key: "autoCreateTopicEnable", Live: true,
		Help: "A send, a receive or a new subscription creates a missing topic from the template `TBW102`."}, true)

	AutoCreateGroups = topicsAndGroups.Bool(Def{Key: "autoCreateSubscriptionGroup", Live: true,
		Help: "A group is created on first use."}, true)

	MaxQueues = topicsAndGroups.Int(Def{Key: "maxQueueNums",
		Help: "The most queues that a topic may have on one broker."}, catalog.DefaultMaxQueues, 16, 1<<15)

	maxFilterBytes = topicsAndGroups.Bytes(Def{Key: "maxFilterBytes",
		Help: "The longest tag list or SQL filter."}, filter.DefaultMaxBytes, 64, filter.HighestMaxBytes)

	maxFilterNesting = topicsAndGroups.Int(Def{Key: "maxFilterNesting",
		Help: "How deep a SQL filter may nest."}, filter.DefaultMaxNesting, 1, filter.HighestMaxNesting)

	AcceptCatalogLoss = topicsAndGroups.Bool(Def{Key: "acceptCatalogLoss",
		Help: "Follow a catalog broker that has lost topics or groups, and delete them here too, with their messages."}, false)
)

// FilterLimits bounds the filters that users give.
func FilterLimits(v *Values) filter.Limits {
	return filter.Limits{MaxBytes: int(maxFilterBytes.Get(v)), MaxNesting: maxFilterNesting.Get(v)}
}
