package consume_test

import (
	"context"
	"flag"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/cometmq/cometmq/openapi/wire"
	"github.com/cometmq/cometmq/service/consume"
	"github.com/cometmq/cometmq/service/consume/internal/ledger"
	"github.com/cometmq/cometmq/service/filter"
)

func TestReceiveIsOldestFirstAcrossQueues(t *testing.T) {
	r := newRig(t, 4)
	r.send("1 2 3 4 5")
	r.send("6")
	r.send("7 8 9")
	first := r.receiveAs(request(group, 2))
	r.same("first", first, "1 2")
	r.nack(first[1:], wire.NackRequest{Release: true})
	r.expect("2 3 4 5 6 7 8 9")
	r.expect("")
	r.same("another group", r.receiveAs(request("audit", 3)), "1 2 3")
}

func TestALeaseHidesUntilItLapsesAndSurvivesRestarts(t *testing.T) {
	r := newRig(t, 2)
	r.send("1 2 3")
	got := r.expect("1 2 3")
	r.same("lease end", got[0].LeaseExpiresAt.Ms(), r.Store.NowMs()+lease.Milliseconds())
	r.survive()
	r.pass(lease - time.Millisecond)
	r.expect("")
	r.same("ack from before the restarts", r.ack(got[1:2]), "ok")
	r.pass(time.Millisecond)
	r.expectLag(2, 0, 2, 0)
	r.expect("1#2 3#2")
}

func TestALateAckIsOkUntilTheMessageIsHandedOutAgain(t *testing.T) {
	r := newRig(t, 1)
	r.send("1 2")
	old := r.expect("1 2")
	r.pass(lease)
	r.same("late", r.ack(old[:1]), "ok")
	again := r.expect("2#2")
	r.same("twice, stale, twice in one request", r.ack(received{old[0], old[1], old[0]}), "ok RECEIPT_EXPIRED ok")
	r.same("stale nack", r.nack(old[1:], wire.NackRequest{}), "RECEIPT_EXPIRED")
	r.same("stale extend", r.extend(old[1:], time.Hour), "RECEIPT_EXPIRED")
	r.same("current", r.ack(again), "ok")
	r.expectLag(0, 0, 0, 0)
}

func TestAnEarlierReceiptStaysExpiredOnceItsMessageIsFinished(t *testing.T) {
	r := newRig(t, 1)
	r.send("1 2 3 4 5")
	first := r.expect("1 2 3 4 5")
	r.ack(received{first[0], first[4]})
	r.nack(first[1:2], wire.NackRequest{Release: true})
	second := r.expect("2")
	r.pass(lease)
	r.ack(first[2:3])
	third := r.expect("2#2 4#2")
	r.ack(third[:1])
	r.nack(third[1:], wire.NackRequest{Dead: true})
	r.expectLag(0, 0, 0, 1)
	r.survive()
	r.same("first", r.ack(first), "ok RECEIPT_EXPIRED ok RECEIPT_EXPIRED ok")
	r.same("second, third", r.ack(append(second, third...)), "RECEIPT_EXPIRED ok ok")
	r.same("a nack that would finish it", r.nack(first[3:4], wire.NackRequest{Dead: true}), "RECEIPT_EXPIRED")
	r.Trim()
	r.same("past retention", r.ack(first), "ok ok ok ok ok")
}

func TestOnlyTheLatestEarlierDeliveriesAreRemembered(t *testing.T) {
	r := newRig(t, 1)
	r.flood(2*ledger.SupersededRuns+2, `{"body":0}`)
	// Acking every other message leaves runs of one.
	var acked, lapsed received
	for got := r.receiveAs(request(group, 1000)); len(got) > 0; got = r.receiveAs(request(group, 1000)) {
		for pair := range slices.Chunk(got, 2) {
			acked, lapsed = append(acked, pair[0]), append(lapsed, pair[1])
		}
		r.ack(acked)
		acked = acked[:0]
	}
	r.pass(lease)
	r.drain(group, 1000)
	r.Reopen()
	r.same("the oldest two and the newest", r.ack(received{lapsed[0], lapsed[1], lapsed[len(lapsed)-1]}), "ok RECEIPT_EXPIRED RECEIPT_EXPIRED")
}

func TestAReceiptSurvivesAnExtend(t *testing.T) {
	r := newRig(t, 1)
	r.send("1 2 3")
	got := r.expect("1 2 3")
	r.same("extend", r.extend(got[1:2], time.Hour), "ok")
	r.pass(lease)
	r.same("extend after the lapse", r.extend(got[2:], time.Hour), "ok")
	r.expect("1#2")
	r.nack(got[2:], wire.NackRequest{})
	r.same("ack", r.ack(got[1:2]), "ok")
	r.same("extend of acked and nacked", r.extend(got[1:], time.Hour), "RECEIPT_EXPIRED RECEIPT_EXPIRED")
}

