package inspect

import (
	"errors"

	"github.com/cometmq/cometmq/openapi/wire"
	"github.com/cometmq/cometmq/service/catalog"
	"github.com/cometmq/cometmq/store"
)

// TopicStats gives the extent of a topic's queues.
func (s *Service) TopicStats(topic *catalog.Topic) (wire.TopicStats, error) {
	stats := wire.TopicStats{Topic: topic.Name, Queues: []wire.QueueStats{}}
	for _, q := range s.queuesOf(topic) {
		extent, err := s.extent(q)
		if err != nil {
			return stats, err
		}
		stats.Messages += extent.MaxOffset - extent.MinOffset
		stats.Queues = append(stats.Queues, extent)
	}
	return stats, nil
}

// EarliestTime gives the time of a queue's oldest message.
func (s *Service) EarliestTime(topic string, queueID int) (wire.EarliestTime, error) {
	q, err := s.Progress.FindQueue(topic, queueID)
	if err != nil {
		return wire.EarliestTime{}, err
	}
	extent, err := s.extent(q)
	return wire.EarliestTime{StoredAt: extent.OldestAt}, err
}

// Entries gives up to most of a consume queue's entries, from an offset or else its first.
func (s *Service) Entries(topic string, queueID int, from int64, most int) (wire.QueueEntryList, error) {
	q, err := s.Progress.FindQueue(topic, queueID)
	if err != nil {
		return wire.QueueEntryList{}, err
	}
	for {
		first, next := s.Store.Bounds(q)
		list := wire.QueueEntryList{Entries: []wire.QueueEntry{}, MinOffset: first, MaxOffset: next, NextOffset: min(max(from, first), next)}
		if list.NextOffset == next {
			return list, nil
		}
		slots, err := s.Store.Slots(q, list.NextOffset, make([]store.Slot, 0, min(int64(most), next-list.NextOffset)))
		if moved, _ := s.Store.Bounds(q); errors.Is(err, store.ErrTrimmed) && moved != first {
			continue
		}
		for _, slot := range slots {
			list.Entries = append(list.Entries, wire.QueueEntry{
				Offset: slot.Offset, Position: int64(slot.Ref.Position), SizeBytes: int64(slot.Ref.Size),
				TagHash: int64(slot.TagHash), StoredAt: wire.Time(slot.StoredAtMs),
			})
			list.NextOffset++
		}
		return list, err
	}
}

// TimeSpans gives a group's place in time in each queue of a topic.
func (s *Service) TimeSpans(groupName, topicName string) (wire.TimeSpanList, error) {
	list, view := wire.TimeSpanList{Queues: []wire.QueueTimeSpan{}}, s.Catalog.View()
	group, err := view.FindGroup(groupName)
	if err != nil {
		return list, err
	}
	topic, err := view.FindTopic(topicName)
	if err != nil {
		return list, err
	}
	for _, q := range s.queuesOf(topic) {
		extent, extentErr := s.extent(q)
		committed, _ := s.Progress.Committed(group.ID, q)
		consumed, consumedErr := s.slotAt(q, committed-1)
		waiting, waitingErr := s.slotAt(q, max(committed, extent.MinOffset))
		if err := errors.Join(extentErr, consumedErr, waitingErr); err != nil {
			return list, err
		}
		span := wire.QueueTimeSpan{QueueStats: extent, LastConsumedAt: wire.Time(consumed.StoredAtMs)}
		if waiting.StoredAtMs != 0 {
			span.OldestAgeMs = max(s.Store.NowMs()-waiting.StoredAtMs, 0)
		}
		list.Queues = append(list.Queues, span)
	}
	return list, nil
}

func (s *Service) extent(q store.Queue) (wire.QueueStats, error) {
	first, next := s.Store.Bounds(q)
	oldest, oldestErr := s.slotAt(q, first)
	newest, newestErr := s.slotAt(q, next-1)
	return wire.QueueStats{
		Broker: s.Broker, QueueID: q.ID, MinOffset: first, MaxOffset: next,
		OldestAt: wire.Time(oldest.StoredAtMs), NewestAt: wire.Time(newest.StoredAtMs),
	}, errors.Join(oldestErr, newestErr)
}

// slotAt gives the zero slot for an offset that the queue does not hold, or no longer.
func (s *Service) slotAt(q store.Queue, offset int64) (store.Slot, error) {
	if first, next := s.Store.Bounds(q); offset < first || offset >= next {
		return store.Slot{}, nil
	}
	slots, err := s.Store.Slots(q, offset, make([]store.Slot, 0, 1))
	if errors.Is(err, store.ErrTrimmed) {
		err = nil
	}
	if err != nil || len(slots) == 0 {
		return store.Slot{}, err
	}
	return slots[0], nil
}
