// Package sendtest joins the sending capabilities on an in-memory store with a frozen clock, for their tests.
package sendtest

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cometmq/cometmq/openapi/wire"
	"github.com/cometmq/cometmq/service/catalog"
	"github.com/cometmq/cometmq/service/delay"
	"github.com/cometmq/cometmq/service/draft"
	"github.com/cometmq/cometmq/service/held"
	"github.com/cometmq/cometmq/service/lookup"
	"github.com/cometmq/cometmq/service/machine"
	"github.com/cometmq/cometmq/service/message"
	"github.com/cometmq/cometmq/service/produce"
	"github.com/cometmq/cometmq/service/txn"
	"github.com/cometmq/cometmq/store"
	"github.com/cometmq/cometmq/store/storetest"
	"github.com/cometmq/cometmq/store/vfs"
)

// The names that a rig uses.
const (
	Broker = "broker-a"
	Topic  = "orders"
)

// Parts are the capabilities on one store.
type Parts struct {
	Catalog *catalog.Service
	Keep    *held.Keep
	Timers  *delay.Service
	Txn     *txn.Service
	Produce *produce.Service
	Lookup  *lookup.Service
	Machine *machine.Machine
}

// build makes the capabilities on an unopened store.
func build(s *store.Store) *Parts {
	p := &Parts{Catalog: catalog.New(catalog.Options{Broker: Broker}), Keep: held.New(s, nil)}
	p.Catalog.Attach(s)
	p.Timers = delay.New(s, p.Catalog, p.Keep, delay.Options{Broker: Broker})
	p.Txn = txn.New(s, p.Catalog, p.Keep, p.Timers, txn.Options{Broker: Broker})
	p.Produce = produce.New(s, p.Catalog, p.Keep, p.Timers, p.Txn, produce.Options{Broker: Broker})
	p.Lookup = lookup.New(Broker, s, p.Catalog, p.Keep)
	p.Machine = new(machine.Machine).Add(p.Catalog, p.Keep, p.Timers, p.Txn, p.Produce)
	return p
}

// Rig is a broker's sending side. Its Parts are replaced at each restart.
type Rig struct {
	*storetest.Harness
	*Parts
	t testing.TB
}

// Open starts a rig.
func Open(t testing.TB) *Rig {
	r := &Rig{t: t}
	r.Harness = storetest.Open(t, func(s *store.Store) store.Machine {
		r.Parts = build(s)
		return r.Machine
	}, storetest.FrozenClock)
	return r
}

// OpenOnDisk starts a rig on real files, for benchmarks. Of the harness it has only the store and the clock.
func OpenOnDisk(t testing.TB) *Rig {
	clock := storetest.NewClock().Freeze()
	s := store.New(store.Options{Dir: t.TempDir(), SegmentBytes: 1 << 20, AsyncFlush: true, Clock: clock.Read, Manual: true})
	r := &Rig{Harness: &storetest.Harness{Store: s, Clock: clock}, Parts: build(s), t: t}
	r.Must(s.Open(r.Machine))
	t.Cleanup(func() { r.Must(s.Close()) })
	return r
}

// Must fails the test on an error.
func (r *Rig) Must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

// Refused requires an error of a code.
func (r *Rig) Refused(err error, code wire.Code) {
	r.t.Helper()
	if wire.CodeOf(err) != code {
		r.t.Fatalf("got %v, want %s", err, code)
	}
}

// Batch is the JSON array of count messages.
func Batch(count int, message func(i int) string) string {
	messages := make([]string, count)
	for i := range messages {
		messages[i] = message(i)
	}
	return "[" + strings.Join(messages, ",") + "]"
}

// Request decodes a JSON array of messages, or one object that begins a transaction.
func (r *Rig) Request(text, batchKey string) *produce.Request {
	r.t.Helper()
	batch := draft.NewBatch(draft.Limits{})
	if text[0] == '[' {
		r.Must(batch.DecodeBatch([]byte(text)))
	} else {
		r.Must(batch.DecodeTransaction([]byte(text)))
	}
	return &produce.Request{Topic: Topic, Drafts: batch.Drafts, IsBatch: text[0] == '[', BatchKey: batchKey}
}

