package machine

import (
	"context"
	"errors"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/cometmq/cometmq/service/record"
	"github.com/cometmq/cometmq/store"
)

type probe struct {
	kind  record.Kind
	dueMs atomic.Int64
	fail  bool
	ran   chan int64
}

func (p *probe) Kinds() []record.Kind            { return []record.Kind{p.kind} }
func (p *probe) Apply(*store.Entry) (any, error) { return p.kind, nil }
func (p *probe) Snapshot() store.Snapshot        { return nil }
func (p *probe) Restore(map[string][]byte) error { return nil }
func (p *probe) NextDue() (int64, bool)          { due := p.dueMs.Load(); return due, due != 0 }
func (p *probe) RunDue(_ context.Context, nowMs int64) error {
	if p.fail {
		return errors.New("no room")
	}
	p.dueMs.Store(0)
	p.ran <- nowMs
	return nil
}

func TestAnEntryGoesToTheOwnerOfItsKind(t *testing.T) {
	m := new(Machine).Add(&probe{kind: 20}, &probe{kind: 21})
	if got, err := m.Apply(&store.Entry{Kind: 21}); err != nil || got != record.Kind(21) {
		t.Fatalf("got %v, %v", got, err)
	}
	if _, err := m.Apply(&store.Entry{Kind: 22}); err == nil || !strings.Contains(err.Error(), "kind 22") {
		t.Fatalf("an unknown kind gave %v", err)
	}
}

func TestDueWorkRunsOnTimeBesideAFailingCapability(t *testing.T) {
	failing, healthy := &probe{kind: 20, fail: true}, &probe{kind: 21, ran: make(chan int64, 1)}
	failing.dueMs.Store(1)
	nowMs := func() int64 { return time.Now().UnixMilli() }
	schedule := Schedule{Alarm: NewAlarm(), NowMs: nowMs, IsMaster: func() bool { return true }}
	ctx, stop := context.WithCancel(t.Context())
	stopped := make(chan struct{})
	go func() { new(Machine).Add(failing, healthy).Run(ctx, schedule); close(stopped) }()
	defer func() { stop(); <-stopped }()

	dueMs := nowMs() + 30
	healthy.dueMs.Store(dueMs)
	schedule.Alarm.At(dueMs)
	select {
	case ranMs := <-healthy.ran:
		if ranMs < dueMs {
			t.Fatalf("ran %d ms early", dueMs-ranMs)
		}
	case <-time.After(time.Minute):
		t.Fatal("the work never ran")
	}
}

func TestAMissingCheckpointFileIsEmptyAndAGarbledOneIsNamed(t *testing.T) {
	files := map[string][]byte{"good.json": []byte("7"), "cut.json": {}}
	for name, want := range map[string]int{"good.json": 7, "missing.json": 0} {
		if got, err := ReadJSON[int](files, name); err != nil || got != want {
			t.Errorf("%s gave %d, %v", name, got, err)
		}
	}
	if _, err := ReadJSON[int](files, "cut.json"); err == nil || !strings.Contains(err.Error(), "cut.json") {
		t.Errorf("an empty file gave %v", err)
	}
}
