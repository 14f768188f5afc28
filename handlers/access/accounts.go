package access

import (
	"context"
	"encoding/json"
	"maps"
	"net/http"
	"slices"

	"github.com/cometmq/cometmq/handlers/frame"
	"github.com/cometmq/cometmq/openapi/wire"
)

// Entries is the part of the catalog that stores the rules.
type Entries interface {
	UpdateEntry(ctx context.Context, kind, name string, update func(old []byte) ([]byte, error)) error
}

// PutAccount creates an account or changes the fields given.
func PutAccount(ctx context.Context, entries Entries, key string, change wire.AccountChange) (wire.Account, error) {
	if err := wire.CheckName("account", key); err != nil {
		return wire.Account{}, err
	}
	var stored storedAccount
	err := entries.UpdateEntry(ctx, accountKind, key, func(old []byte) ([]byte, error) {
		stored = storedAccount{Account: newAccount(key)}
		if old != nil {
			if err := json.Unmarshal(old, &stored); err != nil {
				return nil, err
			}
		} else if change.Secret == nil {
			return nil, wire.Invalid("account %q does not exist yet, so secret is required", key)
		}
		if err := stored.apply(change); err != nil {
			return nil, err
		}
		return json.Marshal(stored)
	})
	return stored.Account, err
}

func (s *storedAccount) apply(change wire.AccountChange) (err error) {
	if change.Admin != nil {
		s.Admin = *change.Admin
	}
	if change.TopicPerms != nil {
		s.TopicPerms = maps.Clone(change.TopicPerms)
	}
	if change.GroupPerms != nil {
		s.GroupPerms = maps.Clone(change.GroupPerms)
	}
	if change.DefaultTopicPerm != nil {
		s.DefaultTopicPerm = *change.DefaultTopicPerm
	}
	if change.DefaultGroupPerm != nil {
		s.DefaultGroupPerm = *change.DefaultGroupPerm
	}
	if change.Addresses != nil {
		s.Addresses = change.Addresses
	}
	if _, err := compileAccount(s.Account); err != nil {
		return err
	}
	s.DefaultTopicPerm, s.DefaultGroupPerm = standardSpelling(s.DefaultTopicPerm), standardSpelling(s.DefaultGroupPerm)
	for _, entries := range []map[string]wire.Permission{s.TopicPerms, s.GroupPerms} {
		for pattern, permission := range entries {
			entries[pattern] = standardSpelling(permission)
		}
	}

	if change.Secret == nil {
		return nil
	}
	if err := CheckSecret(*change.Secret); err != nil {
		return err
	}
	// A new hash would end the account's open streams, each time that a deployment puts it again.
	if !matchesHash(*change.Secret, s.SecretHash) {
		s.SecretHash, err = hashSecret(*change.Secret)
	}
	return err
}

func standardSpelling(checked wire.Permission) wire.Permission {
	granted, _ := parseRights("", checked)
	return granted.permission()
}

// DeleteAccount deletes an account. A missing one is no error.
func DeleteAccount(ctx context.Context, entries Entries, key string) error {
	if err := wire.CheckName("account", key); err != nil {
		return err
	}
	return entries.UpdateEntry(ctx, accountKind, key, func([]byte) ([]byte, error) { return nil, nil })
}

// PutAddresses replaces the global address list.
func PutAddresses(ctx context.Context, entries Entries, list wire.AddressList) error {
	if _, err := ParseAddresses(list.Addresses); err != nil {
		return err
	}
	return entries.UpdateEntry(ctx, addressesKind, globalList, func([]byte) ([]byte, error) { return json.Marshal(list) })
}

// CheckChangeable refuses the key of the settings' admin, whose stored namesake would never count.
func (g *Guard) CheckChangeable(key string) error {
	if g.On() && key == g.admin.public.Key {
		return wire.CodeIllegalOperation.Errorf("account %q comes from the setting adminAccount; change it there and restart", key)
	}
	return nil
}

// Account finds an account.
func (g *Guard) Account(key string) (wire.Account, error) {
	if a := g.rules().accounts[key]; a != nil {
		return a.public, nil
	}
	return wire.Account{}, wire.CodeAccountNotExist.Errorf("account %.140q does not exist; GET /v1/acl/accounts lists those that do", key)
}

// Accounts returns the accounts, by key.
func (g *Guard) Accounts() []wire.Account {
	accounts := g.rules().accounts
	list := make([]wire.Account, 0, len(accounts))
	for _, key := range slices.Sorted(maps.Keys(accounts)) {
		list = append(list, accounts[key].public)
	}
	return list
}

// Addresses returns the global address list.
func (g *Guard) Addresses() (wire.AddressList, error) { return readAddressList(g.opts.View()) }

// Status describes the rules in force in this process.
func (g *Guard) Status(broker string) wire.BrokerAccess {
	rules := g.rules()
	return wire.BrokerAccess{Broker: broker, AccessControl: g.On(), Revision: rules.revision, AccountCount: len(rules.accounts)}
}

// Identify describes an admitted caller, with its permissions on topic and group unless they are empty.
func (g *Guard) Identify(r *http.Request, admitted frame.Caller, topic, group string) wire.Identity {
	identity := wire.Identity{AccessControl: g.On(), Admin: admitted.IsAdmin(), Address: g.ClientAddress(r).String()}
	if account, err := g.Account(admitted.Account()); err == nil {
		identity.Account = &account
	}
	if topic != "" {
		identity.TopicPerm = (when(admitted.MayPublish(topic), pub) | when(admitted.MayRead(topic), sub)).permission()
	}
	if group != "" {
		identity.GroupPerm = when(admitted.MayConsume(group), sub).permission()
	}
	return identity
}

func when(allowed bool, granted rights) rights {
	if allowed {
		return granted
	}
	return 0
}
