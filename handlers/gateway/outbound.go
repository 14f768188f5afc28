package gateway

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/cometmq/cometmq/handlers/access"
	"github.com/cometmq/cometmq/handlers/frame"
	"github.com/cometmq/cometmq/handlers/peer"
	"github.com/cometmq/cometmq/handlers/place"
)

var (
	errSilent  = errors.New("its heartbeat stopped")
	errTooSlow = errors.New("forwardTimeoutMs passed")

	jsonType = []string{"application/json"}
)

// outbound is a request that can be sent to any replica, any number of times.
type outbound struct {
	method, target string
	header         http.Header
	body           []byte
	// upload is the body of a route that streams it. It can be sent only once.
	upload io.Reader
	// changes says whether a lost answer leaves the outcome unknown.
	changes bool
	// patience bounds the wait for the answer to begin.
	patience time.Duration
}

// newOutbound copies a call, or a part of it.
func newOutbound(c *frame.Call, requestID string, part place.Part, timeout time.Duration) *outbound {
	o := &outbound{method: c.R.Method, header: make(http.Header, len(c.R.Header)+4), body: c.Body(), changes: c.Route.Writes()}
	for name, values := range c.R.Header {
		if forwardsRequestHeader(name) {
			o.header[name] = values
		}
	}
	o.header[frame.RequestIDHeader] = []string{requestID}
	o.header[peer.ClientHeader] = []string{c.ClientAddress()}
	if account := c.Account(); account != "" {
		o.header[access.AccountHeader] = []string{account}
	}

	path, query := c.R.URL.EscapedPath(), c.R.URL.RawQuery
	if part.Path != "" {
		path, query, o.body = part.Path, "", nil
	}
	if part.Method != "" {
		o.method, o.changes = part.Method, part.Method != http.MethodGet
	}
	if part.Query != nil {
		query = part.Query.Encode()
	}
	if o.target = path; query != "" {
		o.target += "?" + query
	}
	if part.Body != nil {
		o.body, o.header["Content-Type"] = part.Body, jsonType
	} else if c.Route.Streams {
		o.upload = c.R.Body
	}
	for name, values := range part.Header {
		o.header[name] = values
	}
	o.patience = timeout + askedWait(query)
	return o
}

// askedWait is how long the request itself asks to be held.
func askedWait(query string) time.Duration {
	if !strings.Contains(query, "Ms=") {
		return 0
	}
	values, _ := url.ParseQuery(query) // the broker refuses what does not parse
	wait, _ := strconv.ParseUint(values.Get("waitMs"), 10, 31)
	timeout, _ := strconv.ParseUint(values.Get("timeoutMs"), 10, 31)
	return time.Duration(wait+timeout) * time.Millisecond
}

func endToEnd(name string) bool {
	switch name {
	case "Connection", "Keep-Alive", "Te", "Trailer", "Transfer-Encoding", "Upgrade", "Content-Length":
		return false
	}
	return !strings.HasPrefix(name, "Cometmq-") && !strings.HasPrefix(name, "Proxy-")
}

// forwardsRequestHeader leaves out what this process has dealt with: encodings and browser checks.
func forwardsRequestHeader(name string) bool {
	switch name {
	case "Content-Encoding", "Accept-Encoding", "Expect", "Origin", "Sec-Fetch-Site", "Cookie", "X-Forwarded-For":
		return false
	}
	return endToEnd(name)
}

// send makes one attempt. It gives up when responsive, which may be nil, ends.
func (o *outbound) send(ctx context.Context, transport http.RoundTripper, broker, address string, responsive context.Context) *reply {
	ctx, cancel := context.WithCancelCause(ctx)
	stopWatching := func() bool { return false }
	if responsive != nil {
		stopWatching = context.AfterFunc(responsive, func() { cancel(errSilent) })
	}
	release := func() {
		stopWatching()
		cancel(nil)
	}
	// The result alone cannot tell whether anything was sent: the transport replays
	// a request that has an Idempotency-Key, and reports only on the last attempt.
	var written atomic.Int32
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{WroteHeaders: func() { written.Add(1) }})
	body := o.upload
	if body == nil {
		body = bytes.NewReader(o.body)
		timer := time.AfterFunc(o.patience, func() { cancel(errTooSlow) })
		defer timer.Stop()
	}
	request, err := http.NewRequestWithContext(ctx, o.method, address+o.target, body)
	var response *http.Response
	if err == nil {
		request.Header = o.header
		response, err = transport.RoundTrip(request)
	}
	if err != nil || response.StatusCode >= http.StatusBadRequest {
		o.header = o.header.Clone() // the transport may still be writing the old one
	}
	if err != nil {
		sent := written.Load() > 0 || ctx.Err() != nil
		if ctx.Err() != nil {
			err = context.Cause(ctx)
		}
		release()
		return lost(broker, o.changes && sent, err)
	}

	r := &reply{changes: o.changes, rest: releasingBody{response.Body, release}}
	r.Broker, r.Status, r.Header = broker, response.StatusCode, response.Header
	if r.Status >= http.StatusBadRequest || response.ContentLength >= 0 && response.ContentLength <= wholeAnswerBytes {
		r = r.read(response.ContentLength)
	}
	if o.changes && written.Load() > 1 && r.declined() {
		return lost(broker, true, io.ErrUnexpectedEOF)
	}
	return r
}

type releasingBody struct {
	io.ReadCloser
	release func()
}

func (b releasingBody) Close() error {
	defer b.release()
	return b.ReadCloser.Close()
}
