package e2e

import (
	"fmt"
	"net/http"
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
		accessAccount(t, site, "auditor", `,"topicPerms":{"DefaultCluster_REPLY_TOPIC":"SUB"}`).Get(replies).OK().Has("messages.0.id", id)
	}, accessAdmin)
}
