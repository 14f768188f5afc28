// Package inspect answers an operator's questions about a broker's queues and offsets, and does
// the maintenance that needs no state of its own.
package inspect

import (
	"context"

	"github.com/rs/zerolog"

	"github.com/cometmq/cometmq/openapi/wire"
	"github.com/cometmq/cometmq/service/catalog"
	"github.com/cometmq/cometmq/store"
)

// Progress knows this broker's queues, and the groups' committed offsets and lag in them.
type Progress interface {
	FindQueue(topic string, queueID int) (store.Queue, error)
	Committed(groupID uint64, q store.Queue) (offset int64, ok bool)
	Commit(ctx context.Context, group, topic string, offsets map[int]int64) error
	Lag(group string, visible func(topic string) bool) (wire.GroupLag, error)
}

// Options are what a Service looks into.
type Options struct {
	Broker   string
	Store    *store.Store
	Catalog  *catalog.Service
	Progress Progress
	// LiveTopics lists the topics that a group's live pull clients subscribe to.
	LiveTopics func(ctx context.Context, group string) ([]string, error)
	// Hidden reports whether one of the store's topics is a capability's own, and so not in the catalog.
	Hidden func(store.TopicID) bool
	Log    zerolog.Logger
}

// Service inspects one broker. It is a machine.Capability, for its clean-up command.
type Service struct{ Options }

// New returns the service.
func New(opts Options) *Service { return &Service{opts} }

// queuesOf lists the topic's queues on this broker.
func (s *Service) queuesOf(topic *catalog.Topic) []store.Queue {
	if !topic.On(s.Broker) {
		return nil
	}
	queues := make([]store.Queue, topic.Queues())
	for id := range queues {
		queues[id] = store.Queue{Topic: topic.ID, ID: id}
	}
	return queues
}
