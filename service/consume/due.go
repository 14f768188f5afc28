package consume

import (
	"context"
	"errors"
	"maps"
	"math"
	"slices"
)

// dueTimes says when each kind of timed work is next due, or math.MaxInt64.
func (s *Service) dueTimes() (buryMs, retryMs, outliveMs int64) {
	buryMs, retryMs, outliveMs = math.MaxInt64, math.MaxInt64, math.MaxInt64
	keepMs := s.Limits().DeadLetterMs
	s.mu.Lock()
	for _, l := range s.doomed {
		if atMs, ok := l.NextDoom(); ok {
			buryMs = min(buryMs, atMs)
		}
	}
	if s.retries.FirstMs != 0 {
		retryMs = s.retries.FirstMs
	}
	oldestMs := s.dead.FirstMs
	s.mu.Unlock()
	if oldestMs == 0 {
		return buryMs, retryMs, outliveMs
	}
	// The age is read first, so that a tick of the clock in between can only make this later.
	leftMs := keepMs + 1 - s.store.TrustedAgeMs(oldestMs)
	if leftMs > 0 || s.opts.RetentionWaits == nil || !s.opts.RetentionWaits() {
		outliveMs = s.store.NowMs() + leftMs
	}
	return buryMs, retryMs, outliveMs
}

// NextDue implements machine.Timed.
func (s *Service) NextDue() (int64, bool) {
	buryMs, retryMs, outliveMs := s.dueTimes()
	dueMs := min(buryMs, retryMs, outliveMs)
	return dueMs, dueMs != math.MaxInt64
}

// RunDue implements machine.Timed.
func (s *Service) RunDue(ctx context.Context, nowMs int64) (err error) {
	buryMs, retryMs, outliveMs := s.dueTimes()
	if buryMs <= nowMs {
		s.mu.Lock()
		ids := slices.Collect(maps.Keys(s.doomed))
		s.mu.Unlock()
		_, err = s.bury(ctx, ids, nowMs)
	}
	if retryMs <= nowMs {
		err = errors.Join(err, s.fireRetries(ctx, nowMs))
	}
	if outliveMs <= nowMs {
		err = errors.Join(err, s.outliveDeadLetters(ctx))
	}
	return err
}
