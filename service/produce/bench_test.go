package produce_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/cometmq/cometmq/service/internal/sendtest"
	"github.com/cometmq/cometmq/service/message"
	"github.com/cometmq/cometmq/service/txn"
	"github.com/cometmq/cometmq/store/storetest/tenfold"
)

// BenchmarkTenfold runs on real files. Its unit is a message, or for body a byte.
func BenchmarkTenfold(b *testing.B) {
	run := func(name string, n int, prepare func(b *testing.B, r *sendtest.Rig, size int) func()) {
		b.Run(name, func(b *testing.B) {
			var r *sendtest.Rig
			tenfold.Run(b, n, func(size int) func() {
				if r != nil {
					r.Must(r.Store.Close())
				}
				r = sendtest.OpenOnDisk(b)
				r.Send(`[{"body":"makes the topic"}]`)
				return prepare(b, r, size)
			})
		})
	}
	run("batch", 1000, benchBatch)
	run("body", 400<<10, benchBody)
	run("idempotency-keys", 2000, benchKeys)
	run("timers", 2000, benchTimers)
	run("cancelled-timers", 300, benchCancels)
	run("transactions", 500, benchTransactions)
}

// inBatches makes size messages, in batches of 500.
func inBatches(size int, text func(i int) string) (batches []string) {
	const most = 500
	for from := 0; from < size; from += most {
		batches = append(batches, sendtest.Batch(most, func(i int) string { return text(from + i) }))
	}
	return batches
}

// scatter spreads numbers, as random keys and delays are spread.
func scatter(i int) uint32 { return uint32(i) * 2654435761 }

// benchBatch decodes and stores one batch, and writes its answer.
func benchBatch(b *testing.B, r *sendtest.Rig, size int) func() {
	batch := sendtest.Batch(size, func(i int) string {
		return fmt.Sprintf(`{"body":{"id":%d,"note":"%0200d"},"tag":"paid","keys":["order-%[1]d"],"properties":{"zone":"eu"}}`, i, 0)
	})
	return func() {
		stored, err := r.Produce.Send(b.Context(), r.Request(batch, "batch key"))
		r.Must(err)
		stored.AppendBatchJSON(nil)
	}
}

// benchBody decodes and stores one message, and reads it back.
func benchBody(_ *testing.B, r *sendtest.Rig, size int) func() {
	const line = `{"id":12345,"sku":"AB-1234","price":19.99,"note":"caf\u00e9"},`
	batch := `[{"body":[` + strings.Repeat(line, size/len(line)) + `0]}]`
	return func() {
		_, err := r.Lookup.Message(r.Send(batch)[0].ID, 0)
		r.Must(err)
	}
}

// benchKeys stores keys, repeats each from the disk, and lets them expire.
func benchKeys(b *testing.B, r *sendtest.Rig, size int) func() {
	batches := inBatches(size, func(i int) string { return fmt.Sprintf(`{"body":1,"idempotencyKey":"%08x"}`, scatter(i)) })
	return func() {
		for _, repeat := range []bool{false, true} {
			for _, batch := range batches {
				if r.Send(batch)[0].Duplicate != repeat {
					b.Fatal("a key was not settled as it should be")
				}
			}
			r.Must(r.Store.Checkpoint())
		}
		r.Pass(2 * time.Hour)
		r.Must(r.Store.Checkpoint())
	}
}

// benchTimers sets timers, and fires them from the disk.
func benchTimers(b *testing.B, r *sendtest.Rig, size int) func() {
	batches := inBatches(size, func(i int) string { return fmt.Sprintf(`{"body":1,"delayMs":%d}`, 1+scatter(i)%3_600_000) })
	return func() {
		for _, batch := range batches {
			r.Send(batch)
		}
		r.Must(r.Store.Checkpoint())
		if r.Pass(2 * time.Hour); r.Timers.Count() != 0 {
			b.Fatal("timers are left")
		}
		r.Must(r.Store.Checkpoint())
	}
}

// benchCancels cancels each timer before it sets the next, as timeouts are used.
func benchCancels(b *testing.B, r *sendtest.Rig, size int) func() {
	return func() {
		for i := range size {
			sent := r.Send(fmt.Sprintf(`[{"body":1,"delayMs":%d}]`, 1+scatter(i)%3_600_000))
			r.Must(r.Timers.Cancel(b.Context(), sent[0].ID))
		}
	}
}

// benchTransactions leaves transactions undecided, and lists, checks and commits them from the disk.
func benchTransactions(b *testing.B, r *sendtest.Rig, size int) func() {
	const pageSize = 100
	anyTopic := func(string) bool { return true }
	return func() {
		for range size {
			r.Send(`{"body":1,"producerGroup":"p","checkAfterMs":0}`)
		}
		r.Must(r.Store.Checkpoint())
		for cursor, more := "", true; more; more = cursor != "" {
			cursor = r.List(r.Txn.List(txn.Query{Cursor: cursor, May: anyTopic}, sendtest.Page(pageSize))).NextCursor
		}
		for range size / pageSize {
			due := r.List(r.Txn.Checks(b.Context(), txn.Poll{Group: "p", May: anySender}, sendtest.Page(pageSize))).Messages
			for i := range pageSize {
				_, id, _ := message.ParseID(due[i].ID)
				_, err := r.Txn.Commit(b.Context(), id)
				r.Must(err)
			}
		}
		r.Must(r.Store.Checkpoint())
	}
}

func anySender(_, _ string) bool { return true }
