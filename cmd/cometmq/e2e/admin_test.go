package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/cometmq/cometmq/cmd/cometmq/e2e/harness"
	"github.com/cometmq/cometmq/openapi/wire"
)

const opsOneQueue = `{"readQueueNums":1,"writeQueueNums":1}`

func opsFill(site *harness.Site, topic string, count int) {
	for i := range count {
		site.Post("/v1/topics/"+topic+"/messages", fmt.Sprintf(`{"body":%d,"tag":"paid"}`, i)).OK()
	}
}

func opsConsume(t *testing.T, site *harness.Site, group, topic string, count int) {
	t.Helper()
	harness.Until(t, "the messages are received", func() bool {
		count -= site.Post(fmt.Sprintf("/v1/groups/%s/topics/%s/receive?autoAck=true&max=%d", group, topic, count), nil).Len("messages")
		return count == 0
	})
}

// opsFillEvenly makes a topic with one queue on each broker, and count messages in each.
func opsFillEvenly(site *harness.Site, topic string, count int) {
	site.Put("/v1/topics/"+topic, opsOneQueue).OK()
	for _, broker := range site.Brokers {
		for range count {
			broker.Replicas[0].Patient().Post("/v1/topics/"+topic+"/messages", `{"body":1,"tag":"paid"}`).Has("broker", broker.Name)
		}
	}
}

func opsCommit(site *harness.Site, group, topic string, offset int) {
	for _, broker := range site.Brokers {
		site.Put(fmt.Sprintf("/v1/groups/%s/topics/%s/queues/0/offset?broker=%s", group, topic, broker.Name), wire.Offset{Offset: int64(offset)}).OK()
	}
}

func TestQueueStatsEntriesAndTimes(t *testing.T) {
	harness.Each(t, func(t *testing.T, site *harness.Site) {
		opsFillEvenly(site, "orders", 3)
		const queue, on = "/v1/topics/orders/queues/0", "?broker=broker-a"
		storedAt := site.Get(queue+"/messages"+on).Texts("messages", "storedAt")

		stats := site.Get("/v1/topics/orders/stats").Has("messages", 3*len(site.Brokers))
		stats.Has("queues.0.broker", "broker-a").Has("queues.0.maxOffset", 3).Has("queues.0.oldestAt", storedAt[0]).Has("queues.0.newestAt", storedAt[2])
		site.Get(queue+"/earliest-time"+on).Has("storedAt", storedAt[0])

		entries := harness.As[wire.QueueEntryList](site.Get(queue + "/entries" + on + "&offset=1&max=1000"))
		if e := entries.Entries; len(e) != 2 || entries.NextOffset != 3 || e[0].Offset != 1 || e[0].TagHash == 0 || e[1].Position < e[0].Position+e[0].SizeBytes {
			t.Fatalf("the entries are %+v", entries)
		}
		site.Get(queue+"/entries"+on+"&max=1").Has("nextOffset", 1)
		site.Get(queue+"/entries"+on+"&offset=9").Has("entries", "[]").Has("nextOffset", 3)

		opsCommit(site, "billing", "orders", 2)
		spans := site.Get("/v1/groups/billing/topics/orders/time-span").Has("queues.0.lastConsumedAt", storedAt[1])
		if spans.Len("queues") != len(site.Brokers) || stats.Len("queues") != len(site.Brokers) {
			t.Fatalf("a broker is missing from %s or %s", spans, stats)
		}
		harness.Until(t, "the waiting message ages", func() bool {
			return site.Get("/v1/groups/billing/topics/orders/time-span").Int("queues.0.oldestAgeMs") > 0
		})
		opsCommit(site, "billing", "orders", 3)
		site.Get("/v1/groups/billing/topics/orders/time-span").Has("queues.0.oldestAgeMs", 0)

		site.Put("/v1/topics/empty", opsOneQueue).OK()
		if empty := site.Get("/v1/topics/empty/queues/0/earliest-time" + on).OK(); empty.Raw("storedAt") != nil {
			t.Fatalf("got %s", empty)
		}
		site.Get("/v1/topics/empty/queues/1/entries"+on).Problem(404, "QUEUE_NOT_EXIST")
		site.Get("/v1/topics/missing/stats").Problem(404, "TOPIC_NOT_EXIST")
		site.Get("/v1/groups/missing/topics/orders/time-span").Problem(404, "SUBSCRIPTION_GROUP_NOT_EXIST")
	})
}

