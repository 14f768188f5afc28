package clients

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/cometmq/cometmq/openapi/wire"
	"github.com/cometmq/cometmq/service/catalog"
)

func (s *Service) assignments(c *client) []wire.Assignment {
	view := s.opts.Catalog.View()
	all := make([]wire.Assignment, len(c.Groups))
	for i, m := range c.Groups {
		g := view.Group(m.Name)
		all[i] = wire.Assignment{Group: m.Name, ConsumeEnable: g != nil && g.ConsumeEnable, Queues: []wire.MessageQueue{}}
		if all[i].ConsumeEnable {
			all[i].Queues = append(all[i].Queues, s.share(view, c.ClientID, m)...)
		}
	}
	return all
}

// share divides each topic among the members that subscribe to it, so that none of it goes unread.
func (s *Service) share(view *catalog.View, id string, m wire.Membership) (own []wire.MessageQueue) {
	s.mu.Lock()
	members := slices.Clone(s.members[m.Name])
	subscriptions := make([][]wire.TopicFilter, len(members))
	for i, member := range members {
		subscriptions[i] = s.clients[member].membership(m.Name).Subscriptions
	}
	s.mu.Unlock()
	sharers := map[string][]string{}
	for i, member := range members {
		for _, wanted := range subscriptions[i] {
			sharers[wanted.Topic] = append(sharers[wanted.Topic], member)
		}
	}

	for _, wanted := range m.Subscriptions {
		queues := queuesOf(view.Topic(wanted.Topic))
		if !m.Broadcast {
			queues = allocate(m.Allocation, queues, sharers[wanted.Topic], id)
		}
		own = append(own, queues...)
	}
	if m.Broadcast {
		return own
	}
	return append(own, allocate(m.Allocation, queuesOf(view.Topic(wire.RetryTopicPrefix+m.Name)), members, id)...)
}

func queuesOf(t *catalog.Topic) (queues []wire.MessageQueue) {
	if t == nil || t.CheckRead() != nil {
		return nil
	}
	for _, broker := range slices.Sorted(slices.Values(t.Brokers)) {
		for id := range t.Queues() {
			queues = append(queues, wire.MessageQueue{Topic: t.Name, Broker: broker, QueueID: id})
		}
	}
	return queues
}

// allocate gives one member's part of the queues. Both lists are sorted.
func allocate(strategy string, queues []wire.MessageQueue, members []string, id string) (own []wire.MessageQueue) {
	rank, isMember := slices.BinarySearch(members, id)
	if !isMember {
		return nil
	}
	switch strategy {
	case wire.AllocateRoundRobin:
		for i := rank; i < len(queues); i += len(members) {
			own = append(own, queues[i])
		}
		return own
	case wire.AllocateConsistentHash:
		ring := newRing(members)
		return without(queues, func(q wire.MessageQueue) bool { return ring.owner(q) != id })
	}
	each, extra := len(queues)/len(members), len(queues)%len(members)
	return queues[rank*each+min(rank, extra) : (rank+1)*each+min(rank+1, extra)]
}

type ringPoint struct {
	hash   uint64
	member string
}

type ring []ringPoint

func newRing(members []string) (r ring) {
	const pointsPerMember = 10
	for _, member := range members {
		for i := range pointsPerMember {
			r = append(r, ringPoint{xxhash.Sum64(fmt.Appendf(nil, "%s-%d", member, i)), member})
		}
	}
	slices.SortStableFunc(r, func(a, b ringPoint) int { return cmp.Compare(a.hash, b.hash) })
	return r
}

func (r ring) owner(q wire.MessageQueue) string {
	hash := xxhash.Sum64(fmt.Appendf(nil, "%s/%s/%d", q.Topic, q.Broker, q.QueueID))
	i, _ := slices.BinarySearchFunc(r, hash, func(p ringPoint, hash uint64) int { return cmp.Compare(p.hash, hash) })
	return r[i%len(r)].member
}

// without leaves list as it is.
func without[T any](list []T, drop func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(list), drop)
}
