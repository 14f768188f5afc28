package e2e

import (
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/cometmq/cometmq/cmd/cometmq/e2e/harness"
	"github.com/cometmq/cometmq/handlers"
	"github.com/cometmq/cometmq/handlers/frame"
)

func TestAnAccountLearnsNothingOfOtherTopics(t *testing.T) {
	harness.Each(t, func(t *testing.T, site *harness.Site) {
		// The spy shares the group, so that only its permission on the topic keeps it out.
		spy := accessAccount(t, site, "spy", `,"topicPerms":{"*":"PUB|SUB","payroll":"DENY"},"groupPerms":{"billing":"SUB"}`)
		const send, payroll, own = "/v1/topics/payroll/messages", "/v1/groups/billing/topics/payroll", "/v1/groups/billing/topics/orders"
		receive := func() *harness.Response { return site.Post(payroll+"/receive?waitMs=60000&leaseMs=3600000", nil).OK() }
		spy.Put(own, nil).OK()
		ids := []string{site.Post(send, `{"body":"salary","keys":["k"]}`).OK().Text("id")}
		site.Post(payroll+"/nack", `{"receipts":["`+receive().Text("messages.0.receipt")+`"],"dead":true}`).OK()
		ids = append(ids,
			site.Post(send, `{"body":"salary"}`).OK().Text("id"),
			site.Post(send, `{"body":"salary","delayMs":3600000}`).OK().Text("id"),
			site.Post("/v1/topics/payroll/transactions", `{"body":"salary","producerGroup":"producers","checkAfterMs":1}`).OK().Text("id"))
		receipt := receive().Text("messages.0.receipt")
		site.Put("/v1/clients/worker", `{"groups":[{"name":"billing","subscriptions":[{"topic":"payroll"}]}],"producerGroups":["producers"]}`).OK()
		accessEverywhere(t, site, "spy:yps-secret", http.StatusOK)

		hidden := func(r *harness.Response) {
			t.Helper()
			if body := string(r.Body); strings.Contains(body, "payroll") || strings.Contains(body, "salary") || r.Status >= 500 {
				t.Errorf("%s", r)
			}
		}
		for _, route := range new(handlers.API).Routes() {
			if !route.Listed() || route.Changes || !strings.HasPrefix(route.Path, "/v1/") {
				continue
			}
			if route.Writes() && route.Need != frame.NeedAccount {
				continue
			}
			for _, id := range ids {
				r := spy.Do(route.Method, accessPath(&route, map[string]string{
					"{topic}": "orders", "{group}": "billing", "{broker}": "broker-a", "{id}": id, "{clientId}": "worker", "{producerGroup}": "producers",
				}), nil)
				if route.Path != "/v1/acl/me" {
					hidden(r)
				}
				if !strings.Contains(route.Path, "{id}") {
					break
				}
				if r.Status != http.StatusNotFound && r.Status != http.StatusForbidden {
					t.Errorf("%s", r)
				}
			}
		}
		for _, action := range []string{"ack", "nack", "extend"} {
			r := spy.Post(own+"/"+action, `{"receipts":["`+receipt+`"]}`)
			if hidden(r); r.Status == http.StatusOK {
				r.Has("results.0.ok", false)
			}
		}
		for _, action := range []string{"redrive", "discard"} {
			hidden(spy.Post("/v1/groups/billing/dead-letters/"+action, `{"all":true}`))
		}
		spy.Get("/v1/topics/%25DLQ%25billing/messages").Problem(403, "NO_PERMISSION")
		spy.Get("/v1/topics/orders/queues/0/messages?broker=broker-a&group=other").Problem(403, "NO_PERMISSION")

		site.Get("/v1/groups/billing/lag").OK().Has("deadLetters", 1).Has("inFlight", 1)
		site.Get("/v1/messages/"+ids[2]).OK().Has("state", "scheduled")
		site.Get("/v1/messages/"+ids[3]).OK().Has("state", "prepared")
		site.Get("/v1/groups/billing/members").OK().Has("clientIds.0", "worker")
	}, accessAdmin)
}

