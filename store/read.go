package store

import (
	"errors"
	"fmt"
	"iter"

	"github.com/cometmq/cometmq/store/consumequeue"
	"github.com/cometmq/cometmq/store/index"
	"github.com/cometmq/cometmq/store/internal/fault"
)

func (q Queue) key() consumequeue.Key { return consumequeue.Key{Topic: uint64(q.Topic), ID: q.ID} }

// Bounds returns a queue's first offset and its next one. Both are 0 if it was never written.
func (s *Store) Bounds(q Queue) (first, next int64) {
	d := s.derived.Load()
	if d == nil {
		return 0, 0
	}
	return d.queues.Bounds(q.key())
}

// Slots fills buf, up to its capacity, with the slots from an offset on. At or past the next
// offset it gives none, and below the first ErrTrimmed.
func (s *Store) Slots(q Queue, from int64, buf []Slot) ([]Slot, error) {
	d := s.derived.Load()
	if buf = buf[:0]; d == nil {
		return buf, ErrUnavailable
	}
	err := d.queues.Read(q.key(), from, cap(buf), func(offset int64, slot consumequeue.Slot) {
		buf = append(buf, Slot{offset, Ref{Position(slot.Position), slot.Size, slot.Sum}, slot.TagHash, slot.StoredAtMs})
	})
	return buf, s.noteDamage(err)
}

// SearchTime returns the first offset stored at or after a time, or else the next offset.
func (s *Store) SearchTime(q Queue, timeMs int64) (int64, error) {
	d := s.derived.Load()
	if d == nil {
		return 0, ErrUnavailable
	}
	offset, err := d.queues.SearchTime(q.key(), timeMs)
	return offset, s.noteDamage(err)
}

// Queues lists the queues that were ever written, by topic and id.
func (s *Store) Queues() iter.Seq[Queue] {
	return func(yield func(Queue) bool) {
		d := s.derived.Load()
		if d == nil {
			return
		}
		for _, key := range d.queues.Keys() {
			if !yield(Queue{TopicID(key.Topic), key.ID}) {
				return
			}
		}
	}
}

// Read hands use the bytes that ref names, once they have passed its checksum. They are valid only
// during the call. After retention it gives ErrTrimmed.
func (s *Store) Read(ref Ref, use func([]byte)) error {
	r := s.replica.Load()
	switch {
	case r == nil:
		return ErrUnavailable
	case uint64(ref.Position) < s.trimmed.Load():
		return ErrTrimmed
	}
	intact := false
	err := r.Read(uint64(ref.Position), int(ref.Size), func(b []byte) {
		if intact = fault.Sum(b) == ref.Sum; intact {
			use(b)
		}
	})
	if err == nil && intact {
		return nil
	} else if err != nil {
		return readFailure(fromReplica(err))
	}
	r.Suspect(uint64(ref.Position))
	return fault.Damaged("the message at commit log position %d fails its checksum", ref.Position)
}

// readFailure takes an error with no name of its own, such as a segment that cannot be mapped, as passing.
func readFailure(err error) error {
	if errors.Is(err, ErrTrimmed) || errors.Is(err, ErrDamaged) || errors.Is(err, ErrUnavailable) {
		return err
	}
	return fmt.Errorf("%w: %w", ErrUnavailable, err)
}

// Lookup visits, newest first, the messages that may carry key and were stored from fromMs to toMs
// inclusive, until visit returns false. It matches a 64-bit hash, so the caller checks the key.
func (s *Store) Lookup(topic TopicID, key []byte, fromMs, toMs int64, visit func(Hit) bool) error {
	d := s.derived.Load()
	if d == nil {
		return ErrUnavailable
	}
	floor := s.trimmed.Load()
	return s.noteDamage(d.index.Lookup(index.Hash(uint64(topic), key), fromMs, toMs, func(e index.Entry) bool {
		return e.Position >= floor && visit(Hit{int(e.QueueID), e.Offset, e.StoredAtMs})
	}))
}

// noteDamage has the next start rebuild the derived files if err says that one is damaged.
func (s *Store) noteDamage(err error) error {
	if err != nil && errors.Is(err, ErrDamaged) {
		s.folder.requestRebuild(err)
	}
	return err
}
