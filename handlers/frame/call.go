package frame

import (
	"context"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/go-chi/chi/v5"

	"github.com/cometmq/cometmq/handlers/jsonbody"
	"github.com/cometmq/cometmq/openapi/wire"
)

// Call is one request to a route. It is valid until the handler returns.
type Call struct {
	// Caller says who is asking and what they may do.
	Caller
	// W is for answers that Reply and its kin do not cover. Flush it with http.NewResponseController.
	W     http.ResponseWriter
	R     *http.Request
	Route *Route
	// Topic and Group are the path's {topic} and {group}, already checked as names.
	// Topic may be a system topic.
	Topic, Group string
	Query        Query

	router   *Router
	limits   *Limits
	response recorder
	body     body
	lane     *laneState
	entered  bool
	running  bool
	poll     context.Context
}

// Context ends when the client leaves.
func (c *Call) Context() context.Context { return c.R.Context() }

// Limits returns the limits that apply to this request. Do not change them.
func (c *Call) Limits() *Limits { return c.limits }

// RequestID returns the X-Request-Id of the response.
func (c *Call) RequestID() string { return c.W.Header().Get(RequestIDHeader) }

// ClientAddress returns the client's IP address, behind any gateway and trusted proxies.
func (c *Call) ClientAddress() string {
	if guard := c.router.opts.Guard; guard != nil {
		return guard.ClientAddress(c.R).String()
	}
	host, _, _ := net.SplitHostPort(c.R.RemoteAddr) // an in-process call has no address
	return host
}

// Param returns a path parameter, unescaped.
func (c *Call) Param(name string) string {
	value := chi.URLParam(c.R, name)
	if c.R.URL.RawPath == "" {
		return value // the route was matched on the unescaped path
	}
	if unescaped, err := url.PathUnescape(value); err == nil {
		return unescaped
	}
	return value
}

// IntParam returns a path parameter that is a number from 0, such as {queueId}.
func (c *Call) IntParam(name string) (int, error) {
	number, err := strconv.ParseUint(c.Param(name), 10, 31)
	if err != nil {
		return 0, wire.Invalid("%s in the path must be a whole number from 0, not %.40q", name, c.Param(name))
	}
	return int(number), nil
}

// Body returns the request body, decompressed and otherwise as it was sent. Its memory is
// reused after the handler returns nil, unless KeepBody was called.
func (c *Call) Body() []byte { return c.body.data }

// KeepBody says that something may still read the body after the handler has returned.
func (c *Call) KeepBody() { c.body.kept = true }

// Text returns the body as valid UTF-8 with no byte order mark, converted from UTF-16 or
// the Content-Type's charset if need be. It is what a JSON decoder should read.
func (c *Call) Text() ([]byte, error) {
	return jsonbody.ToUTF8(c.body.data, c.R.Header.Get("Content-Type"))
}

// Decode reads the body into the struct that v points to and checks its validate tags.
// An unknown field is an error. An empty body is read as {}.
func (c *Call) Decode(v any) error {
	text, err := c.Text()
	if err != nil {
		return err
	}
	return jsonbody.Decode(text, v, c.limits.JSONDepth)
}

// RefuseFields is Decode for a route that takes no body. A parameter that was put there by
// mistake must not be passed over.
func (c *Call) RefuseFields() error {
	if len(c.body.data) == 0 {
		return nil
	}
	err := c.Decode(&struct{}{})
	if err != nil && len(c.Route.Query) > 0 {
		return wire.CodeOf(err).Errorf("%v; this route reads its parameters from the query: %s", err, strings.Join(c.Route.Query, ", "))
	}
	return err
}

// Recheck returns the refusal if the caller has lost the right to this route since it was admitted.
// Call it between reading messages and sending them: a group's system topics close to a caller
// at the moment that they can hold a message which it may not read.
func (c *Call) Recheck() error { return c.Require(c.Route.Need, c.Topic, c.Group) }

// Park gives up the request's running slot. Call it before waiting for a commit, a peer
// or anything else that takes no CPU. Replying parks too.
func (c *Call) Park() {
	if c.running {
		c.running = false
		c.lane.park()
	}
}
