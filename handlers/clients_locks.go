package handlers

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"

	"github.com/cometmq/cometmq/handlers/frame"
	"github.com/cometmq/cometmq/handlers/place"
	"github.com/cometmq/cometmq/openapi/wire"
	"github.com/cometmq/cometmq/service/clients"
)

func (h *Clients) lockRoutes() []frame.Route {
	byQueue := place.Split(splitLocks, mergeLocks)
	return []frame.Route{
		{
			Method: http.MethodPost, Path: "/v1/groups/{group}/locks", Code: 41,
			Lane: frame.LaneConsumer, Need: frame.NeedGroup, Place: byQueue, Handle: h.lock,
		},
		{
			Method: http.MethodPost, Path: "/v1/groups/{group}/unlocks", Code: 42,
			Lane: frame.LaneConsumer, Need: frame.NeedGroup, Place: byQueue, Handle: h.unlock,
		},
	}
}

// @ID			lockQueues
// @Summary		Lock queues for one client of a group
// @Description	Returns the queues won: those that were free, lapsed or already the client's, which are renewed.
// @Tags		Clients
// @Param		request	body		wire.LockRequest	true	"The client and the queues"
// @Success		200		{object}	wire.LockResult
// @Router		/v1/groups/{group}/locks [post]
func (h *Clients) lock(c *frame.Call) error { return changeLocks(c, h.Service.Lock) }

// @ID			unlockQueues
// @Summary		Give up queue locks
// @Description	Returns the queues that the client held.
// @Tags		Clients
// @Param		request	body		wire.LockRequest	true	"The client and the queues"
// @Success		200		{object}	wire.LockResult
// @Router		/v1/groups/{group}/unlocks [post]
func (h *Clients) unlock(c *frame.Call) error { return changeLocks(c, h.Service.Unlock) }

func changeLocks(c *frame.Call, change func(context.Context, clients.Caller, string, wire.LockRequest) (wire.LockResult, error)) error {
	var request wire.LockRequest
	if err := c.Decode(&request); err != nil {
		return err
	}
	for _, q := range request.Queues {
		if err := c.Require(frame.NeedRead, q.Topic, ""); err != nil {
			return err
		}
	}
	c.Park()
	return c.Result(change(c.Context(), c.Caller, c.Group, request))
}

// splitLocks sends the whole request to each broker that may have one of its queues.
func splitLocks(r *place.Request) (parts []place.Part, _ error) {
	var request wire.LockRequest
	if json.Unmarshal(r.Body, &request) == nil {
		for _, broker := range r.Brokers() {
			if slices.ContainsFunc(request.Queues, func(q wire.MessageQueue) bool { return q.Broker == broker || q.Broker == "" }) {
				parts = append(parts, place.Part{Broker: broker})
			}
		}
	}
	if parts == nil {
		return place.Whole(""), nil
	}
	return parts, nil
}

// mergeLocks counts the queues of a broker that failed as not won, which is safe to act on.
func mergeLocks(_ *place.Request, answers []place.Answer) (any, error) {
	results, err := place.Decode[wire.LockResult](answers)
	if err != nil {
		return nil, err
	}
	if len(results) == 0 {
		return nil, answers[0].Err()
	}
	all := results[0]
	for _, result := range results[1:] {
		all.Queues, all.ExpiresAt = append(all.Queues, result.Queues...), min(all.ExpiresAt, result.ExpiresAt)
	}
	for _, answer := range answers {
		if !answer.OK() {
			all.MissingBrokers = append(all.MissingBrokers, answer.Broker)
		}
	}
	return all, nil
}
