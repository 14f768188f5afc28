// Command cometmq is the broker, the name server and their command line.
package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cometmq/cometmq/cmd/cometmq/bench"
	"github.com/cometmq/cometmq/cmd/cometmq/cli"
	"github.com/cometmq/cometmq/cmd/cometmq/migrate"
)

// Exit codes besides 0.
const (
	exitFailed   = 1
	exitBadUsage = 2
)

// commands lists the subcommands. An error from a RunE exits 1; one from flags, Args or PreRunE
// is bad usage and exits 2, as does one with a method BadUsage() that returns true.
func commands() []*cobra.Command {
	return append(append(serverCommands(), cli.Commands()...), migrate.Command(), bench.Command())
}

func main() {
	root := &cobra.Command{
		Use:           "cometmq",
		Short:         "A message broker with RocketMQ's model behind a JSON REST API",
		Example:       "  cometmq serve\n  curl localhost:9876/v1/topics/orders/messages -d '{\"body\":{\"id\":1}}'",
		Version:       buildVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetVersionTemplate("cometmq {{.Version}}\n")
	root.AddGroup(&cobra.Group{ID: serverGroup, Title: "Servers:"}, cli.Group)
	root.AddCommand(commands()...)
	os.Exit(execute(root))
}

func execute(root *cobra.Command) (exitCode int) {
	ran := false
	noteRuns(root, &ran)
	command, err := root.ExecuteC()
	if err == nil {
		return 0
	}
	var usage interface{ BadUsage() bool }
	if !ran || errors.As(err, &usage) && usage.BadUsage() {
		fmt.Fprintf(os.Stderr, "cometmq: %s\nRun '%s --help' for usage.\n", strings.TrimSpace(err.Error()), command.CommandPath())
		return exitBadUsage
	}
	fmt.Fprintf(os.Stderr, "cometmq: %s\n", strings.ReplaceAll(err.Error(), "\n", "; "))
	return exitFailed
}

// noteRuns tells cobra's own errors, which come before a command runs, from the command's.
func noteRuns(command *cobra.Command, ran *bool) {
	if run := command.RunE; run != nil {
		command.RunE = func(c *cobra.Command, args []string) error {
			*ran = true
			return run(c, args)
		}
	}
	for _, child := range command.Commands() {
		noteRuns(child, ran)
	}
}