func TestAReceiptWorksOnlyInItsOwnSubscription(t *testing.T) {
	r := newRig(t, 1)
	id := r.send("1")[0]
	theirs, ours := r.receiveAs(request("audit", 1))[0].Receipt, r.expect("1")
	mistyped := []byte(ours[0].Receipt)
	mistyped[len(mistyped)-6] ^= 1
	results, err := r.consume.Ack(background, group, topic, []string{theirs, id, "", string(mistyped)})
	r.same("strangers", r.verdicts(results, err), strings.TrimSpace(strings.Repeat("RECEIPT_INVALID ", 4)))

	r.must(r.catalog.DeleteSubscription(background, group, topic))
	r.expect("1")
	r.same("receipt of the deleted subscription", r.ack(ours), "RECEIPT_INVALID")
	r.expectLag(1, 1, 0, 0)
}

var ackedBehind = flag.Int("ackedBehind", 30_000, "the messages to ack behind one that is not; make soak takes millions")

func TestOneUnackedMessageCostsNothingThatGrows(t *testing.T) {
	r := newRig(t, 4)
	r.send("0")
	r.expect("0")
	drain := func(n int) int {
		r.flood(n, `{"body":1}`)
		r.drain(group, 1000)
		return len(r.state())
	}
	// Only the widths of a few integers may grow.
	if small, large := drain(1000), drain(*ackedBehind); large > small+16 {
		t.Fatalf("the state grew from %d to %d bytes", small, large)
	}
	r.expectLag(1, 1, 0, 0)
	r.pass(lease)
	r.ack(r.expect("0#2"))
	for _, q := range r.expectLag(0, 0, 0, 0).Queues {
		r.same("committed", q.CommittedOffset, q.MaxOffset)
	}
}

func TestAutoAckFinishesOnDelivery(t *testing.T) {
	r := newRig(t, 2)
	r.send("1 2")
	req := request(group, 10)
	req.AutoAck = true
	got := r.receiveAs(req)
	r.same("received", got, "1 2")
	r.Crash()
	r.pass(lease)
	r.expect("")
	r.same("a needless ack", r.ack(got), "ok ok")
}

func TestAReplyStopsAtItsByteLimitButTheFirstMessageFits(t *testing.T) {
	r := newRig(t, 1)
	r.limits.ReplyBytes = 10_000
	for _, size := range []int{20_000, 3000, 3000, 3000} {
		r.sendJSON(fmt.Sprintf(`{"body":%q}`, strings.Repeat("x", size)))
	}
	for _, want := range []int{1, 2, 1} {
		r.same("messages", len(r.receiveAs(request(group, 10))), want)
	}
}

func TestARareMatchDeepInABacklogIsFoundByOneReceive(t *testing.T) {
	for name, change := range map[string]string{"tag": `{"tag":"rare"}`, "sql": `{"sql":"TAGS = 'rare'"}`} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, 2)
			r.subscribe(group, change)
			r.flood(60_000, `{"body":0,"tag":"common"}`)
			r.send("1/rare")
			r.expectLag(1, 0, 0, 0)
			r.ack(r.expect("1"))
			r.send("2/common")
			r.expect("")
			for _, q := range r.expectLag(0, 0, 0, 0).Queues {
				r.same("committed", q.CommittedOffset, q.MaxOffset)
			}
		})
	}
}

func TestLagSamplesALargeFilteredBacklog(t *testing.T) {
	r := newRig(t, 2)
	r.subscribe(group, `{"tag":"wanted"}`)
	r.flood(15_000, `{"body":0,"tag":"wanted"},{"body":0},{"body":0}`)
	r.pass(time.Minute)
	exact := r.expectLag(15_000, 0, 0, 0)
	r.same("estimated, age", []any{exact.Estimated, exact.OldestAgeMs}, []any{false, 60_000})
	r.limits.ExactLag = 1000
	if lag := r.lag(group); !lag.Estimated || lag.Lag < 14_000 || lag.Lag > 16_000 {
		t.Fatalf("the sample gave %+v", lag.LagFigures)
	}
}

func TestATagHashCollisionDoesNotDeliver(t *testing.T) {
	wanted, twin := collidingTags()
	r := newRig(t, 1)
	r.subscribe(group, fmt.Sprintf(`{"tag":%q}`, wanted))
	r.send("1/" + twin + " 2/" + wanted)
	r.expectLag(1, 0, 0, 0)
	r.expect("2")
}

