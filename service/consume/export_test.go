package consume

import (
	"context"

	"github.com/cometmq/cometmq/service/catalog"
	"github.com/cometmq/cometmq/service/consume/internal/ledger"
)

// LeaseFirstOffset commits what a first receive plans while offset 0 of queue 0 is there.
func (s *Service) LeaseFirstOffset(ctx context.Context, sub *catalog.Subscription) error {
	c := leaseCommand{
		subscription: sub.ID, group: sub.GroupID, retryMaxTimes: 16, grants: []grant{{leaseMs: 100}},
		steps: []step{{action: actBegin}, {action: actTake, Range: ledger.One(0, 0)}},
	}
	_, err := s.store.Propose(ctx, kindLease, c.encode())
	return err
}
