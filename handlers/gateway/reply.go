package gateway

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strconv"
	"sync"

	"github.com/cometmq/cometmq/handlers/frame"
	"github.com/cometmq/cometmq/handlers/peer"
	"github.com/cometmq/cometmq/handlers/place"
	"github.com/cometmq/cometmq/openapi/wire"
)

// wholeAnswerBytes is the size up to which an answer is read before any of it
// is passed on, so that a broker which dies meanwhile gives a clean 503 or 504.
const wholeAnswerBytes = 1 << 20

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// reply is a broker's answer, or the problem that stands in for one.
type reply struct {
	place.Answer
	// code is set for a failure.
	code wire.Code
	// rest is the body if it has not been read into Answer.Body.
	rest    io.ReadCloser
	pooled  *bytes.Buffer
	changes bool
}

func failure(broker string, problem *wire.Error) *reply {
	body, _ := json.Marshal(problem) // it holds only text and numbers
	header := http.Header{"Content-Type": {"application/problem+json"}, "X-Content-Type-Options": {"nosniff"}}
	if problem.Status == http.StatusServiceUnavailable {
		header.Set("Retry-After", "1")
	}
	return &reply{code: problem.Code, Answer: place.Answer{Broker: broker, Status: problem.Status, Header: header, Body: append(body, '\n')}}
}

// lost is the failure for a request that was sent and not answered.
func lost(broker string, changes bool, cause error) *reply {
	if changes {
		return failure(broker, peer.NoAnswer(broker, cause))
	}
	return failure(broker, peer.Unreachable(broker, cause))
}

// masterless reports whether the request did nothing because it found no master.
func (r *reply) masterless() bool {
	return r.code == wire.CodeMasterNotAvailable || r.code == wire.CodeNotMaster
}

// declined reports whether the request did nothing, through no fault of its own.
func (r *reply) declined() bool {
	return r.Status == http.StatusTooManyRequests || r.Status == http.StatusServiceUnavailable || r.Status == http.StatusInsufficientStorage
}

// refused reports whether the request was at fault.
func (r *reply) refused() bool { return r.Status/100 == 4 && !r.declined() }

// whole returns the reply with all of its body read, or the failure to read it.
func (r *reply) whole() *reply { return r.read(0) }

func (r *reply) read(expected int64) *reply {
	if r.rest == nil {
		return r
	}
	r.pooled = buffers.Get().(*bytes.Buffer)
	r.pooled.Reset()
	r.pooled.Grow(int(min(expected, wholeAnswerBytes)) + bytes.MinRead)
	_, err := r.pooled.ReadFrom(r.rest)
	_ = r.rest.Close()
	r.rest, r.Body = nil, r.pooled.Bytes()
	if err != nil {
		return lost(r.Broker, r.changes, err)
	}
	if r.Status >= http.StatusBadRequest {
		var problem struct {
			Code wire.Code `json:"code"`
		}
		if json.Unmarshal(r.Body, &problem) != nil || problem.Code == "" {
			return lost(r.Broker, r.changes, errors.New("something in between answered with status "+strconv.Itoa(r.Status)))
		}
		r.code = problem.Code
	}
	return r
}

// discard frees a reply that is no longer needed, its Body included.
func (r *reply) discard() {
	if r.rest != nil {
		_ = r.rest.Close()
	}
	if r.pooled != nil && r.pooled.Cap() <= 2*wholeAnswerBytes {
		buffers.Put(r.pooled)
	}
	r.rest, r.pooled, r.Body = nil, nil, nil
}

// relay answers a call with a reply.
func relay(c *frame.Call, r *reply) error {
	defer r.discard()
	header := c.W.Header()
	copyResponseHeader(header, r.Header)
	if r.rest == nil {
		if r.Status != http.StatusNoContent {
			header["Content-Length"] = []string{strconv.Itoa(len(r.Body))}
		}
		c.W.WriteHeader(r.Status)
		_, _ = c.W.Write(r.Body) // a client that has left cannot be told
		return nil
	}
	if length := r.Header["Content-Length"]; length != nil {
		header["Content-Length"] = length
	}
	c.W.WriteHeader(r.Status)
	out := flushingWriter{c.W, http.NewResponseController(c.W)}
	_ = out.control.Flush()
	if _, err := io.Copy(out, r.rest); err != nil && c.Context().Err() == nil {
		return peer.NoAnswer(r.Broker, err)
	}
	return nil
}

type flushingWriter struct {
	w       io.Writer
	control *http.ResponseController
}

func (f flushingWriter) Write(data []byte) (int, error) {
	n, err := f.w.Write(data)
	if err != nil {
		return n, err
	}
	return n, f.control.Flush()
}

func copyResponseHeader(to, from http.Header) {
	for name, values := range from {
		if _, own := to[name]; !own && endToEnd(name) && name != "Date" {
			to[name] = values
		}
	}
}
