// Package gateway takes each request to the brokers that its route's placement
// names. It forwards bytes and never redirects. On a name server that is
// Gateway; on a broker, Local hands requests from a follower to its master.
package gateway

import (
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cometmq/cometmq/handlers/frame"
	"github.com/cometmq/cometmq/handlers/place"
	"github.com/cometmq/cometmq/namesrv"
	"github.com/cometmq/cometmq/openapi/wire"
	"github.com/cometmq/cometmq/service/catalog"
)

// Catalog is a name server's copy of the catalog.
type Catalog interface {
	View() *catalog.View
	// Await returns a 503 if there is no copy yet and none arrives shortly.
	Await(ctx context.Context) error
	// Refresh fetches what a broker has and the copy lacks, if the broker is up.
	Refresh(ctx context.Context, broker string)
}

// Options configure a Gateway.
type Options struct {
	// Transport reaches brokers, adding the cluster secret.
	Transport     http.RoundTripper
	Directory     func() *namesrv.Directory
	Catalog       Catalog
	CatalogBroker string
	// MasterWait is how long after a broker lost its master requests are held for the next one.
	MasterWait func() time.Duration
	// Timeout is how long a broker may take to answer, on top of the request's own wait.
	Timeout func() time.Duration
}

// Gateway places a name server's requests.
type Gateway struct {
	opts   Options
	probes *probes
	// turns are shared by hash, so that two topics used in step do not each stick to one broker.
	turns  [256]atomic.Uint32
	seed   maphash.Seed
	placed atomic.Pointer[placement]
}

// placement is what is worth working out once per catalog version.
type placement struct {
	view    *catalog.View
	version []string // the header's value
	// brokers lists those that hold a topic.
	brokers func() []string
}

// New returns a gateway, which Close stops.
func New(opts Options) *Gateway {
	g := &Gateway{opts: opts, seed: maphash.MakeSeed()}
	g.probes = newProbes(g)
	return g
}

// Close ends the probes that outlive their polls.
func (g *Gateway) Close() { g.probes.close() }

// Waiting says which broker the gateway needs before it can serve, or returns
// nil. One is enough, except while the name server is starting.
func (g *Gateway) Waiting(starting bool) error {
	directory := g.opts.Directory()
	hasMaster := func(name string) bool { return directory.Broker(name).Master.Usable() }
	if !slices.ContainsFunc(directory.Names, hasMaster) {
		return errors.New("waiting for a broker with a master")
	}
	for _, name := range g.placement().brokers() {
		if starting && !hasMaster(name) {
			return fmt.Errorf("waiting for broker %s to register", name)
		}
	}
	return nil
}

// Routes returns a name server's route table: each route that a broker answers is forwarded.
func (g *Gateway) Routes(table []frame.Route) []frame.Route {
	routes := slices.Clone(table)
	for i, route := range routes {
		switch kind := route.Place.Kind; {
		case kind == place.KindHere && route.Need == frame.NeedPeer:
			routes[i].Handle = func(*frame.Call) error {
				return wire.CodePathNotFound.Errorf("this is a name server, and %s is a broker's route", route.Path)
			}
		case kind != place.KindHere && kind != place.KindNameServer:
			routes[i].Handle = g.handle
		}
	}
	return routes
}

func (g *Gateway) handle(c *frame.Call) error {
	c.Park()
	if err := g.opts.Catalog.Await(c.Context()); err != nil {
		return err
	}
	x := g.newExchange(c)
	rule := c.Route.Place
	if c.Topic != "" && x.topic == nil && rule.Kind != place.KindCatalog {
		x.refresh(g.opts.CatalogBroker)
	}
	switch rule.Kind {
	case place.KindNamed:
		return x.named()
	case place.KindByID:
		return x.byID()
	case place.KindSplit:
		return x.split()
	case place.KindPaged:
		return x.paged()
	case place.KindPoll:
		return x.poll()
	case place.KindStream:
		return x.stream()
	default:
		return x.relay(x.deliver(x.context(), place.Part{}))
	}
}

func (g *Gateway) placement() *placement {
	view := g.opts.Catalog.View()
	if p := g.placed.Load(); p != nil && p.view == view {
		return p
	}
	p := &placement{view: view, version: []string{view.Version().String()}}
	p.brokers = sync.OnceValue(func() (names []string) {
		for topic := range view.Topics() {
			for _, name := range topic.Brokers {
				if !slices.Contains(names, name) {
					names = append(names, name)
				}
			}
		}
		return names
	})
	g.placed.Store(p)
	return p
}

// nextTurn counts the requests of one route, topic and group.
func (g *Gateway) nextTurn(c *frame.Call) int {
	hash := maphash.String(g.seed, c.Topic) + 31*maphash.String(g.seed, c.Group) + uint64(c.Route.Code)
	return int(g.turns[hash%uint64(len(g.turns))].Add(1) & (1<<31 - 1))
}