func TestANewFilterAppliesToWhatIsNotYetDelivered(t *testing.T) {
	r := newRig(t, 1)
	r.subscribe(group, `{"tag":"x","ordered":true}`)
	r.send("a1/x a2/x a3/x b1/x")
	got := r.expect("a1 b1")
	r.subscribe(group, `{"tag":"y"}`)
	r.send("a4/y c1/x")
	r.pass(lease)
	r.ack(r.expect("a1#2 b1#2"))
	r.same("the earlier receipts", r.ack(got), "RECEIPT_EXPIRED RECEIPT_EXPIRED")
	r.expect("a4")
}

func TestStartFromIsFixedAsATimeWhenTheSubscriptionIsMade(t *testing.T) {
	r := newRig(t, 2)
	r.send("1 2")
	r.pass(time.Second)
	r.subscribe(group, fmt.Sprintf(`{"startFrom":%d}`, r.Store.NowMs()))
	r.expectLag(0, 0, 0, 0)
	r.send("3 4 5")
	r.pass(time.Hour)
	r.survive()
	r.expectLag(3, 0, 0, 0)
	r.expect("3 4 5")
}

func TestThePendingLimitHoldsBackNewMessagesOnly(t *testing.T) {
	r := newRig(t, 1)
	r.limits.Pending = consume.LeastPending
	r.flood(consume.LeastPending+5, `{"body":0}`)
	var out received
	for got := r.receiveAs(request(group, 1)); len(got) > 0; got = r.receiveAs(request(group, 1)) {
		out = append(out, got...)
	}
	r.same("handed out", len(out), consume.LeastPending)
	r.nack(out[:1], wire.NackRequest{Release: true})
	r.expect("0")
	r.ack(out[1:3])
	r.same("after two acks", len(r.receiveAs(request(group, 100))), 5)
}

func TestPendingListsOldestFirstInPages(t *testing.T) {
	r := newRig(t, 3)
	ids := r.send("1 2 3 4 5 6 7")
	req := request(group, 6)
	req.Consumer = "worker-1"
	got := r.receiveAs(req)
	r.ack(got[2:3])
	r.nack(got[:1], wire.NackRequest{Reason: "declined"})
	var listed []wire.PendingMessage
	for page := (wire.PageRequest{Max: 2}); ; {
		list, err := r.consume.Pending(group, topic, page)
		r.must(err)
		if listed, page.Cursor = append(listed, list.Messages...), list.NextCursor; page.Cursor == "" {
			break
		}
	}
	r.same("count", len(listed), 5)
	for i, n := range []int{0, 1, 3, 4, 5} {
		r.same("id and consumer", listed[i].ID+listed[i].Consumer, ids[n]+"worker-1")
	}
	r.same("states", []string{listed[0].State, listed[0].Reason, listed[1].State}, "[retrying declined inFlight]")
	r.same("operator's nack", r.nack(received{{Receipt: listed[0].Receipt}}, wire.NackRequest{Release: true}), "ok")
	r.same("operator's ack", r.ack(received{{Receipt: listed[1].Receipt}}), "ok")
	r.expect("1#2 7")
}

// parked starts a long poll and returns once the service has heard of it.
func (r *rig) parked(ctx context.Context) <-chan string {
	r.pass(time.Millisecond)
	result := make(chan string, 1)
	go func() {
		req := request(group, 10)
		req.WaitMs = 120_000
		got, err := r.tryReceive(ctx, req)
		if err != nil {
			result <- "error: " + err.Error()
		} else {
			result <- got.String()
		}
	}()
	for r.lag(group).Subscriptions[0].LastReceiveAt.Ms() != r.Store.NowMs() {
		time.Sleep(time.Millisecond)
	}
	return result
}

func TestALongPollIsWokenByWhateverMakesAMessageReady(t *testing.T) {
	r := newRig(t, 1)
	r.subscribe(group, `{"tag":"x","ordered":true}`)
	poll := r.parked(t.Context())
	r.send("z1/other")
	r.send("a1/x a2/x")
	r.same("arrival", <-poll, "a1")

	current := func() received { return received{{Receipt: r.pending()[0].Receipt}} }
	poll = r.parked(t.Context())
	r.ack(current())
	r.same("a freed key", <-poll, "a2")
	poll = r.parked(t.Context())
	r.nack(current(), wire.NackRequest{DelayMs: new(int64(0))})
	r.same("nack", <-poll, "a2#2")
	r.nack(current(), wire.NackRequest{Dead: true})
	poll = r.parked(t.Context())
	r.count(r.consume.Redrive(background, everyLetter(group)))
	r.same("redrive", <-poll, "a2")
	r.ack(current())
	poll = r.parked(t.Context())
	r.reset(group, "earliest", false)
	r.same("reset", <-poll, "a1")
	poll = r.parked(t.Context())
	r.setGroup(group, `{"consumeEnable":false}`)
	if got := <-poll; !strings.Contains(got, "consumeEnable") {
		t.Fatalf("pausing the group gave %q", got)
	}
}

