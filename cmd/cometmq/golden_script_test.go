package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/cometmq/cometmq/store"
	"github.com/cometmq/cometmq/store/storetest"
	"github.com/cometmq/cometmq/store/vfs"
)

const (
	goldenBilling = "/v1/groups/billing/topics/orders"
	goldenSend    = "/v1/topics/orders/messages"
)

// goldenScript uses every feature, so that the log holds every kind of record.
type goldenScript struct {
	t     *testing.T
	node  *node
	clock *storetest.Clock
	// exchanges are the requests to ask of the finished directory.
	exchanges []goldenExchange
}

type goldenReply struct {
	ID       string
	Messages []struct{ ID, Receipt string }
	Events   []struct{ ID string }
}

// do takes "METHOD path" and a body to format.
func (s *goldenScript) do(request, body string, args ...any) (reply goldenReply) {
	s.t.Helper()
	method, path, _ := strings.Cut(request, " ")
	s.node.must(s.t, method, path, fmt.Sprintf(body, args...), &reply)
	return reply
}

func (s *goldenScript) later(request, body string) {
	method, path, _ := strings.Cut(request, " ")
	s.exchanges = append(s.exchanges, goldenExchange{Method: method, Path: path, Body: body})
}

// pass moves the clock, and gives the scheduler time to act. The tests check the outcome.
func (s *goldenScript) pass(d time.Duration) {
	s.clock.Advance(d)
	time.Sleep(2 * time.Second)
}

// lease sends a message and receives it.
func (s *goldenScript) lease(body string) (receipt string) {
	id := s.do("POST "+goldenSend, `{"body":%q,"tag":"paid","shardingKey":%q}`, body, body).ID
	for _, m := range s.do("POST "+goldenBilling+"/receive?max=100&leaseMs=43200000", "").Messages {
		if m.ID == id {
			receipt = m.Receipt
		} else {
			s.do("POST "+goldenBilling+"/ack/"+m.Receipt, "")
		}
	}
	return receipt
}

// owe leaves one of each thing that outlives retention, and returns the undecided transaction.
func (s *goldenScript) owe(when string) (transaction string) {
	s.do("POST "+goldenBilling+"/nack", `{"receipts":[%q],"dead":true,"reason":"no such card"}`, s.lease("dead "+when))
	s.do("POST "+goldenBilling+"/nack", `{"receipts":[%q],"delayMs":3000000000}`, s.lease("retrying "+when))
	s.do("POST "+goldenSend, `{"body":"timer %s","keys":["order-1"],"delayMs":31000000000}`, when)
	return s.do("POST /v1/topics/orders/transactions", `{"body":"undecided %s","producerGroup":"shop"}`, when).ID
}

func (s *goldenScript) beforeTheTrim() {
	s.do("PUT /v1/topics/orders", `{"readQueueNums":2,"writeQueueNums":2}`)
	s.do("PUT "+goldenBilling, `{"ordered":true}`)
	s.do("PUT /v1/groups/audit/topics/orders", `{"sql":"amount > 10"}`)
	s.do("PUT /v1/acl/accounts/shop", `{"secret":"only-for-this-test","topicPerms":{"orders*":"PUB"}}`)
	s.do("POST "+goldenSend, `{"body":%q}`, strings.Repeat("expires ", 10_000))
	s.later("GET /v1/messages/"+s.owe("before the trim"), "")
	s.do("DELETE /v1/messages/"+s.do("POST "+goldenSend, `{"body":"forgotten at the trim","delayMs":60000}`).ID, "")
	s.lease("in flight before the trim")
	s.pass(10 * time.Hour)
	s.node.must(s.t, "POST", cleanPath, "", nil)
	s.pass(73 * time.Hour)
	s.node.must(s.t, "POST", cleanPath, "", nil)
	s.do("PUT /v1/brokers/broker-a/settings", `{"settings":{"fileReservedTime":"2400"}}`)
}

