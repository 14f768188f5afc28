package handlers

import (
	"context"
	"net/http"

	"github.com/cometmq/cometmq/handlers/frame"
	"github.com/cometmq/cometmq/handlers/place"
	"github.com/cometmq/cometmq/namesrv"
	"github.com/cometmq/cometmq/openapi/wire"
)

// NameServer serves a name server's route tables.
type NameServer struct {
	Table *namesrv.Table
	KV    *namesrv.KV
	// Refresh brings the table up to the catalog, so that a lookup shows what has been answered.
	Refresh       func(ctx context.Context)
	OrderMessages func() bool
	CatalogBroker string
}

func (h *NameServer) routes() []frame.Route {
	return []frame.Route{
		{
			Method: http.MethodGet, Path: "/v1/topics/{topic}/route", Code: 105, Query: []string{"zone"},
			Lane: frame.LaneAdmin, Need: frame.NeedTopic, Place: place.NameServer(), Handle: h.route,
		},
		{
			Method: http.MethodGet, Path: "/v1/cluster", Code: 106,
			Lane: frame.LaneAdmin, Need: frame.NeedAdmin, Place: place.NameServer(), Handle: h.cluster,
		},
		{
			Method: http.MethodGet, Path: "/v1/namesrv/topics", Code: 206, Query: []string{"max", "cursor"},
			Lane: frame.LaneAdmin, Need: frame.NeedAdmin, Place: place.NameServer(), Handle: h.topics,
		},
		{
			Method: http.MethodDelete, Path: "/v1/namesrv/topics/{topic}", Code: 216,
			Lane: frame.LaneAdmin, Need: frame.NeedAdmin, Place: place.NameServer(), Handle: h.deleteRoute,
		},
	}
}

func (h *NameServer) refresh(c *frame.Call) {
	c.Park()
	h.Refresh(c.Context())
}

// @ID			getTopicRoute
// @Summary		Look up a topic's queues and brokers
// @Description	As the brokers have registered them. Clients need no route: any name server forwards their requests.
// @Tags		Cluster
// @Param		zone	query		string	false	"Keep this zone's brokers, and those without a master"
// @Success		200		{object}	wire.TopicRoute
// @Router		/v1/topics/{topic}/route [get]
func (h *NameServer) route(c *frame.Call) error {
	zone := c.Query.String("zone")
	if err := c.Query.Err(); err != nil {
		return err
	}
	h.refresh(c)
	route, found := h.Table.Route(c.Topic, zone)
	if !found {
		return wire.CodeTopicNotExist.Errorf("no broker has registered topic %q; create it with PUT /v1/topics/{topic}, or see GET /v1/cluster", c.Topic)
	}
	if h.OrderMessages() {
		route.OrderTopicConf, _ = h.KV.Get(namesrv.OrderTopicNamespace, c.Topic)
	}
	return c.Reply(route)
}

// @ID			getCluster
// @Summary		List the brokers and their replicas
// @Description	With roles, terms and replication lag as of each replica's last heartbeat, which is at most a second old while it is online.
// @Tags		Cluster
// @Success		200	{object}	wire.ClusterInfo
// @Router		/v1/cluster [get]
func (h *NameServer) cluster(c *frame.Call) error {
	h.refresh(c)
	info := h.Table.Cluster()
	info.CatalogBroker = h.CatalogBroker
	return c.Reply(info)
}

// @ID			listRoutedTopics
// @Summary		List the topics that have a route
// @Description	By name, with the system topics, as this name server has them from the brokers.
// @Tags		Cluster
// @Success		200	{object}	wire.RoutedTopicList
// @Router		/v1/namesrv/topics [get]
func (h *NameServer) topics(c *frame.Call) error {
	h.refresh(c)
	topics, page, err := pageByName(c, h.Table.Topics(), func(topic string) string { return topic })
	return c.Result(wire.RoutedTopicList{Topics: topics, Page: page}, err)
}

// @ID			deleteTopicRoute
// @Summary		Drop a topic's route from this name server
// @Description	The topic and its messages stay, and the route returns when a broker next sends its topics. Deleting a topic drops its route by itself.
// @Tags		Cluster
// @Success		204
// @Router		/v1/namesrv/topics/{topic} [delete]
func (h *NameServer) deleteRoute(c *frame.Call) error {
	h.refresh(c)
	h.Table.DeleteTopic(c.Topic)
	return c.NoContent()
}
