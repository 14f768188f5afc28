package txn

import (
	"errors"
	"slices"

	"github.com/cometmq/cometmq/service/catalog"
	"github.com/cometmq/cometmq/service/delay"
	"github.com/cometmq/cometmq/service/held"
	"github.com/cometmq/cometmq/service/message"
	"github.com/cometmq/cometmq/service/record"
	"github.com/cometmq/cometmq/store"
)

// The result of the first three is the item as it then is, or nil if there is no such transaction.
const (
	// kindCommit is an id and a copy of the message, which is left out while its delay runs.
	kindCommit = record.Txn + iota
	// kindRollback is an id.
	kindRollback
	// kindResume is an id.
	kindResume
	// kindCheck is the interval, the most checks, and ids. Its result is the ids handed out.
	kindCheck
)

// Kinds implements machine.Capability.
func (s *Service) Kinds() []record.Kind {
	return []record.Kind{kindCommit, kindRollback, kindResume, kindCheck}
}

// Prepare begins a transaction, for the Apply that stores its message. timer is zero without a delay.
func (s *Service) Prepare(id message.ID, it held.Item, group string, firstCheckMs int64, timer delay.Timer) {
	it.IsTransaction, it.Holds = true, 1
	s.enter(id, nil, &it, held.Prepared, &half{group: group, nextCheckMs: firstCheckMs, timer: timer})
}

// enter stores an item as undecided, and leave undoes all of that but the item.
func (s *Service) enter(id message.ID, was, it *held.Item, state held.State, h *half) {
	it.State, it.Note = state, h.encode()
	s.keep.Put(id, was, it)
	s.undecided.Put(undecidedKey(id), append([]byte{byte(state)}, h.group...))
	if state == held.Prepared {
		s.checks.Put(id.AppendKey(checkBound(h.group, h.nextCheckMs)), append([]byte{}, it.Sender...))
		s.wake(h.group, h.nextCheckMs)
	}
	s.count(id, it, 1)
}

func (s *Service) leave(id message.ID, it *held.Item, h *half) {
	s.undecided.Delete(undecidedKey(id))
	if it.State == held.Prepared {
		s.checks.Delete(id.AppendKey(checkBound(h.group, h.nextCheckMs)))
	}
	s.count(id, it, -1)
}

func (s *Service) count(id message.ID, it *held.Item, n int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.counts.Undecided.Add(id.Topic, it.QueueID, n)
	if it.State == held.Parked {
		s.counts.Parked += n
	}
}

// load gives a transaction's item, or nil if there is none, and its note if it is undecided.
func (s *Service) load(id message.ID) (*held.Item, *half, error) {
	it, err := s.keep.Get(id)
	switch {
	case errors.Is(err, held.ErrNotFound), err == nil && !it.IsTransaction:
		return nil, nil, nil
	case err != nil || !isUndecided(&it):
		return &it, nil, err
	}
	h, err := halfOf(&it)
	return &it, &h, err
}

// Apply implements machine.Capability.
func (s *Service) Apply(e *store.Entry) (any, error) {
	r := record.NewReader(e.Payload)
	if e.Kind == kindCheck {
		return s.handOut(e, &r)
	}
	id := message.ReadID(&r)
	var copied []byte
	if e.Kind == kindCommit {
		copied = r.Bytes()
	}
	was, h, err := s.load(id)
	if err = errors.Join(err, r.Done()); err != nil || h == nil {
		return was, err
	}
	it := *was
	switch {
	case e.Kind == kindRollback:
		s.leave(id, was, h)
		it = s.keep.Settle(id, was, held.RolledBack)
	case e.Kind == kindResume:
		s.leave(id, was, h)
		h.checks, h.nextCheckMs = 0, e.TimeMs
		s.enter(id, was, &it, held.Prepared, h)
	case h.timer.DueMs >= e.TimeMs:
		s.leave(id, was, h)
		s.timers.Schedule(id, was, it, h.timer)
		it.State = held.Scheduled
	case len(copied) > 0:
		s.leave(id, was, h)
		it, err = s.timers.Deliver(e, id, was, e.Ref(len(e.Payload)-len(copied), len(copied)), copied)
	}
	return &it, err
}

func (s *Service) handOut(e *store.Entry, r *record.Reader) ([]check, error) {
	intervalMs, maxChecks := r.Int(), int(r.Uint())
	var handed []check
	for r.Left() > 0 {
		id := message.ReadID(r)
		was, h, err := s.load(id)
		if err != nil {
			return nil, err
		}
		if h == nil || was.State != held.Prepared || h.nextCheckMs > e.TimeMs {
			continue
		}
		s.leave(id, was, h)
		h.checks, h.nextCheckMs = h.checks+1, e.TimeMs+intervalMs
		it, state := *was, held.Prepared
		if h.checks >= maxChecks {
			state = held.Parked
		}
		s.enter(id, was, &it, state, h)
		handed = append(handed, check{id, state, *h})
	}
	return handed, r.Done()
}

func (s *Service) dropDeletedTopics(_ *store.Entry, change *catalog.Change) {
	affected := func(edit catalog.Edit[catalog.Topic]) bool {
		return edit.New == nil && s.counts.Undecided[edit.Old.ID] != nil
	}
	if !slices.ContainsFunc(change.Topics, affected) {
		return
	}
	// A hook cannot fail. A table that turns out to be damaged is rebuilt from the log at the next start.
	_ = s.undecided.Scan(nil, nil, func(key, _ []byte) bool {
		if id := message.IDFromKey(key); change.After.TopicByID(id.Topic) == nil {
			if it, h, err := s.load(id); err == nil && h != nil {
				s.leave(id, it, h)
				s.keep.Settle(id, it, held.RolledBack)
			}
		}
		return true
	})
}
