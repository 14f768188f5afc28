package cli

import (
	"context"
	"net/http"

	"github.com/spf13/cobra"

	cometmq "github.com/cometmq/cometmq/openapi/sdk/go"
	"github.com/cometmq/cometmq/openapi/sdk/go/api"
)

// callByName is an SDK method that takes only a name.
type callByName func(*cometmq.Client, context.Context, string, ...api.RequestEditorFn) (*http.Response, error)

func deleteCommand(argument, kind, loss string, names completer, get, remove callByName) *cobra.Command {
	command := &cobra.Command{Use: "delete " + argument, Short: "Delete the " + kind + " " + loss, Args: cobra.ExactArgs(1)}
	return leaf(asksFirst(command), func(r *run) error {
		name := r.args[0]
		if err := r.confirm("delete %s %s %s", kind, name, loss); err != nil {
			return err
		}
		// A DELETE gives 204 either way, so a mistyped name would pass for done.
		_, lookup := read[struct{}](get(r.client, r.ctx, name))
		if _, err := read[struct{}](remove(r.client, r.ctx, name)); err != nil {
			return err
		}
		if refusedWith(lookup, http.StatusNotFound) {
			return r.say(map[string]any{"name": name, "deleted": false}, "there was no %s %s", kind, name)
		}
		return r.say(map[string]any{"name": name, "deleted": true}, "deleted %s %s", kind, name)
	}, names)
}
