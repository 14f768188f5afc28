package cli

import (
	"context"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/cometmq/cometmq/openapi/sdk/go/api"
)

// completer asks the server for one page of the names that an argument may take.
type completer struct {
	field string
	page  func(r *run, typed *string) (*http.Response, error)
}

var (
	topicNames = completer{"topics", func(r *run, typed *string) (*http.Response, error) {
		return r.client.ListTopics(r.ctx, &api.ListTopicsParams{Search: typed, Max: new(pageSize)})
	}}
	groupNames = completer{"groups", func(r *run, typed *string) (*http.Response, error) {
		return r.client.ListGroups(r.ctx, &api.ListGroupsParams{Search: typed, Max: new(pageSize)})
	}}
	accountKeys = completer{"accounts", func(r *run, _ *string) (*http.Response, error) {
		return r.client.ListAccounts(r.ctx, &api.ListAccountsParams{Max: new(pageSize)})
	}}
)

func complete(connection *connection, completers []completer) cobra.CompletionFunc {
	return func(command *cobra.Command, args []string, typed string) (names []string, _ cobra.ShellCompDirective) {
		_, client, err := connection.open()
		if err != nil || len(args) >= len(completers) {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		ctx, cancel := context.WithTimeout(command.Context(), 10*time.Second)
		defer cancel()
		r, c := &run{ctx: ctx, client: client, errOut: io.Discard}, completers[len(args)]
		// A failure completes to nothing.
		items, _ := readList[struct{ Name, Key string }](r, c.field, pageSize, func(*string) (*http.Response, error) { return c.page(r, &typed) })
		for _, item := range items {
			if name := item.value.Name + item.value.Key; strings.HasPrefix(name, typed) {
				names = append(names, name)
			}
		}
		return names, cobra.ShellCompDirectiveNoFileComp
	}
}
