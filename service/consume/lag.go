package consume

import (
	"maps"
	"slices"

	"github.com/cometmq/cometmq/openapi/wire"
	"github.com/cometmq/cometmq/service/catalog"
	"github.com/cometmq/cometmq/service/consume/internal/ledger"
	"github.com/cometmq/cometmq/store"
)

// Lag reports what a group has left to do on this broker, in the topics that visible accepts, or in
// all if it is nil. It reads only local state.
func (s *Service) Lag(group string, visible func(topic string) bool) (wire.GroupLag, error) {
	view := s.opts.Catalog.View()
	g, err := view.FindGroup(group)
	if err != nil {
		return wire.GroupLag{}, err
	}
	// consumed says of each topic whether the group has a position in it, or only leftovers from it.
	consumed := map[string]bool{}
	s.mu.Lock()
	dead, retries := s.dead.Counts(g.ID), s.retries.Counts(g.ID)
	for _, counts := range []map[string]int64{dead, retries} {
		for name := range counts {
			consumed[name] = false
		}
	}
	for id := range s.ledgers[g.ID] {
		if topic := view.TopicByID(id); topic != nil {
			consumed[topic.Name] = true
		}
	}
	s.mu.Unlock()
	for sub := range view.SubscriptionsOfGroup(group) {
		consumed[sub.Topic] = true
	}
	if first, next := s.store.Bounds(store.Queue{Topic: g.RetryTopicID}); first < next {
		consumed[wire.RetryTopicPrefix+group] = true
	}

	lag := wire.GroupLag{Group: group, Queues: []wire.QueueLag{}, Subscriptions: []wire.SubscriptionLag{}}
	for _, name := range slices.Sorted(maps.Keys(consumed)) {
		if visible != nil && !visible(name) {
			continue
		}
		figures := wire.SubscriptionLag{Topic: name}
		figures.Lag, figures.Retrying, figures.DeadLetters = retries[name], retries[name], dead[name]
		if topic := view.Topic(name); topic != nil && consumed[name] {
			queues, err := s.addTopicLag(&figures, target{g, topic, view.Subscription(group, name)})
			if err != nil {
				return wire.GroupLag{}, err
			}
			lag.Queues = append(lag.Queues, queues...)
		}
		lag.Subscriptions = append(lag.Subscriptions, figures)
		lag.Add(figures.LagFigures)
	}
	return lag, nil
}

func (s *Service) addTopicLag(figures *wire.SubscriptionLag, t target) (listed []wire.QueueLag, err error) {
	queues, counts, err := s.unfinished(t)
	if err != nil {
		return nil, err
	}
	nowMs := s.store.NowMs()
	oldestMs := nowMs
	for i, q := range queues {
		lag := q.open + counts[i].wanted
		figures.Lag += lag
		figures.Estimated = figures.Estimated || counts[i].estimated
		if counts[i].oldestMs != 0 {
			oldestMs = min(oldestMs, counts[i].oldestMs)
		}
		if q.id != ledger.RedriveQueue && (t.topic.On(s.opts.Broker) || lag > 0) {
			listed = append(listed, wire.QueueLag{
				Topic: t.topic.Name, Broker: s.opts.Broker, QueueID: q.id, MaxOffset: q.end, CommittedOffset: q.committed, Lag: lag,
			})
		}
	}
	figures.LastReceiveAt = wire.Time(s.polls.lastAsked(t.id()))
	for _, span := range s.addSpans(figures, t.id(), nowMs) {
		if slot, err := s.slotOf(t, &span, span.From); err == nil {
			oldestMs = min(oldestMs, slot.StoredAtMs)
		}
	}
	figures.OldestAgeMs = nowMs - oldestMs
	return listed, nil
}

func (s *Service) unfinished(t target) ([]standing, []count, error) {
	queues, err := s.standings(t)
	if err != nil {
		return nil, nil, err
	}
	unread := make([]ledger.Range, len(queues))
	for i, q := range queues {
		unread[i] = q.unread()
	}
	counts, err := s.countWanted(t, unread)
	return queues, counts, err
}

// addSpans adds what a ledger knows to the figures, and returns the first span of each queue.
func (s *Service) addSpans(figures *wire.SubscriptionLag, id ledger.ID, nowMs int64) (firsts []ledger.Span) {
	s.inspect(id, func(l *ledger.Ledger) {
		figures.ExpiredUnread, figures.Dropped = l.Expired, l.Dropped
		figures.LastReceiveAt = max(figures.LastReceiveAt, wire.Time(l.LastDeliveryMs))
		l.AllSpans(func(span *ledger.Span) bool {
			if len(firsts) == 0 || firsts[len(firsts)-1].Queue != span.Queue {
				firsts = append(firsts, *span)
			}
			blocks := l.HasBacklog(span.Key)
			switch {
			case span.InFlight(nowMs):
				figures.InFlight += span.Len()
			case span.State == ledger.Blocking:
				blocks = true
			case span.Attempt > 0:
				figures.Retrying += span.Len()
				blocks = true
			default:
				blocks = false
			}
			if blocks && span.Key != 0 {
				figures.BlockedKeys++
			}
			return true
		})
	})
	return firsts
}

// Backlog reports what each of a topic's queues still owes its groups. With no group, all that a
// queue holds is owed.
func (s *Service) Backlog(topic *catalog.Topic) ([]wire.QueueBacklog, error) {
	backlog := make([]wire.QueueBacklog, topic.Queues())
	targets := s.consumersOf(topic)
	for i := range backlog {
		if backlog[i].QueueID = i; len(targets) == 0 {
			first, next := s.store.Bounds(store.Queue{Topic: topic.ID, ID: i})
			backlog[i].Unfinished = next - first
		}
	}
	for _, t := range targets {
		queues, counts, err := s.unfinished(t)
		if err != nil {
			return nil, err
		}
		for i, q := range queues {
			// These stay readable while the broker has any queue, as if they were in the first.
			if q.id == ledger.RedriveQueue || t.isRemoved(q.id) {
				q.id = 0
			}
			b, lag := &backlog[q.id], q.open+counts[i].wanted
			if b.Unfinished = max(b.Unfinished, lag); t.sub != nil && t.sub.Ordered {
				b.Ordered = max(b.Ordered, lag)
			}
		}
	}
	return backlog, nil
}

// consumersOf lists, by name, the groups that are subscribed to a topic or have a ledger for it.
func (s *Service) consumersOf(topic *catalog.Topic) (targets []target) {
	view := s.opts.Catalog.View()
	groups := map[string]*catalog.Group{}
	for sub := range view.SubscriptionsOfTopic(topic.Name) {
		groups[sub.Group] = view.GroupByID(sub.GroupID)
	}
	s.mu.Lock()
	for id, topics := range s.ledgers {
		if topics[topic.ID] == nil {
			continue
		}
		if g := view.GroupByID(id); g != nil {
			groups[g.Name] = g
		}
	}
	s.mu.Unlock()
	for _, name := range slices.Sorted(maps.Keys(groups)) {
		targets = append(targets, target{groups[name], topic, view.Subscription(name, topic.Name)})
	}
	return targets
}
