package handlers

import (
	"cmp"
	"encoding/json"
	"net/http"
	"slices"

	"github.com/cometmq/cometmq/handlers/frame"
	"github.com/cometmq/cometmq/handlers/place"
	"github.com/cometmq/cometmq/openapi/wire"
	"github.com/cometmq/cometmq/service/consume"
	"github.com/cometmq/cometmq/service/lookup"
	"github.com/cometmq/cometmq/service/message"
	"github.com/cometmq/cometmq/service/push"
)

// Progress shows how far groups have come, and moves them.
type Progress struct {
	Consume  *consume.Service
	Lookup   *lookup.Service
	Webhooks *push.Webhooks
}

func (h *Progress) routes() []frame.Route {
	addReset := func(sum *wire.ResetResult, next wire.ResetResult) {
		sum.Skipped, sum.Replayed, sum.Estimated = sum.Skipped+next.Skipped, sum.Replayed+next.Replayed, sum.Estimated || next.Estimated
	}
	return []frame.Route{
		{
			Method: http.MethodGet, Path: "/v1/groups/{group}/lag", Code: 208,
			Lane: frame.LaneQuery, Need: frame.NeedGroup, Place: place.All(place.Fold(addGroupLag)), Handle: h.lag,
		},
		{
			Method: http.MethodGet, Path: subscriptionPath + "/pending", Code: 9202, Query: []string{"max", "cursor"},
			Lane: frame.LaneQuery, Need: frame.NeedConsume, Place: place.Paged("messages", "storedAt", place.Ascending), Handle: h.pending,
		},
		{
			Method: http.MethodPost, Path: subscriptionPath + "/reset", Code: 222,
			Lane: frame.LaneAdmin, Need: frame.NeedConsume, Place: place.All(place.Fold(addReset)), Handle: h.reset,
		},
		{
			Method: http.MethodGet, Path: "/v1/messages/{id}/trace", Code: 9203,
			Lane: frame.LaneQuery, Need: frame.NeedAccount, Place: byMessageID, Handle: h.trace,
		},
	}
}

// @ID			getGroupLag
// @Summary		Get what a group has left to do
// @Description	Lag is the unfinished messages that the filters accept, in-flight ones included: in all, by topic and by queue.
// @Tags		Groups
// @Success		200	{object}	wire.GroupLag
// @Router		/v1/groups/{group}/lag [get]
func (h *Progress) lag(c *frame.Call) error {
	lag, err := h.Consume.Lag(c.Group, c.MayRead)
	for i := range lag.Subscriptions {
		lag.Subscriptions[i].Webhook = h.Webhooks.Health(c.Group, lag.Subscriptions[i].Topic)
	}
	return c.Result(lag, err)
}

// addGroupLag takes in another broker's answer.
func addGroupLag(sum *wire.GroupLag, next wire.GroupLag) {
	sum.Add(next.LagFigures)
	sum.Queues = append(sum.Queues, next.Queues...)
	slices.SortFunc(sum.Queues, func(a, b wire.QueueLag) int {
		return cmp.Or(cmp.Compare(a.Topic, b.Topic), cmp.Compare(a.Broker, b.Broker), cmp.Compare(a.QueueID, b.QueueID))
	})
	for _, figures := range next.Subscriptions {
		i, found := slices.BinarySearchFunc(sum.Subscriptions, figures.Topic, func(s wire.SubscriptionLag, topic string) int {
			return cmp.Compare(s.Topic, topic)
		})
		if found {
			sum.Subscriptions[i].Add(figures)
		} else {
			sum.Subscriptions = slices.Insert(sum.Subscriptions, i, figures)
		}
	}
}

// @ID			listPending
// @Summary		List the messages that are in flight or retrying
// @Description	Oldest first, each with a receipt with which an operator can ack or nack it.
// @Tags		Receiving
// @Success		200	{object}	wire.PendingList
// @Router		/v1/groups/{group}/topics/{topic}/pending [get]
func (h *Progress) pending(c *frame.Call) error {
	page := c.Query.Page()
	if err := c.Query.Err(); err != nil {
		return err
	}
	return c.Result(h.Consume.Pending(c.Group, c.Topic, page))
}

// @ID			resetOffsets
// @Summary		Move a group's position in a topic
// @Description	Voids the leases, and works while consumers run. Going back keeps older unfinished messages. Scheduled messages and dead letters are spared.
// @Tags		Receiving
// @Param		request	body		wire.ResetRequest	true	"Where to"
// @Success		200		{object}	wire.ResetResult
// @Router		/v1/groups/{group}/topics/{topic}/reset [post]
func (h *Progress) reset(c *frame.Call) error {
	var req wire.ResetRequest
	if err := c.Decode(&req); err != nil {
		return err
	}
	c.Park()
	return c.Result(h.Consume.Reset(c.Context(), c.Group, c.Topic, req))
}

// @ID			getMessageTrace
// @Summary		Get a message's history in each group
// @Description	When it was stored and fell due, and each delivery, nack, ack and dead letter. It needs no set-up and lasts as long as the log.
// @Tags		Messages
// @Success		200	{object}	wire.Trace
// @Router		/v1/messages/{id}/trace [get]
func (h *Progress) trace(c *frame.Call) error {
	id, err := h.Lookup.Resolve(c.Param("id"), c.MayRead)
	if err != nil {
		return err
	}
	encoded, err := h.Lookup.Message(id, message.Base64)
	if err != nil {
		return err
	}
	var detail wire.MessageDetail
	if err := json.Unmarshal(encoded, &detail); err != nil {
		return err
	}
	return c.Result(h.Consume.Trace(&detail, c.MayConsume))
}
