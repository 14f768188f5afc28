package e2e

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/cometmq/cometmq/cmd/cometmq/e2e/harness"
	"github.com/cometmq/cometmq/openapi/wire"
)

func TestReceive(t *testing.T) {
	eachConsumer(t, map[string]func(*consumer, *harness.Site){
		"theFirstReceiveHasTheMessageJustSent": func(c *consumer, _ *harness.Site) {
			id := c.send(`{"body":9007199254740993}`).Text("id")
			c.Post(c.path+"/receive", nil).OK().Has("messages.0.id", id).Has("messages.0.body", "9007199254740993").Has("messages.0.attempt", 1)
		},
		"jsonTextAndBytesMixInOneReply": func(c *consumer, _ *harness.Site) {
			c.send(`{"body":{"a":1.10},"shardingKey":"k"}`)
			c.With("Content-Type", "text/plain").Post("/v1/topics/"+c.name+"/messages/raw?shardingKey=k", "not { json").OK()
			c.send(`{"bodyBase64":"/wA=","shardingKey":"k"}`)
			c.Post(c.path+"/receive?max=3", nil).OK().
				Has("messages.0.body", `{"a":1.10}`).Has("messages.1.body", "not { json").Has("messages.2.bodyBase64", "/wA=")
		},
		"receiptsOfAllBrokersSettleInOneRequest": func(c *consumer, site *harness.Site) {
			c.sendKeyed("a", "b", "c", "d", "e", "f", "g", "h")
			got := c.receive(8, "")
			consumerBodies(got)
			c.expect("spread", slices.ContainsFunc(got, func(m wire.ReceivedMessage) bool { return m.Broker == "broker-b" }), site.Clustered)
			receipts := slices.Insert(consumerReceipts(got), 2, "nonsense", got[0].ID)
			c.expect("extend", c.settle("extend", `,"leaseMs":7200000`, receipts...), "ok ok RECEIPT_INVALID RECEIPT_INVALID ok ok ok ok ok ok")
			lag := c.lag().Has("lag", 8).Has("inFlight", 8).Has("subscriptions.0.inFlight", 8)
			c.expect("queues and topics", []int{lag.Len("queues"), lag.Len("subscriptions")}, []int{4 * len(site.Brokers), 1})
			var pending []string
			for cursor := ""; len(pending) == 0 || cursor != ""; {
				page := harness.As[wire.PendingList](c.Get(c.path + "/pending?max=3&cursor=" + cursor))
				for _, m := range page.Messages {
					pending = append(pending, m.Receipt)
				}
				cursor = page.NextCursor
			}
			c.expect("pending", slices.Sorted(slices.Values(pending)), slices.Sorted(slices.Values(consumerReceipts(got))))
			c.Post(c.path+"/nack", map[string]any{"receipts": receipts, "delay": 5}).Problem(400, "INVALID_PARAMETER", "delayMs")
			c.ack(got...)
			c.ack(got...)
			c.lag().Has("lag", 0).Has("oldestAgeMs", 0)
			c.Post(c.path+"/reset", `{"to":"earliest"}`).OK().Has("replayed", 8).Has("skipped", 0)
			c.Post(c.path+"/reset", `{"to":"latest"}`).OK().Has("replayed", 0).Has("skipped", 8)
		},
		"aLapsedLeaseWakesAPollAndAStaleReceiptSaysSo": func(c *consumer, _ *harness.Site) {
			c.send(`{"body":1}`)
			old := c.receive(1, "leaseMs=100")[0]
			again := c.Post(c.path+"/receive?waitMs=60000&leaseMs=3600000", nil).OK().Has("messages.0.attempt", 2)
			c.Post(c.path+"/ack/"+old.Receipt, nil).Problem(409, "RECEIPT_EXPIRED")
			c.Post(c.path+"/ack/"+old.ID, nil).Problem(409, "RECEIPT_INVALID")
			c.Post(c.path+"/ack/"+again.Text("messages.0.receipt"), nil).OK().Has("results.0.ok", true)
			c.Post(c.path+"/ack/"+old.Receipt, nil).Problem(409, "RECEIPT_EXPIRED")
			c.expect("trace", c.Get("/v1/messages/"+old.ID+"/trace").OK().Has("groups.0.state", "finished").Texts("events", "type"),
				"[stored delivered leaseExpired delivered acked]")
		},
		"aCancelledPollHidesNothing": func(c *consumer, site *harness.Site) {
			c.Put(c.path, `{}`).OK()
			address := strings.TrimPrefix(site.URL, "http://")
			conn, err := net.Dial("tcp", address)
			c.expect("dial", err, nil)
			defer func() { _ = conn.Close() }()
			_, err = fmt.Fprintf(conn, "POST %s/receive?waitMs=60000&leaseMs=3600000 HTTP/1.1\r\nHost: %s\r\n\r\n", c.path, address)
			c.expect("write", err, nil)
			harness.Until(c.t, "the poll has arrived", func() bool { return c.lag().Raw("subscriptions.0.lastReceiveAt") != nil })
			// Closing only one direction lets the test see when the server has noticed.
			c.expect("leave", conn.(*net.TCPConn).CloseWrite(), nil)
			_, _ = io.Copy(io.Discard, conn)
			c.send(`{"body":1}`)
			c.expect("received", consumerBodies(c.receive(1, "")), "1#1")
		},
		"aDifferentFilterIsAConflictAndLagCountsMatches": func(c *consumer, _ *harness.Site) {
			c.Post(c.path+"/receive?tag=paid", nil).OK()
			c.send(`{"body":1,"tag":"other"}`)
			c.send(`{"body":2,"tag":"paid"}`)
			c.Post(c.path+"/receive?tag=other", nil).Problem(409, "SUBSCRIPTION_CONFLICT")
			c.Post(c.path+"/receive?ordered=true", nil).Problem(409, "SUBSCRIPTION_CONFLICT")
			c.lag().Has("lag", 1)
			c.expect("received", consumerBodies(c.receive(1, "autoAck=true")), "2#1")
			c.lag().Has("lag", 0)
		},
		"latestStartsAfterTheLastSend": func(c *consumer, _ *harness.Site) {
			c.sendKeyed("a", "b", "c", "d")
			c.Put(c.path, `{"startFrom":"latest"}`).OK()
			c.sendKeyed("e", "f", "g", "h")
			c.expect("received", consumerBodies(c.receive(4, "")), "e#1 f#1 g#1 h#1")
			c.expectNothing()
		},
		"anOrderedTopicIsReadInOrderAndKeepsItsQueues": func(c *consumer, _ *harness.Site) {
			c.Put("/v1/topics/"+c.name, `{"order":true}`).OK()
			c.sendKeyed("a1", "a2", "b1", "b2")
			got := c.receive(2, "")
			c.expect("first", consumerBodies(got), "a1#1 b1#1")
			c.expectNothing()
			c.Put("/v1/topics/"+c.name, `{"writeQueueNums":3}`).Want(409)
			c.ack(got...)
			c.ack(c.receive(2, "")...)
			c.Put("/v1/topics/"+c.name, `{"writeQueueNums":3}`).OK()
		},
		"rawGivesTheBareBodyAndSafeHeaders": func(c *consumer, _ *harness.Site) {
			c.Post(c.path+"/receive/raw", nil).Want(204)
			c.send(`{"body":{"messages":[]},"tag":"é\r\nX-Evil: 1%","keys":["k1","k2"],"properties":{"a=b":" c"}}`)
			r := c.Post(c.path+"/receive/raw", nil).Want(200).Has("", `{"messages":[]}`)
			c.expect("headers", []any{r.Header.Get("X-Tag"), r.Header["X-Key"], r.Header.Get("X-Property"), r.Header.Get("X-Attempt")},
				"[%C3%A9%0D%0AX-Evil: 1%25 [k1 k2] a%3Db=%20c 1]")
			c.Post(c.path+"/ack/"+r.Header.Get("X-Receipt"), nil).OK()
		},
		"deadLettersOfAllBrokersAreListedAndRedriven": func(c *consumer, _ *harness.Site) {
			letters := "/v1/groups/" + c.name + "/dead-letters"
			c.Put("/v1/groups/"+c.name, `{"retryMaxTimes":0}`).OK()
			c.sendKeyed("a", "b", "c", "d", "e")
			got := c.receive(5, "leaseMs=100")
			c.awaitLag("deadLetters", 5)
			first := c.Get(letters+"?max=3").OK().Has("messages.0.reason", "the lease expired").Has("messages.0.topic", c.name)
			c.expect("second page", c.Get(letters+"?cursor="+first.Text("nextCursor")).OK().Len("messages"), 2)
			consumerBodies(got)
			c.Post(letters+"/discard", map[string]any{"ids": []string{got[0].ID}}).OK().Has("count", 1)
			c.Post(letters+"/redrive", `{"all":true}`).OK().Has("count", 4)
			c.expect("redriven", consumerBodies(c.receive(4, "")), "b#1 c#1 d#1 e#1")
			c.Get(letters).OK().Has("messages", "[]")
		},
		"badInputNamesItsCauseAndTakesNothing": func(c *consumer, _ *harness.Site) {
			c.send(`{"body":1}`)
			c.Post(c.path+"/ack", `{"receipts":[]}`).Problem(404, "SUBSCRIPTION_GROUP_NOT_EXIST")
			c.Put(c.path, `{}`).OK()
			for _, bad := range [][3]string{
				{"/receive?max=0", "", "max"}, {"/receive?leaseMs=99", "", "leaseMs"}, {"/receive?wait=5", "", "waitMs"},
				{"/receive?autoAck=maybe", "", "autoAck"}, {"/receive", `{"max":10}`, "query"}, {"/receive/raw?max=2", "", "max"},
				{"/receive?consumer=" + strings.Repeat("x", 256), "", "consumer"},
				{"/ack", `{}`, "receipts"}, {"/ack", `{"receipts":"one"}`, "receipts"}, {"/ack", `{"receipts":[`, "JSON"},
				{"/nack", `{"receipts":[],"dead":true,"release":true}`, "release"}, {"/nack", `{"receipts":[],"delayMs":-1}`, "delayMs"},
				{"/extend", `{"receipts":[],"leaseMs":0}`, "leaseMs"}, {"/reset", `{"to":"yesterday"}`, "earliest"}, {"/reset", `{}`, "to"},
			} {
				if r := c.Post(c.path+bad[0], bad[1]).Want(400); !strings.Contains(r.Text("detail"), bad[2]) {
					c.t.Errorf("%v: %s", bad, r)
				}
			}
			c.Get(c.path + "/pending?cursor=x!").Want(400)
			c.Put("/v1/groups/"+c.name, `{"consumeEnable":false}`).OK()
			c.Post(c.path+"/receive", nil).Problem(403, "NO_PERMISSION")
			c.lag().Has("lag", 1).Has("inFlight", 0)
		},
	})
}

