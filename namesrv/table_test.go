package namesrv

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/rs/zerolog"

	"github.com/cometmq/cometmq/openapi/wire"
)

var epoch = time.Unix(1_800_000_000, 0)

func newTable() *Table { return NewTable(zerolog.Nop(), epoch) }

func report(name string, id uint64, role string, term uint64) wire.BrokerReport {
	return wire.BrokerReport{
		Cluster: "DefaultCluster", BrokerName: name, Address: fmt.Sprintf("http://%s-%d", name, id),
		ReplicaID: id, Role: role, Term: term, DataVersion: "v1",
	}
}

func withTopics(report wire.BrokerReport, topics ...string) wire.BrokerRegistration {
	table := &wire.TopicTable{}
	for _, topic := range topics {
		table.Topics = append(table.Topics, wire.TopicQueues{Topic: topic, ReadQueueNums: 4, WriteQueueNums: 4, Perm: 6})
	}
	table.Checksum = Checksum(table.Topics)
	return wire.BrokerRegistration{BrokerReport: report, TopicTable: table}
}

func register(t *testing.T, table *Table, report wire.BrokerReport, topics ...string) wire.RegistrationResult {
	t.Helper()
	registered, err := table.Register(epoch, withTopics(report, topics...))
	if err != nil {
		t.Fatal(err)
	}
	return registered
}

func expect[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("%s = %+v, want %+v", what, got, want)
	}
}

func routedBrokers(table *Table, topic, zone string) (names []string) {
	route, _ := table.Route(topic, zone)
	for _, queue := range route.QueueDatas {
		names = append(names, queue.BrokerName)
	}
	return names
}

func TestOnlyTheMasterDefinesQueues(t *testing.T) {
	table := newTable()
	register(t, table, report("a", 1, wire.RoleMaster, 1), "orders", "old")
	got := register(t, table, report("a", 2, wire.RoleFollower, 1), "invented")
	expect(t, "follower's answer", got, wire.RegistrationResult{BrokerID: 2, MasterAddress: "http://a-1"})
	expect(t, "topics", table.Topics(), []string{"old", "orders"})

	register(t, table, report("a", 1, wire.RoleMaster, 1), "orders")
	expect(t, "topics after a new table", table.Topics(), []string{"orders"})
	route, _ := table.Route("orders", "")
	expect(t, "addresses", route.BrokerDatas[0].BrokerAddrs, map[string]string{"0": "http://a-1", "2": "http://a-2"})
}

func TestStaleMasterCannotTakeIDZeroBack(t *testing.T) {
	table := newTable()
	register(t, table, report("a", 1, wire.RoleMaster, 1), "old")
	register(t, table, report("a", 2, wire.RoleMaster, 2), "new")
	got := register(t, table, report("a", 1, wire.RoleMaster, 1), "old")
	expect(t, "stale master's answer", got, wire.RegistrationResult{BrokerID: 1, MasterAddress: "http://a-2"})
	expect(t, "topics", table.Topics(), []string{"new"})
	expect(t, "addresses", table.Cluster().Brokers[0].BrokerAddrs, map[string]string{"0": "http://a-2", "1": "http://a-1"})
	expect(t, "gateway's master", table.Directory().Broker("a").Master.Address, "http://a-2")
}

func TestTwoMastersOfOneTermDoNotTakeTurns(t *testing.T) {
	table, second := newTable(), report("a", 2, wire.RoleMaster, 1)
	register(t, table, report("a", 1, wire.RoleMaster, 1))
	register(t, table, second)
	table.Heartbeat(epoch.Add(time.Second), second)
	expect(t, "master", table.Directory().Broker("a").Master.Address, "http://a-1")
}

func TestLateReportIsIgnored(t *testing.T) {
	table := newTable()
	early, late := report("a", 1, wire.RoleCandidate, 2), report("a", 1, wire.RoleMaster, 2)
	early.Sequence, late.Sequence = 1, 2
	register(t, table, late)
	table.Heartbeat(epoch, early)
	expect(t, "master", table.Directory().Broker("a").Master.Address, "http://a-1")
}

