package handlers

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"

	"github.com/cometmq/cometmq/handlers/frame"
	"github.com/cometmq/cometmq/openapi/wire"
	"github.com/cometmq/cometmq/service/consume"
	"github.com/cometmq/cometmq/service/message"
)

// streamWindow is how many unacked messages a stream has unless it says otherwise.
const streamWindow = 32

// eventSink writes messages as server-sent events.
type eventSink struct {
	call   *frame.Call
	format message.Format
	open   bool
	// events is from replyBuffers, and nil between batches.
	events *[]byte
}

func (s *eventSink) Add(d *consume.Delivery) {
	if s.events == nil {
		s.events = replyBuffers.Get().(*[]byte)
		*s.events = (*s.events)[:0]
	}
	*s.events = append(d.AppendJSON(append(*s.events, "data: "...), s.format|message.OneLine), "\n\n"...)
}

func (s *eventSink) Flush() error {
	if err := s.call.Recheck(); err != nil {
		return err
	}
	if !s.open {
		header := s.call.W.Header()
		header.Set("Content-Type", "text/event-stream")
		header.Set("Cache-Control", "no-store")
		// Asks nginx not to hold events back.
		header.Set("X-Accel-Buffering", "no")
		s.open = true
	}
	if s.events == nil {
		return s.write([]byte(": keep-alive\n\n"))
	}
	events := s.events
	s.events = nil
	defer recycleReply(events)
	return s.write(*events)
}

func (s *eventSink) write(events []byte) error {
	if _, err := s.call.W.Write(events); err != nil {
		return err
	}
	return http.NewResponseController(s.call.W).Flush()
}

// @ID			stream
// @Summary		Receive continuously, as server-sent events
// @Description	Each data line is one ReceivedMessage, to be acked as after a receive. Comment lines keep the connection alive. If the subscription is deleted or paused, a last comment gives the problem and the stream ends.
// @Tags		Receiving
// @Produce		event-stream
// @Param		max			query		int		false	"The most messages that are unacked at once"	default(32)	minimum(1)
// @Param		leaseMs		query		int		false	"How long each message stays hidden: 30,000 unless given, from 100 to 12 hours"	format(int64)
// @Param		tag			query		string	false	"Tags with || between them, or * for all"
// @Param		sql			query		string	false	"A SQL92 condition over properties and TAGS"
// @Param		startFrom	query		string	false	"Where a new subscription starts: earliest, latest or a time"
// @Param		ordered		query		bool	false	"One message per sharding key at a time, in send order"
// @Param		consumer	query		string	false	"The caller's name, for the pending list and traces"
// @Param		autoAck		query		bool	false	"Ack on delivery: at most once"
// @Success		200			{string}	string	"The events"
// @Router		/v1/groups/{group}/topics/{topic}/stream [get]
func (h *Receives) stream(c *frame.Call) error {
	req, sink := leaseRequest(c, h.Consume.Limits()), &eventSink{call: c, format: messageFormat(c)}
	req.Max, req.WaitMs = c.Query.Max(streamWindow), h.KeepAlive().Milliseconds()
	if err := c.Query.Err(); err != nil {
		return err
	}
	ctx := c.PollContext()
	err := h.Consume.Stream(ctx, *req, sink)
	if !sink.open {
		return err
	}
	if problem, ok := errors.AsType[*wire.Error](errors.Join(err, context.Cause(ctx))); ok {
		if encoded, err := json.Marshal(problem); err == nil {
			_ = sink.write(append(append([]byte(": "), encoded...), "\n\n"...)) // the stream ends either way
		}
	}
	return nil
}
