package main

import (
	"net"
	"net/http"
	"sync"
	"sync/atomic"
)

// unusedConns knows the connections that have sent nothing yet. Browsers and HTTP clients open
// such spares, and Shutdown would wait five seconds for each.
type unusedConns struct {
	count atomic.Int64
	conns sync.Map
}

func (u *unusedConns) track(conn net.Conn, state http.ConnState) {
	switch {
	case state == http.StateNew:
		u.count.Add(1)
		u.conns.Store(conn, nil)
	case state != http.StateIdle && u.count.Load() > 0:
		if _, found := u.conns.LoadAndDelete(conn); found {
			u.count.Add(-1)
		}
	}
}

func (u *unusedConns) closeAll() {
	for conn := range u.conns.Range {
		_ = conn.(net.Conn).Close()
	}
}
