package handlers

import (
	"cmp"
	"net/http"

	"github.com/cometmq/cometmq/handlers/frame"
	"github.com/cometmq/cometmq/handlers/place"
	"github.com/cometmq/cometmq/openapi/wire"
	"github.com/cometmq/cometmq/service/lookup"
	"github.com/cometmq/cometmq/service/message"
)

// Messages finds stored messages.
type Messages struct {
	Lookup *lookup.Service
	// ReplyBytes bounds a page.
	ReplyBytes func() int64
}

var byMessageID = place.ByID("id", message.BrokerOf)

func (h *Messages) routes() []frame.Route {
	return []frame.Route{
		{
			Method: http.MethodGet, Path: "/v1/messages/{id}", Code: 33, Query: []string{"bodyEncoding"},
			Lane: frame.LaneQuery, Need: frame.NeedAccount, Place: byMessageID, Handle: h.get,
		},
		{
			Method: http.MethodGet, Path: "/v1/messages/{id}/body", Code: 9101, Query: []string{"bodyEncoding"},
			Lane: frame.LaneQuery, Need: frame.NeedAccount, Place: byMessageID, Handle: h.body,
		},
		{
			Method: http.MethodGet, Path: "/v1/topics/{topic}/messages", Code: 12, Query: []string{"key", "from", "to", "max", "cursor", "bodyEncoding"},
			Lane: frame.LaneQuery, Need: frame.NeedRead, Place: place.Paged("messages", "queuedAt|storedAt", place.Descending), Handle: h.search,
		},
	}
}

// @ID			getMessage
// @Summary		Get a message by its id
// @Description	Also one that is delayed, cancelled or in a transaction. Nothing is consumed.
// @Tags		Messages
// @Success		200	{object}	wire.MessageDetail
// @Router		/v1/messages/{id} [get]
func (h *Messages) get(c *frame.Call) error {
	format := messageFormat(c)
	if err := c.Query.Err(); err != nil {
		return err
	}
	id, err := h.Lookup.Resolve(c.Param("id"), c.MayRead)
	if err != nil {
		return err
	}
	return answerEncoded(c)(h.Lookup.Message(id, format))
}

// @ID			getMessageBody
// @Summary		Get a message's bare body
// @Description	The exact bytes, with the Content-Type of a raw send. A JSON body is its text as it was sent. bodyEncoding changes nothing here.
// @Tags		Messages
// @Produce		*/*
// @Success		200	{file}	binary
// @Router		/v1/messages/{id}/body [get]
func (h *Messages) body(c *frame.Call) error {
	if messageFormat(c); c.Query.Err() != nil {
		return c.Query.Err()
	}
	id, err := h.Lookup.Resolve(c.Param("id"), c.MayRead)
	if err != nil {
		return err
	}
	body, contentType, err := h.Lookup.Body(id)
	if err != nil {
		return err
	}
	return c.ReplyBytes(contentType, body)
}

// @ID			findMessages
// @Summary		Find a topic's messages by key and time, or browse them
// @Description	Newest first. A delayed or transactional message is found once it is in its queue, by the time at which it got there. Nothing is consumed.
// @Tags		Messages
// @Param		key		query		string	false	"One of the message's keys"
// @Param		from	query		string	false	"The earliest time, inclusive: RFC 3339 or epoch milliseconds"
// @Param		to		query		string	false	"The latest time, inclusive"
// @Success		200		{object}	wire.MessageList
// @Router		/v1/topics/{topic}/messages [get]
func (h *Messages) search(c *frame.Call) error {
	page, cursor := messagePage(c, h.ReplyBytes())
	from, to := c.Query.Time("from"), c.Query.Time("to")
	if to == 0 && c.Query.Has("to") {
		to = wire.Time(1)
	}
	q := lookup.Query{Topic: c.Topic, Key: c.Query.String("key"), FromMs: from.Ms(), ToMs: to.Ms(), Cursor: cursor}
	if err := c.Query.Err(); err != nil {
		return err
	}
	found, err := h.Lookup.Search(q, page)
	return answerEncoded(c)(found, cmp.Or(err, c.Recheck()))
}