func (s *goldenScript) sends() {
	s.do("POST "+goldenSend, `{"body":{"id":9007199254740993},"keys":["order-1"],"properties":{"amount":"11"},"idempotencyKey":"lapses"}`)
	s.do("POST "+goldenSend+"/batch", `[{"bodyBase64":"AAH/"},{"body":"text","delayLevel":1}]`)
	s.do("POST "+goldenSend+"/raw?key=order-1&tag=raw", "a raw body")
	s.do("DELETE /v1/messages/"+s.do("POST "+goldenSend, `{"body":"cancelled","delayMs":60000}`).ID, "")
	s.do("POST /v1/topics/gone/messages", `{"body":"its topic is deleted","delayMs":31000000000}`)
	s.do("DELETE /v1/topics/gone", "")
	for _, decision := range []string{"commit", "rollback"} {
		id := s.do("POST /v1/topics/orders/transactions", `{"body":%q,"producerGroup":"shop"}`, decision).ID
		s.pass(time.Minute)
		s.do("POST /v1/producer-groups/shop/checks", "")
		s.do("POST /v1/transactions/"+id+"/resume", "")
		s.do("POST /v1/transactions/"+id+"/"+decision, "")
	}
	// This is how a gateway claims an idempotency key.
	claim := httptest.NewRequest("POST", "http://localhost"+goldenSend, strings.NewReader(`{"body":1,"idempotencyKey":"claimed"}`))
	claim.Header.Set("Cometmq-Step", "claim")
	w := httptest.NewRecorder()
	if s.node.ServeHTTP(w, claim); w.Code != http.StatusNoContent {
		s.t.Fatal(w.Body)
	}
}

func (s *goldenScript) consumers() {
	receipt := s.lease("extended")
	s.do("POST "+goldenBilling+"/extend", `{"receipts":[%q],"leaseMs":60000}`, receipt)
	s.do("POST "+goldenBilling+"/ack/"+receipt, "")
	for _, action := range []string{"redrive", "discard"} {
		s.do("POST "+goldenBilling+"/nack", `{"receipts":[%q],"dead":true}`, s.lease(action))
		dead := s.do("GET /v1/groups/billing/dead-letters", "").Messages
		s.do("POST /v1/groups/billing/dead-letters/"+action, `{"ids":[%q]}`, dead[len(dead)-1].ID)
	}
	const queue = "/v1/groups/archive/topics/events/queues/0"
	s.do("POST /v1/topics/events/messages/batch", `[{"body":1,"queueId":0},{"body":2,"queueId":0}]`)
	s.do("PUT "+queue+"/offset", `{"offset":1}`)
	s.do("POST "+queue+"/send-back", `{"offset":0,"delayMs":100}`)
	s.later("GET "+queue+"/offset", "")

	const member = `{"groups":[{"name":"archive","subscriptions":[{"topic":"events"}]}]}`
	const lock = `{"clientId":"one","queues":[{"topic":"events","queueId":0}]}`
	s.do("PUT /v1/clients/one", member)
	s.do("PUT /v1/clients/lapses", member)
	s.do("POST /v1/groups/archive/locks", lock)
	s.do("POST /v1/groups/archive/unlocks", lock)
	s.do("POST /v1/groups/archive/topics/events/reset", `{"to":"latest"}`)
	for _, event := range s.do("GET /v1/clients/one/events?waitMs=1000", "").Events {
		s.do("POST /v1/clients/one/events/"+event.ID+"/answer", "{}")
	}
	s.do("DELETE /v1/clients/one", "")
	s.node.must(s.t, "POST", "/v1/brokers/broker-a/clean-unused-topics", "", nil)
}

// follow gives the broker a change from another's catalog, as every broker but the catalog's gets them.
func (s *goldenScript) follow() {
	disk := vfs.NewMem()
	_, err := store.Restore(storetest.Options(disk, s.clock), strings.NewReader(s.backup()))
	check(s.t, err)
	writer, err := startNode(s.t, disk, storetest.Dir, s.clock)
	check(s.t, err)
	writer.must(s.t, "PUT", "/v1/topics/followed", "{}", nil)
	own := s.node.api.Topics.Catalog
	update, err := writer.api.Topics.Catalog.Updates(s.t.Context(), own.View().Version(), 0)
	check(s.t, err)
	check(s.t, own.Accept(s.t.Context(), update))
}