func TestAPublisherLearnsAndSettlesOnlyItsOwnMessages(t *testing.T) {
	harness.EachCrash(t, func(t *testing.T, site *harness.Site) {
		owner := accessAccount(t, site, "owner", `,"topicPerms":{"payroll":"PUB"}`)
		spy := accessAccount(t, site, "spy", `,"topicPerms":{"*":"PUB"},"defaultGroupPerm":"SUB"`)
		colleague := accessAccount(t, site, "colleague", `,"topicPerms":{"payroll":"PUB|SUB"}`)
		begin := func(group string) string {
			return owner.Post("/v1/topics/payroll/transactions", `{"body":"salary","checkAfterMs":1,"producerGroup":"`+group+`"}`).OK().Text("id")
		}
		own, shared := begin("own"), begin("shared")
		delayed := owner.Post("/v1/topics/payroll/messages", `{"body":"salary","delayMs":3600000}`).OK().Text("id")
		site.Crash()
		for _, credentials := range []string{"owner:renwo-secret", "spy:yps-secret", "colleague:eugaelloc-secret"} {
			accessEverywhere(t, site, credentials, http.StatusOK)
		}
		harness.Eventually(t, func() error {
			if r := owner.Post("/v1/transactions/"+own+"/resume", nil); r.Status != http.StatusOK {
				return fmt.Errorf("%s", r)
			}
			return nil
		})

		spy.Post("/v1/producer-groups/own/checks?waitMs=200", nil).OK().Has("messages", "[]")
		for _, action := range []string{"commit", "rollback", "resume"} {
			spy.Post("/v1/transactions/"+own+"/"+action, nil).Problem(404, "MESSAGE_NOT_FOUND")
		}
		spy.Delete("/v1/messages/"+delayed).Problem(404, "MESSAGE_NOT_FOUND")
		spy.Get("/v1/topics").OK().Has("topics", "[]")
		spy.Get("/v1/transactions").OK().Has("messages", "[]")
		for _, path := range []string{"/groups", "/stats", "/scheduled", "/queues/0/offsets/max?broker=broker-a"} {
			spy.Get("/v1/topics/payroll"+path).Problem(403, "NO_PERMISSION")
		}

		owner.Post("/v1/producer-groups/own/checks?waitMs=60000", nil).OK().Has("messages.0.body", "salary").Has("messages.0.checks", 1)
		colleague.Post("/v1/producer-groups/shared/checks?waitMs=60000", nil).OK().Has("messages.0.id", shared)
		colleague.Post("/v1/transactions/"+shared+"/rollback", nil).OK()
		site.Get("/v1/messages/"+delayed).OK().Has("state", "scheduled")
		for range 2 {
			owner.Post("/v1/transactions/"+own+"/commit", nil).OK().Has("state", "available")
			owner.Delete("/v1/messages/" + delayed).Want(204)
		}
		spy.Post("/v1/transactions/"+own+"/commit", nil).Problem(404, "MESSAGE_NOT_FOUND")
	}, accessAdmin)
}

func TestAWaitingReadGetsNoDeadLetterOfATopicThatItsGroupHasJustTakenUp(t *testing.T) {
	harness.Each(t, func(t *testing.T, site *harness.Site) {
		spy := accessAccount(t, site, "spy", `,"topicPerms":{"orders":"SUB"},"defaultGroupPerm":"SUB"`)
		site.Post("/v1/topics/payroll/messages?broker=broker-a", `{"body":"salary","queueId":0}`).OK()
		for group, read := range map[string]string{
			"pulled":   "GET /v1/topics/%25DLQ%25pulled/queues/0/messages?broker=broker-a&waitMs=60000",
			"received": "POST /v1/groups/spy/topics/%25DLQ%25received/receive?waitMs=60000",
			"streamed": "GET /v1/groups/spy/topics/%25DLQ%25streamed/stream",
		} {
			site.Put("/v1/groups/"+group+"/topics/orders", nil).OK()
			awaitWaiting(t, site, "pull", false)
			got := make(chan string, 1)
			go func() {
				method, path, _ := strings.Cut(read, " ")
				answer, err := spy.Within(t.Context()).TryStream(method, path, nil)
				if err != nil {
					got <- err.Error()
					return
				}
				defer func() { _ = answer.Body.Close() }()
				body, _ := io.ReadAll(answer.Body)
				got <- string(body)
			}()
			awaitWaiting(t, site, "pull", true)
			site.Post("/v1/groups/"+group+"/topics/payroll/queues/0/send-back?broker=broker-a", `{"offset":0,"dead":true}`).OK()
			if body := <-got; strings.Contains(body, "salary") {
				t.Errorf("%s gave %s", read, body)
			}
		}
	}, accessAdmin)
}

// awaitWaiting waits until a lane of broker-a has a waiting request, or has none.
func awaitWaiting(t *testing.T, site *harness.Site, lane string, some bool) {
	t.Helper()
	harness.Until(t, fmt.Sprintf("waiting in the %s lane is %t", lane, some), func() bool {
		status := site.Get("/v1/brokers/broker-a/status").OK()
		return status.Int(fmt.Sprintf("lanes.%d.waiting", slices.Index(status.Texts("lanes", "lane"), lane))) > 0 == some
	})
}

