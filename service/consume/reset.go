package consume

import (
	"context"

	"github.com/cometmq/cometmq/openapi/wire"
	"github.com/cometmq/cometmq/service/consume/internal/ledger"
)

// Reset moves a group's position in all of a topic's queues. Its figures are those of the moment
// before, so consumers that run meanwhile can make them a little off.
func (s *Service) Reset(ctx context.Context, group, topic string, req wire.ResetRequest) (result wire.ResetResult, err error) {
	var toMs int64
	if req.To != wire.StartEarliest && req.To != wire.StartLatest {
		at, err := wire.ParseTime(string(req.To))
		if err != nil {
			return result, wire.Invalid(`to must be "earliest", "latest" or a time: %w`, err)
		}
		toMs = at.Ms()
	}
	t, err := s.find(group, topic)
	if err != nil {
		return result, err
	}
	if err := s.store.Barrier(ctx); err != nil {
		return result, err
	}
	queues, err := s.standings(t)
	if err != nil {
		return result, err
	}
	var moves []ledger.Move
	for _, q := range queues {
		m := ledger.Move{Queue: q.id, To: q.first, Floor: q.first}
		if req.To == wire.StartLatest {
			m.To = q.end
		} else if toMs > 0 {
			if m.To, err = s.store.SearchTime(t.queue(q.id), toMs); err != nil {
				return result, err
			}
		}
		m.KeepOlder = m.To < q.next || req.To == wire.StartEarliest
		switch {
		case q.id == ledger.RedriveQueue:
			// The originals are replayed, so their copies never are.
			m.To = max(m.To, q.next)
		case t.isRemoved(q.id):
			m.To = q.next
		}
		moves = append(moves, m)
	}
	if result, err = s.foresee(t, queues, moves); err != nil || req.DryRun {
		return result, err
	}
	if _, _, err := s.opts.Catalog.EnsureSource(ctx, group, topic); err != nil {
		return result, err
	}
	if err := s.move(ctx, t, moves); err != nil {
		return result, err
	}
	if s.opts.AfterReset != nil {
		s.opts.AfterReset(ctx, group, topic)
	}
	return result, nil
}

// foresee counts what moves, one for each queue, would skip and replay.
func (s *Service) foresee(t target, queues []standing, moves []ledger.Move) (result wire.ResetResult, err error) {
	crossed := make([]ledger.Range, len(moves))
	backTo := map[int]int64{}
	for i, m := range moves {
		crossed[i] = ledger.Range{Queue: m.Queue, From: min(m.To, queues[i].next), To: max(m.To, queues[i].next)}
		if m.To < queues[i].next {
			backTo[m.Queue] = m.To
		}
	}
	counts, err := s.countWanted(t, crossed)
	if err != nil {
		return result, err
	}
	for i, m := range moves {
		result.Estimated = result.Estimated || counts[i].estimated
		if m.To < queues[i].next {
			result.Replayed += counts[i].wanted
			continue
		}
		if result.Skipped += counts[i].wanted; !m.KeepOlder {
			result.Skipped += queues[i].open
		}
	}
	// What is unfinished would have come anyway.
	discount := func(r ledger.Range) bool {
		if to, back := backTo[r.Queue]; back {
			result.Replayed -= max(r.To-max(r.From, to), 0)
		}
		return true
	}
	var backlogs []ledger.Backlog
	s.inspect(t.id(), func(l *ledger.Ledger) {
		if len(backTo) > 0 {
			l.AllSpans(func(span *ledger.Span) bool { return discount(span.Range) })
			backlogs = l.Backlogs()
		}
	})
	for _, b := range backlogs {
		if err := b.Rows(s.backlog, t.id(), discount); err != nil {
			return result, err
		}
	}
	result.Replayed = max(result.Replayed, 0)
	return result, nil
}