func (s *goldenScript) backup() string {
	return s.node.must(s.t, "GET", "/v1/brokers/broker-a/backup", "", nil)
}

// lastState leaves live state of every sort, and the requests that show it.
func (s *goldenScript) lastState() {
	transaction := s.owe("at the end")
	const idempotent = `{"body":"once","idempotencyKey":"kept"}`
	id := s.do("POST "+goldenSend, idempotent).ID
	stale := s.lease("handed out twice")
	s.do("POST "+goldenBilling+"/nack", `{"receipts":[%q],"delayMs":0}`, stale)
	receipt := s.lease("in flight")
	s.do("POST "+goldenSend, `{"body":"behind its key","shardingKey":"in flight"}`)
	s.do("POST "+goldenBilling+"/receive", "")
	s.do("PUT /v1/clients/stays", `{"groups":[{"name":"archive","subscriptions":[{"topic":"events"}]}]}`)
	for _, path := range []string{
		"/v1/topics", "/v1/groups", "/v1/groups/audit/topics", "/v1/acl/accounts/shop", "/v1/groups/archive/members",
		"/v1/topics/orders/queues/0/messages?max=100", "/v1/topics/orders/queues/1/messages?max=100",
		"/v1/topics/%25RETRY%25archive/queues/0/messages", goldenSend + "?key=order-1", "/v1/topics/orders/scheduled",
		"/v1/transactions", "/v1/groups/billing/lag", "/v1/groups/audit/lag", goldenBilling + "/pending",
		"/v1/groups/billing/dead-letters", "/v1/messages/" + id + "/trace", "/v1/brokers/broker-a/offsets",
	} {
		s.later("GET "+path, "")
	}
	s.later("POST "+goldenSend, idempotent)
	s.later("POST "+goldenBilling+"/ack", fmt.Sprintf(`{"receipts":[%q,%q]}`, receipt, stale))
	s.later("POST /v1/transactions/"+transaction+"/commit", "")
	s.later("POST "+goldenBilling+"/receive?max=100", "")
	s.later("POST /v1/groups/audit/topics/orders/receive?max=100", "")
}

// forget drops the fields that are not promised to be the same after a restart.
func forget(answer any) {
	switch answer := answer.(type) {
	case map[string]any:
		delete(answer, "receipt")
		delete(answer, "lastReceiveAt")
		for _, value := range answer {
			forget(value)
		}
	case []any:
		for _, value := range answer {
			forget(value)
		}
	}
}

func addGolden(t *testing.T, golden string) {
	s := &goldenScript{t: t, clock: storetest.NewClock().Freeze()}
	var err error
	s.node, err = startNode(t, vfs.OS, filepath.Join(golden, "directory"), s.clock, "mappedFileSizeCommitLog=64KiB", "adminAccount=admin:golden")
	check(t, err)
	// Under access control, held messages and clients record their account.
	guarded := s.node.Handler
	s.node.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.SetBasicAuth("admin", "golden")
		guarded.ServeHTTP(w, r)
	})
	s.beforeTheTrim()
	s.sends()
	s.consumers()
	s.pass(15 * 24 * time.Hour)
	s.follow()
	s.lastState()
	check(t, os.WriteFile(filepath.Join(golden, "backup"), []byte(s.backup()), 0o644))
	check(t, s.node.stop())

	answers := goldenAnswers{Exchanges: s.exchanges}
	answers.NowMs, _ = s.clock.Read()
	n, err := startNode(t, vfs.OS, copyOfData(t, golden), s.clock)
	check(t, err)
	for i := range answers.Exchanges {
		e := &answers.Exchanges[i]
		n.must(t, e.Method, e.Path, e.Body, &e.Answer)
		forget(e.Answer)
	}
	text, err := json.MarshalIndent(answers, "", "\t")
	check(t, err)
	check(t, os.WriteFile(filepath.Join(golden, "answers.json"), append(text, '\n'), 0o644))
}
