package consume

import (
	"strings"

	"github.com/cometmq/cometmq/openapi/wire"
	"github.com/cometmq/cometmq/service/catalog"
)

const maxReasonBytes = 1024

// failure is a consumer's report that a message failed, by nack or by send-back.
type failure struct {
	delayMs  *int64
	dead     bool
	reason   string
	levelsMs []int64
}

func (s *Service) newFailure(delayMs *int64, dead bool, reason string) (failure, error) {
	limits := s.Limits()
	if delayMs != nil && (*delayMs < 0 || *delayMs > limits.MaxDelayMs) {
		return failure{}, wire.Invalid("delayMs is %d; it must be from 0 to %d", *delayMs, limits.MaxDelayMs)
	}
	if dead && delayMs != nil && *delayMs != 0 {
		return failure{}, wire.Invalid("a dead letter is not retried, so dead cannot be combined with delayMs")
	}
	if len(reason) > maxReasonBytes {
		reason = strings.ToValidUTF8(reason[:maxReasonBytes], "")
	}
	return failure{delayMs, dead, reason, limits.DelayLevelsMs}, nil
}

func (f failure) drops(g *catalog.Group) bool { return g.RetryQueueNums == 0 && !f.dead }

// terms decides what follows a failed attempt: a wait, or a dead letter.
func (f failure) terms(g *catalog.Group, attempt int) (delayMs int64, dead bool) {
	const firstLevel = 3
	switch {
	case f.dead || attempt > g.RetryMaxTimes:
		return 0, true
	case f.delayMs != nil:
		return *f.delayMs, false
	case len(g.RetryBackoffMs) > 0:
		return g.RetryBackoffMs[min(max(attempt, 1), len(g.RetryBackoffMs))-1], false
	default:
		return f.levelsMs[min(firstLevel-1+max(attempt, 1), len(f.levelsMs))-1], false
	}
}
