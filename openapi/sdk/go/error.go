package cometmq

import (
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"time"

	"github.com/cometmq/cometmq/openapi/sdk/go/api"
)

// APIError is a refusal by the server. Tell one from another by Code.
type APIError struct {
	api.Problem
	// RequestID finds the request in the server's log.
	RequestID string
	// RetryAfter is the wait that the server asked for, if any.
	RetryAfter time.Duration
}

func (e *APIError) Error() string {
	if e.Code == "" {
		return fmt.Sprintf("%s (%d)", e.Detail, e.Status)
	}
	return fmt.Sprintf("%s (%d %s)", e.Detail, e.Status, e.Code)
}

func readError(response *http.Response) *APIError {
	defer func() { _ = response.Body.Close() }()
	e := &APIError{RequestID: response.Header.Get("X-Request-Id")}
	body, _ := io.ReadAll(io.LimitReader(response.Body, 8<<20))
	if json.Unmarshal(body, &e.Problem) != nil || e.Code == "" {
		// Not CometMQ's answer: a proxy's, most likely.
		e.Problem = api.Problem{
			Status: response.StatusCode, Title: http.StatusText(response.StatusCode), Detail: fmt.Sprintf("the answer was %.200q", body),
			Retriable: response.StatusCode == http.StatusTooManyRequests || response.StatusCode > http.StatusNotImplemented,
		}
	}
	seconds, _ := strconv.Atoi(response.Header.Get("Retry-After"))
	e.RetryAfter = time.Duration(seconds) * time.Second
	return e
}

func neverSent(err error) bool {
	network, ok := errors.AsType[*net.OpError](err)
	return ok && network.Op == "dial" || untrusted(err)
}

func untrusted(err error) bool {
	_, ok := errors.AsType[*tls.CertificateVerificationError](err)
	return ok
}

// changedNothing reports whether a failed request certainly had no effect.
func changedNothing(err error) bool {
	if e, ok := errors.AsType[*APIError](err); ok {
		return e.Code != "" && e.Status != http.StatusGatewayTimeout && e.Status != http.StatusInternalServerError
	}
	return neverSent(err)
}

func retriable(err error) bool {
	if e, ok := errors.AsType[*APIError](err); ok {
		return e.Retriable
	}
	return !untrusted(err)
}
