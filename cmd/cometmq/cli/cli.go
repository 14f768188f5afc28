// Package cli has the commands that call a server: through the Go SDK, but for the load of bench.
package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/term"

	cometmq "github.com/cometmq/cometmq/openapi/sdk/go"
)

// Group is the heading under which help lists these commands.
var Group = &cobra.Group{ID: "client", Title: "Clients:"}

// Commands returns the client commands.
func Commands() []*cobra.Command {
	all := []*cobra.Command{
		sendCommand(), consumeCommand(), tailCommand(), topicCommand(), groupCommand(),
		deadLettersCommand(), clusterCommand(), accountCommand(), backupCommand(), migrateCommand(), benchCommand(),
	}
	for _, command := range all {
		command.GroupID = Group.ID
	}
	return all
}

// run is one run of a command.
type run struct {
	// ctx ends at INT or TERM. A second signal ends the process.
	ctx    context.Context
	config cometmq.Config
	client *cometmq.Client
	args   []string
	flags  *pflag.FlagSet
	asJSON bool

	in          io.Reader
	out, errOut io.Writer
}

// leaf gives a command the connection flags and an action. Each completer serves one argument.
func leaf(command *cobra.Command, action func(*run) error, completers ...completer) *cobra.Command {
	connection := bindConnection(command.Flags())
	asJSON := command.Flags().Bool("json", false, "print JSON, for scripts")
	if len(completers) > 0 { // Otherwise the shell completes file names, or the command's ValidArgs.
		command.ValidArgsFunction = complete(connection, completers)
	}
	command.RunE = func(command *cobra.Command, args []string) error {
		// An unset shell variable must not turn a name's path into its list's.
		if len(args) > 0 && args[0] == "" {
			return badUsage("the first argument is empty")
		}
		config, client, err := connection.open()
		if err != nil {
			return usageError{err}
		}
		ctx, stop := signal.NotifyContext(command.Context(), os.Interrupt, syscall.SIGTERM)
		defer stop()
		context.AfterFunc(ctx, stop)
		return withAdvice(action(&run{
			ctx: ctx, config: config, client: client, args: args, flags: command.Flags(), asJSON: *asJSON,
			in: command.InOrStdin(), out: command.OutOrStdout(), errOut: command.ErrOrStderr(),
		}))
	}
	return command
}

// branch makes a command that only holds others.
func branch(use, short string, children ...*cobra.Command) *cobra.Command {
	command := &cobra.Command{Use: use, Short: short, Args: cobra.NoArgs}
	command.RunE = func(command *cobra.Command, _ []string) error { return command.Help() }
	command.AddCommand(children...)
	return command
}

// usageError makes the process exit with 2.
type usageError struct{ error }

func (usageError) BadUsage() bool { return true }

func badUsage(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// given returns a flag's value if it was on the command line, for the fields that a PUT should keep otherwise.
func given[T any](r *run, name string, value *T) *T {
	if r.flags.Changed(name) {
		return value
	}
	return nil
}

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}