// TrySend sends a Request.
func (r *Rig) TrySend(text, batchKey string) ([]produce.Result, error) {
	r.t.Helper()
	stored, err := r.Produce.Send(r.t.Context(), r.Request(text, batchKey))
	if err != nil {
		return nil, err
	}
	return stored.Results, nil
}

// Send requires that a Request is stored.
func (r *Rig) Send(text string) []produce.Result {
	r.t.Helper()
	results, err := r.TrySend(text, "")
	r.Must(err)
	return results
}

// Pass lets time pass, and then runs all that is due.
func (r *Rig) Pass(d time.Duration) {
	r.t.Helper()
	r.Advance(d)
	for _, timed := range []machine.Timed{r.Keep, r.Timers, r.Produce} {
		for dueMs, ok := timed.NextDue(); ok && dueMs <= r.Store.NowMs(); dueMs, ok = timed.NextDue() {
			r.Must(timed.RunDue(r.t.Context(), r.Store.NowMs()))
		}
	}
}

// Page returns an empty page.
func Page(most int) *message.Page { return &message.Page{Max: most, MaxBytes: 8 << 20} }

// List reads the JSON of a list of messages.
func (r *Rig) List(encoded []byte, err error) (list wire.TransactionList) {
	r.t.Helper()
	r.Must(err)
	r.Must(json.Unmarshal(encoded, &list))
	return list
}

// Bodies gives the JSON text of each body in a list.
func Bodies(list wire.TransactionList) (bodies []string) {
	for _, m := range list.Messages {
		bodies = append(bodies, string(m.Body))
	}
	return bodies
}

// WantQueued requires the bodies in the topic's queues, in the order in which they got there.
func (r *Rig) WantQueued(want ...string) {
	r.t.Helper()
	got := Bodies(r.List(r.Lookup.Search(lookup.Query{Topic: Topic}, Page(10_000))))
	if slices.Reverse(got); !slices.Equal(got, want) {
		r.t.Fatalf("the queues hold %v, want %v", got, want)
	}
}

// WantState requires a message's state, and returns the message.
func (r *Rig) WantState(id message.ID, want string) (m wire.MessageDetail) {
	r.t.Helper()
	encoded, err := r.Lookup.Message(id, 0)
	r.Must(err)
	if r.Must(json.Unmarshal(encoded, &m)); m.State != want || m.ID != id.Text(Broker) {
		r.t.Fatalf("got %s, want the id %s in the state %s", encoded, id.Text(Broker), want)
	}
	return m
}

// Rows counts the rows of tables.
func (r *Rig) Rows(tables ...string) (rows int) {
	r.t.Helper()
	for _, name := range tables {
		r.Must(r.Store.Table(name).Scan(nil, nil, func(_, _ []byte) bool { rows++; return true }))
	}
	return rows
}

// Damage flips a bit of a text in the commit log.
func (r *Rig) Damage(text string) {
	r.t.Helper()
	name := storetest.Dir + "/commitlog/00000000000000000000.log"
	content, err := vfs.ReadFile(r.Disk, name)
	r.Must(err)
	at := bytes.Index(content, []byte(text))
	if at < 0 {
		r.t.Fatalf("the first segment lacks %q", text)
	}
	file, err := r.Disk.Open(name)
	r.Must(err)
	_, err = file.WriteAt([]byte{content[at] ^ 1}, int64(at))
	r.Must(errors.Join(err, file.Close()))
}

// restarts are the ways in which a rig loses its memory.
var restarts = map[string]func(*Rig){
	"reopen":  func(r *Rig) { r.Reopen() },
	"crash":   func(r *Rig) { r.Crash() },
	"rebuild": func(r *Rig) { r.Rebuild() },
}

// EachRestart runs a test once for each way of restarting.
func EachRestart(t *testing.T, test func(t *testing.T, r *Rig, restart func())) {
	for name, restart := range restarts {
		t.Run(name, func(t *testing.T) {
			r := Open(t)
			test(t, r, func() { restart(r) })
		})
	}
}
