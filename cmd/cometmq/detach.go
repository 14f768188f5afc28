package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/cometmq/cometmq/cmd/cometmq/settings"
	"github.com/cometmq/cometmq/store"
)

func detachCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "detach",
		Short: "Make a stopped replica a broker of its own",
		Long: "Make a stopped replica a broker of its own, after a majority of the replicas is lost for good.\n\n" +
			"Changes that only the lost replicas had are gone. Never start those again with their old data:\n" +
			"together they could elect a second master. Start this one as before, then add empty replicas.",
		Example: "  cometmq detach --data /var/lib/cometmq",
		Args:    cobra.NoArgs,
		GroupID: serverGroup,
	}
	load := bindServerSetting(command, "data", "the replica's data `directory`")
	id := command.Flags().Uint16("id", 0, "the replica's `id` from now on (default: the one it has)")
	command.RunE = func(command *cobra.Command, _ []string) error {
		values, err := load()
		if err != nil {
			return err
		}
		dir := settings.DataDir.Get(values)
		kept, err := store.Detach(dir, int(*id))
		if err != nil {
			return err
		}
		_, err = fmt.Fprintf(command.OutOrStdout(), "%s is now the only replica of its broker: start it with --id %d\n", dir, kept)
		return err
	}
	return command
}
