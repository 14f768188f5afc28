package consume_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/cometmq/cometmq/openapi/wire"
)

// story gives each event's type, attempt and reason or consumer, then each group's state.
func story(trace wire.Trace) string {
	var words []string
	for _, e := range trace.Events {
		if words = append(words, e.Type); e.Attempt > 0 {
			words[len(words)-1] += fmt.Sprint("#", e.Attempt)
		}
		if note := e.Reason + e.Consumer; note != "" {
			words[len(words)-1] += "(" + note + ")"
		}
	}
	for _, g := range trace.Groups {
		words = append(words, g.Group+"="+g.State)
	}
	return strings.Join(words, " ")
}

func TestATraceTellsAMessagesHistoryInEachGroup(t *testing.T) {
	r := newRig(t, 1)
	r.subscribe("audit", `{"tag":"other"}`)
	r.subscribe("slow", `{}`)
	id := r.sendJSON(`{"body":"1","delayMs":1000}`)[0].ID.Text(broker)
	r.same("scheduled", story(r.trace(id)), "stored")
	r.pass(2 * time.Second)
	req := request(group, 1)
	req.Consumer = "w1"
	first := r.receiveAs(req)
	r.extend(first, time.Minute)
	r.pass(time.Minute)
	second := r.expect("1#2")
	r.ack(first)
	r.nack(second, wire.NackRequest{Reason: "declined"})
	r.pass(time.Minute)
	r.nack(r.expect("1#3"), wire.NackRequest{Dead: true})
	r.same("dead", r.trace(id).Groups[1].State, "deadLetter")
	r.count(r.consume.Redrive(background, everyLetter(group)))
	r.nack(r.expect("1"), wire.NackRequest{Release: true})
	r.ack(r.expect("1"))
	for _, restart := range r.restarts() {
		restart()
		r.same("trace", story(r.trace(id)), "stored due delivered#1(w1) extended#1 leaseExpired#1 delivered#2 nacked#2(declined) "+
			"delivered#3 nacked#3 deadLettered#3(declined) redriven delivered#1 released#1 delivered#1 acked#1 "+
			"audit=filteredOut billing=finished slow=waiting")
	}
}

func TestATraceTellsNeighboursOfABatchApart(t *testing.T) {
	r := newRig(t, 1)
	r.flood(600, `{"body":0}`)
	got := r.receiveAs(request(group, 599))
	r.ack(got[256:257])
	r.ack(got[250:300])
	for i, want := range map[int]string{
		0: "stored delivered#1 billing=inFlight", 249: "stored delivered#1 billing=inFlight", 300: "stored delivered#1 billing=inFlight",
		255: "stored delivered#1 acked#1 billing=finished", 256: "stored delivered#1 acked#1 billing=finished", 598: "stored delivered#1 billing=inFlight",
	} {
		r.same(fmt.Sprint("message ", i), story(r.trace(got[i].ID)), want)
	}
}

func TestATraceFollowsAPulledMessageThroughItsRetryTopic(t *testing.T) {
	r := newRig(t, 1)
	id := r.send("1")[0]
	r.sendBack(topic, 0, wire.SendBackRequest{Reason: "declined"})
	r.must(r.commit(1))
	r.same("waiting", story(r.trace(id)), "stored sentBack#1(declined) billing=retrying")
	r.pass(time.Minute)
	r.sendBack(retryTopic, 0, wire.SendBackRequest{Dead: true})
	r.same("dead", story(r.trace(id)), "stored sentBack#1(declined) deadLettered#2 billing=deadLetter")
}

func TestATraceFindsAMessageInItsKeysBacklog(t *testing.T) {
	r := newRig(t, 1)
	r.subscribe(group, `{"ordered":true}`)
	ids := r.send("a1 1 a2 2 a3 3 a4 4")
	r.ack(r.expect("a1 1"))
	var states []string
	for _, id := range ids {
		states = append(states, r.trace(id).Groups[0].State)
	}
	r.same("states", states, "[finished finished waiting waiting waiting waiting waiting waiting]")
}
