package cli

import (
	"fmt"
	"net/http"
	"time"

	"github.com/cometmq/cometmq/cmd/cometmq/settings"

	"github.com/spf13/cobra"

	cometmq "github.com/cometmq/cometmq/openapi/sdk/go"
	"github.com/cometmq/cometmq/openapi/sdk/go/api"
)

const groupHeading = "NAME,PAUSED,MAX RETRIES,BACKOFF"

func groupRow(g api.Group) row {
	var backoff []string
	for _, ms := range g.RetryBackoffMs {
		backoff = append(backoff, settings.SpellDuration(milliseconds(ms)))
	}
	if len(backoff) == 0 {
		backoff = []string{"default"}
	}
	return row{g.Name, !g.ConsumeEnable, g.RetryMaxTimes, backoff}
}

func milliseconds(ms int64) time.Duration { return time.Duration(ms) * time.Millisecond }

func groupCommand() *cobra.Command {
	return branch("group", "Watch, reset and change consumer groups",
		leaf(&cobra.Command{Use: "list [SEARCH]", Short: "List groups", Args: cobra.MaximumNArgs(1)}, listGroups),
		leaf(&cobra.Command{Use: "get GROUP", Short: "Show a group", Args: cobra.ExactArgs(1)}, getGroup, groupNames),
		putGroupCommand(), lagCommand(), resetCommand(),
		deleteCommand("GROUP", "group", "with its offsets and dead letters", groupNames, (*cometmq.Client).GetGroup, (*cometmq.Client).DeleteGroup),
	)
}

func listGroups(r *run) error {
	groups, err := readList[api.Group](r, "groups", 0, func(cursor *string) (*http.Response, error) {
		return r.client.ListGroups(r.ctx, &api.ListGroupsParams{Search: r.optionalArg(), Max: new(pageSize), Cursor: cursor})
	})
	if err != nil {
		return err
	}
	return printList(r, "groups", groups, groupHeading, groupRow)
}

func getGroup(r *run) error {
	group, err := read[api.Group](r.client.GetGroup(r.ctx, r.args[0]))
	if err != nil {
		return err
	}
	return printOne(r, group, groupHeading, groupRow)
}

func putGroupCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "put GROUP", Aliases: []string{"create"}, Short: "Create a group, or change what the flags give",
		Example: "  cometmq group put billing --max-retries 5 --backoff 1s,30s,5m\n  cometmq group put billing --paused=false",
		Args:    cobra.ExactArgs(1),
	}
	paused := command.Flags().Bool("paused", false, "stop delivery to the group")
	retries := command.Flags().Int("max-retries", 0, "retries before a message becomes a dead letter")
	backoff := command.Flags().StringSlice("backoff", nil, "the `waits` before each retry, as in 1s,30s,5m; the last repeats, and '' brings the default back")
	return leaf(command, func(r *run) error {
		backoffMs := []int64{}
		for _, text := range *backoff {
			var wait duration
			if err := wait.Set(text); err != nil {
				return badUsage("--backoff cannot hold %q: %v", text, err)
			}
			backoffMs = append(backoffMs, time.Duration(wait).Milliseconds())
		}
		group, err := read[api.Group](r.client.PutGroup(r.ctx, r.args[0], api.GroupChange{
			ConsumeEnable: given(r, "paused", new(!*paused)), RetryMaxTimes: given(r, "max-retries", retries),
			RetryBackoffMs: given(r, "backoff", &backoffMs),
		}))
		if err != nil {
			return err
		}
		return printOne(r, group, groupHeading, groupRow)
	}, groupNames)
}

func lagCommand() *cobra.Command {
	command := &cobra.Command{Use: "lag GROUP", Short: "Show what a group has not finished", Args: cobra.ExactArgs(1)}
	byQueue := command.Flags().Bool("queues", false, "a row for each queue instead of each topic")
	return leaf(command, func(r *run) error {
		lag, err := read[api.GroupLag](r.client.GetGroupLag(r.ctx, r.args[0]))
		if err != nil {
			return err
		}
		if r.warnOfMissing(lag.value.MissingBrokers); r.asJSON {
			return r.printJSON(lag)
		}
		var rows []row
		if *byQueue {
			for _, q := range lag.value.Queues {
				rows = append(rows, row{q.Topic, q.Broker, q.QueueID, q.CommittedOffset, q.MaxOffset, q.Lag})
			}
			return r.printTable("TOPIC,BROKER,QUEUE,COMMITTED,MAX,LAG", rows)
		}
		for _, s := range lag.value.Subscriptions {
			oldest := milliseconds(s.OldestAgeMs).Round(time.Second)
			rows = append(rows, row{s.Topic, about(s.Lag, s.Estimated), s.InFlight, s.Retrying, s.DeadLetters, oldest})
		}
		return r.printTable("TOPIC,LAG,IN FLIGHT,RETRYING,DEAD LETTERS,OLDEST", rows)
	}, groupNames)
}

func about(count int64, estimated bool) string {
	if estimated {
		return fmt.Sprint("~", count)
	}
	return fmt.Sprint(count)
}

func resetCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "reset GROUP TOPIC --to TIME", Short: "Move a group back or forward on a topic", Args: cobra.ExactArgs(2),
		Example: "  cometmq group reset billing orders --to 2h --dry-run\n  cometmq group reset billing orders --to latest",
	}
	to := momentFlag(command.Flags(), "to", "where to move it", "earliest", "latest")
	dryRun := command.Flags().Bool("dry-run", false, "only count what would be skipped and replayed")
	_ = command.MarkFlagRequired("to")
	return leaf(asksFirst(command), func(r *run) error {
		reset := func(dryRun bool) (answer[api.ResetResult], error) {
			return read[api.ResetResult](r.client.ResetOffsets(r.ctx, r.args[0], r.args[1], api.ResetRequest{To: to.text, DryRun: &dryRun}))
		}
		result, err := reset(true)
		if err != nil {
			return err
		}
		effect := fmt.Sprintf("skip %s and replay %d", counted(result.value.Skipped, "message"), result.value.Replayed)
		if *dryRun {
			return r.say(result, "this would %s", effect)
		}
		if err := r.confirm("%s", effect); err != nil {
			return err
		}
		if result, err = reset(false); err != nil {
			return err
		}
		return r.say(result, "skipped %s and replayed %d", counted(result.value.Skipped, "message"), result.value.Replayed)
	}, groupNames, topicNames)
}
