package cli

import (
	"context"
	"errors"
	"time"

	cometmq "github.com/cometmq/cometmq/openapi/sdk/go"
)

// throughOutages repeats a call that is safe to repeat, until it works, is refused, or ctx ends.
func throughOutages[T any](ctx context.Context, r *run, call func() (T, error)) (T, error) {
	for failures := 0; ; failures++ {
		value, err := call()
		if err == nil || ctx.Err() != nil || lastingRefusal(err) != nil {
			return value, err
		}
		if failures == 0 {
			r.note("warning: %v; trying again", err)
		}
		if rest(ctx); ctx.Err() != nil {
			return value, err
		}
	}
}

// lastingRefusal is the server's answer in err, if a repeat would get the same.
func lastingRefusal(err error) *cometmq.APIError {
	if refusal, ok := errors.AsType[*cometmq.APIError](err); ok && !refusal.Retriable {
		return refusal
	}
	return nil
}

// rest is the pause before another try.
func rest(ctx context.Context) {
	select {
	case <-ctx.Done():
	case <-time.After(500 * time.Millisecond):
	}
}
