package consume_test

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/cometmq/cometmq/openapi/wire"
	"github.com/cometmq/cometmq/store"
	"github.com/cometmq/cometmq/store/storetest"
)

func (r *rig) offset() int64 {
	r.t.Helper()
	return r.count(r.consume.Offset(group, topic, 0))
}

func (r *rig) commit(offset int64) error {
	return r.consume.Commit(background, group, topic, map[int]int64{0: offset})
}

func TestBothStylesShareOneCommittedOffset(t *testing.T) {
	r := newRig(t, 1)
	r.setGroup(group, `{}`)
	r.send("0 1 2 3 4")
	_, err := r.consume.Offset(group, topic, 0)
	r.same("before the first commit", wire.CodeOf(err), wire.CodeQueryNotFound)
	r.same("past the end", wire.CodeOf(r.commit(6)), wire.CodeInvalidParameter)
	r.must(r.commit(2))
	r.expectLag(3, 0, 0, 0)

	got := r.expect("2 3 4")
	r.ack(got[1:2])
	r.same("with a gap", r.offset(), 2)
	r.ack(got[:1])
	r.same("after the gap", r.offset(), 4)

	r.must(r.commit(1))
	r.same("voided", r.ack(got), "RECEIPT_EXPIRED RECEIPT_EXPIRED RECEIPT_EXPIRED")
	r.survive()
	r.expect("1 2 3 4")
	r.must(r.commit(5))
	r.pass(lease)
	r.expect("")
}

func TestGoingBackKeepsOlderUnfinishedMessages(t *testing.T) {
	r := newRig(t, 1)
	r.send("1 2 3")
	r.pass(time.Second)
	middle := fmt.Sprint(r.Store.NowMs())
	r.send("4 5 6 7")
	got := r.receiveAs(request(group, 6))
	r.nack(got[:1], wire.NackRequest{DelayMs: new(int64(5000))})
	r.ack(got[2:5])

	want := wire.ResetResult{Replayed: 2}
	r.same("dry run", r.reset(group, middle, true), want)
	r.expectLag(4, 2, 1, 0)
	r.same("reset", r.reset(group, middle, false), want)
	r.same("voided", r.ack(received{got[1], got[5]}), "RECEIPT_EXPIRED RECEIPT_EXPIRED")
	r.survive()
	r.expect("2 4 5 6 7")
	r.pass(5 * time.Second)
	r.expect("1#2")
}

func TestGoingForwardSkipsAllButScheduledMessagesAndDeadLetters(t *testing.T) {
	r := newRig(t, 2)
	r.subscribe(group, `{"tag":"x"}`)
	r.send("1/x 2/x 3/x 4/x 5/other 6/x")
	r.sendJSON(`{"body":"later","tag":"x","delayMs":60000}`)
	got := r.receiveAs(request(group, 4))
	r.nack(got[:1], wire.NackRequest{Dead: true})
	r.count(r.consume.Redrive(background, everyLetter(group)))
	r.nack(got[1:2], wire.NackRequest{Dead: true})
	r.nack(got[2:3], wire.NackRequest{})
	r.same("reset", r.reset(group, "latest", false), wire.ResetResult{Skipped: 4})
	r.expectLag(0, 0, 0, 1)
	r.pass(time.Hour)
	r.ack(r.expect("later"))
	r.same("back", r.reset(group, "earliest", false), wire.ResetResult{Replayed: 6})
	r.expect("1 2 3 4 6 later")
}

func TestRetentionCarriesWhatWasDeliveredAndCountsWhatWasNot(t *testing.T) {
	r := newRig(t, 2)
	r.subscribe(group, `{"tag":"x"}`)
	r.subscribe("idle", `{}`)
	ids := r.send("1/x 2/x 3/x 4/x 5/other 6/x")
	got := r.receiveAs(request(group, 3))
	r.nack(got[:1], wire.NackRequest{DelayMs: new(int64(60_000))})
	for range 2 {
		r.Trim()
		r.survive()
	}
	r.subscribe("late", `{}`)
	r.same("expired", r.expectLag(3, 2, 1, 0).Subscriptions[0].ExpiredUnread, 2)
	r.same("expired for a group that never came", r.lag("idle").Subscriptions[0].ExpiredUnread, 6)
	r.same("expired before a group came", r.lag("late").Subscriptions[0].ExpiredUnread, 0)

	r.same("an ack from before", r.ack(got[1:2]), "ok")
	r.pass(lease)
	r.nack(r.expect("3#2"), wire.NackRequest{Dead: true})
	r.pass(lease)
	again := r.expect("1#2")
	r.same("identity", []any{again[0].ID, again[0].StoredAt, r.deadLetters(group)[0].ID}, []any{ids[0], got[0].StoredAt, ids[2]})
}