func TestAPollWhoseClientLeftTakesNothing(t *testing.T) {
	r := newRig(t, 1)
	r.subscribe(group, `{}`)
	ctx, leave := context.WithCancel(t.Context())
	poll := r.parked(ctx)
	leave()
	r.same("the poll", <-poll, "error: context canceled")
	r.send("1")

	// This client leaves at the last moment, with the lease already committed.
	ctx, leave = context.WithCancel(t.Context())
	defer leave()
	req := request(group, 1)
	req.AutoAck = true
	r.same("the late leaver", r.consume.Receive(ctx, req, func(*consume.Delivery) { leave() }), context.Canceled)
	r.expect("1")
}

func TestAParkedPollWritesNothingForMessagesThatItDoesNotWant(t *testing.T) {
	r := newRig(t, 1)
	r.subscribe(group, `{"tag":"x"}`)
	poll := r.parked(t.Context())
	before := r.Store.Status().AppliedIndex
	for range 50 {
		r.send("0/other")
	}
	r.send("1/x")
	r.same("poll", <-poll, "1")
	r.same("entries", r.Store.Status().AppliedIndex-before, 50+1+1)
}

func TestAProbeTakesNothing(t *testing.T) {
	r := newRig(t, 1)
	r.subscribe(group, `{"tag":"x","ordered":true}`)
	ready := func() bool {
		ready, err := r.consume.Ready(background, request(group, 1))
		r.must(err)
		return ready
	}
	r.send("b1/other")
	r.same("with no match", ready(), false)
	r.send("a1/x a2/x")
	r.same("with a match", ready(), true)
	r.expect("a1")
	r.same("with a held key", ready(), false)
}

func TestConcurrentReceiversGetEachMessageOnce(t *testing.T) {
	const messages, receivers = 3000, 16
	r := newRig(t, 4)
	r.subscribe(group, `{}`)
	var mu sync.Mutex
	seen := map[string]int{}
	ctx, done := context.WithCancel(t.Context())
	defer done()
	var running sync.WaitGroup
	for i := range receivers {
		running.Go(func() {
			req := request(group, 1+i*3)
			req.WaitMs = int64(i%2) * 5
			for ctx.Err() == nil {
				got, err := r.tryReceive(background, req)
				if err == nil && len(got) > 0 {
					_, err = r.consume.Ack(background, group, topic, got.receipts())
				}
				if err != nil {
					t.Error(err)
					done()
				}
				mu.Lock()
				for _, m := range got {
					seen[m.ID]++
				}
				if len(seen) == messages {
					done()
				}
				mu.Unlock()
				time.Sleep(time.Millisecond)
			}
		})
	}
	for range messages / 30 {
		r.flood(30, `{"body":0}`)
	}
	running.Wait()
	for id, times := range seen {
		r.same("deliveries of "+id, times, 1)
	}
	r.expectLag(0, 0, 0, 0)
}

// collidingTags finds two tags with one hash, which takes some tens of thousands of tries.
func collidingTags() (string, string) {
	seen := map[uint32]string{}
	for i := 0; ; i++ {
		tag := fmt.Sprint("t", i)
		if twin, ok := seen[filter.TagHash(tag)]; ok {
			return tag, twin
		}
		seen[filter.TagHash(tag)] = tag
	}
}

// sink is a stream's end that passes on the receipts of each flush.
type sink struct {
	added   received
	flushed chan received
}

func (s *sink) Add(d *consume.Delivery) {
	s.added = append(s.added, wire.ReceivedMessage{Receipt: d.Receipt()})
}

func (s *sink) Flush() error {
	if len(s.added) > 0 {
		s.flushed <- s.added
	}
	s.added = nil
	return nil
}

func TestAFullStreamGoesOnAfterWhateverEndsOneOfItsLeases(t *testing.T) {
	r := newRig(t, 1)
	r.send("1 2 3 4")
	req := request(group, 1)
	req.WaitMs, req.LeaseMs = time.Hour.Milliseconds(), time.Hour.Milliseconds()
	out, ended := &sink{flushed: make(chan received, 10)}, make(chan error)
	go func() { ended <- r.consume.Stream(t.Context(), *req, out) }()
	r.ack(<-out.flushed)
	r.nack(<-out.flushed, wire.NackRequest{})
	<-out.flushed
	r.must(r.commit(3))
	<-out.flushed
	r.same("in flight", r.pending()[0].QueueOffset, 3)
	r.must(r.catalog.DeleteSubscription(background, group, topic))
	r.same("the end", wire.CodeOf(<-ended), wire.CodeSubscriptionNotExist)
}
