// Command cometmq is the broker, the name server and their command line.
package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cometmq/cometmq/cmd/cometmq/cli"
)

// Exit codes besides 0.
const (
	exitFailed   = 1
	exitBadUsage = 2
)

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
	root.AddCommand(serverCommands()...)
	root.AddCommand(cli.Commands()...)
	os.Exit(execute(root))
}

// execute gives exitFailed for an error from a RunE. One from flags or Args is bad usage, as is one
// with a method BadUsage() that returns true.
func execute(root *cobra.Command) (exitCode int) {
	ran := false
	noteRuns(root, &ran)
	command, err := root.ExecuteC()
	if err == nil {
		return 0
	}
	var usage interface{ BadUsage() bool }
	if !ran || errors.As(err, &usage) && usage.BadUsage() {
		fmt.Fprintf(os.Stderr, "cometmq: %s\nUsage: %s\nRun '%s --help' for more.\n", strings.TrimSpace(err.Error()), usageLine(command), command.CommandPath())
		return exitBadUsage
	}
	fmt.Fprintf(os.Stderr, "cometmq: %s\n", strings.ReplaceAll(err.Error(), "\n", "; "))
	return exitFailed
}

func usageLine(command *cobra.Command) string {
	if command.HasSubCommands() {
		return command.CommandPath() + " COMMAND"
	}
	return command.UseLine()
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
