package delay_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cometmq/cometmq/openapi/wire"
	"github.com/cometmq/cometmq/service/delay"
	"github.com/cometmq/cometmq/service/internal/sendtest"
	"github.com/cometmq/cometmq/service/lookup"
	"github.com/cometmq/cometmq/store"
)

const day = 24 * time.Hour

var timerTables = []string{"timers", "timersByTopic"}

func TestAMessageFiresOnceAndNeverEarly(t *testing.T) {
	sendtest.EachRestart(t, func(t *testing.T, r *sendtest.Rig, restart func()) {
		sent := r.Send(fmt.Sprintf(`[{"body":1,"delayMs":1500,"keys":["k"]},{"body":2,"delayLevel":1},{"body":3,"deliverAt":%d},{"body":4,"deliverAt":1}]`, r.Store.NowMs()+1500))
		r.Pass(time.Second)
		restart()
		r.WantQueued("4")
		r.WantState(sent[0].ID, "scheduled")
		r.Pass(time.Millisecond)
		r.WantQueued("4", "2")
		restart()
		r.Pass(500 * time.Millisecond)
		restart()
		r.Pass(time.Hour)
		r.WantQueued("4", "2", "1", "3")

		m := r.WantState(sent[0].ID, "available")
		found := r.List(r.Lookup.Search(lookup.Query{Topic: sendtest.Topic, Key: "k"}, sendtest.Page(9))).Messages
		if m.QueueOffset == nil || m.DeliverAt != m.StoredAt+1500 || len(found) != 1 || found[0].ID != m.ID || found[0].StoredAt != m.StoredAt {
			t.Errorf("by id: %+v; by key: %+v", m, found)
		}
		if offsets, err := r.Timers.Offsets(); err != nil || offsets.OffsetTable["1"] != 1 || offsets.Delivered != 3 || offsets.Waiting != 0 || r.Rows(timerTables...) != 0 {
			t.Errorf("got %+v, %v and %d rows", offsets, err, r.Rows(timerTables...))
		}
	})
}

func TestLevelsAreRocketMQsAndClamp(t *testing.T) {
	r := sendtest.Open(t)
	for level, want := range map[int]time.Duration{3: 10 * time.Second, 14: 10 * time.Minute, 18: 2 * time.Hour, 99: 2 * time.Hour} {
		if got := r.Send(fmt.Sprintf(`[{"body":1,"delayLevel":%d}]`, level))[0]; got.DeliverAtMs-got.StoredAtMs != want.Milliseconds() {
			t.Errorf("level %d waits %d ms", level, got.DeliverAtMs-got.StoredAtMs)
		}
	}
}

func TestATimerOutlivesItsSegment(t *testing.T) {
	sendtest.EachRestart(t, func(t *testing.T, r *sendtest.Rig, restart func()) {
		sent := r.Send(fmt.Sprintf(`[{"body":1,"delayMs":%d},{"body":2,"delayMs":9999},{"body":3}]`, (366 * day).Milliseconds()))
		r.Must(r.Timers.Cancel(t.Context(), sent[1].ID))
		for range 3 {
			r.Trim()
			restart()
			r.Pass(122 * day)
		}
		r.WantQueued()
		for _, expired := range sent[1:] {
			_, err := r.Lookup.Message(expired.ID, 0)
			r.Refused(err, wire.CodeMessageNotFound)
		}
		r.Pass(time.Millisecond)
		r.WantQueued("1")
		r.Trim()
		if r.Pass(0); r.Rows("held", "heldPositions") != 0 {
			t.Error("expired items stay on disk")
		}
	})
}

func TestAClockStepBackNeitherFreezesNorHastensTimers(t *testing.T) {
	r := sendtest.Open(t)
	r.Send(`[{"body":1,"delayMs":60000}]`)
	r.Clock.Step(-day)
	wallMs, _ := r.Clock.Read()
	r.Send(fmt.Sprintf(`[{"body":2,"deliverAt":%d}]`, wallMs+120_000))
	r.Pass(59 * time.Second)
	r.WantQueued()
	r.Pass(2 * time.Second)
	r.WantQueued("1")
	r.Pass(58 * time.Second)
	r.WantQueued("1")
	// Until the wall clock has caught up, the log clock runs 1% slow.
	r.Pass(3 * time.Second)
	r.WantQueued("1", "2")
}

func TestCancelWinsOnlyBeforeTheDueTime(t *testing.T) {
	r := sendtest.Open(t)
	sent := r.Send(`[{"body":1,"delayMs":1000},{"body":2,"delayMs":1000},{"body":3}]`)
	r.Must(r.Timers.Cancel(t.Context(), sent[0].ID))
	r.Advance(1001 * time.Millisecond)
	r.Refused(r.Timers.Cancel(t.Context(), sent[1].ID), wire.CodeIllegalOperation)
	r.Crash()
	r.Pass(0)
	r.Must(r.Timers.Cancel(t.Context(), sent[0].ID))
	r.Refused(r.Timers.Cancel(t.Context(), sent[1].ID), wire.CodeIllegalOperation)
	r.Refused(r.Timers.Cancel(t.Context(), sent[2].ID), wire.CodeIllegalOperation)
	r.WantState(sent[0].ID, "cancelled")
	r.WantQueued("3", "2")
}

