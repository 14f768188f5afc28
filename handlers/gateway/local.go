package gateway

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/cometmq/cometmq/handlers/frame"
	"github.com/cometmq/cometmq/handlers/peer"
	"github.com/cometmq/cometmq/handlers/place"
	"github.com/cometmq/cometmq/openapi/wire"
	"github.com/cometmq/cometmq/service/catalog"
)

// followerHeader marks a request that a follower has forwarded, which is not forwarded again.
const followerHeader = "Cometmq-Follower"

// Local places the requests that reach one replica of a broker.
type Local struct {
	Broker    string
	ReplicaID uint64
	// HasNameServer says that the process is its own name server.
	HasNameServer bool
	// Master returns self if this replica answers for the broker, and otherwise
	// the master's address, or "" while there is none.
	Master func() (address string, self bool)
	// Behind, if set, says that this replica is still being filled, so that the master serves its pulls.
	Behind    func() bool
	Transport http.RoundTripper
	// MasterWait and Timeout are as in Options.
	MasterWait, Timeout func() time.Duration
}

// Routes returns a broker's route table: a follower forwards what only a master
// may answer, and a request that names another broker is refused.
func (l *Local) Routes(table []frame.Route) []frame.Route {
	routes := make([]frame.Route, len(table))
	for i, route := range table {
		switch kind, handle := route.Place.Kind, route.Handle; {
		case kind == place.KindNameServer && !l.HasNameServer:
			route.Handle = func(*frame.Call) error {
				return wire.CodePathNotFound.Errorf("this is a broker; send %s %s to a name server", route.Method, route.Path)
			}
		case kind != place.KindHere && kind != place.KindNameServer:
			route.Handle = func(c *frame.Call) error { return l.handle(c, handle) }
		}
		routes[i] = route
	}
	return routes
}

func (l *Local) handle(c *frame.Call, answer func(*frame.Call) error) error {
	if rule := c.Route.Place; rule.Kind == place.KindNamed {
		if broker := namedBroker(c); broker != "" && broker != l.Broker {
			return wire.CodeBrokerNotExist.Errorf("there is no broker %.130q here: this is %s", broker, l.Broker)
		}
		id := namedReplica(c)
		if rule.Replica == place.OnlyNamed && id != 0 && id != l.ReplicaID {
			return wire.CodeBrokerNotExist.Errorf("there is no replica %d here: this is replica %d of %s", id, l.ReplicaID, l.Broker)
		}
		if rule.Replica == place.OnlyNamed || rule.Replica == place.PreferNamed && (l.Behind == nil || !l.Behind()) {
			return answer(c)
		}
	}
	if _, self := l.Master(); self {
		return answer(c)
	}
	return l.forward(c, answer)
}

// forward hands a call to the master, waiting out an election that this replica may win.
func (l *Local) forward(c *frame.Call, answer func(*frame.Call) error) error {
	c.Park()
	c.KeepBody() // the master may refuse before the transport has read all of it
	ctx := c.Context()
	if askedWait(c.R.URL.RawQuery) > 0 || c.Route.Place.Kind == place.KindStream {
		ctx = c.PollContext()
	}
	o := newOutbound(c, c.RequestID(), place.Part{}, l.Timeout())
	o.header.Set(followerHeader, "1")
	for _, name := range []string{place.CatalogHeader, place.ProbeHeader} {
		if values := c.R.Header[name]; values != nil {
			o.header[name] = values
		}
	}
	for deadline := time.Now().Add(l.MasterWait()); ; pause(ctx, retryPause) {
		address, self := l.Master()
		if self {
			return answer(c)
		}
		if len(c.R.Header[followerHeader]) > 0 {
			return wire.CodeNotMaster.Errorf("broker %s is changing its master, and nothing changed; try again", l.Broker)
		}
		if address != "" && ctx.Err() == nil {
			r := l.send(ctx, o, address)
			if !r.masterless() || o.upload != nil {
				return l.relay(ctx, c, r)
			}
		}
		// A gateway learns of the next master at once, and does its own waiting.
		if ctx.Err() != nil || time.Now().After(deadline) || place.Forwarded(c.R) {
			return peer.NoMaster(l.Broker)
		}
	}
}

// deposedGrace lets a master that has handed over finish its answers.
const deposedGrace = 3 * time.Second

// send gives up on a master that was replaced and stays silent, as a paused or cut-off one does.
func (l *Local) send(ctx context.Context, o *outbound, address string) *reply {
	responsive, giveUp := context.WithCancel(context.Background())
	answered := make(chan struct{})
	defer close(answered)
	go func() {
		check := time.NewTicker(deposedGrace)
		defer check.Stop()
		for deposed := false; ; {
			select {
			case <-answered:
				return
			case <-check.C:
			}
			if current, _ := l.Master(); deposed && current != address {
				giveUp()
			} else {
				deposed = current != address
			}
		}
	}()
	return o.send(ctx, l.Transport, l.Broker, address, responsive)
}

func (l *Local) relay(ctx context.Context, c *frame.Call, r *reply) error {
	if revoked, ok := errors.AsType[*wire.Error](context.Cause(ctx)); ok && !r.OK() {
		return revoked
	}
	return relay(c, r)
}

// CatchUp is a broker's hook that holds a forwarded request until the catalog is
// as new as the gateway's, or answers 503. It comes before access control,
// since accounts are in the catalog.
func CatchUp(secret peer.Secret, reach func(context.Context, catalog.Version) error) func(http.Handler) http.Handler {
	catchUp := func(r *http.Request) error {
		if !secret.Admits(r) {
			return wire.CodeServiceNotAvailable.Errorf("this broker does not trust the gateway; give both the same clusterSecret")
		}
		version, err := catalog.ParseVersion(r.Header.Get(place.CatalogHeader))
		if err != nil {
			return err
		}
		return reach(r.Context(), version)
	}
	return func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if place.Forwarded(r) {
				if err := catchUp(r); err != nil {
					frame.WriteError(w, err)
					return
				}
			}
			next.ServeHTTP(w, r)
		})
	}
}
