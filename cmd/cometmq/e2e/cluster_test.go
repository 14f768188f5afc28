package e2e

import (
	"bufio"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cometmq/cometmq/cmd/cometmq/e2e/harness"
	"github.com/cometmq/cometmq/openapi/wire"
)

const (
	clusterSend    = "/v1/topics/orders/messages"
	clusterBilling = "/v1/groups/billing/topics/orders"
)

func clusterKeyed(key string) string { return fmt.Sprintf(`{"body":1,"shardingKey":%q}`, key) }

// clusterKeys sends keyed messages until it has a key of each broker.
func clusterKeys(site *harness.Site) map[string]string {
	keys := map[string]string{}
	for i := 0; len(keys) < len(site.Brokers); i++ {
		key := fmt.Sprint("key-", i)
		keys[site.Post(clusterSend, clusterKeyed(key)).OK().Text("broker")] = key
	}
	return keys
}

// clusterConsume receives and acks until the group has no lag, and returns the ids.
func clusterConsume(t *testing.T, client *harness.Client) (ids []string) {
	t.Helper()
	harness.Until(t, "the group has no lag", func() bool {
		received := client.Post(clusterBilling+"/receive?max=100&leaseMs=600000", nil).OK()
		if ids = append(ids, received.Texts("messages", "id")...); received.Len("messages") > 0 {
			client.Post(clusterBilling+"/ack", map[string]any{"receipts": received.Texts("messages", "receipt")}).OK()
			return false
		}
		lag := client.Get("/v1/groups/billing/lag").OK()
		return lag.Int("lag") == 0 && lag.Raw("missingBrokers") == nil
	})
	return ids
}

func clusterAwaitDown(t *testing.T, client *harness.Client, name string) {
	t.Helper()
	harness.Until(t, name+" is seen to be down", func() bool {
		return !slices.ContainsFunc(harness.As[wire.ClusterInfo](client.Get("/v1/cluster")).Brokers, func(b wire.ClusterBroker) bool {
			return b.Name == name && b.Available
		})
	})
}

func TestNoCallNeedsTheSameNameServer(t *testing.T) {
	t.Parallel()
	site := harness.Cluster(t, harness.Layout{NameServers: 2, Brokers: 2})
	one, other := site.NameServers[0], site.NameServers[1]

	id := one.Post(clusterSend, `{"body":1}`).OK().Text("id")
	clusterWant(t, "an auto-created topic's brokers", other.Get("/v1/topics/orders").Texts("brokers", ""), "broker-a", "broker-b")
	receipt := one.Post(clusterBilling+"/receive?leaseMs=600000", nil).Has("messages.0.id", id).Text("messages.0.receipt")
	other.Post(clusterBilling+"/extend", fmt.Sprintf(`{"receipts":[%q],"leaseMs":900000}`, receipt)).Has("results.0.ok", true)
	one.Post(clusterBilling+"/ack/"+receipt, nil).OK()
	other.Get("/v1/groups/billing/lag").Has("lag", 0)

	one.Put("/v1/topics/only-b", `{"brokers":["broker-b"]}`).OK()
	other.Post("/v1/topics/only-b/messages", `{"body":1,"queueId":2}`).Has("broker", "broker-b")
	other.Get("/v1/topics/only-b/queues/2/offsets/max").Has("offset", 1)
	other.Get("/v1/topics/orders/queues/2/offsets/max").Problem(400, "INVALID_PARAMETER", "broker=")
	one.Put("/v1/topics/only-b", `{"perm":4}`).OK()
	other.Post("/v1/topics/only-b/messages", `{"body":1}`).Problem(403, "NO_PERMISSION")

	keys := clusterKeys(site)
	clusterConsume(t, other.Client)
	for broker, key := range keys {
		polled := make(chan *harness.Response, 1)
		go func() {
			r, err := other.Try(http.MethodPost, clusterBilling+"/receive?waitMs=50000&autoAck=true", nil)
			if err != nil {
				t.Error(err)
			}
			polled <- r
		}()
		// Enough round trips for the poll to have parked, as a rule. It must be answered either way.
		for range 20 {
			other.Get("/v1/groups/billing/lag").Has("lag", 0)
		}
		id := one.Post(clusterSend, clusterKeyed(key)).Has("broker", broker).Text("id")
		if r := <-polled; r != nil {
			r.Has("messages.0.id", id)
		}
	}
}

