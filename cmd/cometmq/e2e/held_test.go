package e2e

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/cometmq/cometmq/cmd/cometmq/e2e/harness"
	"github.com/cometmq/cometmq/openapi/wire"
)

const heldDay = 24 * 60 * 60 * 1000

func TestDelaysTransactionsAndReplies(t *testing.T) {
	harness.Each(t, sendParts(map[string]func(*testing.T, *harness.Client, string){
		"DelayIsNeverEarly":      heldDelayIsNeverEarly,
		"ScheduledListAndCancel": heldScheduledListAndCancel,
		"CommitAndRollback":      heldCommitAndRollback,
		"CheckParkAndResume":     heldCheckParkAndResume,
		"ReplyReachesItsAsker":   heldReplyReachesItsAsker,
		"UnansweredRequestStays": heldUnansweredRequestStays,
	}), "transactionCheckInterval=20", "transactionCheckMax=2")
}

func heldReceive(t *testing.T, c *harness.Client, topic string) (m wire.Message) {
	t.Helper()
	harness.Until(t, "a message arrives in "+topic, func() bool {
		got := harness.As[wire.MessageList](c.Post("/v1/groups/held/topics/"+topic+"/receive?waitMs=5000&leaseMs=3600000", nil)).Messages
		if len(got) > 0 {
			m = got[0]
		}
		return len(got) > 0
	})
	return m
}

func heldDelayIsNeverEarly(t *testing.T, c *harness.Client, topic string) {
	c.Put("/v1/groups/held/topics/"+topic, `{}`).OK()
	began := time.Now()
	sent := harness.As[wire.SendResult](c.Post("/v1/topics/"+topic+"/messages", `{"body":1,"delayMs":300}`))
	got := heldReceive(t, c, topic)
	if waited := time.Since(began); waited < 300*time.Millisecond || sent.QueueOffset != nil || got.ID != sent.ID || got.QueuedAt <= sent.DeliverAt {
		t.Errorf("sent %+v and got %+v after %v", sent, got, waited)
	}
	c.Get("/v1/messages/"+sent.ID).OK().Has("state", "available").Has("queueOffset", 0)
	c.Delete("/v1/messages/"+sent.ID).Problem(409, "ILLEGAL_OPERATION", "fallen due")
	c.Post("/v1/topics/"+topic+"/messages", `{"body":2,"deliverAt":"2020-01-01T00:00:00+01:00"}`).OK().Int("queueOffset")
}

func heldScheduledListAndCancel(t *testing.T, c *harness.Client, topic string) {
	var ids []string
	for i := range 5 {
		sent := c.Post("/v1/topics/"+topic+"/messages", fmt.Sprintf(`{"body":%d,"delayMs":%d,"keys":["k%d"]}`, i, (9-i)*heldDay, i%2)).OK()
		ids = append(ids, sent.Text("id"))
	}
	c.Delete("/v1/messages/" + ids[2]).Want(204)
	c.Delete("/v1/messages/" + ids[2]).Want(204)
	c.Get("/v1/messages/"+ids[2]).OK().Has("state", "cancelled")
	for query, want := range map[string][]string{"": {"4", "3", "1", "0"}, "?key=k0": {"4", "0"}} {
		if got := c.Get("/v1/topics/"+topic+"/scheduled"+query).OK().Texts("messages", "body"); !slices.Equal(got, want) {
			t.Errorf("%q lists %v", query, got)
		}
	}
	broker := c.Post("/v1/topics/"+topic+"/messages", `{"body":5,"delayLevel":18}`).OK().Text("broker")
	c.Get("/v1/brokers/"+broker+"/delay-offsets").OK().Has("levels.17.waiting", 1).Has("levels.17.delayMs", 7200000).Has("offsetTable.18", 0)
	sendWantBodies(t, c, topic)
}

func heldCommitAndRollback(t *testing.T, c *harness.Client, topic string) {
	begin := func(body string) string {
		return c.With("Idempotency-Key", body).Post("/v1/topics/"+topic+"/transactions", `{"body":"`+body+`","producerGroup":"deciding"}`).OK().Text("id")
	}
	kept, dropped := begin("kept"), begin("dropped")
	if begin("kept") != kept || c.Get("/v1/transactions?topic="+topic).OK().Len("messages") != 2 {
		t.Error("a repeat began another transaction")
	}
	sendWantBodies(t, c, topic)
	for range 2 {
		c.Post("/v1/transactions/"+kept+"/commit", nil).OK().Has("state", "available").Has("queueOffset", 0)
		c.Post("/v1/transactions/"+dropped+"/rollback", nil).OK().Has("state", "rolledBack")
	}
	c.Post("/v1/transactions/"+kept+"/rollback", nil).Problem(409, "ILLEGAL_OPERATION", "committed")
	c.Post("/v1/transactions/"+dropped+"/commit", nil).Problem(409, "ILLEGAL_OPERATION", "rolled back")
	c.Post("/v1/topics/"+topic+"/transactions", `{"body":1}`).Problem(400, "INVALID_PARAMETER", "producerGroup")
	if sendWantBodies(t, c, topic, "kept"); heldReceive(t, c, topic).ID != kept {
		t.Error("the message lost its id at commit")
	}
}

