package peer

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/cometmq/cometmq/openapi/wire"
)

// ListedReplicas gives the addresses, by id, at which the name servers list this broker's replicas.
// It registers nothing, may be called before Run, and leaves out a name server that does not answer.
func (r *Registrar) ListedReplicas(ctx context.Context) map[int]string {
	ctx, cancel := context.WithTimeout(ctx, askTimeout)
	defer cancel()
	nameServers := r.opts.NameServers
	if r.opts.AddressServer != nil {
		fetched, _ := r.opts.AddressServer.fetch(ctx) // Run reports its trouble.
		nameServers = slices.Concat(nameServers, fetched)
	}
	// A heartbeat without an address refreshes no replica, and is answered at once.
	broker := r.opts.Reporter.opts.Identity.BrokerName
	beat := wire.BrokerHeartbeat{BrokerReport: wire.BrokerReport{BrokerName: broker}}
	pulses := make([]wire.BrokerPulse, len(nameServers))
	var calls sync.WaitGroup
	for i, address := range nameServers {
		calls.Go(func() { _ = r.post(ctx, address+HeartbeatPath, beat, &pulses[i]) })
	}
	calls.Wait()
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		r.opts.Log.Warn().Stringer("waited", askTimeout).Msg("a name server did not say whether this empty replica has a group")
	}

	addresses := map[int]string{}
	for _, pulse := range pulses {
		if at := slices.IndexFunc(pulse.Brokers, func(b wire.ClusterBroker) bool { return b.Name == broker }); at >= 0 {
			for _, replica := range pulse.Brokers[at].Replicas {
				addresses[int(replica.ID)] = replica.Address
			}
		}
	}
	return addresses
}
