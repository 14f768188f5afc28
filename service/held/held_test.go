package held_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/cometmq/cometmq/service/internal/sendtest"
	"github.com/cometmq/cometmq/service/message"
	"github.com/cometmq/cometmq/service/record"
	"github.com/cometmq/cometmq/service/txn"
)

var tables = []string{
	"held", "heldPositions", "timers", "timersByTopic", "transactions", "transactionChecks", "idempotency", "idempotencyExpiries",
}

// liveEveryLife takes messages along each way that makes rows, up to where only time has to pass.
func liveEveryLife(t *testing.T, r *sendtest.Rig, restart func()) {
	ctx := t.Context()
	decided := func(_ any, err error) { t.Helper(); r.Must(err) }
	halves := 0
	begin := func(more string) message.ID {
		halves++
		return r.Send(fmt.Sprintf(`{"body":1,"producerGroup":"p","keys":["k"],"idempotencyKey":"half-%d"%s}`, halves, more))[0].ID
	}
	// These go with their topic.
	r.Send(`[{"body":1,"delayMs":9999999999,"keys":["k","l"],"idempotencyKey":"doomed"}]`)
	begin("")
	r.Must(r.Catalog.DeleteTopic(ctx, sendtest.Topic))

	// More than one command fires, carries or forgets.
	timers := r.Send(sendtest.Batch(2100, func(i int) string {
		return fmt.Sprintf(`{"body":1,"delayMs":7200000,"keys":["k","k"],"idempotencyKey":"timer-%d"}`, i)
	}))
	decided(r.TrySend(`[{"body":1},{"body":2}]`, "batch"))
	r.Must(r.Produce.Claim(ctx, r.Request(`[{"body":1}]`, "only claimed")))
	parked := begin(`,"checkAfterMs":0`)
	for range txn.DefaultRules.MaxChecks {
		r.List(r.Txn.Checks(ctx, txn.Poll{Group: "p", May: func(_, _ string) bool { return true }}, sendtest.Page(9)))
		r.Pass(txn.DefaultRules.CheckInterval)
	}
	r.WantState(parked, "parked")
	committed, rolledBack, resumed := begin(""), begin(""), begin("")
	delayed, cancelled := begin(`,"delayMs":60000`), begin(`,"delayMs":60000`)
	r.Trim()
	restart()

	r.Must(r.Timers.Cancel(ctx, timers[0].ID))
	decided(r.Txn.Resume(ctx, resumed))
	decided(r.Txn.Rollback(ctx, rolledBack))
	for _, id := range []message.ID{parked, committed, resumed, delayed, cancelled} {
		decided(r.Txn.Commit(ctx, id))
	}
	r.Must(r.Timers.Cancel(ctx, cancelled))
}

func TestEveryRowGoesInTheEnd(t *testing.T) {
	sendtest.EachRestart(t, func(t *testing.T, r *sendtest.Rig, restart func()) {
		liveEveryLife(t, r, restart)
		r.Pass(3 * time.Hour)
		r.Trim()
		restart()
		r.Pass(0)
		for _, table := range tables {
			if rows := r.Rows(table); rows != 0 {
				t.Errorf("%s keeps %d rows", table, rows)
			}
		}
	})
}

// FuzzCommands covers the commands of all the sending capabilities.
func FuzzCommands(f *testing.F) {
	const timer, half = "\x02\x01\x01", "\x02\x01\x02"
	for kind, payload := range map[uint8]string{
		32: "\x02\x02\x01k\x01\x07\x00\x02\x00\x00\x00\x02\x00\x0812345678\x03\x00\x001",
		33: "\x02\x02\x01k\x01\x00\x00\x0812345678",
		34: "\x05", 48: timer + "\x00\x03\x00\x001", 49: "\x05", 64: timer + "\x03\x00\x001", 65: timer, 66: "\x05",
		80: half + "\x03\x00\x001", 81: half, 82: half, 83: "\x02\x01" + half,
	} {
		f.Add(kind, []byte(payload))
	}
	f.Fuzz(func(t *testing.T, kind uint8, payload []byte) {
		if kind < record.Produce || kind >= record.Consume {
			return
		}
		r := sendtest.Open(t)
		r.Send(`[{"body":0,"delayMs":1}]`)
		r.Send(`{"body":0,"producerGroup":"p","checkAfterMs":0}`)
		r.Advance(time.Second)
		// A malformed command may stop the store, but must not take the process down or spoil the counts.
		if _, err := r.Store.Propose(t.Context(), kind, payload); err != nil {
			return
		}
		prepared, parked := r.Txn.Count()
		if timers, halves := r.Rows("timers"), r.Rows("transactions"); int64(timers) != r.Timers.Count() || int64(halves) != prepared+parked {
			t.Fatalf("%d timers are counted as %d, and %d transactions as %d", timers, r.Timers.Count(), halves, prepared+parked)
		}
	})
}
