package main

import (
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/cometmq/cometmq/cmd/cometmq/settings"
	"github.com/cometmq/cometmq/store"
)

func restoreCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "restore FILE",
		Short: "Make a data directory from a backup",
		Long: "Make a data directory from a backup. A FILE of - is standard input.\n\n" +
			"The directory must be missing or empty. Start the broker on it under its old name.",
		Example: "  cometmq restore broker-a.backup --data /var/lib/cometmq\n  cometmq restore broker-a.backup --check",
		Args:    cobra.ExactArgs(1),
		GroupID: serverGroup,
	}
	load := bindServerSetting(command, "data", "the data `directory` to make")
	checkOnly := command.Flags().Bool("check", false, "verify the archive and write nothing")
	command.RunE = func(command *cobra.Command, args []string) error {
		values, err := load()
		if err != nil {
			return err
		}
		dir, archive := settings.DataDir.Get(values), command.InOrStdin()
		if args[0] != "-" {
			file, err := os.Open(args[0])
			if err != nil {
				return err
			}
			defer func() { _ = file.Close() }()
			archive = file
		}
		var manifest store.Manifest
		outcome := "the archive is whole"
		if *checkOnly {
			manifest, err = store.CheckBackup(archive)
		} else {
			outcome = "restored to " + dir
			manifest, err = store.Restore(store.Options{Dir: dir}, archive)
		}
		if err != nil {
			return err
		}
		_, err = fmt.Fprintf(command.OutOrStdout(), "%s: broker %q as of %s, %d bytes of log\n",
			outcome, manifest.Broker, time.UnixMilli(manifest.CreatedAtMs).UTC().Format(time.RFC3339), manifest.LogBytes)
		return err
	}
	return command
}
