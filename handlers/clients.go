package handlers

import (
	"context"
	"net/http"
	"time"

	"github.com/cometmq/cometmq/handlers/frame"
	"github.com/cometmq/cometmq/handlers/place"
	"github.com/cometmq/cometmq/openapi/wire"
	"github.com/cometmq/cometmq/service/clients"
)

// ResetNoticePath is where a broker tells the registry of clients that it has reset a group.
const ResetNoticePath = "/v1/peer/reset-notices"

// Clients serves the registry of pull consumers and producers, and their queue locks.
type Clients struct {
	Service *clients.Service
}

func (h *Clients) routes() []frame.Route {
	page := []string{"max", "cursor"}
	return append([]frame.Route{
		{
			Method: http.MethodPut, Path: "/v1/clients/{clientId}", Code: 34,
			Lane: frame.LaneHeartbeat, Need: frame.NeedAccount, Place: place.Catalog(), Handle: h.heartbeat,
		},
		{
			Method: http.MethodDelete, Path: "/v1/clients/{clientId}", Code: 35,
			Lane: frame.LaneClient, Need: frame.NeedAccount, Place: place.Catalog(), Handle: h.unregister,
		},
		{
			Method: http.MethodGet, Path: "/v1/clients/{clientId}/events", Code: 40, Query: []string{"waitMs"},
			Lane: frame.LaneClient, Need: frame.NeedAccount, Place: place.Catalog(), Handle: h.events,
		},
		{
			Method: http.MethodPost, Path: "/v1/clients/{clientId}/events/{eventId}/answer", Code: 9700,
			Lane: frame.LaneClient, Need: frame.NeedAccount, Place: place.Catalog(), Handle: h.answer,
		},
		{
			Method: http.MethodGet, Path: "/v1/groups/{group}/members", Code: 38,
			Lane: frame.LaneConsumer, Need: frame.NeedGroup, Place: place.Catalog(), Handle: h.members,
		},
		{
			Method: http.MethodGet, Path: "/v1/groups/{group}/clients", Code: 203, Query: page,
			Lane: frame.LaneAdmin, Need: frame.NeedGroup, Place: place.Catalog(), Handle: h.consumers,
		},
		{
			Method: http.MethodGet, Path: "/v1/producer-groups/{producerGroup}/clients", Code: 204, Query: page,
			Lane: frame.LaneAdmin, Need: frame.NeedAccount, Place: place.Catalog(), Handle: h.producers,
		},
		{
			Method: http.MethodPost, Path: "/v1/filters/check", Code: 46,
			Lane: frame.LaneClient, Need: frame.NeedAccount, Place: place.AnyBroker(), Handle: h.checkFilter,
		},
		{
			Method: http.MethodPost, Path: ResetNoticePath, Code: 9701,
			Lane: frame.LaneClient, Need: frame.NeedPeer, Place: place.Catalog(), Handle: h.noteReset,
		},
	}, append(h.lockRoutes(), h.questionRoutes()...)...)
}

// @ID			sendHeartbeat
// @Summary		Register a client, or keep it alive
// @Description	Stores the filters of its subscriptions and assigns it queues. Send one every 30 s, and at once after a membersChanged event.
// @Tags		Clients
// @Param		clientId	path		string			true	"The client's own choice of id"
// @Param		request		body		wire.Heartbeat	true	"What the client consumes and produces"
// @Success		200			{object}	wire.HeartbeatResult
// @Router		/v1/clients/{clientId} [put]
func (h *Clients) heartbeat(c *frame.Call) error {
	var beat wire.Heartbeat
	if err := c.Decode(&beat); err != nil {
		return err
	}
	// A renewal is checked too, or an account that has lost a group would keep its share of the queues unread.
	groups := beat.Groups
	if groups == nil {
		groups = h.Service.Memberships(c.Caller, c.Param("clientId"))
	}
	for _, m := range groups {
		if err := c.Require(frame.NeedGroup, "", m.Name); err != nil {
			return err
		}
		for _, wanted := range m.Subscriptions {
			if err := c.Require(frame.NeedRead, wanted.Topic, ""); err != nil {
				return err
			}
		}
	}
	c.Park()
	return c.Result(h.Service.Heartbeat(c.Context(), c.Caller, c.Param("clientId"), beat))
}

