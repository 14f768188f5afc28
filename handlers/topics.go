package handlers

import (
	"net/http"

	"github.com/cometmq/cometmq/handlers/frame"
	"github.com/cometmq/cometmq/handlers/place"
	"github.com/cometmq/cometmq/openapi/wire"
	"github.com/cometmq/cometmq/service/catalog"
)

// Topics serves topics' settings and placement. Any broker answers reads from its own copy of the
// catalog, so they go on while the catalog's broker is down.
type Topics struct {
	Catalog *catalog.Service
}

func (h *Topics) routes() []frame.Route {
	return []frame.Route{
		{
			Method: http.MethodGet, Path: "/v1/topics", Code: 21, Query: catalogListQuery,
			Lane: frame.LaneAdmin, Need: frame.NeedAccount, Place: place.AnyBroker(), Handle: h.list,
		},
		{
			Method: http.MethodGet, Path: "/v1/system-topics", Code: 305, Query: catalogListQuery,
			Lane: frame.LaneAdmin, Need: frame.NeedAccount, Place: place.AnyBroker(), Handle: h.listSystem,
		},
		{
			Method: http.MethodPut, Path: "/v1/topics/{topic}", Code: 17, Query: []string{"force"},
			Lane: frame.LaneAdmin, Need: frame.NeedAdmin, Place: place.Catalog(), Handle: h.put,
		},
		{
			Method: http.MethodGet, Path: "/v1/topics/{topic}", Code: 9000,
			Lane: frame.LaneAdmin, Need: frame.NeedTopic, Place: place.AnyBroker(), Handle: h.get,
		},
		{
			Method: http.MethodDelete, Path: "/v1/topics/{topic}", Code: 215,
			Lane: frame.LaneAdmin, Need: frame.NeedAdmin, Place: place.Catalog(), Handle: h.delete,
		},
		{
			Method: http.MethodGet, Path: "/v1/topics/{topic}/groups", Code: 300, Query: catalogListQuery,
			Lane: frame.LaneAdmin, Need: frame.NeedRead, Place: place.AnyBroker(), Handle: h.groups,
		},
		{
			Method: http.MethodDelete, Path: "/v1/brokers/{broker}/topics", Code: 9001, Query: []string{"force"},
			Lane: frame.LaneAdmin, Need: frame.NeedAdmin, Place: place.Catalog(), Handle: h.removeBroker,
		},
	}
}

// @ID			listTopics
// @Summary		List topics
// @Description	By name, without the system topics. An account sees those that it may read.
// @Tags		Topics
// @Param		search	query		string	false	"Keep the names that contain this, in any letter case"
// @Success		200		{object}	wire.TopicList
// @Router		/v1/topics [get]
func (h *Topics) list(c *frame.Call) error { return h.listOfKind(c, false) }

// @ID			listSystemTopics
// @Summary		List system topics
// @Description	The template TBW102, and each group's retry and dead-letter topic.
// @Tags		Topics
// @Param		search	query		string	false	"Keep the names that contain this, in any letter case"
// @Success		200		{object}	wire.TopicList
// @Router		/v1/system-topics [get]
func (h *Topics) listSystem(c *frame.Call) error { return h.listOfKind(c, true) }

func (h *Topics) listOfKind(c *frame.Call, system bool) error {
	q, err := catalogQuery(c, c.MayRead)
	if err != nil {
		return err
	}
	return c.Result(h.Catalog.View().ListTopics(q, system))
}

// @ID			putTopic
// @Summary		Create or change a topic
// @Description	Fields left out keep their values; a new topic has 16 queues on each broker. A change of queues or brokers that would strand unfinished messages, or move keys under an ordered backlog, is a 409.
// @Tags		Topics
// @Param		force	query		bool				false	"Make the change whatever the backlog"
// @Param		request	body		wire.TopicChange	true	"The fields to set"
// @Success		200		{object}	wire.Topic
// @Router		/v1/topics/{topic} [put]
func (h *Topics) put(c *frame.Call) error {
	force := c.Query.Bool("force")
	if err := c.Query.Err(); err != nil {
		return err
	}
	var change wire.TopicChange
	if err := c.Decode(&change); err != nil {
		return err
	}
	c.Park()
	topic, err := h.Catalog.PutTopic(c.Context(), c.Topic, change, force)
	if err != nil {
		return err
	}
	return c.Reply(topic.Topic)
}

// @ID			getTopic
// @Summary		Get a topic's settings
// @Tags		Topics
// @Success		200	{object}	wire.Topic
// @Router		/v1/topics/{topic} [get]
func (h *Topics) get(c *frame.Call) error {
	topic, err := h.Catalog.View().FindTopic(c.Topic)
	if err != nil {
		return err
	}
	return c.Reply(topic.Topic)
}

// @ID			deleteTopic
// @Summary		Delete a topic
// @Description	Its messages and subscriptions go with it, on every broker. A topic made later under the same name starts empty.
// @Tags		Topics
// @Success		204
// @Router		/v1/topics/{topic} [delete]
func (h *Topics) delete(c *frame.Call) error {
	c.Park()
	if err := h.Catalog.DeleteTopic(c.Context(), c.Topic); err != nil {
		return err
	}
	return c.NoContent()
}

// @ID			listTopicGroups
// @Summary		List the groups that consume a topic
// @Description	Those with a subscription, and those that pull it.
// @Tags		Topics
// @Param		search	query		string	false	"Keep the names that contain this, in any letter case"
// @Success		200		{object}	wire.TopicGroupList
// @Router		/v1/topics/{topic}/groups [get]
func (h *Topics) groups(c *frame.Call) error {
	q, err := catalogQuery(c, c.MayConsume)
	if err != nil {
		return err
	}
	return c.Result(h.Catalog.View().ListGroupsOfTopic(c.Topic, q))
}

// @ID			removeBrokerFromTopics
// @Summary		Take a broker out of every topic
// @Description	One change, which also drains the broker. A topic that is on no other broker moves to all the others. Like a change of one topic's brokers, it is a 409 while it would strand messages or move keys under an ordered backlog.
// @Tags		Topics
// @Param		force	query	bool	false	"Make the change whatever the backlog, or though the broker is down"
// @Success		204
// @Router		/v1/brokers/{broker}/topics [delete]
func (h *Topics) removeBroker(c *frame.Call) error {
	force := c.Query.Bool("force")
	if err := c.Query.Err(); err != nil {
		return err
	}
	c.Park()
	if err := h.Catalog.RemoveBroker(c.Context(), c.Param("broker"), force); err != nil {
		return err
	}
	return c.NoContent()
}
