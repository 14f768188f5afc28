package cli

import (
	"net/http"

	"github.com/spf13/cobra"

	cometmq "github.com/cometmq/cometmq/openapi/sdk/go"
	"github.com/cometmq/cometmq/openapi/sdk/go/api"
)

const topicHeading = "NAME,WRITE QUEUES,READ QUEUES,PERM,ORDER,BROKERS"

func topicRow(t api.Topic) row {
	return row{t.Name, t.WriteQueueNums, t.ReadQueueNums, t.Perm, t.Order, t.Brokers}
}

func topicCommand() *cobra.Command {
	return branch("topic", "List, create, change and delete topics",
		leaf(&cobra.Command{Use: "list [SEARCH]", Short: "List topics", Args: cobra.MaximumNArgs(1)}, listTopics),
		leaf(&cobra.Command{Use: "get TOPIC", Short: "Show a topic", Args: cobra.ExactArgs(1)}, getTopic, topicNames),
		putTopicCommand(),
		deleteCommand("TOPIC", "topic", "with all its messages", topicNames, (*cometmq.Client).GetTopic, (*cometmq.Client).DeleteTopic),
	)
}

// optionalArg is the first argument, if there is one.
func (r *run) optionalArg() *string {
	if len(r.args) == 0 {
		return nil
	}
	return &r.args[0]
}

func listTopics(r *run) error {
	topics, err := readList[api.Topic](r, "topics", 0, func(cursor *string) (*http.Response, error) {
		return r.client.ListTopics(r.ctx, &api.ListTopicsParams{Search: r.optionalArg(), Max: new(pageSize), Cursor: cursor})
	})
	if err != nil {
		return err
	}
	return printList(r, "topics", topics, topicHeading, topicRow)
}

func getTopic(r *run) error {
	topic, err := read[api.Topic](r.client.GetTopic(r.ctx, r.args[0]))
	if err != nil {
		return err
	}
	return printOne(r, topic, topicHeading, topicRow)
}

func putTopicCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "put TOPIC", Aliases: []string{"create"}, Short: "Create a topic, or change what the flags give",
		Example: "  cometmq topic put orders --queues 8 --order", Args: cobra.ExactArgs(1),
	}
	flags := command.Flags()
	queues := flags.Int("queues", 0, "read and write queues on each broker")
	perm := flags.Int("perm", 0, "6 to read and write, 4 to read only, 2 to write only")
	order := flags.Bool("order", false, "make new subscriptions ordered")
	brokers := flags.StringSlice("brokers", nil, "the brokers that hold it (default all)")
	force := flags.Bool("force", false, "even if that strands messages or moves keys under an ordered backlog")
	return leaf(command, func(r *run) error {
		topic, err := read[api.Topic](r.client.PutTopic(r.ctx, r.args[0], &api.PutTopicParams{Force: given(r, "force", force)}, api.TopicChange{
			ReadQueueNums: given(r, "queues", queues), WriteQueueNums: given(r, "queues", queues),
			Perm: given(r, "perm", perm), Order: given(r, "order", order), Brokers: given(r, "brokers", brokers),
		}))
		if err != nil {
			return err
		}
		return printOne(r, topic, topicHeading, topicRow)
	}, topicNames)
}