func TestAllOffsetsAndAllLagOfABroker(t *testing.T) {
	harness.Each(t, func(t *testing.T, site *harness.Site) {
		opsFillEvenly(site, "orders", 3)
		opsFillEvenly(site, "orders-2", 1)
		opsCommit(site, "a", "orders", 2)
		opsCommit(site, "a", "orders-2", 1)
		opsCommit(site, "a-b", "orders", 1)
		var got []string
		for cursor, more := "", true; more; more = cursor != "" {
			page := harness.As[wire.GroupOffsetList](site.Get("/v1/brokers/broker-a/offsets?max=1&cursor=" + cursor))
			for _, o := range page.Offsets {
				got = append(got, fmt.Sprint(o.Group, " ", o.Topic, " ", o.Offset))
			}
			cursor = page.NextCursor
		}
		if want := []string{"a orders 2", "a orders-2 1", "a-b orders 1"}; !slices.Equal(got, want) {
			t.Fatalf("got %v", got)
		}
		first := site.Get("/v1/brokers/broker-a/lag?max=1").Has("groups.0.group", "a").Has("groups.0.lag", 1)
		site.Get("/v1/brokers/broker-a/lag?cursor="+first.Text("nextCursor")).Has("groups.0.group", "a-b").Has("groups.0.lag", 2)
	})
}

func TestCorrectionOffsetsLeaveExcludedGroupsAlone(t *testing.T) {
	harness.Each(t, func(t *testing.T, site *harness.Site) {
		opsFillEvenly(site, "orders", 3)
		for offset, group := range []string{"slow", "middling", "quick"} {
			opsCommit(site, group, "orders", offset+1)
		}
		const path = "/v1/topics/orders/correction-offsets"
		site.Get(path+"?excludeGroup=slow&compareGroup=slow").Has("queues.0.offset", 2).Has("queues.0.compareGroupBehind", true)
		site.Get(path+"?excludeGroup=slow&excludeGroup=middling&compareGroup=quick").Has("queues.0.offset", 3).Has("queues.0.compareGroupBehind", false)
		if all := site.Get(path).Has("queues.0.offset", 1); all.Len("queues") != len(site.Brokers) {
			t.Fatalf("got %s", all)
		}
	})
}

func TestCloneOffsetsCopiesOneTopicOrAll(t *testing.T) {
	harness.Each(t, func(t *testing.T, site *harness.Site) {
		for _, topic := range []string{"orders", "refunds"} {
			opsFillEvenly(site, topic, 3)
			opsCommit(site, "old", topic, 2)
		}
		brokers := len(site.Brokers)
		clone := func(to, body string, wantOffsets int) *harness.Response {
			t.Helper()
			r := site.Post("/v1/groups/"+to+"/clone-offsets", body)
			if r.OK().Len("offsets") != wantOffsets*brokers {
				t.Fatalf("%s gave %s", body, r)
			}
			return r
		}
		clone("one", `{"fromGroup":"old","topic":"orders"}`, 1)
		site.Post("/v1/groups/one/topics/orders/receive", nil).Has("messages.0.queueOffset", 2)
		clone("all", `{"fromGroup":"old"}`, 2)
		site.Get("/v1/groups/all/lag").Has("lag", 2*brokers)

		site.Put("/v1/clients/worker", `{"groups":[{"name":"old","subscriptions":[{"topic":"orders"}]}]}`).OK()
		clone("live", `{"fromGroup":"old"}`, 1).Has("skippedTopics", `["refunds"]`)
		clone("live", `{"fromGroup":"old","offline":true}`, 2).Has("skippedTopics", "[]")

		site.Post("/v1/groups/old/clone-offsets", `{"fromGroup":"old"}`).Problem(400, "INVALID_PARAMETER")
		site.Post("/v1/groups/never/clone-offsets", `{"fromGroup":"missing"}`).Problem(404, "SUBSCRIPTION_GROUP_NOT_EXIST")
		site.Get("/v1/groups/never").Want(http.StatusNotFound)
	})
}

