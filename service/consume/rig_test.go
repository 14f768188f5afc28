package consume_test

import (
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/cometmq/cometmq/openapi/wire"
	"github.com/cometmq/cometmq/service/catalog"
	"github.com/cometmq/cometmq/service/consume"
	"github.com/cometmq/cometmq/service/delay"
	"github.com/cometmq/cometmq/service/draft"
	"github.com/cometmq/cometmq/service/held"
	"github.com/cometmq/cometmq/service/lookup"
	"github.com/cometmq/cometmq/service/machine"
	"github.com/cometmq/cometmq/service/message"
	"github.com/cometmq/cometmq/service/produce"
	"github.com/cometmq/cometmq/service/pull"
	"github.com/cometmq/cometmq/service/txn"
	"github.com/cometmq/cometmq/store"
	"github.com/cometmq/cometmq/store/storetest"
)

const (
	broker = "broker-a"
	topic  = "orders"
	group  = "billing"
	lease  = 30 * time.Second
)

var background = context.Background()

// rig is a broker without HTTP, whose clock only the test moves.
type rig struct {
	*storetest.Harness
	t      storetest.T
	limits consume.Limits
	rules  pull.Rules

	catalog *catalog.Service
	consume *consume.Service
	pull    *pull.Service
	produce *produce.Service
	txn     *txn.Service
	lookup  *lookup.Service
	timed   []machine.Timed
	// onApply, if set, sees each of the consume service's commands.
	onApply func(*store.Entry)
}

func newRig(t storetest.T, queues int, options ...func(*storetest.Harness)) *rig {
	r := &rig{t: t, limits: consume.DefaultLimits()}
	r.rules = pull.Rules{LongPolling: true, ReplyBytes: 8 << 20, FarBehindBytes: -1, UnknownGroups: true}
	r.Harness = storetest.Open(t, r.build, append(options, storetest.FrozenClock)...)
	_, err := r.catalog.PutTopic(background, topic, wire.TopicChange{ReadQueueNums: &queues, WriteQueueNums: &queues}, false)
	r.must(err)
	return r
}

func (r *rig) build(s *store.Store) store.Machine {
	r.catalog = catalog.New(catalog.Options{Broker: broker})
	r.catalog.Attach(s)
	keep := held.New(s, nil)
	timers := delay.New(s, r.catalog, keep, delay.Options{Broker: broker})
	r.txn = txn.New(s, r.catalog, keep, timers, txn.Options{Broker: broker})
	r.produce = produce.New(s, r.catalog, keep, timers, r.txn, produce.Options{Broker: broker})
	r.lookup = lookup.New(broker, s, r.catalog, keep)
	r.consume = consume.New(consume.Options{
		Broker: broker, Store: s, Catalog: r.catalog, Held: keep, Limits: func() consume.Limits { return r.limits },
	})
	r.pull = pull.New(pull.Options{
		Broker: broker, Store: s, Catalog: r.catalog, Progress: r.consume,
		Rules: func() pull.Rules { return r.rules },
	})
	r.timed = []machine.Timed{keep, timers, r.consume}
	return new(machine.Machine).Add(r.catalog, keep, timers, r.txn, r.produce, watched{r.consume, r})
}

type watched struct {
	*consume.Service
	rig *rig
}

func (w watched) Apply(e *store.Entry) (any, error) {
	if w.rig.onApply != nil {
		w.rig.onApply(e)
	}
	return w.Service.Apply(e)
}

func (r *rig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatalf("%v", err)
	}
}

func (r *rig) same(what string, got, want any) {
	r.t.Helper()
	if !reflect.DeepEqual(got, want) && fmt.Sprint(got) != fmt.Sprint(want) {
		r.t.Fatalf("%s: got %+v, want %+v", what, got, want)
	}
}

// pass lets time pass and does what falls due, as the scheduler would.
func (r *rig) pass(d time.Duration) {
	r.t.Helper()
	r.Advance(d)
	for _, timed := range r.timed {
		for dueMs, ok := timed.NextDue(); ok && dueMs <= r.Store.NowMs(); dueMs, ok = timed.NextDue() {
			r.must(timed.RunDue(background, r.Store.NowMs()))
		}
	}
}

func (r *rig) store(decode func(*draft.Batch) error) []produce.Result {
	r.t.Helper()
	batch := draft.NewBatch(draft.DefaultLimits)
	r.must(decode(batch))
	stored, err := r.produce.Send(background, &produce.Request{Topic: topic, Drafts: batch.Drafts})
	r.must(err)
	return stored.Results
}

