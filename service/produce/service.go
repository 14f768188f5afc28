// Package produce stores what senders send. A request is one entry in the log, so a batch is
// atomic, and its idempotency keys are settled by log order.
package produce

import (
	"encoding/json"
	"sync/atomic"
	"time"

	"github.com/cometmq/cometmq/service/catalog"
	"github.com/cometmq/cometmq/service/delay"
	"github.com/cometmq/cometmq/service/held"
	"github.com/cometmq/cometmq/service/machine"
	"github.com/cometmq/cometmq/service/txn"
	"github.com/cometmq/cometmq/store"
)

// DefaultWindow is how long an idempotency key is remembered.
const DefaultWindow = time.Hour

// Options configure the capability.
type Options struct {
	Broker string
	// Window is the idempotency window of a topic that has none. Without it, DefaultWindow applies.
	Window func() time.Duration
}

// Service is the capability.
type Service struct {
	opts         Options
	store        *store.Store
	catalog      *catalog.Service
	keep         *held.Keep
	timers       *delay.Service
	transactions *txn.Service
	keys         keyTable

	// turns says whose turn it is among a topic's queues. Topics far apart share a counter, which
	// spares each send a lock and a look-up.
	turns [1 << 14]atomic.Uint32
	// parsed is Apply's buffer.
	parsed []item
}

// New makes the capability, which must be added to the machine.
func New(s *store.Store, c *catalog.Service, keep *held.Keep, timers *delay.Service, transactions *txn.Service, opts Options) *Service {
	if opts.Window == nil {
		opts.Window = func() time.Duration { return DefaultWindow }
	}
	return &Service{
		opts: opts, store: s, catalog: c, keep: keep, timers: timers, transactions: transactions,
		keys: keyTable{records: s.Table("idempotency"), expiries: s.Table("idempotencyExpiries"), open: map[string]*keyRecord{}},
	}
}

const snapshotFile = "idempotency.json"

type snapshot struct {
	FirstExpiryMs int64 `json:"firstExpiryMs"`
}

// Snapshot implements machine.Capability.
func (s *Service) Snapshot() store.Snapshot {
	captured := snapshot{s.keys.firstExpiryMs.Load()}
	return store.Snapshot{snapshotFile: func() ([]byte, error) { return json.Marshal(captured) }}
}

// Restore implements machine.Capability.
func (s *Service) Restore(files map[string][]byte) error {
	restored, err := machine.ReadJSON[snapshot](files, snapshotFile)
	if err != nil {
		return err
	}
	s.keys.firstExpiryMs.Store(restored.FirstExpiryMs)
	return nil
}
