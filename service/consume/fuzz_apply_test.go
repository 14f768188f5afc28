package consume_test

import (
	"bytes"
	"slices"
	"testing"
	"time"

	"github.com/cometmq/cometmq/openapi/wire"
	"github.com/cometmq/cometmq/service/record"
	"github.com/cometmq/cometmq/store"
	"github.com/cometmq/cometmq/store/storetest"
)

// busyRig has something for each command to work on: a dead letter, a lapsed last attempt, a key's
// backlog, a retry that is due, a message in flight and an unread one.
func busyRig(t storetest.T) (r *rig, inFlight received) {
	r = newRig(t, 1)
	r.setGroup(group, `{"retryMaxTimes":1}`)
	r.subscribe(group, `{"ordered":true}`)
	r.send("a1 b1 b2")
	got := r.expect("a1 b1")
	r.nack(got[:1], wire.NackRequest{Dead: true})
	r.pass(lease)
	r.expect("b1#2")
	_, err := r.consume.SendBack(background, "puller", topic, 0, wire.SendBackRequest{Offset: new(int64(0)), DelayMs: new(int64(1))})
	r.must(err)
	r.Advance(lease)
	r.send("c1")
	inFlight = r.expect("c1")
	r.send("d1")
	return r, inFlight
}

// seedWithEveryCommand adds the commands that the service itself proposes to a busyRig.
func seedWithEveryCommand(f *testing.F) (kinds []record.Kind) {
	seeded := map[record.Kind]bool{}
	for _, act := range []func(*rig, received){
		func(r *rig, inFlight received) { r.ack(inFlight); r.take(group, 1) },
		func(r *rig, _ received) { r.reset(group, "earliest", false) },
		func(r *rig, _ received) { r.Trim() },
		func(r *rig, _ received) { r.pass(15 * 24 * time.Hour) },
		func(r *rig, _ received) { r.count(r.consume.Redrive(background, everyLetter(group))) },
		func(r *rig, _ received) { r.count(r.consume.Discard(background, everyLetter(group))) },
		func(r *rig, _ received) {
			for _, dead := range []bool{false, true} {
				_, err := r.consume.SendBack(background, "puller", topic, 0, wire.SendBackRequest{Offset: new(int64(1)), Dead: dead})
				r.must(err)
			}
		},
	} {
		r, inFlight := busyRig(f)
		var commands []store.Entry
		r.onApply = func(e *store.Entry) {
			commands = append(commands, store.Entry{Kind: e.Kind, Payload: bytes.Clone(e.Payload)})
		}
		act(r, inFlight)
		for i := range commands {
			f.Add(commands[i].Kind, commands[i].Payload)
			seeded[commands[i].Kind] = true
		}
		kinds = r.consume.Kinds()
	}
	for _, kind := range kinds {
		if !seeded[kind] {
			f.Fatalf("kind %d has no seed", kind)
		}
	}
	return kinds
}

func FuzzApply(f *testing.F) {
	kinds := seedWithEveryCommand(f)
	f.Fuzz(func(t *testing.T, kind record.Kind, payload []byte) {
		if !slices.Contains(kinds, kind) {
			return
		}
		r, _ := busyRig(t)
		// A malformed command may stop the store. It must not take the process down, and what is
		// accepted must leave a state that can be saved and replayed.
		if _, err := r.Store.Propose(t.Context(), kind, payload); err == nil {
			r.survive()
		}
	})
}