func heldCheckParkAndResume(t *testing.T, c *harness.Client, topic string) {
	const checks = "/v1/producer-groups/forgetful/checks"
	id := c.Post("/v1/topics/"+topic+"/transactions", `{"body":1,"producerGroup":"forgetful","checkAfterMs":50}`).OK().Text("id")
	for n := 1; n <= 2; n++ {
		c.Post(checks+"?waitMs=60000", nil).OK().Has("messages.0.id", id).Has("messages.0.checks", n)
	}
	if c.Post(checks+"?waitMs=100", nil).OK().Len("messages") != 0 {
		t.Error("a parked transaction was checked")
	}
	c.Get("/v1/transactions?state=parked&producerGroup=forgetful").OK().Has("messages.0.id", id)
	c.Post("/v1/transactions/"+id+"/resume", nil).OK().Has("state", "prepared")
	for n := 1; n <= 2; n++ {
		c.Post(checks+"?waitMs=60000", nil).OK().Has("messages.0.checks", n)
	}
	c.Get("/v1/messages/"+id).OK().Has("state", "parked")
	c.Post("/v1/transactions/"+id+"/commit", nil).OK()
	sendWantBodies(t, c, topic, "1")
}

func heldReplyReachesItsAsker(t *testing.T, c *harness.Client, topic string) {
	// Requests take turns among the brokers.
	for range 2 {
		asked := make(chan *harness.Response, 1)
		go func() {
			response, _ := c.Try("POST", "/v1/topics/"+topic+"/requests?timeoutMs=60000", `{"body":"ping"}`)
			asked <- response
		}()
		request := heldReceive(t, c, topic)
		c.Post("/v1/replies/"+request.ReplyTo, `{"body":1,"delayMs":5}`).Problem(400, "MESSAGE_ILLEGAL")
		stored := c.Post("/v1/replies/"+request.ReplyTo, `{"body":{"n": 1.10},"tag":"pong"}`).OK().Has("requestMessageId", request.ID).Text("id")
		response := <-asked
		if response == nil {
			t.Fatal("the asker got no answer")
		}
		response.OK().Has("body", `{"n": 1.10}`).Has("tag", "pong").Has("requestMessageId", request.ID).Has("id", stored)
		c.Get("/v1/messages/"+stored).OK().Has("topic", "DefaultCluster_REPLY_TOPIC")
		c.Post("/v1/replies/"+request.ReplyTo, `{"body":"again"}`).Problem(404, "CONSUMER_NOT_ONLINE")
	}
}

func heldUnansweredRequestStays(t *testing.T, c *harness.Client, topic string) {
	id := c.Post("/v1/topics/"+topic+"/requests?timeoutMs=20", `{"body":"ping"}`).Problem(504, "REPLY_TIMEOUT").Text("id")
	c.Post("/v1/replies/"+c.Get("/v1/messages/"+id).OK().Text("replyTo"), `{"body":"late"}`).Problem(404, "CONSUMER_NOT_ONLINE")
}

func TestKeysTimersAndTransactionsSurviveACrash(t *testing.T) {
	harness.EachCrash(t, func(t *testing.T, site *harness.Site) {
		post := func(path, body string) *harness.Response {
			return untilKnown(t, site.With("Idempotency-Key", body), "POST", "/v1/topics/orders/"+path, body).OK()
		}
		decide := func(id, decision string) *harness.Response {
			return untilKnown(t, site.Client, "POST", "/v1/transactions/"+id+"/"+decision, "")
		}
		const batch = `[{"body":"a"},{"body":"b"}]`
		first := post("messages/batch", batch).Texts("results", "id")
		waiting := post("messages", fmt.Sprintf(`{"body":"waiting","delayMs":%d}`, heldDay)).Text("id")
		undecided := post("transactions", `{"body":"undecided","producerGroup":"p"}`).Text("id")
		dropped := post("transactions", `{"body":"dropped","producerGroup":"p"}`).Text("id")
		decide(dropped, "rollback").OK()
		post("messages", `{"body":"due","delayMs":400}`)

		site.Crash()
		if again := post("messages/batch", batch).Has("results.1.duplicate", true).Texts("results", "id"); !slices.Equal(again, first) {
			t.Errorf("%v became %v", first, again)
		}
		decide(dropped, "commit").Want(409)
		decide(undecided, "commit").OK()
		site.Get("/v1/messages/"+waiting).OK().Has("state", "scheduled")
		harness.Until(t, "the timer fires", func() bool { return slices.Contains(sendBodies(site.Client, "orders"), "due") })
		sendWantBodies(t, site.Client, "orders", "a", "b", "due", "undecided")
	})
}