func TestPull(t *testing.T) {
	eachConsumer(t, map[string]func(*consumer, *harness.Site){
		"pullCommitAndReceiveShareAnOffset": func(c *consumer, site *harness.Site) {
			c.sendKeyed("a1", "a2")
			last := c.send(`{"body":"a3","shardingKey":"a"}`)
			on := "?broker=" + last.Text("broker")
			queue, offset := "/v1/topics/"+c.name+"/queues/"+last.Text("queueId"), c.path+"/queues/"+last.Text("queueId")+"/offset"+on
			c.Get(queue+"/messages"+on+"&max=2&group="+c.name).OK().Has("status", "FOUND").Has("nextOffset", 2).Has("maxOffset", 3)
			c.Get(offset).Want(404)
			c.Put(offset, `{"offset":4}`).Problem(400, "INVALID_PARAMETER", "3")
			c.Put(offset, `{}`).Problem(400, "INVALID_PARAMETER", "offset")
			c.Put(offset, `{"offset":2}`).OK()
			c.Get(queue+"/messages"+on+"&group="+c.name).OK().Has("messages.0.body", "a3")
			c.ack(c.receive(1, "")...)
			c.Get(offset).OK().Has("offset", 3)
			c.Get(queue+"/offsets/min"+on).OK().Has("offset", 0)
			c.Get(queue+"/offsets/max"+on).OK().Has("offset", 3)
			c.Get(queue+"/offsets/search"+on+"&time=2999-01-01T00:00:00Z").OK().Has("offset", 3)
			c.Get(queue+"/offsets/search"+on).Problem(400, "INVALID_PARAMETER", "time")
			c.Get("/v1/topics/"+c.name+"/queues/4/messages"+on).Problem(404, "QUEUE_NOT_EXIST")
			if site.Clustered {
				c.Get(queue+"/messages").Problem(400, "INVALID_PARAMETER", "broker")
			}
		},
		"aSentBackMessageWakesAPullOfTheRetryTopic": func(c *consumer, _ *harness.Site) {
			sent := c.send(`{"body":1}`)
			on := "?broker=" + sent.Text("broker")
			due := harness.As[wire.SendBackResult](c.Post(c.path+"/queues/"+sent.Text("queueId")+"/send-back"+on, `{"offset":0,"delayMs":100}`)).RetryAt
			retry := harness.As[wire.PullResult](c.Get("/v1/topics/%25RETRY%25" + c.name + "/queues/0/messages" + on + "&waitMs=60000")).Messages[0]
			c.expect("id, origin, not early", []any{retry.ID, retry.OriginTopic, retry.QueuedAt >= due}, []any{sent.Text("id"), c.name, true})
		},
	})
}

