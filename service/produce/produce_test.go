package produce_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/cometmq/cometmq/openapi/wire"
	"github.com/cometmq/cometmq/service/internal/sendtest"
	"github.com/cometmq/cometmq/store"
)

func TestQueuesTakeTurnsUnlessAKeyOrQueueIsNamed(t *testing.T) {
	r := sendtest.Open(t)
	perQueue := map[int]int{}
	for range 4 {
		for _, result := range r.Send(`[{"body":1},{"body":2,"queueId":0},{"body":3},{"body":4}]`) {
			perQueue[result.QueueID]++
		}
	}
	if got := fmt.Sprint(perQueue); got != "map[0:7 1:3 2:3 3:3]" {
		t.Errorf("the queues got %s", got)
	}
	// The CRC-32 of "customer-7" picks the queue.
	_, want := r.Catalog.View().Topic(sendtest.Topic).Place("customer-7")
	for _, result := range r.Send(`[{"body":1,"shardingKey":"customer-7"},{"body":2,"shardingKey":"customer-7","idempotencyKey":"k"}]`) {
		if result.QueueID != want {
			t.Errorf("the key went to queue %d, want %d", result.QueueID, want)
		}
	}
}

func TestOneBadMessageRefusesTheBatch(t *testing.T) {
	r := sendtest.Open(t)
	_, err := r.TrySend(`[{"body":1},{"body":2,"delayMs":31622400001}]`, "")
	if r.Refused(err, wire.CodeMessageIllegal); r.Catalog.View().Topic(sendtest.Topic) != nil {
		t.Error("a refused send created its topic")
	}
	r.Send(`[{"body":0,"idempotencyKey":"k"}]`)
	for _, second := range []string{`{"body":2,"queueId":4}`, `{"body":2,"idempotencyKey":"k"}`} {
		if _, err := r.TrySend(`[{"body":1,"idempotencyKey":"fresh"},`+second+`]`, ""); err == nil || !strings.HasPrefix(err.Error(), "message 1:") {
			t.Errorf("%s gave %v", second, err)
		}
	}
	r.Send(`[{"body":3,"idempotencyKey":"fresh"}]`)
	r.WantQueued("0", "3")
}

func TestARepeatGetsTheFirstResultAfterAnyRestart(t *testing.T) {
	sendtest.EachRestart(t, func(t *testing.T, r *sendtest.Rig, restart func()) {
		const batch = `[{"body":1},{"body":2,"delayMs":7200000},{"body":3,"idempotencyKey":"own"}]`
		r.Send(`[{"body":0,"idempotencyKey":"before the checkpoint"}]`)
		r.Checkpoint()
		first, err := r.TrySend(batch, "batch")
		r.Must(err)
		r.Advance(time.Minute)
		restart()
		// Replay must not have taken a send for a repeat of itself.
		r.WantQueued("0", "1", "3")
		again, err := r.TrySend(batch, "batch")
		r.Must(err)
		for i := range first {
			if first[i].Duplicate = true; again[i] != first[i] {
				t.Errorf("message %d: got %+v, want %+v", i, again[i], first[i])
			}
		}
		if r.WantQueued("0", "1", "3"); r.Timers.Count() != 1 {
			t.Errorf("%d timers wait", r.Timers.Count())
		}
	})
}

func TestABatchKeyCoversEachIndex(t *testing.T) {
	r := sendtest.Open(t)
	_, err := r.TrySend(`[{"body":1},{"body":2}]`, "k")
	r.Must(err)
	if rows := r.Rows("idempotency"); rows != 1 {
		t.Errorf("a batch took %d rows", rows)
	}
	longer, err := r.TrySend(`[{"body":1},{"body":2},{"body":3}]`, "k")
	if r.Must(err); !longer[0].Duplicate || !longer[1].Duplicate || longer[2].Duplicate {
		t.Errorf("got %+v", longer)
	}
	_, err = r.TrySend(`[{"body":1},{"body":3}]`, "k")
	r.Refused(err, wire.CodeIdempotencyConflict)
	r.WantQueued("1", "2", "3")
}

