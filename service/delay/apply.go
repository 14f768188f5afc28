package delay

import (
	"errors"
	"slices"

	"github.com/cometmq/cometmq/service/catalog"
	"github.com/cometmq/cometmq/service/held"
	"github.com/cometmq/cometmq/service/message"
	"github.com/cometmq/cometmq/service/record"
	"github.com/cometmq/cometmq/store"
)

const (
	// kindFire is, for each due message, its id and a copy. No copy puts the timer off.
	// With no messages it only moves FirstDueMs past cancelled timers.
	kindFire = record.Delay + iota
	// kindCancel is an id. Its result is the item, or nil if there is none.
	kindCancel
	// kindSweep is the most timers of deleted topics to drop.
	kindSweep
)

const putOffMs = 60_000

// Kinds implements machine.Capability.
func (s *Service) Kinds() []record.Kind { return []record.Kind{kindFire, kindCancel, kindSweep} }

// Apply implements machine.Capability.
func (s *Service) Apply(e *store.Entry) (any, error) {
	r := record.NewReader(e.Payload)
	var err error
	switch e.Kind {
	case kindFire:
		for r.Left() > 0 && err == nil {
			id, copied := message.ReadID(&r), r.Bytes()
			err = s.fire(e, id, e.Ref(r.Offset()-len(copied), len(copied)), copied)
		}
	case kindCancel:
		// Finding the next timer steps over all that have gone since the last checkpoint, which is
		// too much for each cancel. FirstDueMs stays early until it is reached.
		it, err := s.cancel(e, message.ReadID(&r))
		return it, errors.Join(err, r.Done())
	case kindSweep:
		err = s.sweep(int(r.Uint()))
	}
	if err != nil {
		return nil, err
	}
	return nil, errors.Join(r.Done(), s.advanceFirstDue())
}

// load gives an item, or nil if there is none, and its timer if it is scheduled.
func (s *Service) load(id message.ID) (*held.Item, Timer, error) {
	it, err := s.keep.Get(id)
	switch {
	case errors.Is(err, held.ErrNotFound):
		return nil, Timer{}, nil
	case err != nil || it.State != held.Scheduled:
		return &it, Timer{}, err
	}
	t, err := timerOf(&it)
	return &it, t, err
}

// isDue waits for the end of the due millisecond, since the send may have come late in its own.
func (t Timer) isDue(nowMs int64) bool { return nowMs > t.DueMs }

func (s *Service) fire(e *store.Entry, id message.ID, ref store.Ref, copied []byte) error {
	it, t, err := s.load(id)
	if err != nil || it == nil || it.State != held.Scheduled || !t.isDue(e.TimeMs) {
		return err
	}
	s.unschedule(id, it, t)
	if len(copied) == 0 {
		t.DueMs = e.TimeMs + putOffMs
		s.Schedule(id, it, *it, t)
		return nil
	}
	s.mu.Lock()
	s.state.Delivered[t.Level]++
	s.mu.Unlock()
	_, err = s.Deliver(e, id, it, ref, copied)
	return err
}

func (s *Service) cancel(e *store.Entry, id message.ID) (*held.Item, error) {
	it, t, err := s.load(id)
	if err == nil && it != nil && it.State == held.Scheduled && !t.isDue(e.TimeMs) {
		s.unschedule(id, it, t)
		*it = s.keep.Settle(id, it, held.Cancelled)
	}
	return it, err
}

// noteDeletedTopics leaves the timers, which may be millions, to be swept in steps.
func (s *Service) noteDeletedTopics(e *store.Entry, change *catalog.Change) {
	for _, edit := range change.Topics {
		if edit.New == nil && s.state.Waiting[edit.Old.ID] != nil {
			s.mu.Lock()
			s.state.Deleted = append(s.state.Deleted, edit.Old.ID)
			s.mu.Unlock()
			s.opts.Alarm.At(e.TimeMs)
		}
	}
}

func (s *Service) sweep(most int) error {
	if len(s.state.Deleted) == 0 {
		return nil
	}
	topic := s.state.Deleted[0]
	var ids []message.ID
	err := s.listed.Scan(key(uint64(topic), anyKey), key(uint64(topic), anyKey+1), func(k, _ []byte) bool {
		ids = append(ids, listedID(k))
		return len(ids) < most
	})
	if err != nil {
		return err
	}
	for _, id := range ids {
		it, t, err := s.load(id)
		if err != nil || it == nil {
			return errors.Join(err, held.ErrNotFound)
		}
		s.unschedule(id, it, t)
		s.keep.Settle(id, it, held.Cancelled)
	}
	if len(ids) < most {
		s.mu.Lock()
		s.state.Deleted = slices.Delete(s.state.Deleted, 0, 1)
		s.mu.Unlock()
	}
	return nil
}
