package handlers

import (
	"context"
	"net/http"
	"time"

	"github.com/cometmq/cometmq/handlers/frame"
	"github.com/cometmq/cometmq/handlers/place"
	"github.com/cometmq/cometmq/openapi/wire"
	"github.com/cometmq/cometmq/service/clients"
	"github.com/cometmq/cometmq/service/message"
)

func (h *Clients) questionRoutes() []frame.Route {
	timeout := []string{"timeoutMs"}
	return []frame.Route{
		{
			Method: http.MethodPost, Path: "/v1/groups/{group}/topics/{topic}/consumer-status", Code: 223, Query: timeout,
			Lane: frame.LaneAdmin, Need: frame.NeedAdmin, Place: place.Catalog(), Handle: h.askStatus,
		},
		{
			Method: http.MethodPost, Path: "/v1/groups/{group}/clients/{clientId}/running-info", Code: 307, Query: timeout,
			Lane: frame.LaneAdmin, Need: frame.NeedAdmin, Place: place.Catalog(), Handle: h.askRunningInfo,
		},
		{
			Method: http.MethodPost, Path: "/v1/groups/{group}/clients/{clientId}/consume-directly", Code: 309, Query: timeout,
			Lane: frame.LaneAdmin, Need: frame.NeedAdmin, Place: place.Catalog(), Handle: h.askToConsume,
		},
	}
}

func awaitAnswers(c *frame.Call, ask func(wait context.Context) (any, error)) error {
	timeoutMs := c.Query.Int64("timeoutMs", 10_000, 1, 60_000)
	if err := c.Query.Err(); err != nil {
		return err
	}
	wait, stop := context.WithTimeout(c.PollContext(), time.Duration(timeoutMs)*time.Millisecond)
	defer stop()
	return c.Result(ask(wait))
}

func (h *Clients) askClient(c *frame.Call, question clients.Question) error {
	return awaitAnswers(c, func(wait context.Context) (any, error) {
		return h.Service.AskClient(wait, c.Param("clientId"), question)
	})
}

// @ID			askConsumerStatus
// @Summary		Ask a group's clients for their offsets on a topic
// @Description	Each live client that pulls the topic gets a consumerStatus event. Those that stay silent are listed as unanswered.
// @Tags		Clients
// @Param		timeoutMs	query		int	false	"How long to wait for the answers"	minimum(1)	maximum(60000)	default(10000)
// @Success		200			{object}	wire.ClientAnswerList
// @Router		/v1/groups/{group}/topics/{topic}/consumer-status [post]
func (h *Clients) askStatus(c *frame.Call) error {
	if err := c.RefuseFields(); err != nil {
		return err
	}
	return awaitAnswers(c, func(wait context.Context) (any, error) {
		return h.Service.AskGroup(wait, clients.Question{Type: wire.EventConsumerStatus, Group: c.Group, Topic: c.Topic})
	})
}

// @ID			askRunningInfo
// @Summary		Ask a client for its diagnostics
// @Description	The client gets a runningInfo event. If it stays silent, the answer is a 504.
// @Tags		Clients
// @Param		clientId	path		string	true	"The client"
// @Param		timeoutMs	query		int		false	"How long to wait for the answer"	minimum(1)	maximum(60000)	default(10000)
// @Success		200			{object}	wire.ClientAnswer
// @Router		/v1/groups/{group}/clients/{clientId}/running-info [post]
func (h *Clients) askRunningInfo(c *frame.Call) error {
	if err := c.RefuseFields(); err != nil {
		return err
	}
	return h.askClient(c, clients.Question{Type: wire.EventRunningInfo, Group: c.Group})
}

// @ID			askToConsumeDirectly
// @Summary		Have one client handle one stored message
// @Description	The client gets a consumeDirectly event, fetches the message by its id and reports the result. No offset moves.
// @Tags		Clients
// @Param		clientId	path		string						true	"The client"
// @Param		timeoutMs	query		int							false	"How long to wait for the answer"	minimum(1)	maximum(60000)	default(10000)
// @Param		request		body		wire.ConsumeDirectlyRequest	true	"The message"
// @Success		200			{object}	wire.ClientAnswer
// @Router		/v1/groups/{group}/clients/{clientId}/consume-directly [post]
func (h *Clients) askToConsume(c *frame.Call) error {
	var request wire.ConsumeDirectlyRequest
	if err := c.Decode(&request); err != nil {
		return err
	}
	if _, ok := message.BrokerOf(request.MessageID); !ok {
		return wire.Invalid("messageId %.80q is not the id of a message", request.MessageID)
	}
	return h.askClient(c, clients.Question{Type: wire.EventConsumeDirectly, Group: c.Group, MessageID: request.MessageID})
}
