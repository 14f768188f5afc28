package inspect

import (
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/cometmq/cometmq/openapi/wire"
	"github.com/cometmq/cometmq/service/catalog"
	"github.com/cometmq/cometmq/service/consume"
	"github.com/cometmq/cometmq/service/machine"
	"github.com/cometmq/cometmq/service/record"
	"github.com/cometmq/cometmq/store"
	"github.com/cometmq/cometmq/store/storetest"
)

const orphanTopic, hiddenTopic = 1 << 50, 1 << 62

// planter puts a message in queue 0 of any topic id, whether the catalog has it or not.
type planter struct{}

func (planter) Kinds() []record.Kind            { return []record.Kind{record.Produce} }
func (planter) Snapshot() store.Snapshot        { return nil }
func (planter) Restore(map[string][]byte) error { return nil }
func (planter) Apply(e *store.Entry) (any, error) {
	reader := record.NewReader(e.Payload)
	return e.Enqueue(store.Queue{Topic: store.TopicID(reader.Uint())}, e.Ref(0, len(e.Payload)), 0), nil
}

// openPlanted gives a broker with one message each in the topic orders, an orphan and a hidden topic.
func openPlanted(t *testing.T) (h *storetest.Harness, s *Service, sizes func() []int64) {
	s = New(Options{Broker: "b", Hidden: func(id store.TopicID) bool { return id == hiddenTopic }})
	h = storetest.Open(t, func(opened *store.Store) store.Machine {
		s.Store, s.Catalog = opened, catalog.New(catalog.Options{Broker: "b"})
		s.Catalog.Attach(opened)
		s.Progress = consume.New(consume.Options{Broker: "b", Store: opened, Catalog: s.Catalog})
		return new(machine.Machine).Add(s.Catalog, planter{}, s)
	}, storetest.FrozenClock)
	orders, err := s.Catalog.EnsureTopic(t.Context(), "orders")
	if err != nil {
		t.Fatal(err)
	}
	topics := []store.TopicID{orders.ID, orphanTopic, hiddenTopic}
	for _, topic := range topics {
		var w record.Writer
		w.Uint(uint64(topic))
		if _, err := h.Store.Propose(t.Context(), record.Produce, w); err != nil {
			t.Fatal(err)
		}
	}
	return h, s, func() (sizes []int64) {
		for _, topic := range topics {
			first, next := h.Store.Bounds(store.Queue{Topic: topic})
			sizes = append(sizes, next-first)
		}
		return sizes
	}
}

func TestCleanUnusedDropsOnlyOrphansAndSurvivesACrash(t *testing.T) {
	h, s, sizes := openPlanted(t)
	if got, err := s.CleanUnused(t.Context()); err != nil || got != (wire.CleanResult{Queues: 1, Messages: 1}) {
		t.Fatalf("got %+v, %v", got, err)
	}
	if h.Crash(); !slices.Equal(sizes(), []int64{1, 0, 1}) {
		t.Fatalf("the queues hold %v", sizes())
	}
}

func TestCleanExpiredCountsUsersMessagesAndLeavesQueuesReadable(t *testing.T) {
	h, s, _ := openPlanted(t)
	if err := h.Store.Mark(t.Context()); err != nil {
		t.Fatal(err)
	}
	h.Advance(store.DefaultRetention + time.Hour)
	if got, err := s.CleanExpired(t.Context()); err != nil || got != (wire.CleanResult{Queues: 2, Messages: 2}) {
		t.Fatalf("got %+v, %v", got, err)
	}
	entries, entriesErr := s.Entries("orders", 0, 0, 10)
	earliest, earliestErr := s.EarliestTime("orders", 0)
	if errors.Join(entriesErr, earliestErr) != nil || len(entries.Entries) != 0 || entries.NextOffset != 1 || earliest.StoredAt != 0 {
		t.Fatalf("got %+v, %v and %+v, %v", entries, entriesErr, earliest, earliestErr)
	}
}

func TestProblemsComeWorstFirst(t *testing.T) {
	if got := problemsOf(store.Status{ClockAheadMs: 20}); len(got) != 0 {
		t.Fatalf("a sound store has %v", got)
	}
	var kinds []string
	for _, problem := range problemsOf(store.Status{RetentionWaiting: "the clock stepped", DiskShort: true, Err: errors.New("EIO")}) {
		kinds = append(kinds, problem.Kind)
	}
	if !slices.Equal(kinds, []string{"storeFailed", "diskShort", "retentionWaiting"}) {
		t.Fatal(kinds)
	}
}
