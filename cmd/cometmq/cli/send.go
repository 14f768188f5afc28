package cli

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	cometmq "github.com/cometmq/cometmq/openapi/sdk/go"
	"github.com/cometmq/cometmq/openapi/sdk/go/api"
)

// largestInput bounds a line or a file. The server has its own, lower limit on a body.
const largestInput = 64 << 20

type sender struct {
	*run
	producer *cometmq.Producer
	// template has everything but the body.
	template cometmq.Message
	as       string
}

func sendCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "send TOPIC [BODY]", Short: "Send an argument, a file, or each line of standard input", Args: cobra.RangeArgs(1, 2),
		Example: "  cometmq send orders '{\"id\":1}' --tag paid\n  cometmq send scans --file page.png\n  cometmq send orders < orders.ndjson",
	}
	var s sender
	flags := command.Flags()
	file := flags.StringP("file", "f", "", "send this file as one message; - is all of standard input")
	flags.StringVar(&s.as, "as", "auto", "the body's type: json, text, bytes, or auto for the first of them that fits")
	flags.StringVar(&s.template.Tag, "tag", "", "the tag")
	flags.StringArrayVar(&s.template.Keys, "key", nil, "a key to find the message by (repeatable)")
	flags.StringVar(&s.template.ShardingKey, "sharding-key", "", "keeps messages in one queue, in order")
	flags.StringVar(&s.template.IdempotencyKey, "idempotency-key", "", "makes the command safe to run again; lines add their number to it")
	flags.DurationVar(&s.template.Delay, "delay", 0, "deliver after this long, as in 10m")
	properties := flags.StringArray("property", nil, "NAME=VALUE (repeatable)")
	timeout := flags.Duration("timeout", 30*time.Second, "how long to repeat a send through an outage")
	return leaf(command, func(r *run) error {
		if !slices.Contains([]string{"auto", "json", "text", "bytes"}, s.as) {
			return badUsage("--as takes auto, json, text or bytes, not %q", s.as)
		}
		if *file != "" && len(r.args) == 2 {
			return badUsage("give a BODY or --file, not both")
		}
		s.template.Properties = map[string]string{}
		for _, pair := range *properties {
			name, value, ok := strings.Cut(pair, "=")
			if !ok {
				return badUsage("--property takes NAME=VALUE, not %q", pair)
			}
			s.template.Properties[name] = value
		}
		if err := r.checkServer(); err != nil {
			return err
		}
		s.run, s.producer = r, r.client.Producer(r.args[0], cometmq.ProducerOptions{Timeout: *timeout})
		switch {
		case len(r.args) == 2:
			return s.sendOne(bodyOf([]byte(r.args[1]), s.as))
		case *file != "":
			return s.sendFile(*file)
		}
		return s.sendLines()
	}, topicNames)
}

// checkServer reports a wrong URL at once, where the SDK would take it for an outage and wait.
func (r *run) checkServer() error {
	_, err := read[api.Health](r.client.GetHealth(r.ctx))
	return err
}

func (s *sender) sendFile(path string) error {
	input := s.in
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer func() { _ = file.Close() }()
		input = file
	}
	content, err := io.ReadAll(io.LimitReader(input, largestInput+1))
	if err != nil {
		return err
	}
	if len(content) > largestInput {
		return fmt.Errorf("%s is over %d MiB, too large for a message", path, largestInput>>20)
	}
	return s.sendOne(fileBody(content, s.as))
}

func (s *sender) sendOne(body any, err error) error {
	if err != nil {
		return fmt.Errorf("the body: %w", err)
	}
	m := s.template
	m.Body = body
	result, err := s.producer.Send(s.ctx, m)
	if err != nil {
		return err
	}
	return s.say(result, "%s", result.ID)
}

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
			if failed++; failure == nil || errors.Is(line.err, errOwnFault) || isBlamed(line.err) {
				s.note("line %d: %v", line.number, line.err)
			}
			failure = cmp.Or(failure, line.err)
			continue
		}
		if p.add(1); s.asJSON {
			failure = cmp.Or(failure, s.printJSON(result))
		}
	}
	p.end()
	s.note("sent %d messages", p.count)
	if failure = cmp.Or(failure, s.ctx.Err()); failure != nil {
		return fmt.Errorf("stopped after line %d, with %d lines failed: %w", last, failed, failure)
	}
	return nil
}

var errOwnFault = errors.New("not sent")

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
		if m.Body, err = bodyOf(input.Bytes(), s.as); err != nil {
			lines <- sentLine{number: number, err: fmt.Errorf("%w: %w", errOwnFault, err)}
			return
		}
		pending, err := s.producer.Enqueue(ctx, m)
		if err != nil && ctx.Err() != nil {
			return
		}
		lines <- sentLine{number: number, pending: pending, err: err}
	}
	if err := input.Err(); err != nil {
		lines <- sentLine{number: number + 1, err: fmt.Errorf("%w: %w", errOwnFault, err)}
	}
}
