package settings

import (
	"fmt"
	"time"

	"github.com/cometmq/cometmq/handlers/frame"
)

var (
	requests = Area{Title: "Requests and connections", Scope: All}
	lanes    = Area{Title: "Lanes", Scope: All}

	usualLimits = frame.DefaultLimits()
)

// Limits on requests and connections.
var (
	maxRequestBytes = requests.Bytes(Def{Key: "maxRequestBytes", Live: true,
		Help: "The largest request body, before and after decompression."}, int64(usualLimits.RequestBytes), KiB, GiB)

	maxJSONDepth = requests.Int(Def{Key: "maxJsonDepth", Live: true,
		Help: "How deeply a request's JSON may nest."}, usualLimits.JSONDepth, 8, 5000)

	maxPageSize = requests.Int(Def{Key: "maxPageSize", Live: true,
		Help: "The largest `max` of a list, pull or receive."}, usualLimits.PageSize, 1, 100_000)

	maxWait = requests.Millis(Def{Key: "maxWaitMs", Live: true,
		Help: "The largest `waitMs` of a long poll."}, time.Duration(usualLimits.WaitMs)*time.Millisecond, 0, time.Hour)

	MaxConnections = requests.Int(Def{Key: "maxConnections", Live: true,
		Help: "How many connections may be open, and never more than half the limit on open files, or three quarters on a single node. Further ones get 429."},
		20_000, 1, 10_000_000)

	HeaderTimeout = requests.Millis(Def{Key: "headerTimeoutMs",
		Help: "How long a client has for the TLS handshake, and for a request's headers."}, 10*time.Second, 100*time.Millisecond, time.Hour)

	RequestTimeout = requests.Millis(Def{Key: "requestTimeoutMs",
		Help: "How long a client has to send a whole request. Waiting for the answer does not count."}, time.Minute, 100*time.Millisecond, time.Hour)

	WriteTimeout = requests.Millis(Def{Key: "writeTimeoutMs",
		Help: "How long a client may take no bytes of an answer before it is dropped."}, time.Minute, 100*time.Millisecond, time.Hour)

	IdleTimeout = requests.Millis(Def{Key: "idleTimeoutMs",
		Help: "How long a connection may rest between requests. In a cluster keep it above 20 s, for which peers reuse theirs."},
		2*time.Minute, 100*time.Millisecond, Day)
)

type laneSettings struct {
	lane             frame.Lane
	running, waiting Setting[int]
	bytes            Setting[int64]
}

// The names are RocketMQ's, with its inconsistencies.
var laneSizes = []laneSettings{
	declareLane(frame.LaneSend, "sendMessageThreadPoolNums", "sendThreadPoolQueueCapacity", "CPUs, at least 4"),
	declareLane(frame.LanePull, "pullMessageThreadPoolNums", "pullThreadPoolQueueCapacity", "16 + 2 per CPU"),
	declareLane(frame.LaneReply, "processReplyMessageThreadPoolNums", "replyThreadPoolQueueCapacity", "16 + 2 per CPU"),
	declareLane(frame.LaneQuery, "queryMessageThreadPoolNums", "queryThreadPoolQueueCapacity", "8 + CPUs"),
	declareLane(frame.LaneAdmin, "adminBrokerThreadPoolNums", "adminBrokerThreadPoolQueueCapacity", ""),
	declareLane(frame.LaneClient, "clientManageThreadPoolNums", "clientManagerThreadPoolQueueCapacity", ""),
	declareLane(frame.LaneHeartbeat, "heartbeatThreadPoolNums", "heartbeatThreadPoolQueueCapacity", "CPUs, at most 32"),
	declareLane(frame.LaneTransaction, "endTransactionThreadPoolNums", "endTransactionPoolQueueCapacity", "8 + 2 per CPU"),
	declareLane(frame.LaneConsumer, "consumerManageThreadPoolNums", "consumerManagerThreadPoolQueueCapacity", ""),
}

func declareLane(lane frame.Lane, runningKey, waitingKey, runningDefault string) laneSettings {
	usual := usualLimits.Lanes[lane]
	return laneSettings{
		lane: lane,
		running: lanes.Int(Def{Key: runningKey, Live: true, DefaultText: runningDefault,
			Help: fmt.Sprintf("How many requests of the %s lane may run at once.", lane)}, usual.Running, 1, 100_000),
		waiting: lanes.Int(Def{Key: waitingKey, Live: true,
			Help: "How many more in that lane may be uploading, queued, or waiting for a commit or a message."}, usual.Waiting, 0, 100_000_000),
		bytes: lanes.Bytes(Def{Key: lane.String() + "LaneBytes", Live: true,
			Help: "How much memory that lane's bodies, and large answers not yet sent, may take together."}, int64(usual.Bytes), 64*KiB, GiB),
	}
}

// RequestLimits gathers the limits that the router enforces.
func RequestLimits(v *Values) frame.Limits {
	limits := frame.Limits{
		RequestBytes: int(maxRequestBytes.Get(v)),
		JSONDepth:    maxJSONDepth.Get(v),
		PageSize:     maxPageSize.Get(v),
		WaitMs:       int(maxWait.Get(v).Milliseconds()),
	}
	for _, size := range laneSizes {
		limits.Lanes[size.lane] = frame.LaneLimits{Running: size.running.Get(v), Waiting: size.waiting.Get(v), Bytes: int(size.bytes.Get(v))}
	}
	return limits
}