// @ID			unregisterClient
// @Summary		Remove a client
// @Description	Its queues go to the other members at their next heartbeat. Its locks stay until they are given up or lapse.
// @Tags		Clients
// @Param		clientId	path	string	true	"The client"
// @Success		204			"The client is gone"
// @Router		/v1/clients/{clientId} [delete]
func (h *Clients) unregister(c *frame.Call) error {
	c.Park()
	if err := h.Service.Unregister(c.Context(), c.Caller, c.Param("clientId")); err != nil {
		return err
	}
	return c.NoContent()
}

// @ID			listClientEvents
// @Summary		Wait for a client's events
// @Description	An event is listed until it is answered. A heartbeat also clears membersChanged.
// @Tags		Clients
// @Param		clientId	path		string	true	"The client"
// @Success		200			{object}	wire.ClientEventList
// @Router		/v1/clients/{clientId}/events [get]
func (h *Clients) events(c *frame.Call) error {
	waitMs := c.Query.WaitMs()
	if err := c.Query.Err(); err != nil {
		return err
	}
	wait, stop := context.WithTimeout(c.PollContext(), time.Duration(waitMs)*time.Millisecond)
	defer stop()
	return c.Result(h.Service.Events(wait, c.Caller, c.Param("clientId")))
}

// @ID			answerClientEvent
// @Summary		Answer a question, or dismiss a notice
// @Tags		Clients
// @Param		clientId	path		string				true	"The client"
// @Param		eventId		path		string				true	"The event's id"
// @Param		request		body		wire.EventAnswer	false	"The answer"
// @Success		200			{object}	wire.EventAnswerResult
// @Router		/v1/clients/{clientId}/events/{eventId}/answer [post]
func (h *Clients) answer(c *frame.Call) error {
	var answer wire.EventAnswer
	if err := c.Decode(&answer); err != nil {
		return err
	}
	c.KeepBody()
	c.Park()
	eventID := c.Param("eventId")
	return c.Result(wire.EventAnswerResult{EventID: eventID}, h.Service.Answer(c.Context(), c.Caller, c.Param("clientId"), eventID, answer))
}

// @ID			listGroupMembers
// @Summary		List the ids of a group's live clients
// @Tags		Clients
// @Success		200	{object}	wire.MemberList
// @Router		/v1/groups/{group}/members [get]
func (h *Clients) members(c *frame.Call) error { return c.Result(h.Service.Members(c.Group)) }

// @ID			listGroupClients
// @Summary		List a group's live clients with their subscriptions
// @Tags		Clients
// @Success		200	{object}	wire.ClientList
// @Router		/v1/groups/{group}/clients [get]
func (h *Clients) consumers(c *frame.Call) error {
	page := c.Query.Page()
	if err := c.Query.Err(); err != nil {
		return err
	}
	return c.Result(h.Service.Consumers(c.Group, page, c.MayRead))
}

// @ID			listProducerClients
// @Summary		List a producer group's live clients
// @Description	An account that is no admin sees those that it registered.
// @Tags		Clients
// @Param		producerGroup	path		string	true	"The producer group"
// @Success		200				{object}	wire.ClientList
// @Router		/v1/producer-groups/{producerGroup}/clients [get]
func (h *Clients) producers(c *frame.Call) error {
	page := c.Query.Page()
	if err := c.Query.Err(); err != nil {
		return err
	}
	return c.Result(h.Service.Producers(c.Caller, c.Param("producerGroup"), page))
}

// @ID			checkFilter
// @Summary		Check that a filter compiles
// @Description	One that does not is a 400 whose detail gives the position of the fault.
// @Tags		Subscriptions
// @Param		request	body		wire.FilterCheckRequest	true	"The filter"
// @Success		200		{object}	wire.FilterCheckResult
// @Router		/v1/filters/check [post]
func (h *Clients) checkFilter(c *frame.Call) error {
	var check wire.FilterCheckRequest
	if err := c.Decode(&check); err != nil {
		return err
	}
	return c.Result(wire.FilterCheckResult{Valid: true}, h.Service.CheckFilter(check.Tag, check.SQL))
}

func (h *Clients) noteReset(c *frame.Call) error {
	var reset clients.Reset
	if err := c.Decode(&reset); err != nil {
		return err
	}
	c.Park()
	if err := h.Service.NoteReset(c.Context(), reset); err != nil {
		return err
	}
	return c.NoContent()
}
