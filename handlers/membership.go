package handlers

import (
	"net/http"
	"slices"
	"time"

	"github.com/cometmq/cometmq/handlers/frame"
	"github.com/cometmq/cometmq/handlers/peer"
	"github.com/cometmq/cometmq/handlers/place"
	"github.com/cometmq/cometmq/openapi/wire"
	"github.com/cometmq/cometmq/service/catalog"
)

// Membership changes what a broker tells name servers about itself.
type Membership struct {
	Catalog  *catalog.Service
	Reporter *peer.Reporter
	// Changed has the broker registered again.
	Changed func()
}

func (h *Membership) routes() []frame.Route {
	return []frame.Route{
		{
			Method: http.MethodPut, Path: "/v1/brokers/{broker}/drain", Code: 205,
			Lane: frame.LaneAdmin, Need: frame.NeedAdmin, Place: place.Catalog(), Handle: h.drain,
		},
		{
			Method: http.MethodDelete, Path: "/v1/brokers/{broker}/drain", Code: 327,
			Lane: frame.LaneAdmin, Need: frame.NeedAdmin, Place: place.Catalog(), Handle: h.undrain,
		},
		{
			Method: http.MethodPost, Path: "/v1/brokers/{broker}/filter-servers", Code: 301,
			Lane: frame.LaneAdmin, Need: frame.NeedAdmin, Place: place.Named(), Handle: h.addFilterServer,
		},
	}
}

// @ID			drainBroker
// @Summary		Drain a broker
// @Description	Wipes the write permission in its routes, on every name server and for good. New topics and sends without a key go to the other brokers. Keys keep their queues until their topics leave the broker.
// @Tags		Cluster
// @Success		200	{object}	wire.DrainedBroker
// @Router		/v1/brokers/{broker}/drain [put]
func (h *Membership) drain(c *frame.Call) error {
	if err := c.RefuseFields(); err != nil {
		return err
	}
	c.Park()
	drained := wire.DrainedBroker{Broker: c.Param("broker")}
	if err := h.Catalog.SetDrained(c.Context(), drained.Broker, true); err != nil {
		return err
	}
	for topic := range h.Catalog.View().Topics() {
		if !topic.System && slices.Contains(topic.Brokers, drained.Broker) {
			drained.TopicCount++
		}
	}
	return c.Reply(drained)
}

// @ID			undrainBroker
// @Summary		Give a drained broker its write permission back
// @Tags		Cluster
// @Success		204
// @Router		/v1/brokers/{broker}/drain [delete]
func (h *Membership) undrain(c *frame.Call) error {
	c.Park()
	if err := h.Catalog.SetDrained(c.Context(), c.Param("broker"), false); err != nil {
		return err
	}
	return c.NoContent()
}

// @ID			registerFilterServer
// @Summary		Announce a filter server
// @Description	Routes show the address for 30 seconds. Nothing is launched or called: brokers filter by themselves.
// @Tags		Cluster
// @Param		request	body		wire.FilterServer	true	"The filter server"
// @Success		200		{object}	wire.FilterServerLease
// @Router		/v1/brokers/{broker}/filter-servers [post]
func (h *Membership) addFilterServer(c *frame.Call) error {
	var server wire.FilterServer
	if err := c.Decode(&server); err != nil {
		return err
	}
	expires, err := h.Reporter.AddFilterServer(time.Now(), server.Address)
	if err != nil {
		return err
	}
	h.Changed()
	return c.Reply(wire.FilterServerLease{Broker: c.Param("broker"), Address: server.Address, ExpiresAt: wire.TimeOf(expires)})
}
