// Package delay delivers messages later. A waiting message is held outside the queues, with a timer
// on disk. When it falls due, one entry copies it into its queue and removes the timer.
package delay

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/cometmq/cometmq/service/catalog"
	"github.com/cometmq/cometmq/service/held"
	"github.com/cometmq/cometmq/service/machine"
	"github.com/cometmq/cometmq/store"
)

// Options configure the capability. Zero values mean the defaults.
type Options struct {
	Broker   string
	Levels   Levels
	MaxDelay time.Duration
	Alarm    *machine.Alarm
	// Damaged hears of a due message that cannot be read, and so is tried again in a minute.
	Damaged func(id string, err error)
}

// Service is the capability.
type Service struct {
	opts    Options
	store   *store.Store
	catalog *catalog.Service
	keep    *held.Keep
	// timers has a key of due time and id for each waiting message.
	timers *store.Table
	// listed has a key of topic, key hash, due time and number for each key of each waiting
	// message, and one with the hash anyKey.
	listed *store.Table

	// mu guards state from requests. Apply, its only writer, reads it freely.
	mu    sync.Mutex
	state state
}

// state is also the checkpoint file, which RocketMQ's tools can read for its offsetTable.
type state struct {
	// Delivered counts the messages that fell due, by level. Level 0 is every other delay.
	Delivered      map[int]int64 `json:"offsetTable"`
	WaitingByLevel map[int]int64 `json:"waitingByLevel"`
	Waiting        held.Tally    `json:"waiting"`
	// FirstDueMs is at or before the earliest timer's time. Zero means that there is none.
	FirstDueMs int64 `json:"firstDueMs"`
	// Deleted lists the deleted topics that still have timers.
	Deleted []store.TopicID `json:"deletedTopics"`
}

func (s *state) clone() state {
	c := state{map[int]int64{}, map[int]int64{}, s.Waiting.Clone(), s.FirstDueMs, slices.Clone(s.Deleted)}
	maps.Copy(c.Delivered, s.Delivered)
	maps.Copy(c.WaitingByLevel, s.WaitingByLevel)
	return c
}

// New makes the capability, which must be added to the machine.
func New(s *store.Store, c *catalog.Service, keep *held.Keep, opts Options) *Service {
	if len(opts.Levels) == 0 {
		opts.Levels, _ = ParseLevels(DefaultLevels)
	}
	opts.MaxDelay = cmp.Or(opts.MaxDelay, DefaultMax)
	service := &Service{
		opts: opts, store: s, catalog: c, keep: keep,
		timers: s.Table("timers"), listed: s.Table("timersByTopic"), state: new(state).clone(),
	}
	c.OnChange(service.noteDeletedTopics)
	return service
}

// Waiting counts a topic's waiting messages by queue.
func (s *Service) Waiting(topic store.TopicID) map[int]int64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	return maps.Clone(s.state.Waiting[topic])
}

// Count counts all waiting messages.
func (s *Service) Count() int64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.state.Waiting.Total()
}

const snapshotFile = "delayOffset.json"

// Snapshot implements machine.Capability.
func (s *Service) Snapshot() store.Snapshot {
	captured := s.state.clone()
	return store.Snapshot{snapshotFile: func() ([]byte, error) { return json.MarshalIndent(captured, "", "\t") }}
}

// Restore implements machine.Capability.
func (s *Service) Restore(files map[string][]byte) error {
	restored, err := machine.ReadJSON[state](files, snapshotFile)
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.state = restored.clone()
	return nil
}