// sendJSON sends messages given as JSON objects, in one batch.
func (r *rig) sendJSON(messages ...string) []produce.Result {
	r.t.Helper()
	return r.store(func(b *draft.Batch) error { return b.DecodeBatch([]byte("[" + strings.Join(messages, ",") + "]")) })
}

// send sends a message for each word, with the word as its body. In a word such as "a1/x", a is
// also the sharding key and x the tag. A word that starts with a digit has no key.
func (r *rig) send(words string) (ids []string) {
	r.t.Helper()
	var messages []string
	for word := range strings.FieldsSeq(words) {
		body, tag, _ := strings.Cut(word, "/")
		fields := map[string]string{"body": body}
		if tag != "" {
			fields["tag"] = tag
		}
		if body[0] > '9' {
			fields["shardingKey"] = body[:1]
		}
		encoded, err := json.Marshal(fields)
		r.must(err)
		messages = append(messages, string(encoded))
	}
	for _, result := range r.sendJSON(messages...) {
		ids = append(ids, result.ID.Text(broker))
	}
	return ids
}

// flood sends a message many times.
func (r *rig) flood(n int, message string) {
	r.t.Helper()
	for ; n > 0; n -= 1000 {
		r.sendJSON(strings.TrimSuffix(strings.Repeat(message+",", min(n, 1000)), ","))
	}
}

func (r *rig) setGroup(name, change string) {
	r.t.Helper()
	var c wire.GroupChange
	r.must(json.Unmarshal([]byte(change), &c))
	_, err := r.catalog.PutGroup(background, name, c)
	r.must(err)
}

func (r *rig) subscribe(name, change string) {
	r.t.Helper()
	var c wire.SubscriptionChange
	r.must(json.Unmarshal([]byte(change), &c))
	_, err := r.catalog.PutSubscription(background, name, topic, c)
	r.must(err)
}

// received is what one receive gave.
type received []wire.ReceivedMessage

func bodyOf(m *wire.Message) string { return strings.Trim(string(m.Body), `"`) }

// String gives each body, and after a # the attempt if it is not the first.
func (got received) String() string {
	words := make([]string, len(got))
	for i := range got {
		if words[i] = bodyOf(&got[i].Message); got[i].Attempt != 1 {
			words[i] += fmt.Sprint("#", got[i].Attempt)
		}
	}
	return strings.Join(words, " ")
}

func (got received) receipts() []string {
	receipts := make([]string, len(got))
	for i := range got {
		receipts[i] = got[i].Receipt
	}
	return receipts
}

func request(name string, most int) *consume.Request {
	return &consume.Request{Group: name, Topic: topic, Max: most, LeaseMs: lease.Milliseconds()}
}

func (r *rig) tryReceive(ctx context.Context, req *consume.Request) (got received, err error) {
	encoded := []byte("[")
	if err := r.consume.Receive(ctx, req, func(d *consume.Delivery) { encoded = append(d.AppendJSON(encoded, 0), ',') }); err != nil {
		return nil, err
	}
	err = json.Unmarshal([]byte(strings.TrimSuffix(string(encoded), ",")+"]"), &got)
	return got, err
}

func (r *rig) receiveAs(req *consume.Request) received {
	r.t.Helper()
	got, err := r.tryReceive(background, req)
	r.must(err)
	return got
}

// take receives for a group and gives only the receipts, which is cheap.
func (r *rig) take(name string, most int) (receipts []string) {
	r.must(r.consume.Receive(background, request(name, most), func(d *consume.Delivery) { receipts = append(receipts, d.Receipt()) }))
	return receipts
}

// finish acks receipts that are all current.
func (r *rig) finish(name string, receipts []string) {
	results, err := r.consume.Ack(background, name, topic, receipts)
	r.must(err)
	if i := slices.IndexFunc(results, func(result wire.ReceiptResult) bool { return !result.OK }); i >= 0 {
		r.t.Fatalf("an ack gave %s", results[i].Code)
	}
}

// drain receives and acks, most at a time, until nothing is ready, and counts the messages.
func (r *rig) drain(name string, most int) (n int) {
	for got := r.take(name, most); len(got) > 0; got = r.take(name, most) {
		r.finish(name, got)
		n += len(got)
	}
	return n
}

