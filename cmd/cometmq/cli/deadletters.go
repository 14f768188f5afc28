package cli

import (
	"net/http"

	"github.com/spf13/cobra"

	"github.com/cometmq/cometmq/openapi/sdk/go/api"
)

func deadLettersCommand() *cobra.Command {
	redrive := &cobra.Command{Use: "redrive GROUP [ID...]", Short: "Deliver dead letters to their group again"}
	discard := &cobra.Command{Use: "discard GROUP [ID...]", Short: "Delete dead letters"}
	return branch("dead-letters", "List, redrive and discard a group's dead letters",
		listDeadLettersCommand(),
		settleCommand(redrive, "redrove", func(r *run, chosen api.DeadLetterSelection) (*http.Response, error) {
			return r.client.RedriveDeadLetters(r.ctx, r.args[0], chosen)
		}),
		settleCommand(asksFirst(discard), "discarded", func(r *run, chosen api.DeadLetterSelection) (*http.Response, error) {
			if err := r.confirm("delete these dead letters of group %s for good", r.args[0]); err != nil {
				return nil, err
			}
			return r.client.DiscardDeadLetters(r.ctx, r.args[0], chosen)
		}),
	)
}

func narrowingFlags(command *cobra.Command) (topic *string, from, to *moment) {
	flags := command.Flags()
	return flags.String("topic", "", "only those of one topic"),
		momentFlag(flags, "from", "only those that died since then"),
		momentFlag(flags, "to", "only those that died until then")
}

func listDeadLettersCommand() *cobra.Command {
	command := &cobra.Command{Use: "list GROUP", Short: "List dead letters with their reasons", Args: cobra.ExactArgs(1)}
	topic, from, to := narrowingFlags(command)
	most := command.Flags().Uint("max", 100, "the most to list; 0 for all")
	return leaf(command, func(r *run) error {
		letters, err := readList[api.DeadLetter](r, "messages", int(*most), func(cursor *string) (*http.Response, error) {
			return r.client.ListDeadLetters(r.ctx, r.args[0], &api.ListDeadLettersParams{
				Topic: given(r, "topic", topic), From: given(r, "from", &from.text), To: given(r, "to", &to.text),
				Max: new(100), Cursor: cursor,
			})
		})
		if err != nil {
			return err
		}
		return printList(r, "messages", letters, "ID,TOPIC,DIED,ATTEMPTS,REASON", func(d api.DeadLetter) row {
			return row{d.ID, d.OriginTopic, d.DeadAt, valueOf(d.Attempts), d.Reason}
		})
	}, groupNames)
}

func settleCommand(command *cobra.Command, did string, call func(*run, api.DeadLetterSelection) (*http.Response, error)) *cobra.Command {
	command.Args = cobra.MinimumNArgs(1)
	topic, from, to := narrowingFlags(command)
	all := command.Flags().Bool("all", false, "every dead letter, instead of those with the ids given")
	return leaf(command, func(r *run) error {
		chosen := api.DeadLetterSelection{Topic: given(r, "topic", topic), From: from.at, To: to.at}
		switch ids := r.args[1:]; {
		case *all == (len(ids) > 0):
			return badUsage("give either ids or --all")
		case *all:
			chosen.All = all
		default:
			chosen.Ids = &ids
		}
		result, err := read[api.DeadLetterCount](call(r, chosen))
		if err != nil {
			return err
		}
		return r.say(result, "%s %d", did, result.value.Count)
	}, groupNames)
}
