package cli

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	cometmq "github.com/cometmq/cometmq/openapi/sdk/go"
	"github.com/cometmq/cometmq/openapi/sdk/go/api"
)

type sentLine struct {
	number  int
	pending *cometmq.PendingSend
	err     error
}

// sendLines stops reading at the first failure, and accounts for every line that it has read.
func (s *sender) sendLines() error {
	reading, stopReading := context.WithCancel(s.ctx)
	defer stopReading()
	lines := make(chan sentLine, 1000)
	go func() { // It ends with the input, or else with the process: a read cannot be interrupted.
		defer close(lines)
		s.enqueueLines(reading, lines)
	}()

	p := s.startProgress("messages")
	var failure error
	failed, last := 0, 0
	for line := range untilIdleAfter(reading, lines) {
		var result api.SendResult
		if last = line.number; line.err == nil {
			result, line.err = line.pending.Wait(context.WithoutCancel(s.ctx))
		}
		if line.err != nil {
			stopReading()
			if failed++; failure == nil {
				failure = fmt.Errorf("line %d: %w", line.number, line.err)
			} else if errors.Is(line.err, errNotSent) || isBlamed(line.err) {
				s.note("line %d: %v", line.number, line.err)
			}
			continue
		}
		if p.add(1); s.asJSON {
			failure = cmp.Or(failure, s.printJSON(result))
		}
	}
	p.end()
	if failure = cmp.Or(failure, context.Cause(s.ctx)); failure != nil {
		s.note("stopped after line %d: %d sent, %d failed", last, p.count, failed)
		return failure
	}
	s.note("sent %s", counted(p.count, "message"))
	return nil
}

var errNotSent = errors.New("not sent")

func isBlamed(err error) bool {
	refusal, ok := errors.AsType[*cometmq.APIError](err)
	return ok && refusal.Index != nil
}

// untilIdleAfter yields from lines until it is closed, or has stayed empty for a moment after ctx ended.
func untilIdleAfter(ctx context.Context, lines <-chan sentLine) func(func(sentLine) bool) {
	return func(yield func(sentLine) bool) {
		for {
			var line sentLine
			open := false
			select {
			case line, open = <-lines:
			case <-ctx.Done():
				select {
				case line, open = <-lines:
				case <-time.After(time.Second):
				}
			}
			if !open || !yield(line) {
				return
			}
		}
	}
}

func (s *sender) enqueueLines(ctx context.Context, lines chan<- sentLine) {
	input := bufio.NewScanner(asUTF8(s.in))
	input.Buffer(nil, largestInput)
	number := 0
	for input.Scan() {
		if number++; len(bytes.TrimSpace(input.Bytes())) == 0 {
			continue
		}
		m := s.template
		if m.IdempotencyKey != "" {
			m.IdempotencyKey += fmt.Sprint("-", number)
		}
		var err error
		if m.Body, err = lineBody(input.Bytes(), s.as); err != nil {
			lines <- sentLine{number: number, err: fmt.Errorf("%w: %w", errNotSent, err)}
			return
		}
		pending, err := s.producer.Enqueue(ctx, m)
		if err != nil && ctx.Err() != nil {
			return
		}
		lines <- sentLine{number: number, pending: pending, err: err}
	}
	if err := input.Err(); err != nil {
		lines <- sentLine{number: number + 1, err: fmt.Errorf("%w: %w", errNotSent, err)}
	}
}
