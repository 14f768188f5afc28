// Package consume keeps every group's progress on a broker: leases, acks, committed offsets,
// retries and dead letters.
//
// A request decides what it wants from the state that it sees, and writes that into a command in
// full. Apply checks that the state still allows it. Apply never reads a message, because a replay
// may start after the message's segment has gone.
package consume

import (
	"cmp"
	"context"
	"sync"

	"github.com/rs/zerolog"

	"github.com/cometmq/cometmq/service/catalog"
	"github.com/cometmq/cometmq/service/consume/internal/failed"
	"github.com/cometmq/cometmq/service/consume/internal/ledger"
	"github.com/cometmq/cometmq/service/held"
	"github.com/cometmq/cometmq/service/machine"
	"github.com/cometmq/cometmq/service/message"
	"github.com/cometmq/cometmq/service/record"
	"github.com/cometmq/cometmq/store"
)

// Limits are the settings, which may change while the service runs.
type Limits struct {
	// LeaseMs is the default lease, between the other two.
	LeaseMs, MinLeaseMs, MaxLeaseMs int64
	// MaxDelayMs bounds the wait before a retry.
	MaxDelayMs int64
	// ReplyBytes bounds a reply's messages. The first always fits.
	ReplyBytes int
	// Pending bounds the runs of unfinished messages that a subscription keeps in memory.
	// At the bound it hands out only those.
	Pending int
	// ExactLag is the largest filtered backlog that is counted rather than sampled.
	ExactLag     int64
	DeadLetterMs int64
	// DelayLevelsMs, from the third on, are the back-off of a group that has none of its own.
	DelayLevelsMs []int64
}

// LeastPending is the lowest Limits.Pending.
const LeastPending = 100

// DefaultLimits are those of a broker with no settings.
func DefaultLimits() Limits {
	const second, minute, hour, day = 1000, 60_000, 3_600_000, 86_400_000
	return Limits{
		LeaseMs: 30 * second, MinLeaseMs: 100, MaxLeaseMs: 12 * hour, MaxDelayMs: 366 * day,
		ReplyBytes: 8 << 20, Pending: 200_000, ExactLag: 100_000, DeadLetterMs: 14 * day,
		DelayLevelsMs: []int64{
			second, 5 * second, 10 * second, 30 * second, minute, 2 * minute, 3 * minute, 4 * minute, 5 * minute,
			6 * minute, 7 * minute, 8 * minute, 9 * minute, 10 * minute, 20 * minute, 30 * minute, hour, 2 * hour,
		},
	}
}

// Options are what the service needs. Those after Held may be left out.
type Options struct {
	Broker  string
	Store   *store.Store
	Catalog *catalog.Service
	Held    *held.Keep
	Alarm   *machine.Alarm
	Limits  func() Limits
	// Delivered is told of the messages of each receive.
	Delivered func(groupID uint64, topic store.TopicID, n int)
	// AfterReset is told of each reset that was made here.
	AfterReset func(ctx context.Context, group, topic string)
	// RetentionWaits reports that the clock is not to be trusted with deleting anything.
	RetentionWaits func() bool
	Log            zerolog.Logger
}

// Service is a machine.Capability, Timed, Keeper and TrimFollower.
type Service struct {
	opts    Options
	store   *store.Store
	backlog *store.Table
	polls   polls
	// burying keeps two callers from copying the same dead letters into the log.
	burying sync.Mutex

	// mu guards what Apply changes. Nobody reads a message while holding it.
	mu      sync.Mutex
	ledgers map[uint64]map[store.TopicID]*ledger.Ledger
	// doomed has every ledger with a message on its last attempt, and perhaps some without.
	doomed  map[ledger.ID]*ledger.Ledger
	windows map[ledger.ID]map[*window]bool
	dead    *failed.DeadLetters
	retries *failed.Retries
	// broken is a table's failure in a hook that could not return it. The next Apply does.
	broken error
}