func TestOneKeyTwiceInABatchIsOneMessage(t *testing.T) {
	r := sendtest.Open(t)
	results := r.Send(`[{"body":1,"idempotencyKey":"a"},{"body":2,"idempotencyKey":"b"},{"body":1,"idempotencyKey":"a"}]`)
	if results[0].Duplicate || !results[2].Duplicate || results[2].ID != results[0].ID {
		t.Errorf("got %+v", results)
	}
	r.WantQueued("1", "2")
}

func TestRacingSendsWithOneKeyStoreOneMessage(t *testing.T) {
	r := sendtest.Open(t)
	var racers errgroup.Group
	for range 16 {
		req := r.Request(`[{"body":1,"idempotencyKey":"k"}]`, "")
		racers.Go(func() error { _, err := r.Produce.Send(context.Background(), req); return err })
	}
	r.Must(racers.Wait())
	r.WantQueued("1")
}

func TestAKeyIsForgottenAfterItsTopicsWindow(t *testing.T) {
	r := sendtest.Open(t)
	_, err := r.Catalog.PutTopic(t.Context(), sendtest.Topic, wire.TopicChange{IdempotencyWindowMs: new(int64(60_000))}, false)
	r.Must(err)
	r.Send(`[{"body":1,"idempotencyKey":"k"},{"body":2,"idempotencyKey":"other"}]`)
	r.Trim()
	if r.Pass(time.Minute); !r.Send(`[{"body":1,"idempotencyKey":"k"}]`)[0].Duplicate {
		t.Error("the key was forgotten within its window")
	}
	if r.Advance(time.Millisecond); r.Send(`[{"body":3,"idempotencyKey":"k"}]`)[0].Duplicate {
		t.Error("the key outlived its window")
	}
	if r.Pass(30 * time.Second); r.Rows("idempotency", "idempotencyExpiries") != 2 || !r.Send(`[{"body":3,"idempotencyKey":"k"}]`)[0].Duplicate {
		t.Error("sweeping must take the old key and spare the renewed one")
	}
	r.Reopen()
	if r.Pass(time.Minute); r.Rows("idempotency", "idempotencyExpiries") != 0 {
		t.Error("expired keys stay on disk")
	}
}

func TestAClaimTiesAKeyToItsContentAndStoresNothing(t *testing.T) {
	r := sendtest.Open(t)
	r.Must(r.Produce.Claim(t.Context(), r.Request(`[{"body":1},{"body":2,"idempotencyKey":"own"}]`, "k")))
	r.Crash()
	r.WantQueued()
	r.Refused(r.Produce.Claim(t.Context(), r.Request(`[{"body":9}]`, "k")), wire.CodeIdempotencyConflict)
	_, err := r.TrySend(`[{"body":9,"idempotencyKey":"own"}]`, "")
	r.Refused(err, wire.CodeIdempotencyConflict)
	results, err := r.TrySend(`[{"body":1},{"body":2,"idempotencyKey":"own"}]`, "k")
	if r.Must(err); results[0].Duplicate || results[1].Duplicate {
		t.Errorf("got %+v", results)
	}
	r.WantQueued("1", "2")
}

// parkThen runs between a send's decision and its proposal.
type parkThen func()

func (p parkThen) Park() { p() }

func TestASendThatLosesARaceWithItsTopicsChangeStoresNothing(t *testing.T) {
	r := sendtest.Open(t)
	r.Send(`[{"body":0,"queueId":0}]`)
	for _, change := range []parkThen{
		func() {
			_, err := r.Catalog.PutTopic(t.Context(), sendtest.Topic, wire.TopicChange{ReadQueueNums: new(2), WriteQueueNums: new(2)}, true)
			r.Must(err)
		},
		func() { r.Must(r.Catalog.DeleteTopic(t.Context(), sendtest.Topic)) },
	} {
		topic := r.Catalog.View().Topic(sendtest.Topic)
		last := store.Queue{Topic: topic.ID, ID: topic.WriteQueueNums - 1}
		req := r.Request(fmt.Sprintf(`[{"body":1,"queueId":%d}]`, last.ID), "")
		req.Waiting = change
		_, err := r.Produce.Send(t.Context(), req)
		r.Refused(err, wire.CodeServiceNotAvailable)
		if _, next := r.Store.Bounds(last); next != 0 {
			t.Errorf("queue %d got a message", last.ID)
		}
	}
}
