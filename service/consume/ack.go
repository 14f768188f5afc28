package consume

import (
	"context"
	"slices"

	"github.com/cometmq/cometmq/openapi/wire"
	"github.com/cometmq/cometmq/service/consume/internal/ledger"
)

// MaxReceipts bounds the receipts of one ack, nack or extend.
const MaxReceipts = 10_000

// settle gives a verdict on each receipt, and the time at which they were settled.
func (s *Service) settle(ctx context.Context, t target, c *settlement, receipts []string) ([]wire.ReceiptResult, int64, error) {
	if len(receipts) > MaxReceipts {
		return nil, 0, wire.Invalid("there are %d receipts; the limit is %d", len(receipts), MaxReceipts)
	}
	results := make([]wire.ReceiptResult, len(receipts))
	claims := make([]claim, 0, len(receipts))
	for i, text := range receipts {
		results[i] = wire.ReceiptResult{Receipt: text, Code: wire.CodeReceiptInvalid}
		if r, ok := parseReceipt(text, s.opts.Broker); ok && r.subscription == t.sub.ID {
			claims = append(claims, claim{receipt: r, index: i})
		}
	}
	if len(claims) == 0 {
		return results, 0, s.store.Barrier(ctx)
	}
	outcome, err := s.commitSettlement(ctx, t, c, claims)
	if err != nil {
		return nil, 0, err
	}
	for _, cl := range claims {
		if result := &results[cl.index]; cl.nth < len(outcome.ok) && outcome.ok[cl.nth] {
			result.OK, result.Code = true, ""
		} else {
			result.Code = wire.CodeReceiptExpired
		}
	}
	return results, outcome.atMs, nil
}

// Ack finishes messages.
func (s *Service) Ack(ctx context.Context, group, topic string, receipts []string) ([]wire.ReceiptResult, error) {
	t, err := s.findSubscribed(group, topic)
	if err != nil {
		return nil, err
	}
	results, _, err := s.settle(ctx, t, &settlement{verb: verbAck}, receipts)
	return results, err
}

// Extend makes leases end a time from now.
func (s *Service) Extend(ctx context.Context, group, topic string, req wire.ExtendRequest) ([]wire.ReceiptResult, error) {
	limits := s.Limits()
	leaseMs := limits.LeaseMs
	if req.LeaseMs != nil {
		if leaseMs = *req.LeaseMs; leaseMs < limits.MinLeaseMs || leaseMs > limits.MaxLeaseMs {
			return nil, wire.Invalid("leaseMs is %d; it must be from %d to %d. To hand a message back now, nack it with \"release\":true",
				leaseMs, limits.MinLeaseMs, limits.MaxLeaseMs)
		}
	}
	t, err := s.findSubscribed(group, topic)
	if err != nil {
		return nil, err
	}
	c := &settlement{verb: verbExtend, terms: func(int) (int64, bool) { return leaseMs, false }}
	results, atMs, err := s.settle(ctx, t, c, req.Receipts)
	for i := range results {
		if results[i].OK {
			results[i].LeaseExpiresAt = wire.Time(atMs + leaseMs)
		}
	}
	return results, err
}

// Nack hands messages back, for a retry or to become dead letters.
func (s *Service) Nack(ctx context.Context, group, topic string, req wire.NackRequest) ([]wire.ReceiptResult, error) {
	if req.Release && (req.Dead || req.DelayMs != nil && *req.DelayMs != 0) {
		return nil, wire.Invalid("release hands a message back at once, so it cannot be combined with dead or delayMs")
	}
	failure, err := s.newFailure(req.DelayMs, req.Dead, req.Reason)
	if err != nil {
		return nil, err
	}
	t, err := s.findSubscribed(group, topic)
	if err != nil {
		return nil, err
	}
	c := &settlement{verb: verbNack, reason: failure.reason}
	switch {
	case req.Release:
		c.verb = verbRelease
	case failure.drops(t.group):
		c.verb = verbDrop
	default:
		c.terms = func(attempt int) (int64, bool) { return failure.terms(t.group, attempt) }
	}
	results, atMs, err := s.settle(ctx, t, c, req.Receipts)
	// The nack is kept already, and the scheduler buries what fails here. Doing it now lets the
	// caller find its dead letters as soon as it has the answer.
	for more := err == nil && slices.ContainsFunc(c.runs, func(r run) bool { return r.last }); more; {
		var buryErr error
		more, buryErr = s.bury(ctx, []ledger.ID{t.id()}, atMs)
		more = more && buryErr == nil
	}
	return results, err
}
