package clients

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cometmq/cometmq/openapi/wire"
	"github.com/cometmq/cometmq/service/catalog"
	"github.com/cometmq/cometmq/service/machine"
	"github.com/cometmq/cometmq/store"
)

// instantLog applies each command at once, at a time that the test sets.
type instantLog struct {
	machine.Machine
	nowMs int64
}

func (l *instantLog) IsMaster() bool { return true }

func (l *instantLog) Propose(_ context.Context, kind uint8, payload []byte) (any, error) {
	return l.Apply(&store.Entry{TimeMs: l.nowMs, Kind: kind, Payload: payload})
}

type account string

func (a account) Account() string { return string(a) }
func (a account) IsAdmin() bool   { return a == "admin" }

func newService() (*Service, *instantLog) {
	log := &instantLog{nowMs: 1_000_000}
	topics := catalog.New(catalog.Options{Broker: "broker-a"})
	topics.Attach(log)
	s := New(Options{
		Broker: "broker-a", RegistryBroker: "broker-a", Log: log, Catalog: topics,
		ClientExpiry: func() time.Duration { return 120 * time.Second },
		LockExpiry:   func() time.Duration { return 60 * time.Second },
	})
	log.Add(topics, s)
	return s, log
}

func join(t *testing.T, s *Service, id string) {
	t.Helper()
	beat := wire.Heartbeat{Groups: []wire.Membership{{Name: "billing", Subscriptions: []wire.TopicFilter{{Topic: "orders"}}}}}
	if _, err := s.Heartbeat(t.Context(), account("ann"), id, beat); err != nil {
		t.Fatal(err)
	}
}

func restoreFromSnapshot(t *testing.T, s *Service) {
	t.Helper()
	data, err := s.Snapshot()[checkpointFile]()
	if err == nil {
		err = s.Restore(map[string][]byte{checkpointFile: data})
	}
	if err != nil {
		t.Fatal(err)
	}
}

func TestASilentClientExpiresAndTheOthersAreTold(t *testing.T) {
	s, log := newService()
	join(t, s, "silent")
	join(t, s, "lively")
	log.nowMs += 119_999
	join(t, s, "lively")
	restoreFromSnapshot(t, s)
	for _, want := range [][]string{{"lively", "silent"}, {"lively"}} {
		if err := s.RunDue(t.Context(), log.nowMs); err != nil {
			t.Fatal(err)
		}
		if got, _ := s.Members("billing"); !slices.Equal(got.ClientIDs, want) {
			t.Fatalf("at %d the members are %v, want %v", log.nowMs, got.ClientIDs, want)
		}
		log.nowMs++
	}
	events, _, _ := s.eventsNow(account("ann"), "lively")
	if dueMs, _ := s.NextDue(); len(events) != 1 || events[0].RequestCode != 40 || dueMs != 1_239_999 {
		t.Fatalf("events %v, next due at %d", events, dueMs)
	}
}

func TestALockIsItsHoldersUntilItLapses(t *testing.T) {
	s, log := newService()
	join(t, s, "first")
	wins := func(by account, id string) bool {
		won, err := s.Lock(t.Context(), by, "billing", wire.LockRequest{ClientID: id, Queues: []wire.MessageQueue{{Topic: "orders"}}})
		if err != nil {
			t.Fatal(err)
		}
		return len(won.Queues) == 1
	}
	if !wins("ann", "first") || wins("bob", "first") {
		t.Fatal("a lock must go to the first asker, and not to another account under its id")
	}
	log.nowMs += 50_000
	if !wins("admin", "first") || !wins("ann", "first") {
		t.Fatal("a lock that an admin renews must stay its holder's")
	}
	restoreFromSnapshot(t, s)
	if log.nowMs += 59_999; wins("ann", "second") {
		t.Fatal("a renewed lock lapsed early")
	}
	if log.nowMs++; !wins("ann", "second") {
		t.Fatal("the lock did not lapse")
	}
}

func TestAClientBelongsToItsAccount(t *testing.T) {
	s, _ := newService()
	join(t, s, "first")
	_, beatErr := s.Heartbeat(t.Context(), account("bob"), "first", wire.Heartbeat{})
	_, eventsErr := s.Events(t.Context(), account("bob"), "first")
	for _, err := range []error{beatErr, eventsErr, s.Unregister(t.Context(), account("bob"), "first"), s.Answer(t.Context(), account("bob"), "first", "n1", wire.EventAnswer{})} {
		if wire.CodeOf(err) != wire.CodeNoPermission {
			t.Errorf("another account got %v", err)
		}
	}
}

func TestABadFilterInAHeartbeatIsNamedByItsGroupAndTopic(t *testing.T) {
	s, _ := newService()
	beat := wire.Heartbeat{Groups: []wire.Membership{{Name: "billing", Subscriptions: []wire.TopicFilter{{Topic: "orders"}, {Topic: "refunds", SQL: "a >"}}}}}
	_, err := s.Heartbeat(t.Context(), account("ann"), "first", beat)
	if wire.CodeOf(err) != wire.CodeSubscriptionParseFailed || !strings.Contains(err.Error(), `"billing" for topic "refunds"`) {
		t.Fatal(err)
	}
}

func TestATopicIsSharedOnlyAmongItsSubscribers(t *testing.T) {
	s, _ := newService()
	join(t, s, "first")
	beat := wire.Heartbeat{Groups: []wire.Membership{{Name: "billing", Subscriptions: []wire.TopicFilter{{Topic: "orders"}, {Topic: "refunds"}}}}}
	result, err := s.Heartbeat(t.Context(), account("ann"), "second", beat)
	if err != nil {
		t.Fatal(err)
	}
	counts := map[string]int{}
	for _, q := range result.Assignments[0].Queues {
		counts[q.Topic]++
	}
	if counts["orders"] != 2 || counts["refunds"] != 4 {
		t.Fatalf("of 4 queues each it got %v", counts)
	}
}