func TestAnAddressHoldsOneID(t *testing.T) {
	table := newTable()
	register(t, table, report("a", 1, wire.RoleMaster, 1), "orders")
	renumbered := report("a", 3, wire.RoleFollower, 1)
	renumbered.Address = "http://a-1"
	register(t, table, renumbered)
	expect(t, "addresses", table.Cluster().Brokers[0].BrokerAddrs, map[string]string{"3": "http://a-1"})

	renamed := report("b", 1, wire.RoleMaster, 1)
	renamed.Address = "http://a-1"
	register(t, table, renamed)
	expect(t, "clusters", table.Cluster().Clusters, []wire.ClusterMembers{{Name: "DefaultCluster", Brokers: []string{"b"}}})
	expect(t, "topics", table.Topics(), []string{})
}

func TestANameInUseIsRefusedUntilItsHolderIsGone(t *testing.T) {
	table := newTable()
	first := report("a", 1, wire.RoleMaster, 5)
	register(t, table, first, "orders")
	second := report("a", 1, wire.RoleMaster, 1)
	second.Address = "http://elsewhere"
	_, err := table.Register(epoch, withTopics(second))
	expect(t, "code", wire.CodeOf(err), wire.CodeIllegalOperation)

	table.Disconnected(epoch, first)
	expect(t, "answer", register(t, table, second), wire.RegistrationResult{MasterAddress: "http://elsewhere"})
}

func TestRequestsStopWaitingForAReplicaThatWasReplaced(t *testing.T) {
	table := newTable()
	register(t, table, report("a", 1, wire.RoleMaster, 1), "orders")
	silent := table.Directory().Broker("a").Master
	for range quietTicks + 1 {
		table.Tick(epoch)
	}
	expect(t, "while it is only quiet", silent.Responsive.Err(), nil)
	moved := report("a", 1, wire.RoleMaster, 2)
	moved.Address = "http://elsewhere"
	register(t, table, moved, "orders")
	expect(t, "once it is replaced", silent.Responsive.Err(), context.Canceled)
}

func TestBadRegistrationsChangeNothing(t *testing.T) {
	for name, spoil := range map[string]func(*wire.BrokerRegistration){
		"checksum": func(r *wire.BrokerRegistration) { r.TopicTable.Topics[0].Perm = 4 },
		"address":  func(r *wire.BrokerRegistration) { r.Address = "10.0.0.1:10911" },
		"name":     func(r *wire.BrokerRegistration) { r.BrokerName = "a b" },
	} {
		table, registration := newTable(), withTopics(report("a", 1, wire.RoleMaster, 1), "orders")
		spoil(&registration)
		_, err := table.Register(epoch, registration)
		expect(t, name, wire.CodeOf(err), wire.CodeInvalidParameter)
		expect(t, "brokers", len(table.Cluster().Brokers), 0)
	}
}

func TestDataVersionSaysWhenToSendTheTable(t *testing.T) {
	table, master := newTable(), report("a", 1, wire.RoleMaster, 1)
	expect(t, "unknown broker", table.CheckDataVersion("a", "v1").Changed, true)
	expect(t, "heartbeat of an unknown broker", table.Heartbeat(epoch, master), false)
	register(t, table, master, "orders")
	expect(t, "same version", table.CheckDataVersion("a", "v1").Changed, false)
	expect(t, "heartbeat", table.Heartbeat(epoch, master), true)

	master.DataVersion = "v2"
	if _, err := table.Register(epoch, wire.BrokerRegistration{BrokerReport: master}); err != nil {
		t.Fatal(err)
	}
	expect(t, "version without its table", table.CheckDataVersion("a", "v2"), wire.DataVersionCheck{Changed: true, DataVersion: "v1"})
	expect(t, "heartbeat without the table", table.Heartbeat(epoch, master), false)
	expect(t, "topics", table.Topics(), []string{"orders"})
}

