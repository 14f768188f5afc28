package gateway

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/cometmq/cometmq/handlers/frame"
	"github.com/cometmq/cometmq/handlers/peer"
	"github.com/cometmq/cometmq/handlers/place"
	"github.com/cometmq/cometmq/namesrv"
	"github.com/cometmq/cometmq/openapi/wire"
)

// retryPause separates two attempts at a broker that is electing a master.
const retryPause = 50 * time.Millisecond

// deliver sends a part to its broker, or to any if it names none.
func (x *exchange) deliver(ctx context.Context, part place.Part) *reply {
	var r *reply
	switch {
	case x.c.Route.Place.Kind == place.KindCatalog:
		r = x.toCatalog(ctx, part)
	case part.Broker == "":
		r = x.toAny(ctx, part)
	default:
		r = x.toBroker(ctx, part.Broker, x.outbound(part))
	}
	if r.OK() || ctx.Err() == nil {
		return r
	}
	cause := context.Cause(ctx)
	if problem, revoked := errors.AsType[*wire.Error](cause); revoked {
		return failure(r.Broker, problem)
	}
	if errors.Is(cause, frame.ErrDraining) && !x.c.Route.Writes() {
		// A stop answers a long poll with what there is now.
		part.Query = x.queryWithout("waitMs")
		return x.deliver(x.c.Context(), part)
	}
	return r
}

// try makes one attempt at a replica.
func (x *exchange) try(ctx context.Context, broker string, at namesrv.Endpoint, o *outbound) *reply {
	if !at.Usable() {
		return failure(broker, peer.NoMaster(broker))
	}
	r := o.send(ctx, x.g.opts.Transport, broker, at.Address, at.Responsive)
	if !r.OK() {
		x.keepBody.Do(x.c.KeepBody) // the transport may not have finished reading it
	}
	return r
}

// toBroker sends to a broker's master, and waits out an election. It repeats
// only what certainly changed nothing.
func (x *exchange) toBroker(ctx context.Context, broker string, o *outbound) *reply {
	for began := time.Now(); ; {
		directory := x.g.opts.Directory()
		entry := directory.Broker(broker)
		r := x.try(ctx, broker, entry.Master, o)
		if !r.masterless() || o.upload != nil || !x.awaitMaster(ctx, directory, began, entry.LostAt) {
			return r
		}
	}
}

// hasMaster reports whether a broker has a master, or gets one in time.
func (x *exchange) hasMaster(broker string) bool {
	for began := time.Now(); ; {
		directory := x.g.opts.Directory()
		entry := directory.Broker(broker)
		if entry.Master.Usable() || !x.awaitMaster(x.c.Context(), directory, began, entry.LostAt) {
			return entry.Master.Usable()
		}
	}
}

// awaitMaster pauses before another attempt, and reports whether one is worth
// making: a brief outage is hidden from clients, and a long one fails at once.
func (x *exchange) awaitMaster(ctx context.Context, directory *namesrv.Directory, began, lostAt time.Time) bool {
	if !lostAt.IsZero() && lostAt.Before(began) {
		began = lostAt
	}
	if time.Since(began) >= x.g.opts.MasterWait() {
		return false
	}
	select {
	case <-directory.Outdated:
	case <-time.After(retryPause):
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}

// laterLoss keeps the latest time at which one of several brokers lost its master.
// One that seems to have a master, and did not serve, lost it as the request began.
func laterLoss(latest time.Time, entry namesrv.Broker, began time.Time) time.Time {
	if lostAt := cmp.Or(entry.LostAt, began); lostAt.After(latest) {
		return lostAt
	}
	return latest
}

// candidates orders the request's brokers for one that any may take: in turn,
// but the healthy before the quiet and those down, and drained ones last for a send.
func (x *exchange) candidates(directory *namesrv.Directory, turn int) []string {
	const down, drained = 4, 2
	isSend := x.c.Route.Need == frame.NeedPublish
	rank := func(name string) (rank int) {
		master := directory.Broker(name).Master
		if !master.Usable() {
			return down
		}
		if isSend && x.placed.view.Drained(name) {
			rank = drained
		}
		return rank + int(master.Health)
	}
	names := slices.Clone(x.Brokers())
	slices.SortStableFunc(names, func(a, b string) int { return rank(a) - rank(b) })
	best := 1
	for best < len(names) && rank(names[best]) == rank(names[0]) {
		best++
	}
	first := turn % best
	return slices.Concat(names[first:best], names[:first], names[best:])
}

// toAny sends to the first broker that will take the request.
func (x *exchange) toAny(ctx context.Context, part place.Part) *reply {
	o, turn := x.outbound(part), x.g.nextTurn(x.c)
	for began := time.Now(); ; {
		directory := x.g.opts.Directory()
		var answer *reply
		var lastLost time.Time
		for _, broker := range x.candidates(directory, turn) {
			entry := directory.Broker(broker)
			r := x.try(ctx, broker, entry.Master, o)
			if !r.declined() || o.upload != nil {
				return r
			}
			if answer == nil || answer.masterless() {
				answer = r
			}
			lastLost = laterLoss(lastLost, entry, began)
		}
		if !answer.masterless() || !x.awaitMaster(ctx, directory, began, lastLost) {
			return answer
		}
	}
}

// toCatalog sends to the catalog's broker. While that is down, a read goes to any other.
func (x *exchange) toCatalog(ctx context.Context, part place.Part) *reply {
	name, o := x.g.opts.CatalogBroker, x.outbound(part)
	if directory := x.g.opts.Directory(); !o.changes {
		for _, broker := range append([]string{name}, directory.Names...) {
			if master := directory.Broker(broker).Master; master.Health == namesrv.Online {
				if r := x.try(ctx, broker, master, o); !r.declined() {
					return r
				}
			}
		}
	}
	r := x.toBroker(ctx, name, o)
	if lane := x.c.Route.Lane; r.OK() && o.changes && lane != frame.LaneHeartbeat && lane != frame.LaneClient {
		// The broker waits only for the followers that it knows, and after a restart it knows none.
		x.g.opts.Catalog.Refresh(ctx, name)
	}
	return r
}

// toUnplaced sends a request whose topic does not exist: to the broker that can create it, if that is up.
func (x *exchange) toUnplaced(ctx context.Context, part place.Part) *reply {
	if name := x.g.opts.CatalogBroker; x.g.opts.Directory().Broker(name).Master.Usable() {
		part.Broker = name
	}
	return x.deliver(ctx, part)
}
