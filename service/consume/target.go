package consume

import (
	"github.com/cometmq/cometmq/service/catalog"
	"github.com/cometmq/cometmq/service/consume/internal/ledger"
	"github.com/cometmq/cometmq/store"
)

// The store's topics that the catalog does not know.
const (
	// journalTopics, with a topic's id, holds what groups did with its messages.
	journalTopics store.TopicID = 1 << 61
	// redriveTopics, with a subscription's id, holds its redriven dead letters.
	redriveTopics store.TopicID = 1 << 62
)

// IsHidden reports whether one of the store's topics is this service's own, and not the catalog's.
func IsHidden(topic store.TopicID) bool { return topic >= journalTopics }

// target is a group and a topic in one version of the catalog.
type target struct {
	group *catalog.Group
	topic *catalog.Topic
	// sub is nil for a group that only pulls.
	sub *catalog.Subscription
}

func (t target) id() ledger.ID { return ledger.ID{Group: t.group.ID, Topic: t.topic.ID} }

// queue is the store's name for one of a ledger's queues.
func (t target) queue(id int) store.Queue {
	if id == ledger.RedriveQueue && t.sub != nil {
		return store.Queue{Topic: redriveTopics | store.TopicID(t.sub.ID)}
	}
	return store.Queue{Topic: t.topic.ID, ID: id}
}

// isRemoved reports whether a queue has been taken from the topic by force. Its unread messages are
// stranded, but the group finishes those that it has come to, since they may hold ordering keys.
func (t target) isRemoved(queue int) bool { return queue >= t.topic.Queues() }

func (s *Service) targetOf(id ledger.ID) (t target, ok bool) {
	view := s.opts.Catalog.View()
	t.group, t.topic = view.GroupByID(id.Group), view.TopicByID(id.Topic)
	if t.group == nil || t.topic == nil {
		return target{}, false
	}
	t.sub = view.Subscription(t.group.Name, t.topic.Name)
	return t, true
}

// subscribed is targetOf for a command that was made for one subscription.
func (s *Service) subscribed(subscription uint64) (target, bool) {
	view := s.opts.Catalog.View()
	sub := view.SubscriptionByID(subscription)
	if sub == nil {
		return target{}, false
	}
	t := target{view.GroupByID(sub.GroupID), view.TopicByID(sub.TopicID), sub}
	return t, t.group != nil && t.topic != nil
}

func (s *Service) find(group, topic string) (t target, err error) {
	view := s.opts.Catalog.View()
	if t.group, err = view.FindGroup(group); err != nil {
		return target{}, err
	}
	if t.topic, err = view.FindTopic(topic); err != nil {
		return target{}, err
	}
	t.sub = view.Subscription(group, topic)
	return t, nil
}

func (s *Service) findSubscribed(group, topic string) (target, error) {
	t, err := s.find(group, topic)
	if err == nil && t.sub == nil {
		err = catalog.NoSubscription(group, topic)
	}
	return t, err
}
