package stats

import (
	"slices"
	"testing"

	"github.com/cometmq/cometmq/openapi/wire"
	"github.com/cometmq/cometmq/store"
)

const (
	minuteMs = 60_000
	dayMs    = 24 * 60 * minuteMs
	startMs  = 20_000 * dayMs
)

func newRecorder() (r *Recorder, nowMs *int64) {
	nowMs = new(int64(startMs))
	return NewRecorder(startMs, func() int64 { return *nowMs }), nowMs
}

func TestCountsLeaveEachWindowInTurn(t *testing.T) {
	r, now := newRecorder()
	r.Delivered(7, 3, 30)
	for _, c := range []struct {
		afterMs int64
		want    [3]int64
	}{{59_999, [3]int64{30, 30, 30}}, {minuteMs, [3]int64{0, 30, 30}}, {60 * minuteMs, [3]int64{0, 0, 30}}, {dayMs, [3]int64{}}} {
		*now = startMs + c.afterMs
		for _, of := range []Subject{{}, {Topic: 3}, {Group: 7}} {
			s := r.Sums(of)
			if got := [3]int64{s.Minute.MessagesOut, s.Hour.MessagesOut, s.Day.MessagesOut}; got != c.want || r.Total(of).MessagesOut != 30 {
				t.Errorf("after %d ms, %+v has %v", c.afterMs, of, got)
			}
		}
	}
}

func TestARateCoversOnlyTheTimeSinceTheStart(t *testing.T) {
	r, now := newRecorder()
	r.Delivered(0, 3, 30)
	*now += 10_000
	if s := r.Sums(Subject{}); s.Minute.OutPerSecond != 3 || s.Day.OutPerSecond != 3 {
		t.Fatalf("got %+v", s)
	}
}

func TestHistoryFillsQuietStepsAndKeepsTheLastLag(t *testing.T) {
	var s series
	s.setLag(startMs, 9)
	s.record(startMs+90*minuteMs, Counts{MessagesIn: 120})
	s.setLag(startMs+91*minuteMs, 4)
	points := s.history(hour, startMs, startMs+92*minuteMs+1)
	want := []wire.HistoryPoint{
		{At: startMs + 89*minuteMs, Lag: 9},
		{At: startMs + 90*minuteMs, Lag: 9, Traffic: wire.Traffic{MessagesIn: 120, InPerSecond: 2}},
		{At: startMs + 91*minuteMs, Lag: 4},
		{At: startMs + 92*minuteMs, Lag: 4},
	}
	if len(points) != 60 || points[0].Lag != 9 || !slices.Equal(points[56:], want) {
		t.Fatalf("got %d points that end in %+v", len(points), points[56:])
	}
}

func TestASeriesDoesNotGrowWithTime(t *testing.T) {
	var s series
	for ms := int64(0); ms < 3*dayMs; ms += 5000 {
		s.record(startMs+ms, Counts{MessagesIn: 1})
	}
	for i, w := range windows {
		if got := int64(len(s.points[i])); got != w.steps+1 {
			t.Errorf("the %s has %d points", w.name, got)
		}
	}
}

func TestBrokersInDifferentStepsAddUpWithoutADipInLag(t *testing.T) {
	sum := wire.History{Points: []wire.HistoryPoint{{At: 10, Lag: 1}, {At: 20, Lag: 2, Traffic: wire.Traffic{InPerSecond: 0.1}}}}
	AddHistory(&sum, wire.History{Points: []wire.HistoryPoint{{At: 20, Lag: 30, Traffic: wire.Traffic{InPerSecond: 0.2}}, {At: 30, Lag: 40}}})
	want := []wire.HistoryPoint{{At: 10, Lag: 1}, {At: 20, Lag: 32, Traffic: wire.Traffic{InPerSecond: 0.3}}, {At: 30, Lag: 42}}
	if !slices.Equal(sum.Points, want) {
		t.Fatalf("got %+v", sum.Points)
	}
}

// enqueuer puts one message in the topic that each byte of the payload names.
type enqueuer struct {
	store.Machine
	store.Effects
	enqueued int
}

func (m *enqueuer) Apply(e *store.Entry) (any, error) {
	for _, topic := range e.Payload {
		e.Enqueue(store.Queue{Topic: store.TopicID(topic)}, store.Ref{Size: 10}, 0)
	}
	return nil, nil
}

func (m *enqueuer) Enqueue(store.Queue, store.Ref, uint32) int64 { m.enqueued++; return 0 }

func TestIntakeCountsNeitherReplayNorHiddenTopics(t *testing.T) {
	r, _ := newRecorder()
	inner := new(enqueuer)
	m := r.Counting(inner, func(topic store.TopicID) bool { return topic == 9 })
	for _, timeMs := range []int64{startMs - 1, startMs} {
		if _, err := m.Apply(&store.Entry{Effects: inner, TimeMs: timeMs, Payload: []byte{1, 1, 9, 2, 1}}); err != nil {
			t.Fatal(err)
		}
	}
	if all, one := r.Total(Subject{}), r.Total(Subject{Topic: 1}); inner.enqueued != 10 || all != (Counts{4, 40, 0}) || one != (Counts{3, 30, 0}) {
		t.Fatalf("%d were enqueued, and %v and %v counted", inner.enqueued, all, one)
	}
}
