package txn_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/cometmq/cometmq/openapi/wire"
	"github.com/cometmq/cometmq/service/internal/sendtest"
	"github.com/cometmq/cometmq/service/message"
	"github.com/cometmq/cometmq/service/txn"
	"github.com/cometmq/cometmq/store"
)

func anyTopic(string) bool { return true }

func begin(r *sendtest.Rig, body int, more string) message.ID {
	return r.Send(fmt.Sprintf(`{"body":%d,"producerGroup":"p"%s}`, body, more))[0].ID
}

func checks(r *sendtest.Rig) []wire.Transaction {
	return r.List(r.Txn.Checks(context.Background(), txn.Poll{Group: "p", May: anySender}, sendtest.Page(10))).Messages
}

func second[T any](_ T, err error) error { return err }

func TestTheFirstDecisionStands(t *testing.T) {
	sendtest.EachRestart(t, func(t *testing.T, r *sendtest.Rig, restart func()) {
		kept, dropped := begin(r, 1, ""), begin(r, 2, "")
		plain := r.Send(`[{"body":3},{"body":4,"delayMs":99999999}]`)
		r.WantState(kept, "prepared")
		for range 2 {
			restart()
			result, err := r.Txn.Commit(t.Context(), kept)
			if r.Must(err); result.State != "available" || result.QueueOffset == nil {
				t.Errorf("got %+v", result)
			}
			r.Must(second(r.Txn.Rollback(t.Context(), dropped)))
			r.Refused(second(r.Txn.Rollback(t.Context(), kept)), wire.CodeIllegalOperation)
			r.Refused(second(r.Txn.Commit(t.Context(), dropped)), wire.CodeIllegalOperation)
			r.Refused(second(r.Txn.Resume(t.Context(), kept)), wire.CodeIllegalOperation)
		}
		for _, other := range plain {
			r.Refused(second(r.Txn.Commit(t.Context(), other.ID)), wire.CodeMessageNotFound)
		}
		r.WantQueued("3", "1")
		r.WantState(dropped, "rolledBack")
		if r.Pass(time.Hour); len(checks(r)) != 0 || r.Rows("transactions", "transactionChecks") != 0 {
			t.Error("decided transactions are still listed")
		}
	})
}

func TestACommitThatRacesARollbackIsAllOrNothing(t *testing.T) {
	r := sendtest.Open(t)
	var want []string
	for i := range 30 {
		id, rolledBack := begin(r, i, ""), make(chan error)
		go func() { rolledBack <- second(r.Txn.Rollback(context.Background(), id)) }()
		commit, rollback := second(r.Txn.Commit(t.Context(), id)), <-rolledBack
		if (commit == nil) == (rollback == nil) {
			t.Fatalf("the commit gave %v and the rollback %v", commit, rollback)
		}
		if commit == nil {
			want = append(want, fmt.Sprint(i))
		}
	}
	r.WantQueued(want...)
}

func TestOnlyChecksHandedOutCountTowardParking(t *testing.T) {
	sendtest.EachRestart(t, func(t *testing.T, r *sendtest.Rig, restart func()) {
		id := begin(r, 1, "")
		if r.Pass(5999 * time.Millisecond); len(checks(r)) != 0 {
			t.Fatal("checked early")
		}
		r.Pass(48 * time.Hour)
		r.Trim()
		gone, leave := context.WithCancel(t.Context())
		leave()
		r.List(r.Txn.Checks(gone, txn.Poll{Group: "p", May: anySender}, sendtest.Page(1)))
		r.List(r.Txn.Checks(t.Context(), txn.Poll{Group: "other", May: anySender}, sendtest.Page(1)))
		r.List(r.Txn.Checks(t.Context(), txn.Poll{Group: "p", May: func(_, _ string) bool { return false }}, sendtest.Page(1)))
		if ready, err := r.Txn.AwaitCheck(t.Context(), txn.Poll{Group: "p", May: anySender}); !ready || err != nil {
			t.Fatalf("the probe gave %v, %v", ready, err)
		}
		for n := 1; n <= 15; n++ {
			if got := checks(r); len(got) != 1 || got[0].Checks != n || got[0].ProducerGroup != "p" || len(checks(r)) != 0 {
				t.Fatalf("check %d is %+v", n, got)
			}
			if r.Pass(30 * time.Second); n == 7 {
				restart()
			}
		}
		if r.WantState(id, "parked"); len(checks(r)) != 0 {
			t.Fatal("a parked transaction was checked")
		}
		restart()
		if prepared, parked := r.Txn.Count(); prepared != 0 || parked != 1 {
			t.Errorf("%d are prepared and %d parked", prepared, parked)
		}
		r.Must(second(r.Txn.Resume(t.Context(), id)))
		if got := checks(r); len(got) != 1 || got[0].Checks != 1 || got[0].State != "prepared" {
			t.Fatalf("after resuming: %+v", got)
		}
		r.Must(second(r.Txn.Commit(t.Context(), id)))
		r.WantQueued("1")
	})
}