// expect receives up to 100 for the usual group, and requires what String gives.
func (r *rig) expect(want string) received {
	r.t.Helper()
	got := r.receiveAs(request(group, 100))
	r.same("received", got.String(), want)
	return got
}

// verdicts gives "ok" or the code of each result.
func (r *rig) verdicts(results []wire.ReceiptResult, err error) string {
	r.t.Helper()
	r.must(err)
	words := make([]string, len(results))
	for i, result := range results {
		if words[i] = string(result.Code); result.OK {
			words[i] = "ok"
		}
	}
	return strings.Join(words, " ")
}

func (r *rig) ack(got received) string {
	r.t.Helper()
	return r.verdicts(r.consume.Ack(background, group, topic, got.receipts()))
}

func (r *rig) nack(got received, how wire.NackRequest) string {
	r.t.Helper()
	how.Receipts = got.receipts()
	return r.verdicts(r.consume.Nack(background, group, topic, how))
}

func (r *rig) extend(got received, d time.Duration) string {
	r.t.Helper()
	return r.verdicts(r.consume.Extend(background, group, topic, wire.ExtendRequest{Receipts: got.receipts(), LeaseMs: new(d.Milliseconds())}))
}

func (r *rig) lag(name string) wire.GroupLag {
	r.t.Helper()
	lag, err := r.consume.Lag(name, nil)
	r.must(err)
	return lag
}

// expectLag requires the usual group's lag, in-flight, retrying and dead messages.
func (r *rig) expectLag(lag, inFlight, retrying, dead int64) wire.GroupLag {
	r.t.Helper()
	got := r.lag(group)
	r.same("lag, in flight, retrying, dead", []int64{got.Lag, got.InFlight, got.Retrying, got.DeadLetters}, []int64{lag, inFlight, retrying, dead})
	return got
}

func (r *rig) reset(name, to string, dryRun bool) wire.ResetResult {
	r.t.Helper()
	result, err := r.consume.Reset(background, name, topic, wire.ResetRequest{To: wire.StartFrom(to), DryRun: dryRun})
	r.must(err)
	return result
}

func (r *rig) deadLetterPage(sel *consume.Selection, page wire.PageRequest) (list wire.DeadLetterList) {
	r.t.Helper()
	encoded, err := r.consume.AppendDeadLetters(background, nil, sel, page, 0)
	r.must(err)
	r.must(json.Unmarshal(encoded, &list))
	return list
}

func (r *rig) deadLetters(name string) []wire.DeadLetter {
	r.t.Helper()
	return r.deadLetterPage(&consume.Selection{Group: name}, wire.PageRequest{Max: 1000}).Messages
}

func everyLetter(name string) *consume.Selection {
	return &consume.Selection{Group: name, DeadLetterSelection: wire.DeadLetterSelection{All: true}}
}

func (r *rig) count(n int64, err error) int64 {
	r.t.Helper()
	r.must(err)
	return n
}

func (r *rig) pending() []wire.PendingMessage {
	r.t.Helper()
	list, err := r.consume.Pending(group, topic, wire.PageRequest{Max: 1000})
	r.must(err)
	return list.Messages
}

func (r *rig) pullAs(req pull.Request) (result wire.PullResult) {
	r.t.Helper()
	if req.Max == 0 {
		req.Max = 32
	}
	encoded, err := r.pull.Append(background, nil, &req)
	r.must(err)
	r.must(json.Unmarshal(encoded, &result))
	return result
}

func (r *rig) trace(id string) wire.Trace {
	r.t.Helper()
	_, parsed, _ := message.ParseID(id)
	encoded, err := r.lookup.Message(parsed, 0)
	r.must(err)
	var detail wire.MessageDetail
	r.must(json.Unmarshal(encoded, &detail))
	trace, err := r.consume.Trace(&detail, func(string) bool { return true })
	r.must(err)
	return trace
}

// state is the service's checkpoint.
func (r *rig) state() []byte {
	r.t.Helper()
	data, err := r.consume.Snapshot()["consumerState.bin"]()
	r.must(err)
	return data
}

// restarts are the ways in which state is made again: by replay, from a checkpoint, and from the trim point.
func (r *rig) restarts() []func() { return []func(){r.Crash, r.Reopen, r.Rebuild} }

// survive requires that each kind of restart gives the same state.
func (r *rig) survive() {
	r.t.Helper()
	before := r.state()
	for i, restart := range r.restarts() {
		restart()
		r.same(fmt.Sprint("state after restart ", i), r.state(), before)
	}
}