func TestAKilledNameServerRelearnsItsRoutes(t *testing.T) {
	t.Parallel()
	site := harness.Cluster(t, harness.Layout{NameServers: 2, Brokers: 2}, "registerNameServerPeriod=3600000")
	one, other := site.NameServers[0], site.NameServers[1]
	keys := clusterKeys(site)

	one.Kill()
	other.Post(clusterSend, `{"body":1}`).OK()
	other.Put("/v1/topics/made-meanwhile", nil).OK()
	one.Launch()
	site.WaitReady()
	clusterWant(t, "route", one.Get("/v1/topics/made-meanwhile/route").Texts("queueDatas", "brokerName"), "broker-a", "broker-b")
	for broker, key := range keys {
		one.Post(clusterSend, clusterKeyed(key)).Has("broker", broker)
	}
}

func TestMessagesFlowRoundAKilledBrokerAndKeysStay(t *testing.T) {
	t.Parallel()
	for dead, alive := range []int{1, 0} {
		t.Run([]string{"the catalog's", "another"}[dead], func(t *testing.T) {
			site := harness.Cluster(t, harness.Layout{Brokers: 2}, "masterWaitMs=0")
			deadName, aliveName := site.Brokers[dead].Name, site.Brokers[alive].Name
			keys := clusterKeys(site)
			clusterConsume(t, site.Client)
			sent := []string{site.Post(clusterSend, clusterKeyed(keys[deadName])).Text("id")}

			site.Brokers[dead].Replicas[0].Kill()
			clusterAwaitDown(t, site.Client, deadName)
			duringOutage := func() {
				for range 4 {
					sent = append(sent, site.Post(clusterSend, `{"body":1}`).Has("broker", aliveName).Text("id"))
				}
				sent = append(sent, site.Post(clusterSend, clusterKeyed(keys[aliveName])).Has("broker", aliveName).Text("id"))
				site.Post(clusterSend, clusterKeyed(keys[deadName])).Problem(503, "MASTER_NOT_AVAILABLE", deadName)
				site.Get("/v1/messages/"+sent[0]).Problem(503, "MASTER_NOT_AVAILABLE")
				site.Post(clusterBilling+"/reset", `{"to":"earliest"}`).Problem(503, "MASTER_NOT_AVAILABLE")
				site.Get("/v1/topics/orders").OK()
				for _, merged := range []string{"/v1/groups/billing/lag", clusterSend} {
					clusterWant(t, merged, site.Get(merged).OK().Texts("missingBrokers", ""), deadName)
				}
			}
			duringOutage()
			if dead == 0 {
				site.Put("/v1/topics/new", nil).Problem(503, "MASTER_NOT_AVAILABLE")
				// Even with no memory of the catalog, both come back without its broker.
				site.NameServers[0].Kill().Launch()
				site.Brokers[alive].Replicas[0].Kill().Launch()
				site.WaitReady()
				duringOutage()
			} else {
				site.Put("/v1/topics/new", nil).OK()
			}

			site.Brokers[dead].Replicas[0].Launch()
			site.WaitReady()
			sent = append(sent, site.Post(clusterSend, clusterKeyed(keys[deadName])).Has("broker", deadName).Text("id"))
			site.Put("/v1/topics/new", nil).OK()
			clusterWant(t, "a new topic's brokers", site.Get("/v1/topics/new/route").Texts("queueDatas", "brokerName"), "broker-a", "broker-b")
			clusterWant(t, "messages", slices.Sorted(slices.Values(clusterConsume(t, site.Client))), slices.Sorted(slices.Values(sent))...)
		})
	}
}