func TestTheListIsSoonestFirstByKeyAndInPages(t *testing.T) {
	r := sendtest.Open(t)
	r.Send(`[{"body":4,"delayMs":400,"keys":["k","k"]},{"body":1,"delayMs":100},{"body":2,"delayMs":200,"keys":["x","k"]},{"body":3,"delayMs":200}]`)
	for key, want := range map[string][]string{"": {"1", "2", "3", "4"}, "k": {"2", "4"}, "none": nil} {
		var got []string
		for cursor, more := "", true; more; more = cursor != "" {
			page := r.List(r.Timers.List(sendtest.Topic, key, cursor, sendtest.Page(1)))
			got, cursor = append(got, sendtest.Bodies(page)...), page.NextCursor
		}
		if !slices.Equal(got, want) {
			t.Errorf("key %q lists %v", key, got)
		}
	}
}

func TestManyTimersOfOneMillisecondFireInSendOrder(t *testing.T) {
	r := sendtest.Open(t)
	var messages, want []string
	for i := range 2500 {
		messages, want = append(messages, fmt.Sprintf(`{"body":%d,"delayMs":5,"shardingKey":"s"}`, i)), append(want, fmt.Sprint(i))
	}
	r.Send("[" + strings.Join(messages, ",") + "]")
	r.Trim()
	r.Pass(time.Second)
	r.WantQueued(want...)
}

func TestATimerFollowsItsTopic(t *testing.T) {
	r := sendtest.Open(t)
	sent := r.Send(`[{"body":1,"delayMs":10,"queueId":3},{"body":2,"delayMs":99999999,"keys":["k"]}]`)
	_, err := r.Catalog.PutTopic(t.Context(), sendtest.Topic, wire.TopicChange{ReadQueueNums: new(2), WriteQueueNums: new(2)}, true)
	r.Must(err)
	r.Pass(time.Second)
	if _, next := r.Store.Bounds(store.Queue{Topic: sent[0].ID.Topic, ID: 1}); next != 1 || r.WantState(sent[0].ID, "available").QueueID != 1 {
		t.Error("a timer for a queue that is gone must go to one that is read")
	}
	r.Must(r.Catalog.DeleteTopic(t.Context(), sendtest.Topic))
	r.Reopen()
	r.Send(`[{"body":3}]`)
	if r.Pass(0); r.Timers.Count() != 0 || r.Rows(timerTables...) != 0 {
		t.Error("a deleted topic keeps its timers")
	}
	r.Pass(2 * day)
	r.WantQueued("3")
}

func TestCancellingCostsTheSameHoweverManyTimersHaveGone(t *testing.T) {
	r := sendtest.Open(t)
	setAndCancel := func() { r.Must(r.Timers.Cancel(t.Context(), r.Send(`[{"body":1,"delayMs":1000}]`)[0].ID)) }
	before := testing.AllocsPerRun(20, setAndCancel)
	r.Send(sendtest.Batch(10_000, func(int) string { return `{"body":2,"delayMs":9999999}` }))
	r.Must(r.Catalog.DeleteTopic(t.Context(), sendtest.Topic))
	r.Pass(0)
	if after := testing.AllocsPerRun(20, setAndCancel); after > 2*before {
		t.Errorf("it took %v allocations at first, and %v after 10,000 later timers were dropped", before, after)
	}
}

func TestTheTimerBehindACancelledOneIsNextAndFires(t *testing.T) {
	sendtest.EachRestart(t, func(t *testing.T, r *sendtest.Rig, restart func()) {
		sent := r.Send(`[{"body":1,"delayMs":1000},{"body":2,"delayMs":5000}]`)
		r.Must(r.Timers.Cancel(t.Context(), sent[0].ID))
		restart()
		if offsets, err := r.Timers.Offsets(); err != nil || offsets.NextDueAt != wire.Time(sent[1].DeliverAtMs) {
			t.Errorf("got %+v, %v", offsets, err)
		}
		r.Pass(5 * time.Second)
		r.WantQueued()
		r.Pass(time.Millisecond)
		r.WantQueued("2")
	})
}

func TestADamagedTimerHoldsUpNoOtherAndIsNamed(t *testing.T) {
	r := sendtest.Open(t)
	id := r.Send(`[{"body":"to-be-damaged","delayMs":10},{"body":2,"delayMs":10}]`)[0].ID
	r.Damage("to-be-damaged")
	r.Pass(time.Second)
	r.WantQueued("2")
	_, err := r.Timers.List(sendtest.Topic, "", "", sendtest.Page(9))
	if !errors.Is(err, store.ErrDamaged) || !strings.Contains(err.Error(), id.Text(sendtest.Broker)) {
		t.Errorf("the list gave %v", err)
	}
	r.Must(r.Timers.Cancel(t.Context(), id))
	r.Trim()
}

func FuzzParseLevels(f *testing.F) {
	for _, seed := range []string{delay.DefaultLevels, "90s 500ms,1d", "1x", "0s", ""} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		levels, err := delay.ParseLevels(text)
		if err != nil {
			return
		}
		if again, err := delay.ParseLevels(levels.String()); err != nil || !slices.Equal(again, levels) || slices.Min(levels) <= 0 {
			t.Fatalf("%q gave %v, then %v, %v", text, levels, again, err)
		}
	})
}
