package handlers

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"time"

	"github.com/cometmq/cometmq/handlers/frame"
	"github.com/cometmq/cometmq/handlers/place"
	"github.com/cometmq/cometmq/openapi/wire"
	"github.com/cometmq/cometmq/service/consume"
)

// leaseQuery is what every way of receiving takes.
var leaseQuery = []string{"leaseMs", "tag", "sql", "startFrom", "ordered", "consumer", "autoAck", "bodyEncoding"}

// Receives hands out messages under leases.
type Receives struct {
	Consume *consume.Service
	// KeepAlive is the longest silence on a stream.
	KeepAlive func() time.Duration
}

func (h *Receives) routes() []frame.Route {
	return []frame.Route{
		{
			Method: http.MethodPost, Path: subscriptionPath + "/receive", Code: 200050, Query: slices.Concat([]string{"max", "waitMs"}, leaseQuery),
			Lane: frame.LanePull, Need: frame.NeedConsume, Place: place.Poll("messages"), Handle: h.receive,
		},
		{
			Method: http.MethodPost, Path: subscriptionPath + "/receive/raw", Code: 9200, Query: slices.Concat([]string{"waitMs"}, leaseQuery),
			Lane: frame.LanePull, Need: frame.NeedConsume, Place: place.Poll(""), Handle: h.receiveRaw,
		},
		{
			Method: http.MethodGet, Path: subscriptionPath + "/stream", Code: 9204, Query: slices.Concat([]string{"max"}, leaseQuery),
			Lane: frame.LanePull, Need: frame.NeedConsume, Place: place.Stream("max", streamWindow), Changes: true, Handle: h.stream,
		},
	}
}

// leaseRequest reads leaseQuery but for bodyEncoding. The caller checks c.Query.Err.
func leaseRequest(c *frame.Call, limits consume.Limits) *consume.Request {
	req := &consume.Request{
		Group: c.Group, Topic: c.Topic, Max: 1, Consumer: c.Query.String("consumer"), AutoAck: c.Query.Bool("autoAck"),
		LeaseMs: c.Query.Int64("leaseMs", limits.LeaseMs, limits.MinLeaseMs, limits.MaxLeaseMs),
	}
	if c.Query.Has("tag") {
		req.Wanted.Tag = new(c.Query.String("tag"))
	}
	if c.Query.Has("sql") {
		req.Wanted.SQL = new(c.Query.String("sql"))
	}
	if c.Query.Has("startFrom") {
		req.Wanted.StartFrom = new(wire.StartFrom(c.Query.String("startFrom")))
	}
	if c.Query.Has("ordered") {
		req.Wanted.Ordered = new(c.Query.Bool("ordered"))
	}
	return req
}

// poll receives, and then has answer send what see was shown, if got. It answers a probe itself.
func (h *Receives) poll(c *frame.Call, req *consume.Request, see func(*consume.Delivery), answer func(got bool) error) (err error) {
	req.WaitMs = c.Query.WaitMs()
	if err := cmp.Or(c.Query.Err(), c.RefuseFields()); err != nil {
		return err
	}
	ctx := c.Context()
	if c.Park(); req.WaitMs > 0 {
		ctx = c.PollContext()
	}
	got, probing := true, place.Probing(c.R)
	if probing {
		got, err = h.Consume.Ready(ctx, req)
	} else {
		err = h.Consume.Receive(ctx, req, see)
	}
	if errors.Is(err, context.Canceled) && errors.Is(context.Cause(ctx), frame.ErrDraining) {
		got, err = false, nil
	}
	switch err = cmp.Or(err, c.Recheck()); {
	case err != nil:
		return err
	case probing:
		place.AnswerProbe(c.W, got)
		return nil
	}
	return answer(got)
}

// @ID			receive
// @Summary		Receive messages
// @Description	Oldest first. Each is hidden from the group until it is acked or its lease ends. A missing subscription is made from tag, sql, startFrom and ordered; left out, the stored ones apply, and a filter or order that differs from them is a 409. A last attempt comes alone.
// @Tags		Receiving
// @Param		max			query		int		false	"The most messages to return"	default(1)	minimum(1)
// @Param		leaseMs		query		int		false	"How long the messages stay hidden: 30,000 unless given, from 100 to 12 hours"	format(int64)
// @Param		tag			query		string	false	"Tags with || between them, or * for all"
// @Param		sql			query		string	false	"A SQL92 condition over properties and TAGS"
// @Param		startFrom	query		string	false	"Where a new subscription starts: earliest, latest or a time"
// @Param		ordered		query		bool	false	"One message per sharding key at a time, in send order"
// @Param		consumer	query		string	false	"The caller's name, for the pending list and traces"
// @Param		autoAck		query		bool	false	"Ack on delivery: at most once"
// @Success		200			{object}	wire.ReceiveResult
// @Router		/v1/groups/{group}/topics/{topic}/receive [post]
func (h *Receives) receive(c *frame.Call) error {
	req, format := leaseRequest(c, h.Consume.Limits()), messageFormat(c)
	req.Max = c.Query.Max(1)
	// The buffer is taken with the first message, so that a parked poll holds none.
	var reply *[]byte
	defer func() {
		if reply != nil {
			recycleReply(reply)
		}
	}()
	return h.poll(c, req, func(d *consume.Delivery) {
		if reply == nil {
			reply = replyBuffers.Get().(*[]byte)
			*reply = append((*reply)[:0], `{"messages":[`...)
		}
		*reply = append(d.AppendJSON(*reply, format), ',')
	}, func(got bool) error {
		if !got || reply == nil {
			return c.ReplyJSON([]byte("{\"messages\":[]}\n"))
		}
		*reply = append((*reply)[:len(*reply)-1], "]}\n"...)
		return c.ReplyJSON(*reply)
	})
}
