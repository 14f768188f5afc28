package consume

import (
	"context"
	"errors"
	"strconv"

	"github.com/cometmq/cometmq/openapi/wire"
	"github.com/cometmq/cometmq/service/catalog"
	"github.com/cometmq/cometmq/service/consume/internal/failed"
	"github.com/cometmq/cometmq/service/held"
	"github.com/cometmq/cometmq/service/message"
	"github.com/cometmq/cometmq/store"
)

// Selection picks some of a group's dead letters.
type Selection struct {
	Group string
	wire.DeadLetterSelection
	// Visible keeps the topics that the caller may read. nil keeps all.
	Visible func(topic string) bool
}

func (sel *Selection) wants(l *failed.Letter) bool {
	return (sel.Topic == "" || sel.Topic == l.Topic) &&
		(sel.From == nil || l.DeadAtMs >= sel.From.Ms()) &&
		(sel.To == nil || l.DeadAtMs <= sel.To.Ms()) &&
		(sel.Visible == nil || sel.Visible(l.Topic))
}

func (s *Service) checkSelection(sel *Selection) (*catalog.Group, error) {
	if sel.Topic != "" {
		if err := wire.CheckTopicName(sel.Topic); err != nil {
			return nil, err
		}
	}
	if sel.From != nil && sel.To != nil && *sel.From > *sel.To {
		return nil, wire.Invalid("from (%s) is after to (%s)", sel.From, sel.To)
	}
	return s.opts.Catalog.View().FindGroup(sel.Group)
}

// eachDeadLetter visits the selected letters from a number on. Those that die meanwhile are left
// out, so that a redrive of messages that fail at once comes to an end.
func (s *Service) eachDeadLetter(ctx context.Context, g *catalog.Group, sel *Selection, from uint64, visit func(*failed.Letter) (more bool, err error)) error {
	const pageSize = 256
	_, end := s.store.Bounds(store.Queue{Topic: g.DeadLetterTopicID})
	for ctx.Err() == nil {
		page, err := s.dead.Page(g.ID, from, max(from, uint64(end)), pageSize)
		if err != nil || len(page) == 0 {
			return err
		}
		for _, letter := range page {
			if from = letter.Number() + 1; !sel.wants(letter) {
				continue
			}
			if more, err := visit(letter); !more || err != nil {
				return err
			}
		}
	}
	return ctx.Err()
}

// AppendDeadLetters appends a wire.DeadLetterList.
func (s *Service) AppendDeadLetters(ctx context.Context, dst []byte, sel *Selection, page wire.PageRequest, f message.Format) ([]byte, error) {
	g, err := s.checkSelection(sel)
	if err != nil {
		return dst, err
	}
	from, err := parseNumberCursor(page.Cursor)
	if err != nil {
		return dst, err
	}
	dst = append(dst, `{"messages":[`...)
	count, limit, next := 0, len(dst)+s.Limits().ReplyBytes, ""
	err = s.eachDeadLetter(ctx, g, sel, from, func(letter *failed.Letter) (bool, error) {
		before := len(dst)
		if count < page.Max {
			if dst, err = s.appendDeadLetter(dst, letter, count > 0, f); err != nil || len(dst) == before {
				return true, err
			}
			if len(dst) <= limit || count == 0 {
				count++
				return true, nil
			}
		}
		dst, next = dst[:before], wire.EncodeCursor(strconv.FormatUint(letter.Number(), 10))
		return false, nil
	})
	if dst = append(dst, ']'); next != "" {
		dst = append(append(append(dst, `,"nextCursor":"`...), next...), '"')
	}
	return append(dst, '}'), err
}

func parseNumberCursor(cursor string) (uint64, error) {
	text, err := wire.DecodeCursor(cursor)
	if err != nil || text == "" {
		return 0, err
	}
	number, err := strconv.ParseUint(text, 10, 63)
	if err != nil {
		return 0, errBadCursor(cursor)
	}
	return number, nil
}

func errBadCursor(cursor string) error {
	return wire.Invalid("cursor %.60q is not one of this list; pass the nextCursor of the previous page unchanged", cursor)
}

// appendDeadLetter appends nothing for a letter that has just gone, or cannot be read.
func (s *Service) appendDeadLetter(dst []byte, letter *failed.Letter, comma bool, f message.Format) ([]byte, error) {
	err := s.opts.Held.Read(letter.Held, func(_ *held.Item, view *message.View) {
		if comma {
			dst = append(dst, ',')
		}
		failure := &view.Origin.Failure
		at := message.Place{Broker: s.opts.Broker, Topic: letter.Topic, Queue: store.Queue{ID: failure.QueueID}, Offset: failure.Offset}
		dst = view.AppendOpenJSON(dst, &at, f)
		dst = append(wire.Time(letter.DeadAtMs).AppendJSON(append(dst, `,"deadAt":`...)), '}')
	})
	return dst, s.passOver(letter, err)
}

// passOver forgives the read of a dead letter that has just gone or is damaged, so that it does not
// keep the others from being listed or redriven. A damaged one can still be discarded.
func (s *Service) passOver(letter *failed.Letter, err error) error {
	switch {
	case errors.Is(err, held.ErrNotFound):
		return nil
	case isLost(err):
		s.opts.Log.Error().Err(err).Str("topic", letter.Topic).Str("id", letter.ID.Text(s.opts.Broker)).
			Msg("a dead letter cannot be read and was passed over; discard it by its id")
		return nil
	}
	return err
}
