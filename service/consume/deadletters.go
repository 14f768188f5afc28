package consume

import (
	"context"
	"errors"
	"math"
	"strconv"

	"github.com/cometmq/cometmq/openapi/wire"
	"github.com/cometmq/cometmq/service/catalog"
	"github.com/cometmq/cometmq/service/consume/internal/failed"
	"github.com/cometmq/cometmq/service/consume/internal/ledger"
	"github.com/cometmq/cometmq/service/held"
	"github.com/cometmq/cometmq/service/message"
	"github.com/cometmq/cometmq/service/record"
	"github.com/cometmq/cometmq/store"
)

// maxSelectedIDs bounds the ids of one redrive or discard.
const maxSelectedIDs = 10_000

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

// Redrive hands dead letters to their group again, as attempt 1, and counts them.
func (s *Service) Redrive(ctx context.Context, sel *Selection) (int64, error) {
	return s.clear(ctx, sel, kindRedrive)
}

// Discard deletes dead letters and counts them.
func (s *Service) Discard(ctx context.Context, sel *Selection) (int64, error) {
	return s.clear(ctx, sel, kindDiscard)
}

// clear's commands are, for each letter: its number, an incident and, to redrive it, a copy.
func (s *Service) clear(ctx context.Context, sel *Selection, kind record.Kind) (count int64, err error) {
	switch {
	case sel.All == (sel.IDs != nil):
		return 0, wire.Invalid(`give either "ids" or "all":true; topic, from and to only narrow them`)
	case len(sel.IDs) > maxSelectedIDs:
		return 0, wire.Invalid("there are %d ids; the limit is %d", len(sel.IDs), maxSelectedIDs)
	}
	g, err := s.checkSelection(sel)
	if err != nil {
		return 0, err
	}
	if err := s.store.Barrier(ctx); err != nil {
		return 0, err
	}
	var w record.Writer
	var written int
	flush := func() error {
		if written == 0 {
			return nil
		}
		if kind == kindRedrive {
			if err := s.store.Admit(); err != nil {
				return err
			}
		}
		n, err := propose[int64](ctx, s, kind, w)
		count, w, written = count+n, w[:0], 0
		return err
	}
	add := func(letter *failed.Letter) (bool, error) {
		if err := s.writeClearance(&w, letter, kind); err != nil {
			return false, err
		}
		if written++; written < copiesPerCommand && len(w) < bytesPerCommand {
			return true, nil
		}
		return true, flush()
	}
	if sel.All {
		err = s.eachDeadLetter(ctx, g, sel, 0, add)
	} else {
		err = s.eachNamedLetter(g, sel, add)
	}
	if err == nil {
		err = flush()
	}
	if err != nil && count > 0 {
		err = wire.CodeOutcomeUnknown.Errorf("only %d dead letters are known to be done; repeat the request for the rest: %v", count, err)
	}
	return count, err
}

func (s *Service) eachNamedLetter(g *catalog.Group, sel *Selection, visit func(*failed.Letter) (bool, error)) error {
	var ids []message.ID
	for i, text := range sel.IDs {
		broker, id, ok := message.ParseID(text)
		if !ok {
			return wire.Invalid("ids[%d], %.60q, is not a message id", i, text)
		}
		if broker == s.opts.Broker {
			ids = append(ids, id)
		}
	}
	for _, id := range ids {
		letter, err := s.dead.Find(g.ID, id)
		if err == nil && letter != nil && sel.wants(letter) {
			_, err = visit(letter)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *Service) writeClearance(w *record.Writer, letter *failed.Letter, kind record.Kind) error {
	in := incident{what: mishapDiscarded, group: letter.Group, id: letter.ID}
	var copied []byte
	if kind == kindRedrive {
		in.what = mishapRedriven
		err := s.opts.Held.Read(letter.Held, func(_ *held.Item, view *message.View) {
			view.Origin.Failure.Attempts, view.Origin.Failure.Reason = 0, nil
			copied = view.AppendCopy(nil, view.Origin)
		})
		if err != nil {
			return s.passOver(letter, err)
		}
	}
	w.Uint(letter.Number())
	in.write(w)
	w.Bytes(copied)
	return nil
}

func (s *Service) applyClear(e *store.Entry) (any, error) {
	var count int64
	r := record.NewReader(e.Payload)
	for r.Left() > 0 {
		number, in, c := r.Uint(), readIncident(&r), readCarried(e, &r)
		again := e.Kind == kindRedrive
		if again == c.isEmpty() || number > math.MaxInt64 {
			r.Fail()
			break
		}
		letter, err := s.dead.Get(in.group, number)
		if err == nil && letter != nil {
			err = s.dead.Remove(letter)
		}
		if err != nil {
			return nil, err
		}
		if letter == nil {
			continue
		}
		count++
		s.noteIncident(e, &in)
		if !s.unblock(letter, again, e.TimeMs) && again {
			s.requeue(e, letter, &c)
		}
	}
	return count, r.Done()
}

// requeue puts a redriven message where its group alone will read it: in the subscription's own
// queue, or in the retry topic of a group that pulls or has no such subscription any more.
func (s *Service) requeue(e *store.Entry, letter *failed.Letter, c *carried) {
	view := s.opts.Catalog.View()
	g := view.GroupByID(letter.Group)
	if sub := view.Subscription(g.Name, letter.Topic); sub != nil {
		t := target{g, view.TopicByID(sub.TopicID), sub}
		if l := s.ledger(t.id()); letter.Received || l != nil && l.LastDeliveryMs != 0 {
			l = s.ensureLedger(t.id())
			l.Begin(ledger.RedriveQueue, c.enqueue(e, t.queue(ledger.RedriveQueue)))
			s.changed(l, true)
			return
		}
	}
	c.enqueue(e, store.Queue{Topic: g.RetryTopicID})
}
