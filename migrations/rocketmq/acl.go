package rocketmq

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/cometmq/cometmq/openapi/wire"
	"github.com/cometmq/cometmq/service/yamlerror"
)

type aclFile struct {
	GlobalAddresses []string             `yaml:"globalWhiteRemoteAddresses"`
	Accounts        []yaml.Node          `yaml:"accounts"`
	DataVersion     yaml.Node            `yaml:"dataVersion"`
	Unknown         map[string]yaml.Node `yaml:",inline"`
}

type aclAccount struct {
	AccessKey        string               `yaml:"accessKey"`
	SecretKey        string               `yaml:"secretKey"`
	Addresses        string               `yaml:"whiteRemoteAddress"`
	Admin            bool                 `yaml:"admin"`
	DefaultTopicPerm string               `yaml:"defaultTopicPerm"`
	DefaultGroupPerm string               `yaml:"defaultGroupPerm"`
	TopicPerms       []string             `yaml:"topicPerms"`
	GroupPerms       []string             `yaml:"groupPerms"`
	Unknown          map[string]yaml.Node `yaml:",inline"`
}

const (
	// sampleSecret is in the file that RocketMQ ships.
	sampleSecret = "12345678"
	// addressesDiffer takes the list, and the route that would set it.
	addressesDiffer = "the list %s is not imported, so its callers now need credentials. RocketMQ let them in without; " +
		"here a list shuts all others out. For that, set addresses with PUT %s"
)

func (r *reader) findACLFiles() (files []File, err error) {
	for _, pattern := range []string{"plain_acl.yml", "config/plain_acl.yml", "conf/plain_acl.yml", "acl/*.yml", "conf/acl/*.yml", "conf/acl/*.yaml"} {
		// Only a malformed pattern fails.
		names, _ := fs.Glob(r.root, pattern)
		for _, name := range names {
			content, err := fs.ReadFile(r.root, name)
			if err != nil {
				return nil, err
			}
			files = append(files, File{name, content})
		}
	}
	return files, nil
}

func (r *reader) readACL(file File) error {
	text, err := decodeText(file.Content)
	if err != nil {
		return fmt.Errorf("%s: %w", file.Name, err)
	}
	r.Files = append(r.Files, file.Name)
	if len(bytes.TrimSpace(text)) == 0 {
		r.skip("file", file.Name, "it is empty")
	}
	for documents := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var acl aclFile
		if err := documents.Decode(&acl); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return fmt.Errorf("%s: %s", file.Name, yamlerror.Explain(string(text), err))
		}
		for key := range sorted(acl.Unknown) {
			r.skip("file", file.Name, "%.60q is no key of plain_acl.yml", key)
		}
		if len(acl.GlobalAddresses) > 0 {
			r.skip("addresses", "globalWhiteRemoteAddresses", addressesDiffer, strings.Join(acl.GlobalAddresses, " "), "/v1/acl/addresses")
		}
		for _, node := range acl.Accounts {
			var a aclAccount
			err := node.Decode(&a)
			if err != nil {
				err = errors.New(yamlerror.Explain(string(text), err))
			} else {
				err = r.planAccount(a)
			}
			if err != nil {
				r.skip("account", cmp.Or(a.AccessKey, "(no accessKey)"), "%s line %d: %v", file.Name, node.Line, err)
			}
		}
	}
}

func (r *reader) planAccount(a aclAccount) error {
	key := a.AccessKey
	if err := wire.CheckName("account", key); err != nil {
		return err
	}
	if a.SecretKey == "" {
		return errors.New("it has no secretKey")
	}
	if r.accounts[key] {
		return errors.New("an earlier account has the same accessKey")
	}
	for _, entry := range slices.Concat(a.TopicPerms, a.GroupPerms) {
		// The entry may have been meant to deny.
		if strings.Count(entry, "=") != 1 {
			return fmt.Errorf("the permission %.140q is not NAME=PERMISSION", entry)
		}
	}
	change := wire.AccountChange{
		Secret: &a.SecretKey, Admin: &a.Admin,
		DefaultTopicPerm: new(r.permission(key, a.DefaultTopicPerm)), DefaultGroupPerm: new(r.permission(key, a.DefaultGroupPerm)),
		TopicPerms: r.permissions(key, "topic", a.TopicPerms), GroupPerms: r.permissions(key, "group", a.GroupPerms),
	}
	for field := range sorted(a.Unknown) {
		r.note("account", key, "%.60q is no key of an account, and is left out", field)
	}
	if a.Admin && len(a.TopicPerms)+len(a.GroupPerms) > 0 {
		r.note("account", key, "as an admin it may use every topic and group that it is not denied by name")
	}
	if a.SecretKey == sampleSecret {
		r.note("account", key, "its secret is the public one of RocketMQ's sample file; change it")
	}
	if addresses := strings.TrimSpace(a.Addresses); addresses != "" {
		r.skip("addresses", key, addressesDiffer, addresses, "/v1/acl/accounts/"+key)
	}
	r.accounts[key] = true
	r.Accounts = append(r.Accounts, Account{key, change})
	return nil
}

func (r *reader) permissions(account, kind string, entries []string) map[string]wire.Permission {
	perms := map[string]wire.Permission{}
	for _, entry := range entries {
		name, text, _ := strings.Cut(entry, "=")
		// The check also keeps out *, which matches nothing there and everything here.
		if name = strings.TrimSpace(name); wire.CheckName(kind, name) != nil {
			r.note("account", account, "the permission %.140q is left out, since it names no %s that can be imported", entry, kind)
			continue
		}
		perms[name] = r.permission(account, text)
	}
	return perms
}

func (r *reader) permission(account, text string) wire.Permission {
	switch p := wire.Permission(strings.TrimSpace(text)); p {
	case wire.PermissionPub, wire.PermissionSub, wire.PermissionPubSub:
		return p
	case "SUB|PUB":
		return wire.PermissionPubSub
	case "", wire.PermissionDeny:
	default:
		r.note("account", account, "the permission %.40q is unknown and counts as DENY, as in RocketMQ", text)
	}
	return wire.PermissionDeny
}
