// Package consume keeps every group's progress on a broker: leases, acks, committed offsets,
// retries and dead letters.
//
// A request decides what it wants from the state that it sees, and writes that into a command in
// full. Apply checks that the state still allows it. Apply never reads a message, because a replay
// may start after the message's segment has gone.
package consume

import (
	"context"
	"sync"

	"github.com/rs/zerolog"

	"github.com/cometmq/cometmq/service/catalog"
	"github.com/cometmq/cometmq/service/consume/internal/failed"
	"github.com/cometmq/cometmq/service/consume/internal/ledger"
	"github.com/cometmq/cometmq/service/held"
	"github.com/cometmq/cometmq/service/machine"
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

// propose commits a command whose Apply gives a T.
func propose[T any](ctx context.Context, s *Service, kind record.Kind, payload []byte) (T, error) {
	result, err := s.store.Propose(ctx, kind, payload)
	value, _ := result.(T)
	return value, err
}
