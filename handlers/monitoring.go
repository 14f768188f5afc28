package handlers

import (
	"net/http"

	"github.com/cometmq/cometmq/handlers/frame"
	"github.com/cometmq/cometmq/handlers/place"
)

// Monitoring serves this process's metrics and profiles.
type Monitoring struct{ Metrics http.Handler }

func (h *Monitoring) routes() []frame.Route {
	return []frame.Route{
		{
			Method: http.MethodGet, Path: "/metrics", Code: 9520,
			Lane: frame.LaneNone, Need: frame.NeedAdmin, Place: place.Here(), Handle: h.metrics,
		},
		{
			Method: http.MethodGet, Path: "/debug/pprof/{profile}", Code: 9521, Query: []string{"seconds", "debug", "gc"},
			Lane: frame.LaneAdmin, Need: frame.NeedAdmin, Place: place.Here(), Handle: h.profile,
		},
	}
}

// @ID			getMetrics
// @Summary		Get this process's metrics for Prometheus
// @Description	Each process reports only itself, so scrape every broker and name server.
// @Tags		Monitoring
// @Produce		plain
// @Success		200	{string}	string	"The Prometheus text format"
// @Router		/metrics [get]
func (h *Monitoring) metrics(c *frame.Call) error {
	h.Metrics.ServeHTTP(c.W, c.R)
	return nil
}
