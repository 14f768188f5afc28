package gateway

import (
	"context"
	"net/url"
	"slices"
	"sync"

	"github.com/cometmq/cometmq/handlers/frame"
	"github.com/cometmq/cometmq/handlers/place"
	"github.com/cometmq/cometmq/service/catalog"
)

// exchange is one client request on its way through the gateway.
type exchange struct {
	g *Gateway
	c *frame.Call
	// requestID is read once, since parts are sent in parallel.
	requestID string
	placed    *placement
	// topic is nil if the path has none or the catalog lacks it.
	topic    *catalog.Topic
	keepBody sync.Once
}

func (g *Gateway) newExchange(c *frame.Call) *exchange {
	x := &exchange{g: g, c: c, requestID: c.RequestID()}
	x.look()
	return x
}

// look takes the current catalog.
func (x *exchange) look() {
	if x.placed = x.g.placement(); x.c.Topic != "" {
		x.topic = x.placed.view.Topic(x.c.Topic)
	}
}

func (x *exchange) refresh(broker string) {
	x.g.opts.Catalog.Refresh(x.c.Context(), broker)
	x.look()
}

// Brokers implements place.Cluster. A broker that is down and holds no topic is not missed.
func (x *exchange) Brokers() []string {
	if x.topic != nil && !x.topic.System && len(x.topic.Brokers) > 0 {
		return x.topic.Brokers
	}
	names := slices.Clone(x.placed.brokers())
	directory := x.g.opts.Directory()
	for _, name := range directory.Names {
		if directory.Broker(name).Master.Usable() {
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		return []string{x.g.opts.CatalogBroker}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Knows implements place.Cluster.
func (x *exchange) Knows(broker string) bool {
	return slices.Contains(x.g.opts.Directory().Names, broker) || slices.Contains(x.placed.brokers(), broker) || broker == x.g.opts.CatalogBroker
}

// Ask implements place.Cluster.
func (x *exchange) Ask(parts ...place.Part) []place.Answer { return answersOf(x.ask(parts)) }

func answersOf(replies []*reply) []place.Answer {
	answers := make([]place.Answer, len(replies))
	for i, r := range replies {
		answers[i] = r.Answer
	}
	return answers
}

// ask sends parts in parallel and reads their answers.
func (x *exchange) ask(parts []place.Part) []*reply {
	ctx := x.context()
	replies := make([]*reply, len(parts))
	var asking sync.WaitGroup
	for i, part := range parts {
		asking.Go(func() {
			replies[i] = x.deliver(ctx, part).whole()
			replies[i].Part = part
		})
	}
	asking.Wait()
	return replies
}

// context is the call's own, or for one that asks to be held, one that a stop ends too.
func (x *exchange) context() context.Context {
	if askedWait(x.c.R.URL.RawQuery) > 0 {
		return x.c.PollContext()
	}
	return x.c.Context()
}

func (x *exchange) relay(r *reply) error { return relay(x.c, r) }

func (x *exchange) outbound(part place.Part) *outbound {
	o := newOutbound(x.c, x.requestID, part, x.g.opts.Timeout())
	// A replica's own status and settings must be reachable when its catalog is stuck.
	if x.c.Route.Place.Kind != place.KindNamed || x.c.Topic != "" || x.c.Group != "" {
		o.header[place.CatalogHeader] = x.placed.version
	}
	return o
}

// queryWithout returns a copy of the query that lacks some parameters.
func (x *exchange) queryWithout(names ...string) url.Values {
	query := x.c.Query.Values()
	for _, name := range names {
		delete(query, name)
	}
	return query
}

func (x *exchange) unplaced() bool { return x.c.Topic != "" && x.topic == nil }
