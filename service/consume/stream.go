package consume

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/cometmq/cometmq/service/consume/internal/ledger"
	"github.com/cometmq/cometmq/store"
)

// Sink takes a stream's messages.
type Sink interface {
	// Add is shown a message, which it holds back until Flush.
	Add(*Delivery)
	// Flush passes on what was added. It is also called with nothing: first when the stream is
	// accepted, then at least each WaitMs.
	Flush() error
}

// Stream receives until there is an error or ctx ends, with at most req.Max messages in flight.
// What is in flight when it ends keeps its leases, and can still be acked.
func (s *Service) Stream(ctx context.Context, req Request, sink Sink) error {
	t, err := s.subscribe(ctx, &req)
	if err != nil {
		return err
	}
	if !s.store.IsMaster() {
		return store.ErrNotMaster
	}
	req.Subscription = t.sub.ID
	w := s.openWindow(t.id(), req.Max)
	defer s.closeWindow(w)
	for {
		if err := sink.Flush(); err != nil {
			return err
		}
		req.Max = s.awaitRoom(ctx, w, time.Duration(req.WaitMs)*time.Millisecond)
		if t, err = s.subscribe(ctx, &req); err != nil {
			return err
		}
		if !s.store.IsMaster() {
			return store.ErrNotMaster
		}
		if req.Max == 0 {
			if ctx.Err() != nil {
				return ctx.Err()
			}
			continue
		}
		a, err := s.receive(ctx, t, &req, sink.Add)
		if err != nil {
			return err
		}
		s.mu.Lock()
		for i := 0; i < len(a.picks) && !req.AutoAck; i++ {
			w.out = append(w.out, a.receipt(&a.picks[i]))
		}
		s.mu.Unlock()
	}
}

// window is what a stream has in flight.
type window struct {
	id   ledger.ID
	size int
	// out is in the order of its leases, and guarded by Service.mu.
	out  []receipt
	news bell
}

func (w *window) has(lease uint64) bool {
	_, found := slices.BinarySearchFunc(w.out, lease, func(r receipt, lease uint64) int { return cmp.Compare(r.lease, lease) })
	return found
}

func (s *Service) openWindow(id ledger.ID, size int) *window {
	w := &window{id: id, size: size, news: make(bell, 1)}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.windows[id] == nil {
		s.windows[id] = map[*window]bool{}
	}
	s.windows[id][w] = true
	return w
}

func (s *Service) closeWindow(w *window) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if delete(s.windows[w.id], w); len(s.windows[w.id]) == 0 {
		delete(s.windows, w.id)
	}
}

func (s *Service) ringWindows() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, windows := range s.windows {
		for w := range windows {
			w.news.ring()
		}
	}
}

// ringWindowsOf tells of a settlement only the streams that it concerns, since each that is told
// looks at all that it has in flight. The caller holds mu.
func (s *Service) ringWindowsOf(id ledger.ID, runs []run) {
	for w := range s.windows[id] {
		if slices.ContainsFunc(runs, func(r run) bool { return w.has(r.lease) }) {
			w.news.ring()
		}
	}
}

// awaitRoom returns how many more messages the window can take, or 0 if it stays full for a time.
func (s *Service) awaitRoom(ctx context.Context, w *window, patience time.Duration) int {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for {
		nowMs := s.store.NowMs()
		lapseMs := nowMs + patience.Milliseconds()
		s.mu.Lock()
		l := s.ledger(w.id)
		w.out = slices.DeleteFunc(w.out, func(r receipt) bool {
			if l == nil {
				return true
			}
			span := l.Find(r.queue, r.offset)
			if span == nil || span.Lease != r.lease || !span.InFlight(nowMs) {
				return true
			}
			lapseMs = min(lapseMs, span.ReadyAtMs)
			return false
		})
		s.mu.Unlock()
		if len(w.out) < w.size || !s.store.IsMaster() {
			return w.size - len(w.out)
		}
		select {
		case <-ctx.Done():
			return 0
		case <-w.news:
		case <-time.After(time.Duration(lapseMs-nowMs) * time.Millisecond):
		}
	}
}
