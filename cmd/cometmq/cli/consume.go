package cli

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	cometmq "github.com/cometmq/cometmq/openapi/sdk/go"

	"github.com/spf13/cobra"

	"github.com/cometmq/cometmq/openapi/sdk/go/api"
)

const (
	longPoll  = 15 * time.Second
	pollBatch = 100
)

type messagePage struct {
	Messages       []answer[api.Message] `json:"messages"`
	MissingBrokers []string              `json:"missingBrokers"`
	NextOffset     int64                 `json:"nextOffset"`
}

func filterFlags(command *cobra.Command) (tag, sql *string) {
	return command.Flags().String("tag", "", "only these tags, as in 'paid || refunded'"),
		command.Flags().String("sql", "", "only what this SQL92 condition accepts")
}

func consumeCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "consume GROUP TOPIC", Short: "Print a group's messages and ack them", Args: cobra.ExactArgs(2),
		Long:    "Print a group's messages, one body to a line, and ack each once it has been written.\nIt waits through an outage and while the group is paused, also with --idle.",
		Example: "  cometmq consume billing orders\n  cometmq consume export orders --idle 2s --json > orders.ndjson",
	}
	tag, sql := filterFlags(command)
	flags := command.Flags()
	startFrom := momentFlag(flags, "start-from", "where a new subscription starts", "earliest", "latest")
	ordered := flags.Bool("ordered", false, "make a new subscription ordered")
	count := flags.UintP("count", "n", 0, "stop after this many messages")
	idle := durationFlag(flags, "idle", 0, "stop once no message has come for this long")
	return leaf(command, func(r *run) error {
		params := api.ReceiveParams{
			Tag: given(r, "tag", tag), SQL: given(r, "sql", sql), Ordered: given(r, "ordered", ordered),
			StartFrom: given(r, "start-from", &startFrom.text), Consumer: new("cometmq-consume"),
		}
		if err := r.checkServer(); err != nil {
			return err
		}
		return consume(r, params, int(*count), *idle)
	}, groupNames, topicNames)
}

func consume(r *run, params api.ReceiveParams, count int, idle time.Duration) error {
	for printed, lastAt := 0, time.Now(); count == 0 || printed < count; {
		wait, most := longPoll, pollBatch
		if idle > 0 {
			wait = min(wait, max(idle-time.Since(lastAt), 0))
		}
		if count > 0 {
			most = min(most, count-printed)
		}
		params.WaitMs, params.Max = new(int(wait.Milliseconds())), &most
		page, err := receive(r, &params)
		messages := page.value.Messages
		if r.ctx.Err() != nil && len(messages) == 0 {
			return nil
		}
		if err != nil {
			return err
		}
		if len(messages) == 0 {
			if idle > 0 && time.Since(lastAt) >= idle {
				r.warnOfMissing(&page.value.MissingBrokers)
				return nil
			}
			continue
		}
		if err := r.printMessages(messages); err != nil {
			return err
		}
		if err := ack(r, messages); err != nil {
			return err
		}
		printed, lastAt = printed+len(messages), time.Now()
	}
	return nil
}

// receive waits while the group is paused.
func receive(r *run, params *api.ReceiveParams) (answer[messagePage], error) {
	for said := false; ; said = true {
		page, err := throughOutages(r.ctx, r, func() (answer[messagePage], error) {
			return read[messagePage](r.client.Receive(r.ctx, r.args[0], r.args[1], params))
		})
		if refusal, ok := errors.AsType[*cometmq.APIError](err); !ok || refusal.GroupPaused == nil || !*refusal.GroupPaused {
			return page, err
		}
		if !said {
			r.note("group %s is paused; waiting for `cometmq group put %[1]s --paused=false`", r.args[0])
		}
		rest(r.ctx)
	}
}

// ack goes on after an interrupt, since the messages have been printed.
func ack(r *run, messages []answer[api.Message]) error {
	var request api.AckRequest
	for _, m := range messages {
		var leased struct{ Receipt string }
		if err := json.Unmarshal(m.raw, &leased); err != nil {
			return err
		}
		request.Receipts = append(request.Receipts, leased.Receipt)
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(r.ctx), time.Minute)
	defer cancel()
	acked, err := throughOutages(ctx, r, func() (answer[api.ReceiptResults], error) {
		return read[api.ReceiptResults](r.client.Ack(ctx, r.args[0], r.args[1], request))
	})
	for i, result := range acked.value.Results {
		if !result.Ok {
			r.note("warning: message %s will come again: %s", messages[i].value.ID, valueOf(result.Code))
		}
	}
	return err
}
