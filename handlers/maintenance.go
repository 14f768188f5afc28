package handlers

import (
	"net/http"

	"github.com/cometmq/cometmq/handlers/frame"
	"github.com/cometmq/cometmq/handlers/place"
	"github.com/cometmq/cometmq/openapi/wire"
	"github.com/cometmq/cometmq/service/inspect"
	"github.com/cometmq/cometmq/service/stats"
)

// Maintenance reports a broker's condition and cleans its store.
type Maintenance struct {
	Service  *inspect.Service
	Recorder *stats.Recorder
	Lanes    func() []frame.LaneStats
	// Process has the fields of the status that never change.
	Process wire.BrokerStatus
}

func (h *Maintenance) routes() []frame.Route {
	const broker = "/v1/brokers/{broker}"
	return []frame.Route{
		{
			Method: http.MethodGet, Path: broker + "/status", Code: 28, Query: []string{"brokerId"},
			Lane: frame.LaneAdmin, Need: frame.NeedAdmin, Place: place.Named().On(place.OnlyNamed), Handle: h.status,
		},
		{
			Method: http.MethodPost, Path: broker + "/clean-expired-queues", Code: 306,
			Lane: frame.LaneAdmin, Need: frame.NeedAdmin, Place: place.Named(), Handle: h.cleanExpired,
		},
		{
			Method: http.MethodPost, Path: broker + "/clean-unused-topics", Code: 316,
			Lane: frame.LaneAdmin, Need: frame.NeedAdmin, Place: place.Named(), Handle: h.cleanUnused,
		},
	}
}

// @ID			getBrokerStatus
// @Summary		Get a broker's condition
// @Description	Problems, traffic, commit log, disk and lanes of the master, or of the replica that brokerId names.
// @Tags		Brokers
// @Success		200	{object}	wire.BrokerStatus
// @Router		/v1/brokers/{broker}/status [get]
func (h *Maintenance) status(c *frame.Call) error {
	status := h.Process
	h.Service.Status(&status)
	total, recent := h.Recorder.Total(stats.Subject{}), h.Recorder.LastMinute(stats.Subject{})
	status.MessagesIn, status.MessagesOut = total.MessagesIn, total.MessagesOut
	status.InPerSecond, status.OutPerSecond = recent.InPerSecond, recent.OutPerSecond
	for _, lane := range h.Lanes() {
		status.Lanes = append(status.Lanes, wire.LaneStatus{
			Lane: lane.Lane.String(), Running: lane.Running, Waiting: lane.Waiting, Bytes: int64(lane.Bytes), Refused: int64(lane.Refused),
		})
	}
	return c.Reply(status)
}

// @ID			cleanExpiredQueues
// @Summary		Drop what has passed retention, now
// @Description	The broker does this by itself. Asking also overrules a retention that waits because the clock stepped forward, so check the clock first.
// @Tags		Brokers
// @Success		200	{object}	wire.CleanResult
// @Router		/v1/brokers/{broker}/clean-expired-queues [post]
func (h *Maintenance) cleanExpired(c *frame.Call) error {
	if err := c.RefuseFields(); err != nil {
		return err
	}
	c.Park()
	return c.Result(h.Service.CleanExpired(c.Context()))
}

// @ID			cleanUnusedTopics
// @Summary		Drop the queues of topics that no longer exist
// @Description	Deleting a topic drops its queues, so this normally finds none.
// @Tags		Brokers
// @Success		200	{object}	wire.CleanResult
// @Router		/v1/brokers/{broker}/clean-unused-topics [post]
func (h *Maintenance) cleanUnused(c *frame.Call) error {
	if err := c.RefuseFields(); err != nil {
		return err
	}
	c.Park()
	return c.Result(h.Service.CleanUnused(c.Context()))
}
