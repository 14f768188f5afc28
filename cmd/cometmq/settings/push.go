package settings

import (
	"time"

	"github.com/cometmq/cometmq/service/push"
)

var pushing = Area{Title: "Streams and webhooks", Scope: Broker}

// Settings of push delivery.
var (
	StreamKeepAlive = pushing.Millis(Def{Key: "streamKeepAliveMs", Live: true,
		Help: "The longest silence on a stream of server-sent events."}, 10*time.Second, 10*time.Millisecond, time.Hour)

	WebhookAllowList = custom(pushing, Def{Key: "webhookAllowList",
		Help: "Where webhooks may go; empty, nowhere. A name that resolves to a private address needs that address listed too."},
		push.AllowList{}, "host names, *.suffixes, addresses and CIDR ranges", push.ParseAllowList, push.AllowList.String)
)
