// Package peer is both ends of the calls between CometMQ's own processes.
package peer

import (
	"bytes"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"time"
)

const (
	handshakeTimeout = 5 * time.Second
	dialTimeout      = 2 * time.Second
	// idleTimeout is shorter than a server's, so that a change is never written
	// to a connection which the other end is closing.
	idleTimeout     = 20 * time.Second
	idleConnections = 256
	maxProblemBytes = 64 << 10
)

// Options configure a Client.
type Options struct {
	Secret Secret
	// TLS gives the configuration for each new connection to an https peer; nil trusts the system's roots.
	TLS func() *tls.Config
}

// Client calls other processes of the cluster. It sets no deadline: each call's
// context does. It is an http.RoundTripper that adds the cluster secret.
type Client struct {
	secret    Secret
	transport *http.Transport
}

// NewClient returns a client with its own pool of connections.
func NewClient(opts Options) *Client {
	dialer := &net.Dialer{Timeout: dialTimeout, KeepAlive: 15 * time.Second}
	return &Client{secret: opts.Secret, transport: &http.Transport{
		DialContext:         dialer.DialContext,
		DialTLSContext:      dialTLS(opts.TLS),
		MaxIdleConnsPerHost: idleConnections,
		IdleConnTimeout:     idleTimeout,
		DisableCompression:  true,
		WriteBufferSize:     16 << 10,
		ReadBufferSize:      16 << 10,
	}}
}

// dialTLS asks for the configuration each time, so that it follows reloaded certificates.
func dialTLS(config func() *tls.Config) func(ctx context.Context, network, address string) (net.Conn, error) {
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		dialer := tls.Dialer{NetDialer: &net.Dialer{Timeout: dialTimeout + handshakeTimeout, KeepAlive: 15 * time.Second}}
		if config != nil {
			dialer.Config = config()
		}
		conn, err := dialer.DialContext(ctx, network, address)
		if err != nil && !notSent(err) {
			err = &net.OpError{Op: "dial", Net: network, Err: err} // a failed handshake sent no request
		}
		return conn, err
	}
}

// RoundTrip sends the request, to whose headers it adds the secret. It follows no redirect.
func (c *Client) RoundTrip(r *http.Request) (*http.Response, error) {
	c.secret.sign(r.Header)
	return c.transport.RoundTrip(r)
}

// Do sends a request and returns a 2xx response, whose body the caller closes.
// Any other status is a *Refusal.
func (c *Client) Do(ctx context.Context, method, url string, body io.Reader) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, url, body)
	if err != nil {
		return nil, err
	}
	response, err := c.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode/100 == 2 {
		return response, nil
	}
	defer func() { _ = response.Body.Close() }()
	refusal := &Refusal{Status: response.StatusCode}
	refusal.Body, _ = io.ReadAll(io.LimitReader(response.Body, maxProblemBytes))
	_ = json.Unmarshal(refusal.Body, refusal) // a proxy's error page leaves only the status
	return nil, refusal
}

// Call sends in as JSON and decodes the answer into out. Either may be nil.
func (c *Client) Call(ctx context.Context, method, url string, in, out any) error {
	var body io.Reader
	if in != nil {
		encoded, err := json.Marshal(in)
		if err != nil {
			return err
		}
		body = bytes.NewReader(encoded)
	}
	response, err := c.Do(ctx, method, url, body)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	if out != nil && response.StatusCode != http.StatusNoContent {
		if err := json.NewDecoder(response.Body).Decode(out); err != nil {
			return fmt.Errorf("reading the answer of %s: %w", url, err)
		}
	}
	_, _ = io.Copy(io.Discard, response.Body) // lets the connection be used again
	return nil
}

// Close drops the idle connections.
func (c *Client) Close() { c.transport.CloseIdleConnections() }

// Refusal is a peer's answer other than 2xx.
type Refusal struct {
	Status int    `json:"-"`
	Code   string `json:"code"`
	Detail string `json:"detail"`
	Body   []byte `json:"-"`
}

func (r *Refusal) Error() string {
	if r.Detail == "" {
		return fmt.Sprintf("status %d", r.Status)
	}
	return fmt.Sprintf("status %d: %s", r.Status, r.Detail)
}

// notSent reports whether err proves that the peer never saw the request.
func notSent(err error) bool {
	var op *net.OpError
	var certificate *tls.CertificateVerificationError
	return errors.As(err, &op) && op.Op == "dial" || errors.As(err, &certificate)
}
