package handlers

import (
	"cmp"
	"math"
	"net/http"

	"github.com/cometmq/cometmq/handlers/frame"
	"github.com/cometmq/cometmq/handlers/place"
	"github.com/cometmq/cometmq/openapi/wire"
	"github.com/cometmq/cometmq/service/consume"
	"github.com/cometmq/cometmq/service/pull"
)

// Pulls serves consumers that keep their own positions.
type Pulls struct {
	Pull    *pull.Service
	Consume *consume.Service
}

func (h *Pulls) routes() []frame.Route {
	const queue, position = "/v1/topics/{topic}/queues/{queueId}", subscriptionPath + "/queues/{queueId}"
	broker := []string{"broker"}
	return []frame.Route{
		{
			Method: http.MethodGet, Path: queue + "/messages", Code: 11,
			Query: []string{"broker", "brokerId", "offset", "max", "waitMs", "tag", "sql", "group", "bodyEncoding"},
			Lane:  frame.LanePull, Need: frame.NeedRead, Place: place.Named().On(place.PreferNamed), Handle: h.pull,
		},
		{
			Method: http.MethodGet, Path: queue + "/offsets/min", Code: 31, Query: broker,
			Lane: frame.LaneQuery, Need: frame.NeedRead, Place: place.Named(), Handle: h.minOffset,
		},
		{
			Method: http.MethodGet, Path: queue + "/offsets/max", Code: 30, Query: broker,
			Lane: frame.LaneQuery, Need: frame.NeedRead, Place: place.Named(), Handle: h.maxOffset,
		},
		{
			Method: http.MethodGet, Path: queue + "/offsets/search", Code: 29, Query: []string{"broker", "time"},
			Lane: frame.LaneQuery, Need: frame.NeedRead, Place: place.Named(), Handle: h.searchOffset,
		},
		{
			Method: http.MethodGet, Path: position + "/offset", Code: 14, Query: broker,
			Lane: frame.LaneConsumer, Need: frame.NeedConsume, Place: place.Named(), Handle: h.offset,
		},
		{
			Method: http.MethodPut, Path: position + "/offset", Code: 15, Query: broker,
			Lane: frame.LaneConsumer, Need: frame.NeedConsume, Place: place.Named(), Handle: h.commit,
		},
		{
			Method: http.MethodPost, Path: position + "/send-back", Code: 36, Query: broker,
			Lane: frame.LaneConsumer, Need: frame.NeedConsume, Place: place.Named(), Handle: h.sendBack,
		},
	}
}

// @ID			pull
// @Summary		Read a queue from an offset
// @Description	Changes nothing: commit the offset with its own call. With a filter, the search goes on to the first match or the queue's end. Pull next at nextOffset, whatever the status.
// @Tags		Pulling
// @Param		offset	query		int		false	"Where to start. Left out: the group's committed offset, else the first"	format(int64)	minimum(0)
// @Param		group	query		string	false	"The group whose offset, settings and stored filter apply"
// @Param		tag		query		string	false	"Tags with || between them, or * for all"
// @Param		sql		query		string	false	"A SQL92 condition over properties and TAGS"
// @Success		200		{object}	wire.PullResult
// @Router		/v1/topics/{topic}/queues/{queueId}/messages [get]
func (h *Pulls) pull(c *frame.Call) (err error) {
	req := &pull.Request{
		Topic: c.Topic, Offset: c.Query.Int64("offset", -1, 0, math.MaxInt64), Max: c.Query.Max(frame.DefaultPageSize), WaitMs: c.Query.WaitMs(),
		Tag: c.Query.String("tag"), SQL: c.Query.String("sql"), Group: c.Query.String("group"), Format: messageFormat(c),
	}
	c.Query.Int64("brokerId", 0, 0, math.MaxInt64)
	if err := c.Query.Err(); err != nil {
		return err
	}
	if req.QueueID, err = c.IntParam("queueId"); err != nil {
		return err
	}
	if err := mayPullAs(c, req.Group); err != nil {
		return err
	}
	// A pull that may be parked takes no pooled buffer, which could be large.
	ctx, reply := c.Context(), new([]byte)
	if req.WaitMs > 0 {
		ctx = c.PollContext()
	} else {
		reply = replyBuffers.Get().(*[]byte)
	}
	defer recycleReply(reply)
	if *reply, err = h.Pull.Append(ctx, (*reply)[:0], req); err != nil {
		return err
	}
	if err := cmp.Or(c.Recheck(), mayPullAs(c, req.Group)); err != nil {
		return err
	}
	*reply = append(*reply, '\n')
	return c.ReplyJSON(*reply)
}

