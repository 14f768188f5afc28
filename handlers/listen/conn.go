package listen

import (
	"errors"
	"net"
	"os"
	"sync"
	"time"
)

// limitedConn times out a write that makes no progress. http.Server's WriteTimeout cannot do
// that: it counts from the request, and so would cut long polls and streams.
type limitedConn struct {
	net.Conn
	listener *limitedListener
	closed   sync.Once

	mu sync.Mutex
	// renewed is when Write last moved the deadline.
	renewed time.Time
	// imposed is set while the user of the connection has a write deadline of its own.
	imposed bool
}

func (c *limitedConn) Write(data []byte) (int, error) {
	written := 0
	for {
		ours := c.renewDeadline()
		n, err := c.Conn.Write(data[written:])
		written += n
		if !ours || n == 0 || !errors.Is(err, os.ErrDeadlineExceeded) {
			return written, err
		}
	}
}

// renewDeadline leaves a recent deadline alone, which spares most writes a timer update.
func (c *limitedConn) renewDeadline() (ours bool) {
	timeout := c.listener.limits.WriteTimeout
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.imposed && time.Since(c.renewed) > timeout/8 {
		c.renewed = time.Now()
		_ = c.Conn.SetWriteDeadline(c.renewed.Add(timeout + timeout/8))
	}
	return !c.imposed
}

func (c *limitedConn) SetWriteDeadline(deadline time.Time) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if deadline.IsZero() && !c.imposed {
		return nil // net/http clears the deadline after every request
	}
	c.imposed, c.renewed = !deadline.IsZero(), time.Time{}
	return c.Conn.SetWriteDeadline(deadline)
}

func (c *limitedConn) SetDeadline(deadline time.Time) error {
	return errors.Join(c.SetReadDeadline(deadline), c.SetWriteDeadline(deadline))
}

// CloseWrite lets net/http deliver a refusal to a client that is still uploading.
func (c *limitedConn) CloseWrite() error { return closeWrite(c.Conn) }

func (c *limitedConn) Close() error {
	c.closed.Do(func() { c.listener.open.Add(-1) })
	return c.Conn.Close()
}
