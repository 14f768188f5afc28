package delay

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/cometmq/cometmq/openapi/wire"
	"github.com/cometmq/cometmq/service/held"
	"github.com/cometmq/cometmq/service/message"
	"github.com/cometmq/cometmq/service/record"
)

// Cancel keeps a scheduled message from being delivered. Cancelling it again is no error.
func (s *Service) Cancel(ctx context.Context, id message.ID) error {
	text := id.Text(s.opts.Broker)
	if !id.IsHeld() {
		return wire.CodeIllegalOperation.Errorf("message %s was not delayed, so it is already in its queue and cannot be cancelled", text)
	}
	var w record.Writer
	id.Write(&w)
	result, err := s.store.Propose(ctx, kindCancel, w)
	if err != nil {
		return err
	}
	it := result.(*held.Item)
	if it == nil {
		return message.NotFound(text)
	}
	switch it.State {
	case held.Cancelled:
		return nil
	case held.Prepared, held.Parked, held.RolledBack:
		return wire.CodeIllegalOperation.Errorf("message %s is %s, not scheduled; a transaction is undone with POST /v1/transactions/%[1]s/rollback", text, it.State)
	default:
		return wire.CodeIllegalOperation.Errorf("message %s has fallen due and can no longer be cancelled", text)
	}
}

// List fills a page with a topic's waiting messages, soonest first: all, or those with a key.
func (s *Service) List(topicName, messageKey, cursor string, page *message.Page) ([]byte, error) {
	const prefixSize, positionSize = 16, 16
	topic, err := s.catalog.View().FindTopic(topicName)
	if err != nil {
		return nil, err
	}
	position, err := message.CursorPosition(cursor, positionSize)
	if err != nil {
		return nil, err
	}
	hash := uint64(anyKey)
	if messageKey != "" {
		hash = keyHash([]byte(messageKey))
	}
	var rows [][]byte
	err = s.listed.Scan(append(key(uint64(topic.ID), hash), position...), key(uint64(topic.ID), hash, 1<<63), func(k, _ []byte) bool {
		rows = append(rows, slices.Clone(k))
		return len(rows) <= page.Max
	})
	if err != nil {
		return nil, err
	}
	last := page.Max
	for i, row := range rows {
		id, fits := listedID(row), i < last
		if fits {
			err = s.keep.Read(id, func(it *held.Item, view *message.View) {
				if it.State == held.Scheduled && (messageKey == "" || view.HasKey(messageKey)) {
					fits = page.Add(view, it.Place(s.opts.Broker, topic.Name, id), nil)
				}
			})
		}
		if err != nil && !errors.Is(err, held.ErrNotFound) {
			return nil, fmt.Errorf("reading scheduled message %s: %w", id.Text(s.opts.Broker), err)
		}
		if !fits {
			return page.Close(row[prefixSize:]), nil
		}
	}
	return page.Close(nil), nil
}

// Offsets tells how far delayed delivery has come on this broker.
func (s *Service) Offsets() (wire.DelayOffsets, error) {
	s.mu.Lock()
	now := s.state.clone()
	s.mu.Unlock()
	nextDueMs, err := s.firstDueFrom(now.FirstDueMs)
	if err != nil {
		return wire.DelayOffsets{}, err
	}
	offsets := wire.DelayOffsets{
		Broker: s.opts.Broker, OffsetTable: map[string]int64{}, Waiting: now.Waiting.Total(), NextDueAt: wire.Time(nextDueMs),
	}
	for _, n := range now.Delivered {
		offsets.Delivered += n
	}
	for i, span := range s.opts.Levels {
		level := wire.DelayLevel{Level: i + 1, DelayMs: span.Milliseconds(), Waiting: now.WaitingByLevel[i+1], Delivered: now.Delivered[i+1]}
		offsets.Levels = append(offsets.Levels, level)
		offsets.OffsetTable[strconv.Itoa(level.Level)] = level.Delivered
	}
	return offsets, nil
}