func TestABrokerIsAddedAndAnotherDrainedAndRemoved(t *testing.T) {
	t.Parallel()
	site := harness.Cluster(t, harness.Layout{Brokers: 2})
	clusterKeys(site)
	clusterConsume(t, site.Client)

	site.LaunchBroker(1)
	site.WaitReady()
	clusterWant(t, "an old topic", site.Get("/v1/topics/orders").Texts("brokers", ""), "broker-a", "broker-b")
	clusterWant(t, "a new topic", site.Put("/v1/topics/new", nil).Texts("brokers", ""), "broker-a", "broker-b", "broker-c")
	site.Put("/v1/topics/orders", `{"brokers":["broker-a","broker-b","broker-c"]}`).OK()
	keys := clusterKeys(site)
	last := site.Post(clusterSend, clusterKeyed(keys["broker-b"])).Has("broker", "broker-b").Text("id")

	site.Put("/v1/brokers/broker-b/drain", nil).OK()
	for range 6 {
		if site.Post(clusterSend, `{"body":1}`).OK().Text("broker") == "broker-b" {
			t.Fatal("a send without a key went to the drained broker")
		}
	}
	clusterWant(t, "a topic made while draining", site.Put("/v1/topics/newer", nil).Texts("brokers", ""), "broker-a", "broker-c")
	site.Delete("/v1/brokers/broker-b/topics").Problem(409, "ILLEGAL_OPERATION", "broker-b")
	if !slices.Contains(clusterConsume(t, site.Client), last) {
		t.Fatal("the drained broker's message was not delivered")
	}
	site.Delete("/v1/brokers/broker-b/topics").OK()

	site.Brokers[1].Replicas[0].Stop()
	clusterAwaitDown(t, site.Client, "broker-b")
	id := site.Post(clusterSend, clusterKeyed(keys["broker-b"])).OK().Text("id")
	clusterWant(t, "messages after the removal", clusterConsume(t, site.Client), id)
	clusterWant(t, "route", site.Get("/v1/topics/orders/route").Texts("queueDatas", "brokerName"), "broker-a", "broker-c")
}

func TestClusterPage(t *testing.T) {
	t.Parallel()
	harness.RunPage(t, harness.Cluster(t, harness.Layout{Brokers: 2}), "docs/cluster.md")
}

func TestTheCatalogAndAnOpenStreamFollowAFailover(t *testing.T) {
	t.Parallel()
	site := harness.Cluster(t, harness.Layout{Replicas: 3})
	other := site.LaunchBroker(1).Replicas[0]
	site.WaitReady()
	untilKnown(t, site.Client, http.MethodPut, "/v1/topics/orders", `{}`).OK()
	untilKnown(t, site.Client, http.MethodPut, clusterBilling, `{}`).OK()
	stream, err := site.Within(t.Context()).TryStream(http.MethodGet, clusterBilling+"/stream", nil)
	if err != nil || stream.StatusCode != http.StatusOK {
		t.Fatal(stream, err)
	}
	defer func() { _ = stream.Body.Close() }()
	defer time.AfterFunc(2*harness.Patience, func() { _ = stream.Body.Close() }).Stop()

	old := site.Master(site.Brokers[0]).Kill()
	site.Master(site.Brokers[0])
	// Straight at broker-b, which has to find the catalog's new master by itself.
	untilKnown(t, other.Client, http.MethodPut, "/v1/topics/made-later", `{}`).OK()
	untilKnown(t, site.Client, http.MethodPost, "/v1/topics/made-later/messages", `{"body":1,"idempotencyKey":"k"}`).OK()

	var id string
	for i := 0; id == ""; i++ {
		sent := untilKnown(t, site.Client, http.MethodPost, clusterSend, fmt.Sprintf(`{"body":1,"idempotencyKey":"%d"}`, i)).OK()
		if sent.Text("broker") == "broker-a" {
			id = sent.Text("id")
		}
	}
	for lines := bufio.NewScanner(stream.Body); !strings.Contains(lines.Text(), id); {
		if !lines.Scan() {
			t.Fatalf("the stream ended without the new master's message: %v", lines.Err())
		}
	}
	harness.Until(t, "the cluster shows the old master offline and behind", func() bool {
		return slices.ContainsFunc(harness.As[wire.ClusterInfo](site.Get("/v1/cluster")).Brokers[0].Replicas, func(r wire.ClusterReplica) bool {
			return r.Address == old.URL && !r.Online && r.Role == wire.RoleFollower && r.ReplicationLag > 0
		})
	})
}
