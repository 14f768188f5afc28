package clients

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/cometmq/cometmq/openapi/wire"
	"github.com/cometmq/cometmq/service/machine"
	"github.com/cometmq/cometmq/service/record"
	"github.com/cometmq/cometmq/store"
)

// The commands. They are few and small, so each payload is JSON.
const (
	kindHeartbeat = record.Clients + iota
	kindUnregister
	kindExpire
	kindLock
	kindUnlock
	kindResetNotice
	kindDismiss
)

const checkpointFile = "clients.json"

// client is never changed in place, so that a snapshot and a reader may keep it.
type client struct {
	wire.Client
	Notices []wire.ClientEvent `json:"notices,omitempty"`
}

func (c *client) membership(group string) *wire.Membership {
	if i := slices.IndexFunc(c.Groups, func(m wire.Membership) bool { return m.Name == group }); i >= 0 {
		return &c.Groups[i]
	}
	return nil
}

func (c *client) subscribes(group, topic string) bool {
	m := c.membership(group)
	return m != nil && slices.ContainsFunc(m.Subscriptions, func(f wire.TopicFilter) bool { return f.Topic == topic })
}

type state struct {
	clients map[string]*client
	// members has each group's client ids, sorted.
	members    map[string][]string
	locks      map[lockKey]lock
	lastNotice uint64
	// nextExpiryMs is no later than the first expiry of a client or a lock.
	nextExpiryMs int64
}

func newState() state {
	return state{clients: map[string]*client{}, members: map[string][]string{}, locks: map[lockKey]lock{}, nextExpiryMs: math.MaxInt64}
}

// put adds, replaces or, for nil, removes a client.
func (s *state) put(id string, c *client) {
	if old := s.clients[id]; old != nil {
		for _, m := range old.Groups {
			i, _ := slices.BinarySearch(s.members[m.Name], id)
			if s.members[m.Name] = slices.Delete(s.members[m.Name], i, i+1); len(s.members[m.Name]) == 0 {
				delete(s.members, m.Name)
			}
		}
		delete(s.clients, id)
	}
	if c == nil {
		return
	}
	s.clients[id] = c
	for _, m := range c.Groups {
		i, _ := slices.BinarySearch(s.members[m.Name], id)
		s.members[m.Name] = slices.Insert(s.members[m.Name], i, id)
	}
}

// Kinds implements machine.Capability.
func (s *Service) Kinds() []record.Kind {
	return []record.Kind{kindHeartbeat, kindUnregister, kindExpire, kindLock, kindUnlock, kindResetNotice, kindDismiss}
}

// Apply implements machine.Capability.
func (s *Service) Apply(e *store.Entry) (any, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch e.Kind {
	case kindHeartbeat:
		return run(e, s.applyHeartbeat)
	case kindUnregister:
		return run(e, s.applyUnregister)
	case kindLock:
		return run(e, s.applyLock)
	case kindUnlock:
		return run(e, s.applyUnlock)
	case kindResetNotice:
		return run(e, s.applyResetNotice)
	case kindDismiss:
		return run(e, s.applyDismiss)
	}
	s.expire(e.TimeMs)
	return nil, nil
}

func run[Command any](e *store.Entry, apply func(nowMs int64, command Command) any) (any, error) {
	var command Command
	if err := json.Unmarshal(e.Payload, &command); err != nil {
		return nil, fmt.Errorf("reading a client command: %w", err)
	}
	return apply(e.TimeMs, command), nil
}

// propose returns a refusal by Apply as its error.
func (s *Service) propose(ctx context.Context, kind record.Kind, command any) (any, error) {
	payload, err := json.Marshal(command)
	if err != nil {
		return nil, err
	}
	result, err := s.opts.Log.Propose(ctx, kind, payload)
	if refusal, ok := result.(error); ok {
		return nil, refusal
	}
	return result, err
}

func (s *Service) expireAt(at wire.Time) {
	s.nextExpiryMs = min(s.nextExpiryMs, int64(at))
	s.opts.Alarm.At(int64(at))
}

func (s *Service) expire(nowMs int64) {
	s.nextExpiryMs = math.MaxInt64
	for _, id := range slices.Sorted(maps.Keys(s.clients)) {
		if expiresAt := s.clients[id].ExpiresAt; int64(expiresAt) <= nowMs {
			s.replace(nowMs, id, nil)
		} else {
			s.expireAt(expiresAt)
		}
	}
	for key, held := range s.locks {
		if int64(held.ExpiresAt) <= nowMs {
			delete(s.locks, key)
		} else {
			s.expireAt(held.ExpiresAt)
		}
	}
}

// NextDue implements machine.Timed.
func (s *Service) NextDue() (int64, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.nextExpiryMs, s.nextExpiryMs != math.MaxInt64
}

// RunDue implements machine.Timed.
func (s *Service) RunDue(ctx context.Context, _ int64) error {
	_, err := s.propose(ctx, kindExpire, struct{}{})
	return err
}

type checkpoint struct {
	Clients    map[string]*client `json:"clients"`
	Locks      []lock             `json:"locks"`
	LastNotice uint64             `json:"lastNotice"`
}

// Snapshot implements machine.Capability.
func (s *Service) Snapshot() store.Snapshot {
	s.mu.Lock()
	defer s.mu.Unlock()
	saved := checkpoint{Clients: maps.Clone(s.clients), Locks: slices.Collect(maps.Values(s.locks)), LastNotice: s.lastNotice}
	return store.Snapshot{checkpointFile: func() ([]byte, error) {
		slices.SortFunc(saved.Locks, func(a, b lock) int { return a.compare(b.lockKey) })
		return json.MarshalIndent(saved, "", "  ")
	}}
}

// Restore implements machine.Capability.
func (s *Service) Restore(files map[string][]byte) error {
	saved, err := machine.ReadJSON[checkpoint](files, checkpointFile)
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.state = newState()
	s.lastNotice = saved.LastNotice
	for id, c := range saved.Clients {
		s.put(id, c)
		s.expireAt(c.ExpiresAt)
	}
	for _, held := range saved.Locks {
		s.locks[held.lockKey] = held
		s.expireAt(held.ExpiresAt)
	}
	for id := range s.waiting {
		s.wake(id)
	}
	return nil
}
