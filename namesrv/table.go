// Package namesrv is a name server's state: RocketMQ's five route tables, which
// it learns only from broker registrations, and a persistent key-value store.
package namesrv

import (
	"context"
	"crypto/rand"
	"net/url"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/rs/zerolog"

	"github.com/cometmq/cometmq/openapi/wire"
)

// Table holds the routes. Methods that depend on the time take it as input.
type Table struct {
	log       zerolog.Logger
	runID     string
	startedAt time.Time
	directory atomic.Pointer[Directory]

	mu            sync.Mutex
	topicQueues   map[string][]wire.QueueData // by topic, sorted by broker
	brokers       map[string]*broker          // by name
	clusters      map[string][]string         // sorted broker names by cluster
	live          map[string]*replica         // by address
	filterServers map[string][]string         // by broker address
	revision      uint64                      // of the directory
	changed       chan struct{}               // closed and replaced at each change
}

type broker struct {
	name, cluster, zone string
	replicas            map[uint64]*replica
	master              *replica // nil while none claims the newest term
	term                uint64
	// The rest is from the last master.
	dataVersion    string
	catalogVersion string
	drained        bool
	members        []wire.ReplicaReport
}

// NewTable returns an empty table.
func NewTable(log zerolog.Logger, now time.Time) *Table {
	t := &Table{
		log:           log,
		runID:         rand.Text()[:8],
		startedAt:     now,
		topicQueues:   map[string][]wire.QueueData{},
		brokers:       map[string]*broker{},
		clusters:      map[string][]string{},
		live:          map[string]*replica{},
		filterServers: map[string][]string{},
		changed:       make(chan struct{}),
	}
	t.publish(now)
	return t
}

// Register adds or refreshes a replica. Only the master's topic table defines
// queues, and a replica is master only if no other has seen a newer term.
func (t *Table) Register(now time.Time, registration wire.BrokerRegistration) (wire.RegistrationResult, error) {
	report := registration.BrokerReport
	if err := checkRegistration(registration); err != nil {
		return wire.RegistrationResult{}, err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	r, err := t.admit(now, report)
	if err != nil {
		return wire.RegistrationResult{}, err
	}
	b := t.brokers[report.BrokerName]
	t.record(now, r, report)
	if b.master == r && registration.TopicTable != nil {
		t.setQueues(b.name, registration.TopicTable.Topics)
		b.dataVersion = report.DataVersion
	}
	if b.master == r && b.dataVersion == report.DataVersion {
		b.catalogVersion = report.CatalogVersion
	}
	t.publish(now)

	registered := wire.RegistrationResult{BrokerID: b.idOf(r)}
	if b.master != nil {
		registered.MasterAddress = b.master.report.Address
	}
	return registered, nil
}

func checkRegistration(registration wire.BrokerRegistration) error {
	if err := wire.CheckName("broker", registration.BrokerName); err != nil {
		return err
	}
	address, err := url.Parse(registration.Address)
	if err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
		return wire.Invalid("address %.100q is not a URL such as http://10.0.0.5:10911", registration.Address)
	}
	if table := registration.TopicTable; table != nil && table.Checksum != Checksum(table.Topics) {
		return wire.Invalid("the topic table of broker %s does not match its checksum; send it again", registration.BrokerName)
	}
	return nil
}

// admit finds or makes the reporting replica's entry. An address holds one id
// and an id one address, so whatever held either before is dropped.
func (t *Table) admit(now time.Time, report wire.BrokerReport) (*replica, error) {
	if r := t.find(report); r != nil {
		return r, nil
	}
	var rival *replica
	if b := t.brokers[report.BrokerName]; b != nil {
		rival = b.replicas[report.ReplicaID]
	}
	if rival != nil && rival.health == Online {
		return nil, wire.CodeIllegalOperation.Errorf(
			"replica %d of broker %s is already running at %s; give this one another --name or --id",
			report.ReplicaID, report.BrokerName, rival.report.Address)
	}
	b := t.brokers[report.BrokerName]
	if b == nil {
		b = &broker{name: report.BrokerName, replicas: map[uint64]*replica{}}
		t.brokers[b.name] = b
	}
	previous := t.live[report.Address]
	r := &replica{report: report, lastSeen: now, health: Offline}
	b.replicas[report.ReplicaID] = r
	t.live[report.Address] = r
	for _, old := range []*replica{rival, previous} {
		if old != nil {
			t.drop(old)
			old.giveUp() // no tick will count its silence any more
		}
	}
	t.log.Info().Str("broker", b.name).Uint64("replica", report.ReplicaID).Str("address", report.Address).Msg("broker registered")
	return r, nil
}

