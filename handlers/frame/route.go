// Package frame is what every route shares: routing, access checks, lanes, limits, strict
// decoding and errors. A request goes through these steps, any of which may refuse it:
//
//	request id -> Host and origin -> hooks -> credentials -> path names and query ->
//	a place in the lane -> body -> a running slot -> Route.Handle
package frame

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/cometmq/cometmq/handlers/place"
)

// Route declares one operation. Routing, access control, back-pressure, logs, metrics,
// the gateway and the spec all read it.
type Route struct {
	Method string
	// Path is a chi pattern. {topic} and {group} are checked as names and are what Need refers to.
	Path string
	// Code is RocketMQ's request code, or one of ours from 9000 up.
	Code  int
	Lane  Lane
	Need  Need
	Place place.Rule
	// Query lists the query parameters. Any other is refused before Handle runs.
	Query []string
	// Handle answers through the Call, or returns an error and writes nothing.
	Handle func(*Call) error

	// Changes marks a GET that changes something, so that it is guarded like a write.
	Changes bool
	// Streams leaves the request body in Call.R.Body: unread, with no size limit and no deadline.
	Streams bool
	// Audited puts the route in the audit log, where the writes of admins and of LaneAdmin are anyway.
	Audited bool
	// Unlisted keeps the route out of the spec, as every route under /v1/peer/ is.
	Unlisted bool

	hasTopic, hasGroup bool
}

// String returns the method and path.
func (r *Route) String() string { return r.Method + " " + r.Path }

// Listed reports whether the route is part of the public API and its spec.
func (r *Route) Listed() bool { return !r.Unlisted && !strings.HasPrefix(r.Path, "/v1/peer/") }

// Writes reports whether the route may change something.
func (r *Route) Writes() bool { return r.Method != http.MethodGet || r.Changes }

// Check reports what is missing from or contradictory in the declaration.
func (r *Route) Check() error {
	var fault string
	switch {
	case r.Handle == nil:
		fault = "has no handler"
	case r.Code <= 0:
		fault = "has no request code"
	case r.Lane == 0 || r.Lane > LaneNone:
		fault = "has no lane"
	case r.Place.Kind == 0:
		fault = "has no placement"
	case r.Need.OnTopic() && !strings.Contains(r.Path, "{topic}"):
		fault = "needs a permission on a topic but has no {topic}"
	case r.Need.OnGroup() && !strings.Contains(r.Path, "{group}"):
		fault = "needs a permission on a group but has no {group}"
	default:
		return nil
	}
	return fmt.Errorf("route %s %s", r, fault)
}
