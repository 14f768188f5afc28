package consume_test

import (
	"slices"
	"testing"
	"time"

	"github.com/cometmq/cometmq/openapi/wire"
	"github.com/cometmq/cometmq/store"
)

func TestAKeyHasOneMessageOutWhileOtherKeysFlowInTheSameQueue(t *testing.T) {
	r := newRig(t, 1)
	r.subscribe(group, `{"ordered":true}`)
	r.send("a1 a2 b1 a3 b2 1 2 c1")
	got := r.expect("a1 b1 1 c1")
	r.survive()
	r.expect("")
	r.same("blocked keys", r.expectLag(8, 4, 0, 0).Subscriptions[0].BlockedKeys, 3)

	r.nack(got[:1], wire.NackRequest{DelayMs: new(int64(5000))})
	r.ack(got[1:])
	r.ack(r.expect("b2 2"))
	r.expect("")
	r.pass(5 * time.Second)
	r.expect("a1#2")
	r.pass(lease)
	r.ack(r.expect("a1#3"))
	r.ack(r.expect("a2"))
	r.ack(r.expect("a3"))
	r.same("committed", r.expectLag(0, 0, 0, 0).Queues[0].CommittedOffset, 8)
}

func TestABlockedKeysBacklogIsNotInMemory(t *testing.T) {
	r := newRig(t, 1)
	r.subscribe(group, `{"ordered":true}`)
	r.send("a1 b1")
	heads := r.expect("a1 b1")
	block := func(n int) int {
		r.flood(n, `{"body":"a","shardingKey":"a"},{"body":"b","shardingKey":"b"}`)
		r.send("c1")
		r.ack(r.expect("c1"))
		return len(r.state())
	}
	if small, large := block(200), block(12_000); large > small+16 {
		t.Fatalf("the state grew from %d to %d bytes", small, large)
	}
	r.Reopen()
	r.expectLag(2+24_400, 2, 0, 0)
	r.ack(heads)
	r.expect("a b")
	r.same("skipped", r.reset(group, "latest", false).Skipped, 24_400)
	r.must(r.Store.Table("keyBacklog").Scan(nil, nil, func(key, _ []byte) bool {
		t.Errorf("row %x is left", key)
		return false
	}))
}

func TestADeadLetterFreesItsKey(t *testing.T) {
	r := newRig(t, 1)
	r.subscribe(group, `{"ordered":true}`)
	r.send("a1 a2 a3")
	r.nack(r.expect("a1"), wire.NackRequest{Dead: true})
	second := r.expect("a2")
	r.count(r.consume.Redrive(background, everyLetter(group)))
	r.expect("")
	r.ack(second)
	r.ack(r.expect("a3"))
	r.ack(r.expect("a1"))
	r.expectLag(0, 0, 0, 0)
}

func TestWithOnExhaustedBlockADeadLetterKeepsItsKey(t *testing.T) {
	for name, test := range map[string]struct {
		free func(*rig)
		next string
	}{
		"redrive": {func(r *rig) { r.count(r.consume.Redrive(background, everyLetter(group))) }, "a1"},
		"discard": {func(r *rig) { r.count(r.consume.Discard(background, everyLetter(group))) }, "a2"},
		"ack":     {func(r *rig) { r.ack(received{{Receipt: r.pending()[0].Receipt}}) }, "a2"},
		"release": {func(r *rig) { r.nack(received{{Receipt: r.pending()[0].Receipt}}, wire.NackRequest{Release: true}) }, "a1"},
		"expiry":  {func(r *rig) { r.pass(15 * 24 * time.Hour) }, "a2"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, 1)
			r.setGroup(group, `{"retryMaxTimes":1,"retryBackoffMs":[0]}`)
			r.subscribe(group, `{"ordered":true,"onExhausted":"block"}`)
			r.send("a1 a2")
			r.nack(r.expect("a1"), wire.NackRequest{})
			last := r.expect("a1#2")
			r.nack(last, wire.NackRequest{Reason: "poison"})
			r.nack(last, wire.NackRequest{Reason: "a repeat"})
			r.survive()
			r.pass(time.Hour)
			r.send("b1")
			r.ack(r.expect("b1"))
			r.same("blocked keys", r.expectLag(2, 0, 0, 1).Subscriptions[0].BlockedKeys, 1)
			r.same("pending", r.pending()[0].State+" "+r.pending()[0].Reason, "blocking poison")
			test.free(r)
			r.expect(test.next)
		})
	}
}

func TestAnExpiredMessageBehindARedrivenOneHoldsUpNothing(t *testing.T) {
	r := newRig(t, 1)
	r.subscribe(group, `{"ordered":true}`)
	r.send("a1 a2")
	r.nack(r.expect("a1"), wire.NackRequest{Dead: true})
	holder := r.expect("a2")
	r.send("a3")
	r.must(r.Store.Mark(background))
	r.pass(store.DefaultRetention - time.Second)
	r.extend(holder, time.Hour)
	r.count(r.consume.Redrive(background, everyLetter(group)))
	r.expect("")
	r.pass(time.Minute)
	r.must(r.Store.ApplyRetention(background))
	first, _ := r.Store.Bounds(store.Queue{Topic: r.catalog.View().Topic(topic).ID})
	r.same("first offset", first, 3)

	r.send("a4")
	r.ack(holder)
	r.ack(r.expect("a1"))
	r.ack(r.expect("a4"))
	r.same("expired", r.expectLag(0, 0, 0, 0).Subscriptions[0].ExpiredUnread, 1)
}

func TestAKeyHeldInARemovedQueueComesFree(t *testing.T) {
	r := newRig(t, 2)
	r.subscribe(group, `{"ordered":true}`)
	r.send("a1 b1 c1 d1 a2 b2 c2 d2")
	got := r.expect("a1 b1 c1 d1")
	r.same("the queues in use", slices.ContainsFunc(got, func(m wire.ReceivedMessage) bool { return m.QueueID == 1 }), true)
	r.sendJSON(`{"body":"stranded","queueId":1}`)
	_, err := r.catalog.PutTopic(background, topic, wire.TopicChange{ReadQueueNums: new(1), WriteQueueNums: new(1)}, true)
	r.must(err)
	r.send("a3 b3 c3 d3")
	r.expectLag(12, 4, 0, 0)
	_, err = r.consume.Backlog(r.catalog.View().Topic(topic))
	r.must(err)
	r.pass(lease)
	for _, want := range []string{"a1#2 b1#2 c1#2 d1#2", "a2 b2 c2 d2", "a3 b3 c3 d3", ""} {
		r.ack(r.expect(want))
	}
	r.expectLag(0, 0, 0, 0)
}