func TestConsumingPages(t *testing.T) {
	for _, page := range []string{"receiving", "retries", "ordering", "pulling"} {
		t.Run(page, func(t *testing.T) {
			harness.Each(t, func(t *testing.T, site *harness.Site) {
				for _, r := range harness.RunPage(t, site, "docs/"+page+".md") {
					if string(r.Raw("messages")) == "[]" || string(r.Raw("count")) == "0" {
						t.Errorf("an example found nothing: %s", r)
					}
				}
			})
		})
	}
}

func TestConsumerStateSurvivesACrashAndAFailover(t *testing.T) {
	harness.EachCrash(t, func(t *testing.T, site *harness.Site) {
		c := newConsumer(t, site.Client, "orders")
		c.do("PUT", c.path, `{"ordered":true}`).OK()
		c.sendKeyed("a1", "a2", "b1", "c1", "d1", "e1")
		got := c.receive(5, "")
		c.expect("before", consumerBodies(got), "a1#1 b1#1 c1#1 d1#1 e1#1")
		c.ack(got[1])
		c.settle("nack", `,"delayMs":3600000`, got[2].Receipt)
		c.settle("nack", `,"dead":true,"reason":"poison"`, got[3].Receipt)
		c.settle("extend", `,"leaseMs":100`, got[4].Receipt)

		site.Crash()
		c.expect("the lapsed one alone", consumerBodies(c.receive(1, "")), "e1#2")
		c.expectNothing()
		c.awaitLag("deadLetters", 1)
		c.lag().Has("lag", 4).Has("inFlight", 2).Has("retrying", 1)
		c.Get("/v1/groups/orders/dead-letters").OK().Has("messages.0.id", got[3].ID).Has("messages.0.reason", "poison")
		c.expect("old receipts", c.settle("ack", "", got[0].Receipt, got[4].Receipt), "ok RECEIPT_EXPIRED")
		c.expect("the key's next", consumerBodies(c.receive(1, "")), "a2#1")
		c.Get("/v1/messages/"+got[1].ID+"/trace").OK().Has("groups.0.state", "finished")
	})
}

