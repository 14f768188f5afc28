package cometmq

import (
	"context"
	"errors"
	"math/rand/v2"
	"net/http"
	"time"
)

// attemptTimeout gives up on a server that has gone silent, in time to try another.
const attemptTimeout = 20 * time.Second

// repeat calls attempt until it succeeds, fails for good, or ctx ends, and returns its last error.
func repeat(ctx context.Context, attempt func(context.Context) error) error {
	for failures := 0; ; failures++ {
		limited, cancel := context.WithTimeout(ctx, attemptTimeout)
		err := attempt(limited)
		cancel()
		if err == nil || !retriable(err) || !backOff(ctx, failures, err) {
			return err
		}
	}
}

// backOff waits after a failure. It returns false if ctx ends first.
func backOff(ctx context.Context, failures int, err error) bool {
	pause := 50 * time.Millisecond << min(failures, 5)
	// The first repeats are quick, since they may go to another server or another broker.
	if e, ok := errors.AsType[*APIError](err); ok && (failures > 1 || e.Status != http.StatusServiceUnavailable) {
		pause = max(pause, e.RetryAfter)
	}
	select {
	case <-time.After(pause + rand.N(pause/2)):
		return true
	case <-ctx.Done():
		return false
	}
}