func mayPullAs(c *frame.Call, group string) error {
	if group == "" {
		return nil
	}
	return c.Require(frame.NeedGroup, "", group)
}

// answerOffset answers with what find gives for the path's queue.
func answerOffset(c *frame.Call, find func(queueID int) (int64, error)) error {
	queueID, err := c.IntParam("queueId")
	if err != nil {
		return err
	}
	offset, err := find(queueID)
	return c.Result(wire.Offset{Offset: offset}, err)
}

// @ID			getMinOffset
// @Summary		Get a queue's first offset
// @Tags		Pulling
// @Success		200	{object}	wire.Offset
// @Router		/v1/topics/{topic}/queues/{queueId}/offsets/min [get]
func (h *Pulls) minOffset(c *frame.Call) error {
	return answerOffset(c, func(queueID int) (int64, error) {
		first, _, err := h.Pull.Bounds(c.Topic, queueID)
		return first, err
	})
}

// @ID			getMaxOffset
// @Summary		Get the offset that a queue's next message will have
// @Tags		Pulling
// @Success		200	{object}	wire.Offset
// @Router		/v1/topics/{topic}/queues/{queueId}/offsets/max [get]
func (h *Pulls) maxOffset(c *frame.Call) error {
	return answerOffset(c, func(queueID int) (int64, error) {
		_, next, err := h.Pull.Bounds(c.Topic, queueID)
		return next, err
	})
}

// @ID			searchOffset
// @Summary		Find a queue's first offset at or after a time
// @Description	If there is none, the offset that the next message will have.
// @Tags		Pulling
// @Param		time	query		string	true	"RFC 3339 or epoch milliseconds"
// @Success		200		{object}	wire.Offset
// @Router		/v1/topics/{topic}/queues/{queueId}/offsets/search [get]
func (h *Pulls) searchOffset(c *frame.Call) error {
	c.Query.Required("time")
	at := c.Query.Time("time")
	if err := c.Query.Err(); err != nil {
		return err
	}
	return answerOffset(c, func(queueID int) (int64, error) { return h.Pull.Search(c.Topic, queueID, at) })
}

// @ID			getCommittedOffset
// @Summary		Get a group's committed offset in a queue
// @Description	The next offset to read. Receiving advances it too. It is a 404 before the first commit or delivery.
// @Tags		Pulling
// @Success		200	{object}	wire.Offset
// @Router		/v1/groups/{group}/topics/{topic}/queues/{queueId}/offset [get]
func (h *Pulls) offset(c *frame.Call) error {
	return answerOffset(c, func(queueID int) (int64, error) { return h.Consume.Offset(c.Group, c.Topic, queueID) })
}

// @ID			commitOffset
// @Summary		Commit a group's offset in a queue
// @Description	It may go back. It voids the queue's leases, and is a 400 past the queue's end.
// @Tags		Pulling
// @Param		request	body		wire.CommitOffsetRequest	true	"The next offset to read"
// @Success		200		{object}	wire.Offset
// @Router		/v1/groups/{group}/topics/{topic}/queues/{queueId}/offset [put]
func (h *Pulls) commit(c *frame.Call) error {
	var req wire.CommitOffsetRequest
	if err := c.Decode(&req); err != nil {
		return err
	}
	c.Park()
	return answerOffset(c, func(queueID int) (int64, error) {
		return *req.Offset, h.Consume.Commit(c.Context(), c.Group, c.Topic, map[int]int64{queueID: *req.Offset})
	})
}

// @ID			sendBack
// @Summary		Have a pulled message retried
// @Description	A copy appears in the topic %RETRY%group after delayMs, else after the group's back-off. Once retryMaxTimes retries have been sent back it becomes a dead letter. The committed offset does not move.
// @Tags		Pulling
// @Param		request	body		wire.SendBackRequest	true	"The message, and what is to happen"
// @Success		200		{object}	wire.SendBackResult
// @Router		/v1/groups/{group}/topics/{topic}/queues/{queueId}/send-back [post]
func (h *Pulls) sendBack(c *frame.Call) error {
	var req wire.SendBackRequest
	if err := c.Decode(&req); err != nil {
		return err
	}
	queueID, err := c.IntParam("queueId")
	if err != nil {
		return err
	}
	c.Park()
	return c.Result(h.Consume.SendBack(c.Context(), c.Group, c.Topic, queueID, req))
}