func TestADelayCountsFromTheHalfMessage(t *testing.T) {
	r := sendtest.Open(t)
	soon, late, undecided := begin(r, 1, `,"delayMs":1000`), begin(r, 2, `,"delayMs":5000`), begin(r, 3, `,"delayMs":1`)
	r.Pass(2 * time.Second)
	r.Refused(r.Timers.Cancel(t.Context(), undecided), wire.CodeIllegalOperation)
	for id, want := range map[message.ID]string{soon: "available", late: "scheduled"} {
		if result, err := r.Txn.Commit(t.Context(), id); err != nil || result.State != want {
			t.Errorf("got %+v, %v, want %s", result, err, want)
		}
	}
	r.Refused(second(r.Txn.Rollback(t.Context(), late)), wire.CodeIllegalOperation)
	r.Pass(3 * time.Second)
	r.WantQueued("1")
	r.Pass(time.Millisecond)
	r.WantQueued("1", "2")
}

func TestAPollWakesForANewTransaction(t *testing.T) {
	r := sendtest.Open(t)
	polled := make(chan []byte)
	go func() {
		encoded, _ := r.Txn.Checks(t.Context(), txn.Poll{Group: "p", Wait: time.Minute, May: anySender}, sendtest.Page(1))
		polled <- encoded
	}()
	begin(r, 1, `,"checkAfterMs":0`)
	if got := sendtest.Bodies(r.List(<-polled, nil)); !slices.Equal(got, []string{"1"}) {
		t.Errorf("got %v", got)
	}
}

func TestAPollSleepsThroughTransactionsThatAreNotYetDue(t *testing.T) {
	const transactions = 300
	r := sendtest.Open(t)
	begin(r, 0, `,"checkAfterMs":0`)
	// Each look of the poll asks about that first transaction.
	var looks atomic.Int64
	poll := txn.Poll{Group: "p", Wait: time.Hour, May: func(_, _ string) bool { looks.Add(1); return false }}
	ctx, leave := context.WithCancel(t.Context())
	var polling sync.WaitGroup
	polling.Go(func() { _, _ = r.Txn.AwaitCheck(ctx, poll) })
	began := time.Now()
	for i := range transactions {
		begin(r, i, "")
	}
	leave()
	polling.Wait()
	// It also looks once a second, in case the clock has stepped.
	if extra := looks.Load() - int64(time.Since(began).Seconds()); extra > transactions/10 {
		t.Errorf("%d new transactions woke the poll %d times", transactions, extra)
	}
}

func TestAPollThatLosesARaceKeepsToItsSize(t *testing.T) {
	r := sendtest.Open(t)
	for i := range 3 {
		begin(r, i, `,"checkAfterMs":0`)
	}
	rival := sync.OnceFunc(func() { r.List(r.Txn.Checks(t.Context(), txn.Poll{Group: "p", May: anySender}, sendtest.Page(1))) })
	poll := txn.Poll{Group: "p", May: func(_, _ string) bool { rival(); return true }}
	got := sendtest.Bodies(r.List(r.Txn.Checks(t.Context(), poll, &message.Page{Max: 10, MaxBytes: 1})))
	if !slices.Equal(got, []string{"1"}) {
		t.Errorf("a page with room for one holds %v", got)
	}
}

func TestADamagedTransactionCostsNoOtherItsChecksAndIsNamed(t *testing.T) {
	r := sendtest.Open(t)
	damaged, sound := r.Send(`{"body":"to-be-damaged","producerGroup":"p"}`)[0].ID, begin(r, 2, "")
	r.Damage("to-be-damaged")
	r.Pass(time.Minute)
	if got := checks(r); len(got) != 1 || got[0].ID != sound.Text(sendtest.Broker) {
		t.Fatalf("the checks are %+v", got)
	}
	r.Must(second(r.Txn.Commit(t.Context(), sound)))
	r.Pass(time.Minute)
	for _, err := range []error{
		second(r.Txn.Checks(t.Context(), txn.Poll{Group: "p", May: anySender}, sendtest.Page(9))),
		second(r.Txn.List(txn.Query{May: anyTopic}, sendtest.Page(9))),
	} {
		if !errors.Is(err, store.ErrDamaged) || !strings.Contains(err.Error(), damaged.Text(sendtest.Broker)) {
			t.Errorf("got %v", err)
		}
	}
	r.Must(second(r.Txn.Rollback(t.Context(), damaged)))
	r.Trim()
}

func TestTheListIsOldestFirstAndGoesWithItsTopic(t *testing.T) {
	r := sendtest.Open(t)
	begin(r, 1, "")
	r.Send(`{"body":2,"producerGroup":"q"}`)
	begin(r, 3, "")
	for group, want := range map[string][]string{"": {"1", "2", "3"}, "p": {"1", "3"}} {
		var got []string
		for cursor, more := "", true; more; more = cursor != "" {
			page := r.List(r.Txn.List(txn.Query{Group: group, Cursor: cursor, May: anyTopic}, sendtest.Page(2)))
			got, cursor = append(got, sendtest.Bodies(page)...), page.NextCursor
		}
		if !slices.Equal(got, want) {
			t.Errorf("group %q lists %v", group, got)
		}
	}
	r.Must(r.Catalog.DeleteTopic(t.Context(), sendtest.Topic))
	if prepared, _ := r.Txn.Count(); prepared != 0 || r.Rows("transactions", "transactionChecks") != 0 {
		t.Error("a deleted topic keeps its transactions")
	}
}

func anySender(_, _ string) bool { return true }