func TestSilentBrokersGoQuietThenOfflineThenExpire(t *testing.T) {
	table, a, b := newTable(), report("a", 1, wire.RoleMaster, 1), report("b", 1, wire.RoleMaster, 1)
	a.FilterServers = []string{"filter:1"}
	register(t, table, a, "orders")
	register(t, table, b, "orders")
	route, _ := table.Route("orders", "")
	expect(t, "filter servers", route.FilterServerTable, map[string][]string{"http://a-1": {"filter:1"}})
	responsive := table.Directory().Broker("a").Master.Responsive

	var healths []Health
	for second := range 120 {
		now := epoch.Add(time.Duration(second+1) * time.Second)
		table.Heartbeat(now, b)
		table.Tick(now)
		table.Expire(now, 120*time.Second)
		healths = append(healths, table.Directory().Broker("a").Master.Health)
	}
	expect(t, "healths", slices.Compact(healths), []Health{Online, Quiet, Offline})
	expect(t, "requests given up", responsive.Err(), context.Canceled)
	expect(t, "route at 120 s", routedBrokers(table, "orders", ""), []string{"a", "b"})

	table.Expire(epoch.Add(121*time.Second), 120*time.Second)
	expect(t, "route at 121 s", routedBrokers(table, "orders", ""), []string{"b"})
	expect(t, "filter servers left", len(table.filterServers), 0)
}

func TestUnregisterOutdatesTheDirectory(t *testing.T) {
	table := newTable()
	register(t, table, report("a", 1, wire.RoleMaster, 1), "orders")
	before := table.Directory()
	table.Unregister(epoch, "b", "http://a-1")
	expect(t, "same directory after another broker's unregistration", table.Directory() == before, true)

	left := epoch.Add(time.Hour)
	table.Unregister(left, "a", "http://a-1")
	<-before.Outdated
	table.Tick(left.Add(time.Second))
	expect(t, "lost at", table.Directory().Broker("a").LostAt, left)
	expect(t, "topics", table.Topics(), []string{})
}

func TestZoneKeepsItsBrokersAndThoseWithoutAMaster(t *testing.T) {
	table := newTable()
	for name, zone := range map[string]string{"a": "east", "b": "west", "c": "west"} {
		master := report(name, 1, wire.RoleMaster, 1)
		master.Zone = zone
		register(t, table, master, "orders")
	}
	register(t, table, report("c", 2, wire.RoleFollower, 1))
	table.Unregister(epoch, "c", "http://c-1")
	expect(t, "east", routedBrokers(table, "orders", "EAST"), []string{"a", "c"})
	expect(t, "no zone", routedBrokers(table, "orders", ""), []string{"a", "b", "c"})
}

func TestClusterShowsLagAndReplicasThatNeverRegistered(t *testing.T) {
	table, master := newTable(), report("a", 1, wire.RoleMaster, 3)
	master.Members = []wire.ReplicaReport{{ID: 1, Address: "http://a-1"}, {ID: 2, Address: "http://a-2", ReplicationLag: 7}, {ID: 3, Address: "http://a-3", Learner: true, ReplicationLag: 90}}
	register(t, table, master)
	register(t, table, report("a", 2, wire.RoleFollower, 3))
	seen := wire.TimeOf(epoch)
	expect(t, "replicas", table.Cluster().Brokers[0].Replicas, []wire.ClusterReplica{
		{ID: 1, Address: "http://a-1", Role: wire.RoleMaster, Term: 3, Online: true, LastSeenAt: seen},
		{ID: 2, Address: "http://a-2", Role: wire.RoleFollower, Term: 3, Online: true, ReplicationLag: 7, LastSeenAt: seen},
		{ID: 3, Address: "http://a-3", Role: wire.RoleLearner, ReplicationLag: 90},
	})
}
