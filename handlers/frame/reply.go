package frame

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"sync"
)

var (
	jsonType    = []string{"application/json"}
	replyBuffer = sync.Pool{New: func() any { return new(bytes.Buffer) }}
)

// Reply answers 200 with v as JSON.
func (c *Call) Reply(v any) error {
	buffer := replyBuffer.Get().(*bytes.Buffer)
	buffer.Reset()
	defer func() {
		if buffer.Cap() <= largestPooled {
			replyBuffer.Put(buffer)
		}
	}()
	encoder := json.NewEncoder(buffer)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(v); err != nil {
		return fmt.Errorf("encoding the answer: %w", err)
	}
	return c.ReplyJSON(buffer.Bytes())
}

// Result is Reply for what a service returned: return c.Result(service.Do(...)).
func (c *Call) Result(v any, err error) error {
	if err != nil {
		return err
	}
	return c.Reply(v)
}

// ReplyJSON answers 200 with JSON that is already encoded. It does not keep encoded.
func (c *Call) ReplyJSON(encoded []byte) error {
	c.W.Header()["Content-Type"] = jsonType
	return c.write(encoded)
}

// ReplyBytes answers 200 with data that a user stored, in such a way that a browser
// never runs it as a page.
func (c *Call) ReplyBytes(contentType string, data []byte) error {
	header := c.W.Header()
	header.Set("Content-Type", contentType)
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Content-Security-Policy", "default-src 'none'; sandbox")
	header.Set("Content-Disposition", "attachment")
	return c.write(data)
}

// NoContent answers 204.
func (c *Call) NoContent() error {
	c.W.WriteHeader(http.StatusNoContent)
	return nil
}

func (c *Call) write(data []byte) error {
	// net/http works the length out by itself only for a body that fits its buffer.
	const countedByServer = 2048
	c.Park()
	if len(data) >= countedByServer {
		c.W.Header()["Content-Length"] = []string{strconv.Itoa(len(data))}
	}
	if len(data) >= firstBuffer {
		// A client that reads slowly keeps this much memory in use.
		c.lane.charge(len(data))
		defer c.lane.charge(-len(data))
	}
	_, _ = c.W.Write(data) // a client that has left cannot be told
	return nil
}

// recorder notes the status of a response.
type recorder struct {
	http.ResponseWriter
	status int
}

func (r *recorder) WriteHeader(status int) {
	if r.status < http.StatusOK {
		r.status = status
	}
	r.ResponseWriter.WriteHeader(status)
}

func (r *recorder) Write(data []byte) (int, error) {
	r.status = max(r.status, http.StatusOK)
	return r.ResponseWriter.Write(data)
}

func (r *recorder) FlushError() error {
	r.status = max(r.status, http.StatusOK)
	return http.NewResponseController(r.ResponseWriter).Flush()
}

func (r *recorder) Flush() { _ = r.FlushError() }

func (r *recorder) Unwrap() http.ResponseWriter { return r.ResponseWriter }
