package handlers

import (
	"net/http"

	"github.com/cometmq/cometmq/handlers/frame"
	"github.com/cometmq/cometmq/handlers/place"
	_ "github.com/cometmq/cometmq/openapi/wire" // for the annotations
	"github.com/cometmq/cometmq/service/delay"
	"github.com/cometmq/cometmq/service/lookup"
)

// Delays serves the messages that wait for their time.
type Delays struct {
	Timers *delay.Service
	Lookup *lookup.Service
	// ReplyBytes bounds a page.
	ReplyBytes func() int64
}

func (h *Delays) routes() []frame.Route {
	return []frame.Route{
		{
			Method: http.MethodDelete, Path: "/v1/messages/{id}", Code: 370,
			Lane: frame.LaneSend, Need: frame.NeedAccount, Place: byMessageID, Handle: h.cancel,
		},
		{
			Method: http.MethodGet, Path: "/v1/topics/{topic}/scheduled", Code: 9102, Query: []string{"key", "max", "cursor", "bodyEncoding"},
			Lane: frame.LaneQuery, Need: frame.NeedRead, Place: place.Paged("messages", "deliverAt", place.Ascending), Handle: h.list,
		},
		{
			Method: http.MethodGet, Path: "/v1/brokers/{broker}/delay-offsets", Code: 45,
			Lane: frame.LaneAdmin, Need: frame.NeedAdmin, Place: place.Named(), Handle: h.offsets,
		},
	}
}

// @ID			cancelMessage
// @Summary		Cancel a scheduled message
// @Description	It is then never delivered. Once it has fallen due the answer is a 409. It needs PUB on the topic, and SUB too for another account's message.
// @Tags		Delays
// @Success		204
// @Router		/v1/messages/{id} [delete]
func (h *Delays) cancel(c *frame.Call) error {
	id, err := idToSettle(c, h.Lookup)
	if err != nil {
		return err
	}
	if err := h.Timers.Cancel(c.Context(), id); err != nil {
		return err
	}
	return c.NoContent()
}

// @ID			listScheduledMessages
// @Summary		List a topic's delayed messages
// @Description	Those that still wait, soonest first.
// @Tags		Delays
// @Param		key	query		string	false	"One of the message's keys"
// @Success		200	{object}	wire.MessageList
// @Router		/v1/topics/{topic}/scheduled [get]
func (h *Delays) list(c *frame.Call) error {
	page, cursor := messagePage(c, h.ReplyBytes())
	key := c.Query.String("key")
	if err := c.Query.Err(); err != nil {
		return err
	}
	return answerEncoded(c)(h.Timers.List(c.Topic, key, cursor, page))
}

// @ID			getDelayOffsets
// @Summary		Get the progress of delayed delivery
// @Description	For each level and in all: how many messages wait on a broker, and how many have fallen due.
// @Tags		Delays
// @Success		200	{object}	wire.DelayOffsets
// @Router		/v1/brokers/{broker}/delay-offsets [get]
func (h *Delays) offsets(c *frame.Call) error {
	return c.Result(h.Timers.Offsets())
}