func TestAFollowerServesThePullThatItIsSuggestedFor(t *testing.T) {
	t.Parallel()
	site := harness.Cluster(t, harness.Layout{Replicas: 3}, "accessMessageInMemoryMaxRatio=0")
	c := newConsumer(t, site.Client, "orders")
	c.do("PUT", "/v1/topics/orders", `{"readQueueNums":1,"writeQueueNums":1}`).OK()
	replicas := site.Brokers[0].Replicas
	follower := (slices.Index(replicas, site.Master(site.Brokers[0])) + 1) % len(replicas)
	c.do("PUT", "/v1/groups/orders", map[string]int{"whichBrokerWhenConsumeSlowly": follower + 1}).OK()
	c.sendKeyed("a1", "a2")
	const pull = "/v1/topics/orders/queues/0/messages?group=orders&max=1&waitMs=60000"
	c.Get(pull).OK().Has("messages.0.body", "a1").Has("suggestWhichBrokerId", follower+1)
	next := fmt.Sprint(pull, "&offset=1&brokerId=", follower+1)
	harness.Until(t, "the follower has both messages", func() bool {
		r := replicas[follower].Get(next)
		return r.Status == http.StatusOK && r.Text("status") == "FOUND"
	})

	// With the other two gone there is no master, so only the follower itself can answer.
	replicas[(follower+1)%3].Kill()
	replicas[(follower+2)%3].Kill()
	c.Get(next).OK().Has("messages.0.body", "a2")
}

func TestRetriesAndDeadLettersOutliveRetention(t *testing.T) {
	t.Parallel()
	site := harness.Serve(t, "mappedFileSizeCommitLog=64KiB", "fileReservedBytes=256KiB")
	c := newConsumer(t, site.Client, "orders")
	c.sendKeyed("a1", "a2", "a3")
	got := c.receive(2, "")
	c.settle("nack", `,"delayMs":3600000`, got[0].Receipt)
	c.settle("nack", `,"dead":true`, got[1].Receipt)
	filler := fmt.Sprintf(`{"body":%q}`, strings.Repeat("x", 32<<10))
	harness.Until(t, "the messages have passed retention", func() bool {
		c.Post("/v1/topics/filler/messages", filler).OK()
		return c.Get(fmt.Sprintf("/v1/topics/orders/queues/%d/offsets/min", got[0].QueueID)).Int("offset") == 3
	})
	site.Crash()
	c.lag().Has("lag", 1).Has("deadLetters", 1).Has("subscriptions.0.expiredUnread", 1)
	c.expect("release", c.settle("nack", `,"release":true`, got[0].Receipt), "ok")
	c.expect("the retry", consumerBodies(c.receive(1, "")), "a1#2")
	c.Get("/v1/groups/orders/dead-letters").OK().Has("messages.0.body", "a2")
}
