// Package txn keeps a message unseen until its producer commits it, and asks the producer's group
// about transactions that stay undecided.
package txn

import (
	"encoding/binary"
	"encoding/json"
	"maps"
	"sync"
	"time"

	"github.com/cometmq/cometmq/service/catalog"
	"github.com/cometmq/cometmq/service/delay"
	"github.com/cometmq/cometmq/service/held"
	"github.com/cometmq/cometmq/service/machine"
	"github.com/cometmq/cometmq/service/message"
	"github.com/cometmq/cometmq/service/record"
	"github.com/cometmq/cometmq/store"
)

// Rules say when and how often a producer group is asked.
type Rules struct {
	// CheckAfter is for a transaction that names no checkAfterMs.
	CheckAfter    time.Duration
	CheckInterval time.Duration
	MaxChecks     int
}

// DefaultRules are RocketMQ's.
var DefaultRules = Rules{CheckAfter: 6 * time.Second, CheckInterval: 30 * time.Second, MaxChecks: 15}

// Options configure the capability.
type Options struct {
	Broker string
	// Rules is asked at each use. Without it, DefaultRules apply.
	Rules func() Rules
}

// Service is the capability.
type Service struct {
	opts    Options
	store   *store.Store
	catalog *catalog.Service
	keep    *held.Keep
	timers  *delay.Service
	// undecided has a key of number and id for each prepared or parked transaction, and as its
	// value the state and the group.
	undecided *store.Table
	// checks has a key of group, zero, time of the next check and id for each prepared transaction,
	// and as its value the sender.
	checks *store.Table

	// mu guards what follows from requests. Apply, the only writer of counts, reads it freely.
	mu     sync.Mutex
	counts counts
	polls  map[string]*groupPolls
}

type counts struct {
	Undecided held.Tally `json:"undecided"`
	Parked    int64      `json:"parked"`
}

// New makes the capability, which must be added to the machine.
func New(s *store.Store, c *catalog.Service, keep *held.Keep, timers *delay.Service, opts Options) *Service {
	if opts.Rules == nil {
		opts.Rules = func() Rules { return DefaultRules }
	}
	service := &Service{
		opts: opts, store: s, catalog: c, keep: keep, timers: timers,
		undecided: s.Table("transactions"), checks: s.Table("transactionChecks"),
		counts: counts{Undecided: held.Tally{}}, polls: map[string]*groupPolls{},
	}
	c.OnChange(service.dropDeletedTopics)
	return service
}

// Rules returns the rules in force.
func (s *Service) Rules() Rules { return s.opts.Rules() }

// Waiting counts a topic's undecided transactions by queue.
func (s *Service) Waiting(topic store.TopicID) map[int]int64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	return maps.Clone(s.counts.Undecided[topic])
}

// Count counts the undecided transactions.
func (s *Service) Count() (prepared, parked int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.counts.Undecided.Total() - s.counts.Parked, s.counts.Parked
}

// half is an undecided item's note.
type half struct {
	group       string
	checks      int
	nextCheckMs int64
	// timer's DueMs is zero if the message has no delay.
	timer delay.Timer
}

func (h *half) encode() []byte {
	var w record.Writer
	w.Text(h.group)
	w.Uint(uint64(h.checks))
	w.Int(h.nextCheckMs)
	h.timer.Write(&w)
	return w
}

func halfOf(it *held.Item) (half, error) {
	r := record.NewReader(it.Note)
	h := half{group: r.Text(), checks: int(r.Uint()), nextCheckMs: r.Int(), timer: delay.ReadTimer(&r)}
	return h, r.Done()
}

func isUndecided(it *held.Item) bool { return it.State == held.Prepared || it.State == held.Parked }

func undecidedKey(id message.ID) []byte {
	return id.AppendKey(binary.BigEndian.AppendUint64(nil, uint64(id.Number)))
}

func checkBound(group string, timeMs int64) []byte {
	return binary.BigEndian.AppendUint64(append([]byte(group), 0), uint64(timeMs))
}

const snapshotFile = "transactions.json"

// Snapshot implements machine.Capability.
func (s *Service) Snapshot() store.Snapshot {
	captured := counts{s.counts.Undecided.Clone(), s.counts.Parked}
	return store.Snapshot{snapshotFile: func() ([]byte, error) { return json.Marshal(captured) }}
}

// Restore implements machine.Capability.
func (s *Service) Restore(files map[string][]byte) error {
	restored, err := machine.ReadJSON[counts](files, snapshotFile)
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.counts = counts{restored.Undecided.Clone(), restored.Parked}
	return nil
}
