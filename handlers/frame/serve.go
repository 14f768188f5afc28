package frame

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"runtime/debug"
	"time"

	"github.com/cometmq/cometmq/handlers/jsonbody"
	"github.com/cometmq/cometmq/openapi/wire"
)

// serve takes one request from its credentials to its answer.
func (rt *Router) serve(route *Route, w http.ResponseWriter, r *http.Request) {
	start := time.Now()
	c := &Call{R: r, Route: route, router: rt, limits: rt.limits.Load(), lane: rt.lanes[route.Lane]}
	c.response.ResponseWriter = w
	c.W = &c.response
	c.Query.limits = c.limits

	err := rt.attempt(c)
	answered := c.response.status >= http.StatusOK
	var problem *wire.Error
	if err != nil {
		c.body.kept = true // whatever the handler gave up on may still be reading it
		problem = c.problem(err)
	}
	c.release()
	if problem != nil && !answered {
		WriteError(c.W, problem)
	}

	status, elapsed := max(c.response.status, http.StatusOK), time.Since(start)
	rt.log(c, status, problem, elapsed)
	if rt.opts.Observe != nil {
		rt.opts.Observe(route, status, elapsed)
	}
	if problem != nil && answered {
		// Ending normally would pass half an answer off as a whole one.
		panic(http.ErrAbortHandler)
	}
}

func (rt *Router) attempt(c *Call) (err error) {
	defer func() {
		switch cause := recover(); cause {
		case nil:
		case http.ErrAbortHandler:
			err = wire.CodeOutcomeUnknown.Errorf("the answer was cut off")
		default:
			rt.opts.Log.Error().Str("requestId", c.RequestID()).Str("stack", string(debug.Stack())).Msgf("handler panicked: %v", cause)
			err = fmt.Errorf("panic: %v", cause)
		}
	}()

	c.Topic, c.Group = c.Param("topic"), c.Param("group")
	if rt.opts.Guard == nil {
		c.Caller = Anyone{}
	} else if c.Caller, err = rt.opts.Guard.Admit(c.R, c.Route, c.Topic, c.Group); err != nil {
		return err
	}
	if err := c.checkNames(); err != nil {
		return err
	}
	// Pages and probes get whatever query a browser or a monitor appends.
	if c.Route.Need != NeedNothing || c.Route.Query != nil {
		if err := c.Query.parse(c.R.URL.RawQuery, c.Route.Query); err != nil {
			return err
		}
	}

	if err := c.lane.enter(); err != nil {
		return err
	}
	c.entered = true
	if c.Route.Streams {
		_ = http.NewResponseController(c.W).SetReadDeadline(time.Time{}) // an in-process call has none
	} else if err := c.body.read(c.R, c.lane, c.bodyLimit()); err != nil {
		return err
	}
	if err := c.lane.run(c.Context()); err != nil {
		return err
	}
	c.running = true
	// A client can hold back its body's last byte until its account has changed.
	if err := c.Recheck(); err != nil {
		return err
	}
	if err := c.checkBody(); err != nil {
		return err
	}
	return c.Route.Handle(c)
}

// checkBody comes before the handler so that it also covers a gateway's reading of the body.
func (c *Call) checkBody() error {
	const maxValues = 100_000
	switch route := c.Route; {
	case len(c.body.data) == 0:
		return nil
	case route.Method == http.MethodGet || route.Method == http.MethodDelete:
		return c.RefuseFields()
	case len(c.body.data) < maxValues || route.Need == NeedPeer:
		return nil
	case route.Lane == LaneSend || route.Lane == LaneReply:
		return nil // a message's body is kept as text, whatever it holds
	}
	text, err := c.Text()
	if err != nil {
		return err
	}
	return jsonbody.CheckValueCount(text, maxValues)
}

// bodyLimit keeps strangers from making an open route hold memory.
func (c *Call) bodyLimit() int {
	if c.Route.Need == NeedNothing {
		return smallestBuffer
	}
	return c.limits.RequestBytes
}

func (c *Call) checkNames() error {
	if c.Route.hasTopic {
		if err := wire.CheckTopicName(c.Topic); err != nil {
			return err
		}
	}
	if c.Route.hasGroup {
		return wire.CheckName("group", c.Group)
	}
	return nil
}

func (c *Call) release() {
	c.Park()
	if c.entered {
		c.lane.leave(c.body.held)
	}
	c.body.recycle()
	if c.poll != nil {
		c.router.polls.remove(c)
	}
}

// problem gives any error of a handler its status and code.
func (c *Call) problem(err error) *wire.Error {
	ended := errors.Is(err, context.Canceled) || errors.Is(err, ErrDraining)
	if ended && c.poll != nil && wire.CodeOf(context.Cause(c.poll)) != "" {
		err = context.Cause(c.poll)
	}
	if problem := translate(err, c.Route.Writes()); problem != nil {
		return problem
	}
	c.router.opts.Log.Error().Err(err).Str("requestId", c.RequestID()).Stringer("route", c.Route).Msg("request failed")
	return wire.CodeSystemError.Errorf("the server failed to handle the request; its log has the cause under request id %s", c.RequestID())
}
