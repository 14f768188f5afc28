// Package listen guards a process's port: it bounds the connections, drops clients that stop
// reading, and keeps the TLS certificates current.
package listen

import (
	"encoding/json"
	"fmt"
	"io"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cometmq/cometmq/openapi/wire"
)

const (
	// maxRefusing bounds the connections that are being told why they were refused.
	maxRefusing    = 64
	refusalTimeout = time.Second
)

// Limits bound what connections may cost.
type Limits struct {
	// Connections returns how many may be open. Three quarters of the process's file limit cap it,
	// so that a flood leaves the store files to open.
	Connections func() int
	// Forwards lowers that cap to half, since each connection may need another to a peer.
	Forwards bool
	// WriteTimeout is how long a client may take no bytes at all of an answer.
	WriteTimeout time.Duration
	// Explain answers a refused connection with a 429 in plain HTTP, instead of just closing it.
	Explain bool
}

type limitedListener struct {
	net.Listener
	limits    Limits
	fileShare int
	open      atomic.Int64
	refusing  chan struct{}
	closing   sync.Once
}

// Limit wraps a listener in limits.
func Limit(inner net.Listener, limits Limits) net.Listener {
	share := openFileLimit() / 4 * 3
	if limits.Forwards {
		share = openFileLimit() / 2
	}
	return &limitedListener{Listener: inner, limits: limits, fileShare: share, refusing: make(chan struct{}, maxRefusing)}
}

func (l *limitedListener) Accept() (net.Conn, error) {
	for {
		conn, err := l.Listener.Accept()
		if err != nil {
			return nil, err
		}
		limit := min(l.limits.Connections(), l.fileShare)
		if l.open.Add(1) <= int64(limit) {
			return &limitedConn{Conn: conn, listener: l}, nil
		}
		l.open.Add(-1)
		l.refuse(conn, limit)
	}
}

// Close waits for the refusals under way, which end within refusalTimeout.
func (l *limitedListener) Close() error {
	err := l.Listener.Close()
	l.closing.Do(func() {
		for range maxRefusing {
			l.refusing <- struct{}{}
		}
	})
	return err
}

func (l *limitedListener) refuse(conn net.Conn, limit int) {
	if l.limits.Explain {
		select {
		case l.refusing <- struct{}{}:
			go func() {
				explain(conn, limit)
				<-l.refusing
			}()
			return
		default:
		}
	}
	_ = conn.Close()
}

func explain(conn net.Conn, limit int) {
	defer func() { _ = conn.Close() }()
	_ = conn.SetDeadline(time.Now().Add(refusalTimeout))
	// A client discards an answer that comes before its request.
	_, _ = conn.Read(make([]byte, 1))
	problem, _ := json.Marshal(wire.CodeSystemBusy.Errorf(
		"the server has its limit of %d connections open; try again shortly, or raise maxConnections and the limit on open files", limit))
	_, _ = fmt.Fprintf(conn, "HTTP/1.1 429 Too Many Requests\r\nConnection: close\r\nRetry-After: 1\r\n"+
		"Content-Type: application/problem+json\r\nContent-Length: %d\r\n\r\n%s", len(problem), problem)
	// Closing with the request unread would reset the connection and lose the answer.
	_ = closeWrite(conn)
	_, _ = io.Copy(io.Discard, conn)
}

func closeWrite(conn net.Conn) error {
	if tcp, ok := conn.(*net.TCPConn); ok {
		return tcp.CloseWrite()
	}
	return nil
}
