package main

import (
	"net/http"

	"github.com/spf13/cobra"

	"github.com/cometmq/cometmq/cmd/cometmq/settings"
)

const serverGroup = "servers"

// wiring builds the parts of one kind of process and returns the handler of its port.
type wiring func(p *process) (http.Handler, error)

func serverCommands() []*cobra.Command {
	return []*cobra.Command{
		serverCommand(&cobra.Command{
			Use:     "serve",
			Short:   "Run a broker, name server and console in one process",
			Example: "  cometmq serve --data /var/lib/cometmq\n  cometmq serve -c broker.conf --set fileReservedTime=168",
		}, settings.All, wireServe, "listen", "data", "insecure", "name"),
		serverCommand(&cobra.Command{
			Use:     "namesrv",
			Short:   "Run a cluster's name server, with the gateway and console",
			Example: "  cometmq namesrv --listen 127.0.0.1:9876 --data data/namesrv",
		}, settings.Namesrv, wireNamesrvProcess),
		serverCommand(&cobra.Command{
			Use:     "broker",
			Short:   "Run one replica of a cluster's broker",
			Example: "  cometmq broker --name broker-a --namesrv http://127.0.0.1:9876 --data data/broker-a",
		}, settings.Broker, wireBrokerProcess),
		healthCommand(), restoreCommand(), detachCommand(),
	}
}

func serverCommand(command *cobra.Command, scope settings.Scope, wire wiring, onlyFlags ...string) *cobra.Command {
	command.GroupID = serverGroup
	command.Args = cobra.NoArgs
	command.Long = command.Short + ".\n\nA flag beats the environment (COMETMQ_FLUSH_DISK_TYPE), which beats the file.\n" +
		"INT and TERM stop it cleanly; HUP reads the file again."
	input := settings.BindFlags(scope, command.Flags(), onlyFlags...)
	printOnly := command.Flags().BoolP("print", "p", false, "print the settings and exit")
	command.RunE = func(command *cobra.Command, _ []string) error {
		values, warnings, err := settings.Load(scope, input())
		if err != nil {
			return err
		}
		if *printOnly {
			for _, warning := range warnings {
				command.PrintErrln("warning:", warning)
			}
			return values.Print(command.OutOrStdout())
		}
		log := newLogger(values)
		for _, warning := range warnings {
			log.Warn().Msg(warning)
		}
		return runProcess(command.Name(), values, log, wire)
	}
	return command
}

// bindServerSetting is for a command that works on a server's port or data directory. It finds them
// as the server would: in the setting's own flag, --set, the environment or -c.
func bindServerSetting(command *cobra.Command, flag, usage string) func() (*settings.Values, error) {
	input := settings.BindFlags(settings.All, command.Flags(), flag)
	command.Flags().Lookup(flag).Usage = usage
	return func() (*settings.Values, error) { return settings.LoadUnchecked(settings.All, input()) }
}
