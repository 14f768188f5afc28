package gateway

import (
	"strings"

	"github.com/cometmq/cometmq/handlers/place"
	"github.com/cometmq/cometmq/openapi/wire"
)

// placingAttempts bounds how often a request is placed again because the catalog moved on.
const placingAttempts = 3

// request describes the call to its route's functions.
func (x *exchange) request() (*place.Request, error) {
	c := x.c
	r := &place.Request{Cluster: x, Method: c.R.Method, Header: c.R.Header, Query: c.Query.Values(), Param: c.Param, Topic: x.topic}
	if strings.HasSuffix(c.Route.Path, "/raw") {
		r.Body = c.Body()
		return r, nil
	}
	var err error
	r.Body, err = c.Text()
	return r, err
}

// split serves the routes that look into the request to place it, and those that go to all brokers.
func (x *exchange) split() error {
	rule := x.c.Route.Place
	for attempt := 1; ; attempt++ {
		request, err := x.request()
		var parts []place.Part
		switch {
		case x.unplaced():
		case err != nil:
			parts = place.Whole("")
		case rule.Split != nil:
			if parts, err = rule.Split(request); err != nil {
				return err
			}
		default:
			return x.all(request)
		}

		var replies []*reply
		passOn := len(parts) == 0 || len(parts) == 1 && parts[0].Body == nil
		switch {
		case len(parts) == 0:
			replies = []*reply{x.toUnplaced(x.context(), place.Part{})}
		case passOn:
			replies = []*reply{x.deliver(x.context(), parts[0])}
		default:
			replies = x.ask(parts)
		}
		if broker, misplaced := allMisplaced(replies); misplaced {
			if attempt == placingAttempts {
				return wire.CodeServiceNotAvailable.Errorf("the topic's placement is changing, and nothing was stored; try again")
			}
			x.refresh(broker)
			continue
		}
		if passOn {
			return x.relay(replies[0])
		}
		return x.merge(request, replies, nil)
	}
}

// allMisplaced reports whether a broker with a newer catalog turned its part away and no part took effect.
func allMisplaced(replies []*reply) (broker string, misplaced bool) {
	for _, r := range replies {
		if r.OK() || r.Unknown() {
			return "", false
		}
		if r.code == wire.CodeWrongBroker {
			broker = r.Broker
		}
	}
	return broker, broker != ""
}