// New makes the service, before the store opens. Add it to the machine after the catalog.
func New(opts Options) *Service {
	if opts.Limits == nil {
		limits := DefaultLimits()
		opts.Limits = func() Limits { return limits }
	}
	s := &Service{
		opts:    opts,
		store:   opts.Store,
		backlog: opts.Store.Table("keyBacklog"),
		polls:   polls{lines: map[ledger.ID]*line{}, askedAtMs: map[ledger.ID]int64{}},
		ledgers: map[uint64]map[store.TopicID]*ledger.Ledger{},
		doomed:  map[ledger.ID]*ledger.Ledger{},
		windows: map[ledger.ID]map[*window]bool{},
		dead:    failed.NewDeadLetters(opts.Store, opts.Held),
		retries: failed.NewRetries(opts.Store, opts.Held),
	}
	opts.Catalog.OnChange(s.followCatalog)
	return s
}

// Limits returns the current limits.
func (s *Service) Limits() Limits { return s.opts.Limits() }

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

// ledger returns a ledger, or nil. The caller holds mu.
func (s *Service) ledger(id ledger.ID) *ledger.Ledger { return s.ledgers[id.Group][id.Topic] }

// ensureLedger is for Apply only.
func (s *Service) ensureLedger(id ledger.ID) *ledger.Ledger {
	l := s.ledger(id)
	if l == nil {
		l = ledger.New(id, s.backlog)
		s.addLedger(l)
	}
	return l
}

func (s *Service) addLedger(l *ledger.Ledger) {
	if s.ledgers[l.ID.Group] == nil {
		s.ledgers[l.ID.Group] = map[store.TopicID]*ledger.Ledger{}
	}
	s.ledgers[l.ID.Group][l.ID.Topic] = l
}

// inspect runs see on a ledger, if it exists, under the lock.
func (s *Service) inspect(id ledger.ID, see func(*ledger.Ledger)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if l := s.ledger(id); l != nil {
		see(l)
	}
}

// read shows a stored message to a function, during which the view is valid.
func (s *Service) read(ref store.Ref, view *message.View, see func()) error {
	var malformed error
	err := s.store.Read(ref, func(data []byte) {
		if malformed = view.Parse(data); malformed == nil {
			see()
		}
	})
	return cmp.Or(err, malformed)
}

// slotOf finds the bytes of one of a span's messages.
func (s *Service) slotOf(t target, span *ledger.Span, offset int64) (store.Slot, error) {
	if span.IsCopy() {
		return span.Copy, nil
	}
	return s.slotAt(t.queue(span.Queue), offset)
}

func (s *Service) slotAt(q store.Queue, offset int64) (store.Slot, error) {
	slots, err := s.store.Slots(q, offset, make([]store.Slot, 0, 1))
	if len(slots) == 0 {
		return store.Slot{}, cmp.Or(err, store.ErrTrimmed)
	}
	return slots[0], nil
}

// placeOf is where a message of a ledger's queue is said to be. A redriven one keeps the place at
// which it died, and is shown as it was then.
func (s *Service) placeOf(t target, queue int, slot *store.Slot, view *message.View) message.Place {
	if queue == ledger.RedriveQueue {
		failure := view.Origin.Failure
		view.Origin.Failure = message.Failure{}
		return message.Place{
			Broker: s.opts.Broker, Topic: t.topic.Name, Queue: t.queue(failure.QueueID),
			Offset: failure.Offset, StoredAtMs: slot.StoredAtMs,
		}
	}
	return message.Place{
		Broker: s.opts.Broker, Topic: t.topic.Name, Queue: t.queue(queue), Offset: slot.Offset, StoredAtMs: slot.StoredAtMs,
	}
}

// propose commits a command whose Apply gives a T.
func propose[T any](ctx context.Context, s *Service, kind record.Kind, payload []byte) (T, error) {
	result, err := s.store.Propose(ctx, kind, payload)
	value, _ := result.(T)
	return value, err
}
