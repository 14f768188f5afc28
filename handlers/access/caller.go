package access

import (
	"net/netip"
	"strings"

	"github.com/cometmq/cometmq/handlers/frame"
	"github.com/cometmq/cometmq/openapi/wire"
)

// proof is how a caller showed who they are. The addresses count only under AddressesBypass.
type proof uint8

const (
	rightSecret proof = iota
	accountAddress
	globalAddress
)

// caller implements frame.Caller. It looks its account up for each question, so that a call
// which stays open never acts on permissions that have since been taken away.
type caller struct {
	guard   *Guard
	address netip.Addr
	proof   proof
	key     string
	secret  *verifier
}

// account returns nil once the caller's proof no longer holds.
func (c *caller) account(rules *rules) *account {
	a := rules.accounts[c.key]
	switch {
	case c.proof == globalAddress && rules.addresses.Contains(c.address):
		return c.guard.admin
	case a == nil:
		return nil
	case c.proof == rightSecret && a.secret == c.secret, c.proof == accountAddress && a.addresses.Contains(c.address):
		return a
	}
	return nil
}

func (c *caller) check(rules *rules, need frame.Need, topic, group string) error {
	a := c.account(rules)
	if a == nil {
		return wire.CodeUnauthenticated.Errorf("the account was deleted or its credentials were changed")
	}
	if !c.addressAllowed(rules, a) {
		return wire.CodeNoPermission.Errorf("account %q may not be used from the address %s", c.key, c.address)
	}
	if need == frame.NeedAdmin && !a.public.Admin {
		return wire.CodeNoPermission.Errorf("only an admin may do this, and account %q is not one", c.key)
	}
	if need.OnGroup() && a.groups.on(group)&sub == 0 {
		return wire.CodeNoPermission.Errorf("account %q lacks SUB on group %.140q; an admin can grant it in groupPerms", c.key, group)
	}
	if !need.OnTopic() {
		return nil
	}
	wanted := sub
	switch need {
	case frame.NeedPublish:
		wanted = pub
	case frame.NeedTopic:
		wanted = pub | sub
	}
	if c.onTopic(a, topic)&wanted != 0 {
		return nil
	}
	if owner, system := wire.SystemTopicGroup(topic); system {
		return wire.CodeNoPermission.Errorf("account %q may not use %.140q; reading it needs SUB on group %.140q and on every topic that the group has consumed", c.key, topic, owner)
	}
	if holdsReplies(topic) {
		return wire.CodeNoPermission.Errorf("account %q lacks %s on %q, which holds the replies of all topics; an admin can grant it in topicPerms, by its full name only", c.key, wanted.permission(), topic)
	}
	return wire.CodeNoPermission.Errorf("account %q lacks %s on topic %.140q; an admin can grant it in topicPerms", c.key, wanted.permission(), topic)
}

func (c *caller) addressAllowed(rules *rules, a *account) bool {
	// The settings' admin on the machine itself is the way back from a list that locks everyone out.
	if c.guard.opts.AddressesBypass || a == c.guard.admin && c.address.IsLoopback() {
		return true
	}
	return (len(rules.addresses) == 0 || rules.addresses.Contains(c.address)) &&
		(len(a.addresses) == 0 || a.addresses.Contains(c.address))
}

func (c *caller) onTopic(a *account, topic string) rights {
	group, system := wire.SystemTopicGroup(topic)
	switch {
	case !system:
		return c.onUserTopic(a, topic)
	case !c.mayReadFailuresOf(a, group, map[string]bool{}):
		return 0
	case a.public.Admin:
		return pub | sub // so that a send meets the refusal which explains system topics
	}
	return sub
}

// holdsReplies reports whether a topic may hold the replies to every topic's requests, under the
// cluster's present name or an earlier one. No pattern or default grants such a topic.
func holdsReplies(topic string) bool { return strings.HasSuffix(topic, wire.ReplyTopicSuffix) }

func (c *caller) onUserTopic(a *account, topic string) rights {
	if !holdsReplies(topic) || a.public.Admin {
		return a.topics.on(topic)
	}
	return a.topics.on(topic) & a.topics.exact[topic]
}

// mayReadFailuresOf reports whether the account may read all that a group's retry and dead-letter
// topics can hold. A group may consume another's, or its own.
func (c *caller) mayReadFailuresOf(a *account, group string, visited map[string]bool) bool {
	if visited[group] {
		return true
	}
	visited[group] = true
	if a.groups.on(group)&sub == 0 {
		return false
	}
	for source := range c.guard.opts.View().Sources(group) {
		if owner, system := wire.SystemTopicGroup(source); system && !c.mayReadFailuresOf(a, owner, visited) || !system && c.onUserTopic(a, source)&sub == 0 {
			return false
		}
	}
	return true
}

func (c *caller) Account() string {
	if c.proof == globalAddress {
		return "@" + c.address.String()
	}
	return c.key
}

func (c *caller) Require(need frame.Need, topic, group string) error {
	return c.check(c.guard.rules(), need, topic, group)
}

func (c *caller) IsAdmin() bool {
	a := c.account(c.guard.rules())
	return a != nil && a.public.Admin
}

func (c *caller) MayPublish(topic string) bool {
	a := c.account(c.guard.rules())
	return a != nil && c.onTopic(a, topic)&pub != 0
}

func (c *caller) MayRead(topic string) bool {
	a := c.account(c.guard.rules())
	return a != nil && c.onTopic(a, topic)&sub != 0
}

func (c *caller) MayConsume(group string) bool {
	a := c.account(c.guard.rules())
	return a != nil && a.groups.on(group)&sub != 0
}
