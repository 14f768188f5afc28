package main

import (
	"context"
	"errors"

	"github.com/cometmq/cometmq/cmd/cometmq/settings"
	"github.com/cometmq/cometmq/handlers"
	"github.com/cometmq/cometmq/handlers/peer"
	"github.com/cometmq/cometmq/openapi/wire"
	"github.com/cometmq/cometmq/store/replica"
)

func (b *brokerWiring) replicaGroup() replica.Group {
	peers := map[int]string{}
	for id, address := range settings.Peers.Get(b.values) {
		peers[int(id)] = address
	}
	return replica.Group{
		ID:              settings.ReplicaID.Get(b.values),
		URL:             b.advertisedURL(),
		Peers:           peers,
		Listed:          b.registrar.ListedReplicas,
		Transport:       peer.ReplicaTransport{Client: b.peers, Broker: b.name},
		ElectionTimeout: settings.ElectionTimeout.Get(b.values),
	}
}

// wireReplica follows openStore.
func (b *brokerWiring) wireReplica() error {
	r := b.store.Replica()
	b.api.Replicas = handlers.Replicas{Broker: b.name, Replica: r, ParseAddress: settings.ParseURL}
	b.standing = func() peer.Standing { return standingOf(r.Status()) }
	b.master = func() (string, bool) {
		if r.IsMaster() {
			return "", true
		}
		// A broker of one replica serves reads, and explains itself, also after its disk has failed.
		role := r.Role()
		return role.MasterURL, role.IsMaster || role.MasterID == 0 && r.Alone()
	}
	b.readyWhen(func() error {
		if r.IsMaster() {
			return nil
		}
		if status := r.Status(); !status.Ready {
			return errors.New(status.Waiting)
		}
		return nil
	})
	b.registerAfter(r.Changed)
	b.onLeave(func(ctx context.Context) {
		if !r.IsMaster() || r.Alone() {
			return
		}
		if err := r.HandOver(ctx, 0); err != nil {
			b.log.Warn().Err(err).Msg("stopping without handing over")
		} else {
			b.log.Info().Int("master", r.Role().MasterID).Msg("handed the master's role over")
		}
	})
	return nil
}

func standingOf(status replica.Status) peer.Standing {
	standing := peer.Standing{Term: status.Term}
	switch {
	case status.IsMaster || status.Alone:
		standing.Role = wire.RoleMaster
		for _, member := range status.Members {
			standing.Members = append(standing.Members, wire.ReplicaReport{
				ID: uint64(member.ID), Address: member.URL, Learner: !member.Voter, ReplicationLag: member.LagEntries,
			})
		}
	case !status.Voter:
		standing.Role = wire.RoleLearner
	case status.MasterID == 0:
		standing.Role = wire.RoleCandidate
	default:
		standing.Role = wire.RoleFollower
	}
	return standing
}
