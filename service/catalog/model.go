// Package catalog holds what all brokers of a cluster must agree on: topics and their placement,
// groups, subscriptions, and the entries that access control keeps here.
//
// One broker, the writer, decides each change as it applies it from its log. The other brokers
// copy the resulting updates into their own logs, and name servers copy them into memory.
// Readers take a View, which never changes and needs no lock. Nothing reached through a View may
// be modified.
package catalog

import (
	"encoding/json"
	"hash/crc32"
	"slices"
	"sync"
	"unsafe"

	"github.com/cometmq/cometmq/openapi/wire"
	"github.com/cometmq/cometmq/service/filter"
	"github.com/cometmq/cometmq/store"
)

// TemplateTopic is the topic whose settings auto-created topics inherit.
const TemplateTopic = "TBW102"

// Topic is a topic with the id under which its messages are stored.
type Topic struct {
	ID store.TopicID `json:"id"`
	wire.Topic
}

// Queues is the number of queues per broker that may hold messages for consumers. It covers the
// written ones too, so that no setting makes a send unreadable.
func (t *Topic) Queues() int { return max(t.ReadQueueNums, t.WriteQueueNums) }

// On reports whether the topic has queues on a broker. System topics are on every broker.
func (t *Topic) On(broker string) bool { return t.System || slices.Contains(t.Brokers, broker) }

// Place maps a sharding or idempotency key to its queue. The key's CRC-32 (IEEE), modulo the
// number of write queues on all the topic's brokers, counts through those queues broker by broker.
// The mapping is part of the API. It gives "" for a topic that is on no broker.
func (t *Topic) Place(key string) (broker string, queueID int) {
	if len(t.Brokers) == 0 {
		return "", 0
	}
	sum := crc32.ChecksumIEEE(unsafe.Slice(unsafe.StringData(key), len(key)))
	n := int(sum % uint32(len(t.Brokers)*t.WriteQueueNums))
	return t.Brokers[n/t.WriteQueueNums], n % t.WriteQueueNums
}

// CheckSend returns the error for a user's send to a topic that takes none.
func (t *Topic) CheckSend() error {
	switch {
	case t.System:
		return wire.CodeNoPermission.Errorf("%q is a system topic, which takes no sends", t.Name)
	case t.Perm&wire.PermWrite == 0:
		return wire.CodeNoPermission.Errorf("topic %q takes no sends, since its perm is %d; set perm to 6 to allow them", t.Name, t.Perm)
	}
	return nil
}

// CheckRead returns the error for consuming a topic that lacks the read permission.
func (t *Topic) CheckRead() error {
	if t.Perm&wire.PermRead == 0 {
		return wire.CodeNoPermission.Errorf("topic %q cannot be consumed, since its perm is %d; set perm to 6 to allow it", t.Name, t.Perm)
	}
	return nil
}

// Group is a consumer group. Its two system topics come and go with it.
type Group struct {
	ID                uint64        `json:"id"`
	RetryTopicID      store.TopicID `json:"retryTopicId"`
	DeadLetterTopicID store.TopicID `json:"deadLetterTopicId"`
	wire.Group
}

// CheckConsume returns the error for a receive or pull by a paused group.
func (g *Group) CheckConsume() error {
	if !g.ConsumeEnable {
		refusal := wire.CodeNoPermission.Errorf("group %q is paused; set its consumeEnable to true to resume", g.Name)
		refusal.GroupPaused = true
		return refusal
	}
	return nil
}

// Subscription ties a group to a topic. It starts at the first message stored at or after StartAt.
type Subscription struct {
	ID      uint64        `json:"id"`
	GroupID uint64        `json:"groupId"`
	TopicID store.TopicID `json:"topicId"`
	wire.Subscription

	compiled func() (*filter.Filter, error)
}

// Filter returns the compiled filter, nil for all messages. The writer compiled it before it was
// stored, so an error means that a newer release did.
func (s *Subscription) Filter() (*filter.Filter, error) {
	if s.compiled == nil {
		return filter.Compile(s.Tag, s.SQL)
	}
	return s.compiled()
}

// Public returns the subscription without its webhook's secret.
func (s *Subscription) Public() wire.Subscription {
	public := s.Subscription
	if public.Webhook != nil {
		hook := *public.Webhook
		hook.Secret = ""
		public.Webhook = &hook
	}
	return public
}

// withFilter returns a copy that compiles its filter once, on first use.
func (s Subscription) withFilter() *Subscription {
	s.compiled = sync.OnceValues(func() (*filter.Filter, error) { return filter.Compile(s.Tag, s.SQL) })
	return &s
}

// Entry is a JSON document that the catalog distributes without reading it, such as an account.
type Entry struct {
	Kind string          `json:"kind"`
	Name string          `json:"name"`
	Data json.RawMessage `json:"data"`
	// Revision differs after each change of the entry, and is never 0.
	Revision uint64 `json:"revision"`
}

// Edit is one item's change. Old is nil if it was created, and New if it was deleted.
// Where both are set they have the same id.
type Edit[T any] struct{ Old, New *T }

// Change is what one log entry did to the catalog. Deleting a topic or a group lists the
// subscriptions and system topics that went with it.
type Change struct {
	Before, After *View
	Topics        []Edit[Topic]
	Groups        []Edit[Group]
	Subscriptions []Edit[Subscription]
}

// NoTopic is the error for a topic that does not exist.
func NoTopic(name string) error {
	if group, ok := wire.SystemTopicGroup(name); ok {
		return wire.CodeTopicNotExist.Errorf("topic %q does not exist, since group %q does not", name, group)
	}
	return wire.CodeTopicNotExist.Errorf("topic %q does not exist; create it with PUT /v1/topics/%s", name, name)
}

// NoGroup is the error for a group that does not exist.
func NoGroup(name string) error {
	return wire.CodeSubscriptionGroupNotExist.Errorf("group %q does not exist; create it with PUT /v1/groups/%s", name, name)
}

// NoSubscription is the error for a group that is not subscribed to a topic.
func NoSubscription(group, topic string) error {
	return wire.CodeSubscriptionNotExist.Errorf("group %q has no subscription to topic %q; a receive or a PUT makes one", group, topic)
}
