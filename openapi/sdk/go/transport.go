package cometmq

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/url"
	"sync/atomic"
	"time"
)

// pooled keeps enough connections for a consumer's concurrent acks, where net/http keeps two.
var pooled = &http.Transport{
	Proxy:               http.ProxyFromEnvironment,
	DialContext:         (&net.Dialer{Timeout: 5 * time.Second}).DialContext,
	TLSHandshakeTimeout: 5 * time.Second,
	MaxIdleConnsPerHost: 64,
	IdleConnTimeout:     30 * time.Second,
}

// transport signs requests, turns problems into errors, and moves on from a server that fails.
type transport struct {
	client      *http.Client
	servers     []*url.URL
	current     atomic.Uint64
	key, secret string
}

// Do tries another server only for a request that was never sent, which is safe for any operation.
func (t *transport) Do(request *http.Request) (*http.Response, error) {
	for left := len(t.servers); ; left-- {
		turn := t.current.Load()
		response, err := t.client.Do(t.address(request, t.servers[turn%uint64(len(t.servers))]))
		if err == nil && response.StatusCode < http.StatusBadRequest {
			return response, nil
		}
		abandoned := errors.Is(request.Context().Err(), context.Canceled)
		if !abandoned && (err != nil || response.StatusCode == http.StatusServiceUnavailable || response.StatusCode == http.StatusBadGateway) {
			t.current.CompareAndSwap(turn, turn+1)
		}
		if err == nil {
			return nil, readError(response)
		}
		if left == 1 || !neverSent(err) || !rewind(request) {
			return nil, err
		}
	}
}

func (t *transport) address(request *http.Request, server *url.URL) *http.Request {
	r := request.Clone(request.Context())
	r.URL.RawPath = server.EscapedPath() + r.URL.EscapedPath()
	r.URL.Scheme, r.URL.Host, r.URL.Path, r.Host = server.Scheme, server.Host, server.Path+r.URL.Path, ""
	if t.key != "" {
		r.SetBasicAuth(t.key, t.secret)
	}
	return r
}

func rewind(request *http.Request) bool {
	if request.Body == nil {
		return true
	}
	if request.GetBody == nil {
		return false
	}
	body, err := request.GetBody()
	request.Body = body
	return err == nil
}
