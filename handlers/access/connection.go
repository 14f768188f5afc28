package access

import (
	"context"
	"crypto/subtle"
	"net"
	"net/http"
	"net/netip"
	"sync/atomic"
	"unsafe"
)

// connection remembers the last sign-in on one connection, since its next request nearly always
// brings the same credentials. They stay in memory no longer than the connection does.
type connection struct{ last atomic.Pointer[lastSignIn] }

type lastSignIn struct {
	header []byte
	caller *caller
}

type connectionKey struct{}

// ConnContext is for http.Server. Without it, each request's secret is decoded and hashed.
func ConnContext(ctx context.Context, _ net.Conn) context.Context {
	return context.WithValue(ctx, connectionKey{}, new(connection))
}

// signInAgain is signIn, with a short cut for credentials that still hold and came last on this connection.
func (g *Guard) signInAgain(r *http.Request, rules *rules, address netip.Addr) (*caller, error) {
	conn, _ := r.Context().Value(connectionKey{}).(*connection)
	header := r.Header["Authorization"]
	if conn == nil || len(header) != 1 {
		return g.signIn(r, rules, address)
	}
	// A proxy's connection carries many callers' requests, hence the constant time.
	given := unsafe.Slice(unsafe.StringData(header[0]), len(header[0]))
	if last := conn.last.Load(); last != nil && subtle.ConstantTimeCompare(last.header, given) == 1 &&
		last.caller.address == address && last.caller.account(rules) != nil {
		return last.caller, nil
	}
	c, err := g.signIn(r, rules, address)
	if err == nil {
		conn.last.Store(&lastSignIn{[]byte(header[0]), c})
	}
	return c, err
}
