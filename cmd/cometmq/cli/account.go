package cli

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	cometmq "github.com/cometmq/cometmq/openapi/sdk/go"
	"github.com/cometmq/cometmq/openapi/sdk/go/api"
)

const accountHeading = "KEY,ADMIN,TOPICS,GROUPS,ADDRESSES"

func accountRow(a api.Account) row {
	return row{a.Key, a.Admin, grants(a.TopicPerms, a.DefaultTopicPerm), grants(a.GroupPerms, a.DefaultGroupPerm), a.Addresses}
}

func grants(perms map[string]api.Permission, otherwise api.Permission) (list []string) {
	for _, name := range slices.Sorted(maps.Keys(perms)) {
		list = append(list, name+"="+string(perms[name]))
	}
	if otherwise != "DENY" {
		list = append(list, "else "+string(otherwise))
	}
	return list
}

func accountCommand() *cobra.Command {
	return branch("account", "List, create, change and delete accounts",
		leaf(&cobra.Command{Use: "list", Short: "List accounts", Args: cobra.NoArgs}, listAccounts),
		leaf(&cobra.Command{Use: "get KEY", Short: "Show an account", Args: cobra.ExactArgs(1)}, getAccount, accountKeys),
		putAccountCommand(),
		deleteCommand("KEY", "account", "and end its open requests", accountKeys, (*cometmq.Client).GetAccount, (*cometmq.Client).DeleteAccount),
	)
}

func listAccounts(r *run) error {
	accounts, err := readList[api.Account](r, "accounts", 0, func(cursor *string) (*http.Response, error) {
		return r.client.ListAccounts(r.ctx, &api.ListAccountsParams{Max: new(pageSize), Cursor: cursor})
	})
	if err != nil {
		return err
	}
	return printList(r, "accounts", accounts, accountHeading, accountRow)
}

func getAccount(r *run) error {
	account, err := read[api.Account](r.client.GetAccount(r.ctx, r.args[0]))
	if err != nil {
		return err
	}
	return printOne(r, account, accountHeading, accountRow)
}

func putAccountCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "put KEY", Aliases: []string{"create"}, Short: "Create an account, or change what the flags give", Args: cobra.ExactArgs(1),
		Example: "  cometmq account put billing --secret - --topic-perms 'orders*=PUB|SUB' --group-perms billing=SUB",
	}
	flags := command.Flags()
	secret := flags.String("secret", "", "its secret; - reads it from standard input, which keeps it out of the shell's history")
	admin := flags.Bool("admin", false, "let it do everything")
	topics := flags.StringSlice("topic-perms", nil, "all its topic permissions, as `NAME=PERM`,... with PUB, SUB, PUB|SUB or DENY; '' leaves none")
	groups := flags.StringSlice("group-perms", nil, "all its group permissions, as `NAME=PERM`,... with SUB or DENY; '' leaves none")
	otherTopics := flags.String("default-topic-perm", "", "the `PERM` for a topic that no entry matches (DENY in a new account)")
	otherGroups := flags.String("default-group-perm", "", "the `PERM` for a group that no entry matches (DENY in a new account)")
	addresses := flags.StringSlice("addresses", nil, "the addresses and ranges that it may come from; '' is anywhere")
	return leaf(command, func(r *run) error {
		topicPerms, topicsErr := permissions(*topics)
		groupPerms, groupsErr := permissions(*groups)
		err := cmp.Or(topicsErr, groupsErr)
		if err != nil {
			return err
		}
		if *secret == "-" {
			if *secret, err = r.readSecret(); err != nil {
				return fmt.Errorf("reading the secret: %w", err)
			}
		}
		account, err := read[api.Account](r.client.PutAccount(r.ctx, r.args[0], api.AccountChange{
			Secret: given(r, "secret", secret), Admin: given(r, "admin", admin), Addresses: given(r, "addresses", addresses),
			TopicPerms: given(r, "topic-perms", &topicPerms), DefaultTopicPerm: given(r, "default-topic-perm", new(permission(*otherTopics))),
			GroupPerms: given(r, "group-perms", &groupPerms), DefaultGroupPerm: given(r, "default-group-perm", new(permission(*otherGroups))),
		}))
		if err != nil {
			return err
		}
		return printOne(r, account, accountHeading, accountRow)
	}, accountKeys)
}

func permission(text string) api.Permission {
	return api.Permission(strings.ToUpper(strings.TrimSpace(text)))
}

func permissions(entries []string) (map[string]api.Permission, error) {
	perms := map[string]api.Permission{}
	for _, entry := range entries {
		name, text, ok := strings.Cut(entry, "=")
		if !ok {
			return nil, badUsage("a permission is NAME=PERM, as in orders=PUB, not %q", entry)
		}
		perms[strings.TrimSpace(name)] = permission(text)
	}
	return perms, nil
}
