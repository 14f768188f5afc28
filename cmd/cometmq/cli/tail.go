package cli

import (
	"context"
	"slices"
	"sync"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/cometmq/cometmq/openapi/sdk/go/api"
)

type tailedQueue struct {
	broker string
	id     int
	next   int64
}

type tail struct {
	*run
	tag, sql *string
	queues   []*tailedQueue

	printing sync.Mutex
	// left counts down to the end under --count.
	left int
}

func tailCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "tail TOPIC", Short: "Print a topic's latest messages and follow it, consuming nothing", Args: cobra.ExactArgs(1),
		Example: "  cometmq tail orders --tag paid\n  cometmq tail orders --last 100 --follow=false --json",
	}
	tag, sql := filterFlags(command)
	last := command.Flags().UintP("last", "n", 10, "how many earlier messages to start with; a filter narrows these")
	follow := command.Flags().BoolP("follow", "f", true, "go on printing what arrives")
	count := command.Flags().Uint("count", 0, "stop after this many new messages")
	return leaf(command, func(r *run) error {
		t := &tail{run: r, tag: given(r, "tag", tag), sql: given(r, "sql", sql), left: int(*count)}
		if err := t.findQueues(); err != nil {
			return err
		}
		if err := t.printLast(int(*last)); err != nil || !*follow {
			return err
		}
		return t.follow()
	}, topicNames)
}

func (t *tail) findQueues() error {
	topic, err := read[api.Topic](t.client.GetTopic(t.ctx, t.args[0]))
	for _, broker := range topic.value.Brokers {
		for id := range max(topic.value.ReadQueueNums, topic.value.WriteQueueNums) {
			t.queues = append(t.queues, &tailedQueue{broker: broker, id: id})
		}
	}
	return err
}

func (t *tail) pull(ctx context.Context, q *tailedQueue, waitMs int) ([]answer[api.Message], error) {
	page, err := read[messagePage](t.client.Pull(ctx, t.args[0], q.id, &api.PullParams{
		Broker: &q.broker, Offset: &q.next, Max: new(pollBatch), WaitMs: &waitMs, Tag: t.tag, SQL: t.sql,
	}))
	if err == nil {
		q.next = page.value.NextOffset
	}
	return page.value.Messages, err
}

func (t *tail) printLast(count int) error {
	var latest []answer[api.Message]
	for _, q := range t.queues {
		end, err := read[api.Offset](t.client.GetMaxOffset(t.ctx, t.args[0], q.id, &api.GetMaxOffsetParams{Broker: &q.broker}))
		if err != nil {
			return err
		}
		for q.next = max(end.value.Offset-int64(count), 0); q.next < end.value.Offset; {
			from := q.next
			messages, err := t.pull(t.ctx, q, 0)
			if err != nil {
				return err
			}
			if q.next <= from {
				break
			}
			latest = append(latest, messages...)
		}
		slices.SortStableFunc(latest, func(a, b answer[api.Message]) int { return a.value.StoredAt.Compare(b.value.StoredAt) })
		latest = latest[max(len(latest)-count, 0):]
	}
	return t.printMessages(latest)
}

func (t *tail) follow() error {
	wanted, enough := context.WithCancel(t.ctx)
	defer enough()
	pulls, ctx := errgroup.WithContext(wanted)
	for _, q := range t.queues {
		pulls.Go(func() error {
			for ctx.Err() == nil {
				messages, err := throughOutages(ctx, t.run, func() ([]answer[api.Message], error) {
					return t.pull(ctx, q, int(longPoll.Milliseconds()))
				})
				if err == nil {
					err = t.printNew(ctx, messages, enough)
				}
				if err != nil && wanted.Err() == nil {
					return err
				}
			}
			return nil
		})
	}
	return pulls.Wait()
}

func (t *tail) printNew(ctx context.Context, messages []answer[api.Message], enough func()) error {
	t.printing.Lock()
	defer t.printing.Unlock()
	if ctx.Err() != nil {
		return nil
	}
	if t.left > 0 {
		messages = messages[:min(len(messages), t.left)]
		if t.left -= len(messages); t.left == 0 {
			defer enough()
		}
	}
	return t.printMessages(messages)
}
