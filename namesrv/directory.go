package namesrv

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/cometmq/cometmq/openapi/wire"
)

// Directory is an immutable picture of where the brokers are, for the gateway
// to read without a lock.
type Directory struct {
	// Version differs between any two directories, even of different name servers.
	Version string
	// Names lists the registered brokers in order.
	Names []string
	// Outdated is closed when a newer directory exists.
	Outdated chan struct{}

	brokers   map[string]Broker
	startedAt time.Time
}

// Broker is a broker's entry in a Directory.
type Broker struct {
	// Master has no address while there is none.
	Master   Endpoint
	Replicas []Endpoint
	// LostAt is when the broker last had a master that was not Offline.
	// It is zero while it has one.
	LostAt time.Time
}

// Endpoint is a replica to send requests to.
type Endpoint struct {
	ID      uint64
	Address string
	Health  Health
	// Responsive ends when the replica has been silent for too long to wait for its answers.
	Responsive context.Context
}

// Usable reports whether a request may be sent there.
func (e Endpoint) Usable() bool { return e.Address != "" && e.Health != Offline }

// Directory returns the current directory.
func (t *Table) Directory() *Directory { return t.directory.Load() }

// Broker returns a broker's entry. One that was never seen counts as lost since the name server started.
func (d *Directory) Broker(name string) Broker {
	if b, known := d.brokers[name]; known {
		return b
	}
	return Broker{LostAt: d.startedAt}
}

// JustLeft reports whether a broker was seen, and lost its master after a time.
func (d *Directory) JustLeft(name string, after time.Time) bool {
	return d.brokers[name].LostAt.After(after)
}

// rememberLostFor is how long a directory keeps the time at which a broker left.
const rememberLostFor = time.Minute

// publish wakes waiters, and replaces the directory if it no longer matches the tables.
func (t *Table) publish(now time.Time) {
	close(t.changed)
	t.changed = make(chan struct{})

	old := t.directory.Load()
	next := &Directory{Names: slices.Sorted(maps.Keys(t.brokers)), brokers: map[string]Broker{}, startedAt: t.startedAt}
	if old != nil {
		for name, b := range old.brokers {
			if b.LostAt.IsZero() {
				b.LostAt = now
			}
			if t.brokers[name] != nil || now.Sub(b.LostAt) < rememberLostFor {
				next.brokers[name] = Broker{LostAt: b.LostAt}
			}
		}
	}
	for name, b := range t.brokers {
		entry, seenBefore := next.brokers[name]
		if !seenBefore {
			entry.LostAt = now
		}
		for _, id := range slices.Sorted(maps.Keys(b.replicas)) {
			r := b.replicas[id]
			endpoint := Endpoint{ID: id, Address: r.report.Address, Health: r.health, Responsive: r.responsive}
			entry.Replicas = append(entry.Replicas, endpoint)
			if r == b.master {
				entry.Master = endpoint
			}
		}
		if entry.Master.Usable() {
			entry.LostAt = time.Time{}
		}
		next.brokers[name] = entry
	}
	if old != nil && maps.EqualFunc(old.brokers, next.brokers, sameBroker) {
		return
	}
	t.revision++
	next.Version = fmt.Sprintf("%s-%d", t.runID, t.revision)
	next.Outdated = make(chan struct{})
	t.directory.Store(next)
	if old != nil {
		close(old.Outdated)
	}
}

func sameBroker(a, b Broker) bool {
	return a.Master == b.Master && a.LostAt.Equal(b.LostAt) && slices.Equal(a.Replicas, b.Replicas)
}

// Cluster describes every registered broker.
func (t *Table) Cluster() wire.ClusterInfo {
	t.mu.Lock()
	defer t.mu.Unlock()
	info := wire.ClusterInfo{Clusters: []wire.ClusterMembers{}, Brokers: []wire.ClusterBroker{}}
	for _, name := range slices.Sorted(maps.Keys(t.clusters)) {
		info.Clusters = append(info.Clusters, wire.ClusterMembers{Name: name, Brokers: slices.Clone(t.clusters[name])})
	}
	for _, name := range slices.Sorted(maps.Keys(t.brokers)) {
		b := t.brokers[name]
		info.Brokers = append(info.Brokers, wire.ClusterBroker{
			Name: name, Cluster: b.cluster, Zone: b.zone, Drained: b.drained, Term: b.term,
			Available:   b.master != nil && b.master.health != Offline,
			BrokerAddrs: b.addresses(),
			Replicas:    b.describeReplicas(),
		})
	}
	return info
}

func (b *broker) addresses() map[string]string {
	addresses := make(map[string]string, len(b.replicas))
	for _, r := range b.replicas {
		addresses[strconv.FormatUint(b.idOf(r), 10)] = r.report.Address
	}
	return addresses
}

// describeReplicas joins what replicas say of themselves with what their master says of them.
func (b *broker) describeReplicas() []wire.ClusterReplica {
	described := map[uint64]wire.ClusterReplica{}
	for _, member := range b.members {
		role := wire.RoleFollower
		if member.Learner {
			role = wire.RoleLearner
		}
		described[member.ID] = wire.ClusterReplica{ID: member.ID, Address: member.Address, Role: role, ReplicationLag: member.ReplicationLag}
	}
	for id, r := range b.replicas {
		role := r.report.Role
		if role == wire.RoleMaster && r != b.master {
			role = wire.RoleFollower
		}
		described[id] = wire.ClusterReplica{
			ID: id, Address: r.report.Address, Role: role, Term: r.report.Term, Online: r.health != Offline,
			ReplicationLag: described[id].ReplicationLag, LastSeenAt: wire.TimeOf(r.lastSeen),
		}
	}
	replicas := make([]wire.ClusterReplica, 0, len(described))
	for _, id := range slices.Sorted(maps.Keys(described)) {
		replicas = append(replicas, described[id])
	}
	return replicas
}
