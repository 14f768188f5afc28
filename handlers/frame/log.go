package frame

import (
	"time"

	"github.com/rs/zerolog"

	"github.com/cometmq/cometmq/openapi/wire"
)

// log is quiet unless the call changed something as an admin, or debugging is on.
func (rt *Router) log(c *Call, status int, problem *wire.Error, elapsed time.Duration) {
	var event *zerolog.Event
	message := "request"
	if c.audited() {
		// An audit trail that the log level could switch off would not be one.
		event, message = rt.opts.Log.Log().Str(zerolog.LevelFieldName, "info").Bool("audit", true), "admin change"
	} else if event = rt.opts.Log.Debug(); event == nil {
		return
	}
	if c.Caller != nil && c.Account() != "" {
		event.Str("account", c.Account())
	}
	if problem != nil {
		event.Str("code", string(problem.Code))
	}
	event.Str("method", c.R.Method).Str("path", c.R.URL.RequestURI()).Int("requestCode", c.Route.Code).
		Int("status", status).Str("client", c.ClientAddress()).Str("requestId", c.RequestID()).
		Dur("elapsedMs", elapsed).Msg(message)
}

func (c *Call) audited() bool {
	adminChange := c.Route.Writes() && (c.Route.Lane == LaneAdmin || c.Route.Need == NeedAdmin)
	return (adminChange || c.Route.Audited) && c.Caller != nil && c.Account() != ""
}
