package consume

import (
	"context"

	"github.com/cometmq/cometmq/service/catalog"
	"github.com/cometmq/cometmq/service/consume/internal/ledger"
)

// LeaseFromTheStart commits what a first receive plans while the first n offsets of queue 0 are there.
func (s *Service) LeaseFromTheStart(ctx context.Context, sub *catalog.Subscription, n int64) error {
	c := leaseCommand{
		subscription: sub.ID, group: sub.GroupID, retryMaxTimes: 16, grants: []grant{{leaseMs: 100}},
		steps: []step{{action: actBegin}, {action: actTake, Range: ledger.Range{To: n}}},
	}
	_, err := s.store.Propose(ctx, kindLease, c.encode())
	return err
}