func TestARequestWithAnUnfinishedBodyLosesTheRightsOfItsAccount(t *testing.T) {
	t.Parallel()
	site := harness.Serve(t, accessAdmin)
	accessAccount(t, site, "former", `,"admin":true`)
	body, upload := io.Pipe()
	request, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, site.NameServers[0].URL+"/v1/topics/orders/messages", body)
	request.SetBasicAuth("former", "remrof-secret")
	status := make(chan string, 1)
	go func() {
		answer, err := http.DefaultClient.Do(request)
		if err != nil {
			status <- err.Error()
			return
		}
		_ = answer.Body.Close()
		status <- answer.Status
	}()
	_, _ = io.WriteString(upload, `{"body":1`)
	awaitWaiting(t, site, "send", true)
	site.Delete("/v1/acl/accounts/former").Want(204)
	_, _ = io.WriteString(upload, `}`)
	_ = upload.Close()
	if got := <-status; got != "401 Unauthorized" {
		t.Errorf("the send got %s", got)
	}
}

func TestAnAccountSeesNoRequestQuestionOrTrafficOfAnothersTopic(t *testing.T) {
	harness.Each(t, func(t *testing.T, site *harness.Site) {
		spy := accessAccount(t, site, "spy", `,"topicPerms":{"payroll":"PUB","orders":"SUB"},"groupPerms":{"billing":"SUB"}`)
		const ask, request = "/v1/topics/payroll/requests?timeoutMs=1", `{"body":"salary","idempotencyKey":"june"}`
		site.Post(ask, request).Problem(504, "REPLY_TIMEOUT")
		spy.Post(ask, request).Problem(409, "IDEMPOTENCY_CONFLICT")
		site.Post(ask, request).Problem(504, "REPLY_TIMEOUT")

		spy.Put("/v1/clients/spy", clientOfOrders).OK()
		site.Post("/v1/groups/billing/topics/payroll/consumer-status?timeoutMs=1", nil).Problem(404, "CONSUMER_NOT_ONLINE")

		site.Post("/v1/topics/payroll/messages?broker=broker-a", `{"body":"salary","queueId":0}`).OK()
		site.Get("/v1/topics/payroll/queues/0/messages?broker=broker-a&group=billing").OK().Has("status", "FOUND")
		site.Get("/v1/brokers/broker-a/stats?group=billing").OK().Has("day.messagesOut", 0)
	}, accessAdmin)
}

func TestDeletingAGroupOpensNoDeadLetterThatCameFromIt(t *testing.T) {
	harness.Each(t, func(t *testing.T, site *harness.Site) {
		spy := accessAccount(t, site, "spy", `,"topicPerms":{"*":"SUB","payroll":"DENY"},"defaultGroupPerm":"SUB"`)
		site.Post("/v1/topics/payroll/messages", `{"body":"salary"}`).OK()
		for _, subscription := range []string{"/v1/groups/first/topics/payroll", "/v1/groups/second/topics/%25DLQ%25first"} {
			receipt := site.Post(subscription+"/receive?waitMs=60000&leaseMs=3600000", nil).OK().Text("messages.0.receipt")
			site.Post(subscription+"/nack", `{"receipts":["`+receipt+`"],"dead":true}`).OK()
		}
		site.Delete("/v1/groups/first").Want(204)
		spy.Get("/v1/topics/%25DLQ%25second/messages").Problem(403, "NO_PERMISSION")
		spy.Get("/v1/groups/second/dead-letters").OK().Has("messages", "[]")
		site.Get("/v1/groups/second/dead-letters").OK().Has("messages.0.body", "salary")
	}, accessAdmin)
}

func TestOnlyItsFullNameGrantsTheReplyTopic(t *testing.T) {
	harness.Each(t, func(t *testing.T, site *harness.Site) {
		const replies = "/v1/topics/DefaultCluster_REPLY_TOPIC/messages"
		id := site.Post(replies, `{"body":"salary"}`).OK().Text("id")
		for key, fields := range map[string]string{"starred": `,"topicPerms":{"*":"SUB","payroll":"DENY"}`, "default": `,"defaultTopicPerm":"SUB"`} {
			spy := accessAccount(t, site, key, fields)
			spy.Get(replies).Problem(403, "NO_PERMISSION", "full name")
			spy.Get("/v1/messages/"+id).Problem(404, "MESSAGE_NOT_FOUND")
		}
		site.Post("/v1/topics/FormerName_REPLY_TOPIC/messages", `{"body":"salary"}`).OK()
		site.As("starred:derrats-secret").Get("/v1/topics/FormerName_REPLY_TOPIC/messages").Problem(403, "NO_PERMISSION", "full name")
		accessAccount(t, site, "auditor", `,"topicPerms":{"DefaultCluster_REPLY_TOPIC":"SUB"}`).Get(replies).OK().Has("messages.0.id", id)
	}, accessAdmin)
}
