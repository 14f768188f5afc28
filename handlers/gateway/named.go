package gateway

import (
	"slices"
	"strconv"
	"time"

	"github.com/cometmq/cometmq/handlers/frame"
	"github.com/cometmq/cometmq/handlers/place"
	"github.com/cometmq/cometmq/namesrv"
	"github.com/cometmq/cometmq/openapi/wire"
)

func (x *exchange) byID() error {
	rule := x.c.Route.Place
	broker, ok := rule.BrokerOf(x.c.Param(rule.IDParam))
	if !ok || !x.Knows(broker) && !x.mayYetRegister(broker) {
		broker = ""
	}
	return x.relay(x.deliver(x.context(), place.Part{Broker: broker}))
}

// mayYetRegister reports whether an unknown broker has only just left, as in a restart.
func (x *exchange) mayYetRegister(broker string) bool {
	return x.g.opts.Directory().JustLeft(broker, time.Now().Add(-x.g.opts.MasterWait()))
}

func (x *exchange) named() error {
	broker := namedBroker(x.c)
	switch brokers := x.Brokers(); {
	case broker != "" && !x.Knows(broker) && !x.mayYetRegister(broker):
		return wire.CodeBrokerNotExist.Errorf("there is no broker %.130q; GET /v1/cluster lists them", broker)
	case broker == "" && x.unplaced():
		return x.relay(x.toUnplaced(x.context(), place.Part{}))
	case broker == "" && len(brokers) > 1:
		return wire.Invalid("this lives on several brokers, %q; say which with ?broker=", brokers)
	case broker == "":
		broker = brokers[0]
	}
	ctx := x.context()
	if id := namedReplica(x.c); id != 0 {
		replicas := x.g.opts.Directory().Broker(broker).Replicas
		i := slices.IndexFunc(replicas, func(e namesrv.Endpoint) bool { return e.ID == id })
		only := x.c.Route.Place.Replica == place.OnlyNamed
		if i < 0 && only {
			return wire.CodeBrokerNotExist.Errorf("broker %s has no registered replica %d; GET /v1/cluster lists them", broker, id)
		}
		if i >= 0 && (only || replicas[i].Health == namesrv.Online) {
			r := x.try(ctx, broker, replicas[i], x.outbound(place.Part{}))
			if only && r.masterless() {
				return wire.CodeServiceNotAvailable.Errorf("replica %d of broker %s cannot be reached; try again, and see GET /v1/cluster", id, broker)
			}
			if only || !r.declined() {
				return x.relay(r)
			}
		}
	}
	return x.relay(x.deliver(ctx, place.Part{Broker: broker}))
}

func namedBroker(c *frame.Call) string {
	if broker := c.Param("broker"); broker != "" {
		return broker
	}
	if given := c.Query.Strings("broker"); len(given) > 0 {
		return given[0]
	}
	return ""
}

// namedReplica returns 0 for the master, whose handler also refuses a brokerId that is no number.
func namedReplica(c *frame.Call) uint64 {
	given := c.Query.Strings("brokerId")
	if c.Route.Place.Replica == place.Master || len(given) == 0 {
		return 0
	}
	id, err := strconv.ParseUint(given[0], 10, 63)
	if err != nil {
		return 0
	}
	return id
}