func TestBrokerStatus(t *testing.T) {
	harness.Each(t, func(t *testing.T, site *harness.Site) {
		opsFillEvenly(site, "orders", 2)
		for _, broker := range site.Brokers {
			s := harness.As[wire.BrokerStatus](site.Get("/v1/brokers/" + broker.Name + "/status"))
			if s.Broker != broker.Name || !s.Master || s.Topics != 1 || s.MessagesIn != 2 || s.Log.EndPosition == 0 ||
				s.Disk.FreeBytes <= 0 || s.Disk.TotalBytes < s.Disk.FreeBytes || len(s.Lanes) != 9 || s.Version == "" {
				t.Errorf("got %+v", s)
			}
		}
		site.Get("/v1/brokers/broker-z/status").Problem(404, "BROKER_NOT_EXIST")
	})
}

func TestCleaningDropsOnlyWhatHasExpiredOrHasNoTopic(t *testing.T) {
	harness.Each(t, func(t *testing.T, site *harness.Site) {
		site.Put("/v1/topics/orders", `{"readQueueNums":1,"writeQueueNums":1,"brokers":["broker-a"]}`).OK()
		for range 5 {
			site.Post("/v1/topics/orders/messages/raw", strings.Repeat("x", 600<<10)).OK()
		}
		opsConsume(t, site, "billing", "orders", 1)
		for _, clean := range []string{"clean-expired-queues", "clean-unused-topics"} {
			site.Post("/v1/brokers/broker-a/"+clean, nil).Has("queues", 0).Has("messages", 0)
		}
		site.Get("/v1/topics/orders/stats").Has("messages", 5)

		site.Put(opsBrokerSettings, `{"settings":{"fileReservedTime":"1s"}}`).OK()
		harness.Until(t, "old messages are dropped", func() bool {
			site.Post("/v1/brokers/broker-a/clean-expired-queues", nil).OK()
			return site.Get("/v1/topics/orders/stats").Int("queues.0.minOffset") >= 2
		})
		harness.Until(t, "the loss is counted", func() bool {
			expired, _ := opsMetric("cometmq_expired_unread_messages{", site.Brokers[0].Replicas[0].Client)
			return expired > 0
		})
	}, "mappedFileSizeCommitLog=1MiB")
}

func TestAGroupThatReadsTooFarBehindIsPaused(t *testing.T) {
	harness.Each(t, func(t *testing.T, site *harness.Site) {
		last := site.Brokers[len(site.Brokers)-1].Name
		site.Put("/v1/topics/orders", fmt.Sprintf(`{"readQueueNums":1,"writeQueueNums":1,"brokers":[%q]}`, last)).OK()
		site.Put("/v1/groups/slow/topics/orders", `{}`).OK()
		for range 4 {
			site.Post("/v1/topics/orders/messages/raw", strings.Repeat("x", 200<<10)).OK()
		}
		// This group keeps up, although one message stays unacked.
		site.Post("/v1/groups/keen/topics/orders/receive?leaseMs=600000", nil).Has("messages.0.queueOffset", 0)
		opsConsume(t, site, "keen", "orders", 3)
		site.Get("/v1/groups/slow").Has("consumeEnable", true)

		site.Put("/v1/brokers/"+last+"/settings", `{"settings":{"disableConsumeIfConsumerReadSlowly":true}}`).OK()
		harness.Until(t, "the slow group is paused", func() bool { return site.Get("/v1/groups/slow").Text("consumeEnable") == "false" })
		site.Get("/v1/groups/keen").Has("consumeEnable", true)
	}, "consumerFallbehindThreshold=512KiB", "consumerFallbehindCheckIntervalMs=100")
}