func TestARetryThatNobodyComesForIsNotCarriedForEver(t *testing.T) {
	r := newRig(t, 1)
	r.send("1")
	r.expect("1")
	r.Trim()
	r.pass(15 * 24 * time.Hour)
	r.Trim()
	r.same("expired", r.expectLag(0, 0, 0, 0).Subscriptions[0].ExpiredUnread, 1)
}

func TestRetentionExpiresABlockedKeysBacklog(t *testing.T) {
	r := newRig(t, 1)
	r.subscribe(group, `{"ordered":true}`)
	r.send("a1 a2 b1 a3 b2 b3")
	got := r.expect("a1 b1")
	r.ack(got[1:])
	r.Trim()
	r.survive()
	r.send("a4 b4")
	r.same("expired", r.expectLag(3, 1, 0, 0).Subscriptions[0].ExpiredUnread, 4)
	r.ack(r.expect("b4"))
	r.same("committed", r.offset(), 6)
	r.ack(got[:1])
	r.expect("a4")
}

func TestAResetBetweenTheCarryAndTheTrimLeavesNothingBehind(t *testing.T) {
	r := newRig(t, 1)
	r.subscribe(group, `{"ordered":true}`)
	r.send("a1 a2")
	r.must(r.consume.CarryForward(background, r.Store.AppliedPosition()))
	r.reset(group, "earliest", false)
	r.ack(r.expect("a1"))
	r.Trim()
	r.expectLag(0, 0, 0, 0)
	r.send("a3")
	r.expect("a3")
}

func TestALeaseThatRacedATrimHoldsUpNothing(t *testing.T) {
	for name, race := range map[string]struct {
		leased    int64
		movesBack bool
	}{
		"all of it has gone":             {leased: 3},
		"it straddles the trim":          {leased: 4},
		"the group has moved back since": {leased: 4, movesBack: true},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, 1)
			r.send("1 2 3")
			r.Trim()
			r.send("4")
			r.subscribe(group, `{}`)
			if race.movesBack {
				r.must(r.consume.Commit(background, group, topic, map[int]int64{0: 0}))
			}
			r.must(r.consume.LeaseFromTheStart(background, r.catalog.View().Subscription(group, topic), race.leased))
			if !race.movesBack {
				r.same("committed", r.offset(), 3)
			}
			r.survive()
			r.expect("4")
			r.pass(lease)

			// A receive that goes round and round ends only with its context.
			ctx, cancel := context.WithTimeout(background, time.Minute)
			defer cancel()
			got, err := r.tryReceive(ctx, request(group, 1))
			r.must(err)
			r.same("received", got, "4#2")
			r.ack(got)
			r.Trim()
			r.same("expired", r.expectLag(0, 0, 0, 0).Subscriptions[0].ExpiredUnread, 0)
		})
	}
}

func TestALeaseBetweenAMarkAndItsTrimIsReplayedAsItWas(t *testing.T) {
	r := newRig(t, 1, func(h *storetest.Harness) {
		h.Options.Policy = func() store.Policy { return store.Policy{Retention: time.Hour} }
	})
	r.send("1 2")
	r.must(r.Store.Mark(background))
	r.pass(2 * time.Hour)
	got := r.expect("1 2")
	r.must(r.Store.ApplyRetention(background))
	first, _ := r.Store.Bounds(store.Queue{Topic: r.catalog.View().Topic(topic).ID})
	r.same("the first offset", first, 2)
	r.survive()
	r.same("acks", r.ack(got), "ok ok")
}

func TestBacklogIsWhatSomeGroupHasNotFinished(t *testing.T) {
	r := newRig(t, 1)
	r.send("a1 b1 c1")
	backlog := func() []wire.QueueBacklog {
		backlog, err := r.consume.Backlog(r.catalog.View().Topic(topic))
		r.must(err)
		return backlog
	}
	r.same("with no group", backlog(), []wire.QueueBacklog{{Unfinished: 3}})
	r.subscribe(group, `{"ordered":true}`)
	r.ack(r.expect("a1 b1 c1")[:2])
	r.must(r.consume.Commit(background, "puller", topic, map[int]int64{0: 1}))
	r.same("with two", backlog(), []wire.QueueBacklog{{Unfinished: 2, Ordered: 1}})
}
