package consume

import (
	"context"
	"math"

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

// Redrive hands dead letters to their group again, as attempt 1, and counts them.
func (s *Service) Redrive(ctx context.Context, sel *Selection) (int64, error) {
	return s.clearLetters(ctx, sel, kindRedrive)
}

// Discard deletes dead letters and counts them.
func (s *Service) Discard(ctx context.Context, sel *Selection) (int64, error) {
	return s.clearLetters(ctx, sel, kindDiscard)
}

// clearLetters redrives or discards. Its commands are, for each letter: its number, an incident
// and, to redrive it, a copy.
func (s *Service) clearLetters(ctx context.Context, sel *Selection, kind record.Kind) (count int64, err error) {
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
