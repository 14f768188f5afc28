package handlers

import (
	"net/http"

	"github.com/cometmq/cometmq/handlers/frame"
	"github.com/cometmq/cometmq/handlers/place"
	"github.com/cometmq/cometmq/openapi/wire"
	"github.com/cometmq/cometmq/service/catalog"
)

const subscriptionPath = "/v1/groups/{group}/topics/{topic}"

// Subscriptions serves the ties between groups and topics.
type Subscriptions struct {
	Catalog *catalog.Service
}

func (h *Subscriptions) routes() []frame.Route {
	return []frame.Route{
		{
			Method: http.MethodGet, Path: "/v1/groups/{group}/topics", Code: 9020, Query: catalogListQuery,
			Lane: frame.LaneConsumer, Need: frame.NeedGroup, Place: place.AnyBroker(), Handle: h.list,
		},
		{
			Method: http.MethodPut, Path: subscriptionPath, Code: 9021, Audited: true,
			Lane: frame.LaneConsumer, Need: frame.NeedConsume, Place: place.Catalog(), Handle: h.put,
		},
		{
			Method: http.MethodGet, Path: subscriptionPath, Code: 9022,
			Lane: frame.LaneConsumer, Need: frame.NeedConsume, Place: place.AnyBroker(), Handle: h.get,
		},
		{
			Method: http.MethodDelete, Path: subscriptionPath, Code: 9023, Audited: true,
			Lane: frame.LaneConsumer, Need: frame.NeedConsume, Place: place.Catalog(), Handle: h.delete,
		},
	}
}

// @ID			listSubscriptions
// @Summary		List a group's subscriptions
// @Tags		Subscriptions
// @Param		search	query		string	false	"Keep the topics whose names contain this, in any letter case"
// @Success		200		{object}	wire.SubscriptionList
// @Router		/v1/groups/{group}/topics [get]
func (h *Subscriptions) list(c *frame.Call) error {
	q, err := catalogQuery(c, c.MayRead)
	if err != nil {
		return err
	}
	return c.Result(h.Catalog.View().ListSubscriptions(c.Group, q))
}

// @ID			putSubscription
// @Summary		Create or change a subscription
// @Description	Fields left out keep their values. startFrom counts only at creation, and a new filter applies to what is not yet delivered. A missing group or topic is created as on first use. Only an admin may set a webhook.
// @Tags		Subscriptions
// @Param		request	body		wire.SubscriptionChange	true	"The fields to set"
// @Success		200		{object}	wire.Subscription
// @Router		/v1/groups/{group}/topics/{topic} [put]
func (h *Subscriptions) put(c *frame.Call) error {
	var change wire.SubscriptionChange
	if err := c.Decode(&change); err != nil {
		return err
	}
	if change.Webhook != nil && !c.IsAdmin() {
		return wire.CodeNoPermission.Errorf("only an admin may set or remove a webhook; leave webhook out to keep it")
	}
	c.Park()
	sub, err := h.Catalog.PutSubscription(c.Context(), c.Group, c.Topic, change)
	switch {
	case err != nil:
		return err
	case change.Webhook != nil:
		return c.Reply(sub.Subscription)
	}
	return c.Reply(sub.Public())
}

// @ID			getSubscription
// @Summary		Get a subscription
// @Tags		Subscriptions
// @Success		200	{object}	wire.Subscription
// @Router		/v1/groups/{group}/topics/{topic} [get]
func (h *Subscriptions) get(c *frame.Call) error {
	sub, err := h.Catalog.View().FindSubscription(c.Group, c.Topic)
	if err != nil {
		return err
	}
	return c.Reply(sub.Public())
}

// @ID			deleteSubscription
// @Summary		Delete a subscription
// @Description	The group's position, leases and retries on the topic go with it. Its dead letters stay.
// @Tags		Subscriptions
// @Success		204
// @Router		/v1/groups/{group}/topics/{topic} [delete]
func (h *Subscriptions) delete(c *frame.Call) error {
	if sub := h.Catalog.View().Subscription(c.Group, c.Topic); sub != nil && sub.Webhook != nil && !c.IsAdmin() {
		return wire.CodeNoPermission.Errorf("this subscription has a webhook, which only an admin may remove")
	}
	c.Park()
	if err := h.Catalog.DeleteSubscription(c.Context(), c.Group, c.Topic); err != nil {
		return err
	}
	return c.NoContent()
}