func TestWhatWaitsOutlivesRetention(t *testing.T) {
	harness.Each(t, func(t *testing.T, site *harness.Site) {
		post := func(path, body string) *harness.Response {
			return site.With("Idempotency-Key", body).Post("/v1/topics/orders/"+path+"?broker=broker-a", body).OK()
		}
		timer := post("messages", fmt.Sprintf(`{"body":"timer","delayMs":%d}`, heldDay)).Text("id")
		half := post("transactions", `{"body":"half","producerGroup":"p"}`).Text("id")
		plain := post("messages", `{"body":"plain"}`).Text("id")
		harness.Until(t, "retention drops the plain message", func() bool {
			site.Post("/v1/topics/filler/messages/raw?broker=broker-a", make([]byte, 64<<10)).OK()
			return site.Get("/v1/messages/"+plain).Status == 404
		})
		site.Get("/v1/messages/"+timer).OK().Has("body", "timer").Has("state", "scheduled")
		site.Get("/v1/messages/"+half).OK().Has("body", "half").Has("state", "prepared")
		post("messages", `{"body":"plain"}`).Has("duplicate", true).Has("id", plain)
		if site.Clustered {
			site.Put("/v1/topics/orders", `{"brokers":["broker-b"]}`).Problem(409, "ILLEGAL_OPERATION", "2 unfinished")
		}
		site.Post("/v1/transactions/"+half+"/commit", nil).OK().Has("state", "available")
	}, "mappedFileSizeCommitLog=64KiB", "fileReservedTime=1s")
}

func TestIDsAndListsShowNothingOfAnotherAccountsTopic(t *testing.T) {
	t.Parallel()
	site := harness.Serve(t, "adminAccount=root:root-secret-123")
	for key, perm := range map[string]string{"writer": `{"orders":"PUB"}`, "reader": `{"orders":"SUB"}`, "stranger": `{"other":"PUB|SUB"}`} {
		site.Put("/v1/acl/accounts/"+key, `{"secret":"long-enough-secret","topicPerms":`+perm+`}`).OK()
	}
	writer, reader, stranger := site.As("writer:long-enough-secret"), site.As("reader:long-enough-secret"), site.As("stranger:long-enough-secret")
	timer := writer.Post("/v1/topics/orders/messages", fmt.Sprintf(`{"body":1,"delayMs":%d}`, heldDay)).OK().Text("id")
	half := writer.Post("/v1/topics/orders/transactions", `{"body":2,"producerGroup":"p","checkAfterMs":0}`).OK().Text("id")

	for _, c := range []*harness.Client{writer, stranger} {
		c.Get("/v1/messages/"+timer).Problem(404, "MESSAGE_NOT_FOUND")
		c.Get("/v1/messages/"+timer+"/body").Problem(404, "MESSAGE_NOT_FOUND")
		c.Get("/v1/transactions").OK().Has("messages", "[]")
	}
	for _, c := range []*harness.Client{reader, stranger} {
		c.Delete("/v1/messages/"+timer).Problem(404, "MESSAGE_NOT_FOUND")
		for _, change := range []string{"commit", "rollback", "resume"} {
			c.Post("/v1/transactions/"+half+"/"+change, nil).Problem(404, "MESSAGE_NOT_FOUND")
		}
		c.Post("/v1/producer-groups/p/checks", nil).OK().Has("messages", "[]")
	}
	reader.Get("/v1/messages/"+timer).OK().Has("state", "scheduled")
	reader.Get("/v1/transactions").OK().Has("messages.0.checks", 0)
	writer.Post("/v1/producer-groups/p/checks", nil).OK().Has("messages.0.id", half)
	writer.Delete("/v1/messages/" + timer).OK()
}