func (t *Table) find(report wire.BrokerReport) *replica {
	r := t.live[report.Address]
	if r == nil || r.report.BrokerName != report.BrokerName || r.report.ReplicaID != report.ReplicaID {
		return nil
	}
	return r
}

// record takes in a report from a replica that is in the tables.
func (t *Table) record(now time.Time, r *replica, report wire.BrokerReport) {
	r.heard(now)
	if report.RunID == r.report.RunID && report.Sequence < r.report.Sequence {
		return
	}
	r.report = report
	b := t.brokers[report.BrokerName]
	b.elect()
	if b.master == r || b.cluster == "" {
		t.moveToCluster(b, report.Cluster)
		b.zone, b.drained, b.members = report.Zone, report.Drained, report.Members
	}
	if len(report.FilterServers) == 0 {
		delete(t.filterServers, report.Address)
	} else {
		t.filterServers[report.Address] = report.FilterServers
	}
}

func (b *broker) elect() {
	incumbent := b.master
	b.master, b.term = nil, 0
	for _, r := range b.replicas {
		b.term = max(b.term, r.report.Term)
	}
	for _, r := range b.replicas {
		if r.report.Role != wire.RoleMaster || r.report.Term != b.term {
			continue
		}
		// Two claim one term only if they were started apart, without --peers. They must not take turns.
		if r == incumbent && r.health != Offline {
			b.master = r
			return
		}
		if b.master == nil || r.lastSeen.After(b.master.lastSeen) {
			b.master = r
		}
	}
}

func (b *broker) idOf(r *replica) uint64 {
	if b.master == r {
		return 0
	}
	return r.report.ReplicaID
}

// moveToCluster lists a broker under a cluster, or under none for "".
func (t *Table) moveToCluster(b *broker, cluster string) {
	if b.cluster == cluster {
		return
	}
	t.clusters[b.cluster] = slices.DeleteFunc(t.clusters[b.cluster], func(name string) bool { return name == b.name })
	if len(t.clusters[b.cluster]) == 0 {
		delete(t.clusters, b.cluster)
	}
	if b.cluster = cluster; cluster != "" {
		t.clusters[cluster] = append(t.clusters[cluster], b.name)
		slices.Sort(t.clusters[cluster])
	}
}

// Unregister removes a broker's replica, if it is at that address.
func (t *Table) Unregister(now time.Time, brokerName, address string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if r := t.live[address]; r != nil && r.report.BrokerName == brokerName {
		t.drop(r)
		t.log.Info().Str("broker", brokerName).Str("address", address).Msg("broker unregistered")
		t.publish(now)
	}
}

// drop removes a replica, and with its last replica the broker and its queues.
func (t *Table) drop(r *replica) {
	if address := r.report.Address; t.live[address] == r {
		delete(t.live, address)
		delete(t.filterServers, address)
	}
	b := t.brokers[r.report.BrokerName]
	if b.replicas[r.report.ReplicaID] == r {
		delete(b.replicas, r.report.ReplicaID)
	}
	b.elect()
	if len(b.replicas) == 0 {
		delete(t.brokers, b.name)
		t.moveToCluster(b, "")
		t.setQueues(b.name, nil)
	}
}

// CheckDataVersion says whether a broker's topic table has to be sent.
func (t *Table) CheckDataVersion(brokerName, dataVersion string) wire.DataVersionCheck {
	t.mu.Lock()
	defer t.mu.Unlock()
	b := t.brokers[brokerName]
	if b == nil {
		return wire.DataVersionCheck{Changed: true}
	}
	return wire.DataVersionCheck{Changed: b.dataVersion != dataVersion, DataVersion: b.dataVersion}
}

// AwaitCatalog waits until the catalog version that each online master last
// registered is current, so that routes show a change which has been answered.
func (t *Table) AwaitCatalog(ctx context.Context, current func(version string) bool) {
	for {
		t.mu.Lock()
		behind, changed := false, t.changed
		for _, b := range t.brokers {
			behind = behind || b.master != nil && b.master.health == Online && !current(b.catalogVersion)
		}
		t.mu.Unlock()
		if !behind {
			return
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return
		}
	}
}
