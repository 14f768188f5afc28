package cli

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	cometmq "github.com/cometmq/cometmq/openapi/sdk/go"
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
	file := flags.StringP("file", "f", "", "send this `FILE` as one message; - is all of standard input")
	flags.StringVar(&s.as, "as", "auto", "the body's type: json, text, bytes, or auto for the first of them that fits")
	flags.StringVar(&s.template.Tag, "tag", "", "the tag")
	flags.StringArrayVar(&s.template.Keys, "key", nil, "a key to find the message by (repeatable)")
	flags.StringVar(&s.template.ShardingKey, "sharding-key", "", "keeps messages in one queue, in order")
	flags.StringVar(&s.template.IdempotencyKey, "idempotency-key", "", "makes the command safe to run again; lines add their number to it")
	flags.Var((*duration)(&s.template.Delay), "delay", "deliver after this long, as in 10m")
	properties := flags.StringArray("property", nil, "a property, as `NAME=VALUE` (repeatable)")
	timeout := durationFlag(flags, "timeout", 30*time.Second, "how long to repeat a send through an outage")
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
			return s.sendOne(lineBody([]byte(r.args[1]), s.as))
		case *file != "":
			return s.sendFile(*file)
		}
		if isTerminal(r.in) {
			r.note("each line that you type is sent as a message")
		}
		return s.sendLines()
	}, topicNames)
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
	content, err := unlessInterrupted(s.run, func() ([]byte, error) { return io.ReadAll(io.LimitReader(input, largestInput+1)) })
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
