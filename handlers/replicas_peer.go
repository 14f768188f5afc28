package handlers

import (
	"bytes"
	"net/http"
	"sync"

	"github.com/cometmq/cometmq/handlers/frame"
	"github.com/cometmq/cometmq/openapi/wire"
)

const (
	// maxReplicaCallBytes holds a batch that ends in the largest entry which the log takes.
	maxReplicaCallBytes = 1<<30 + 64<<20
	// maxPooledCallBytes is also the most that is set aside on the word of a Content-Length.
	maxPooledCallBytes = 8 << 20
)

var replicaCalls = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// serve reads the body itself, since an entry can be larger than the request that it came from.
func (h *Replicas) serve(c *frame.Call) error {
	if asked := c.Param("broker"); asked != h.Broker {
		return wire.CodeBrokerNotExist.Errorf("this is a replica of %s, not of %.127q", h.Broker, asked)
	}
	request := replicaCalls.Get().(*bytes.Buffer)
	defer func() {
		if request.Reset(); request.Cap() <= 2*maxPooledCallBytes {
			replicaCalls.Put(request)
		}
	}()
	request.Grow(int(min(max(c.R.ContentLength, 0), maxPooledCallBytes)) + bytes.MinRead)
	if _, err := request.ReadFrom(http.MaxBytesReader(c.W, c.R.Body, maxReplicaCallBytes)); err != nil {
		return wire.CodeMalformedRequest.Errorf("reading the request: %v", err)
	}
	reply, err := h.Replica.Serve(c.Context(), c.Param("call"), request.Bytes())
	switch {
	case err != nil:
		return wire.CodeIllegalOperation.Errorf("%v", err)
	case len(reply) == 0:
		return c.NoContent()
	}
	return c.ReplyBytes("application/octet-stream", reply)
}
