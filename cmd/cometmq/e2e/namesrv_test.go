package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/cometmq/cometmq/cmd/cometmq/e2e/harness"
	"github.com/cometmq/cometmq/openapi/wire"
)

func clusterBrokerNames(site *harness.Site) (names []string) {
	for _, b := range site.Brokers {
		names = append(names, b.Name)
	}
	return names
}

func clusterWant(t *testing.T, what string, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Fatalf("%s: got %q, want %q", what, got, want)
	}
}

func TestNameServerRoutes(t *testing.T) {
	harness.Each(t, func(t *testing.T, site *harness.Site) {
		names := clusterBrokerNames(site)
		site.Get("/v1/topics/orders/route").Problem(404, "TOPIC_NOT_EXIST", "orders")
		site.Put("/v1/topics/orders", `{"readQueueNums":3,"writeQueueNums":3}`).OK()
		route := site.Get("/v1/topics/orders/route").OK().Has("queueDatas.0.writeQueueNums", 3).Has("queueDatas.0.perm", 6).
			Has("brokerDatas.0.cluster", "DefaultCluster").Has("brokerDatas.0.brokerAddrs.0", site.Brokers[0].Replicas[0].URL)
		clusterWant(t, "the route's brokers", route.Texts("queueDatas", "brokerName"), names...)
		clusterWant(t, "its zone", site.Get("/v1/topics/orders/route?zone=east").Texts("queueDatas", "brokerName"), names...)
		clusterWant(t, "another zone", site.Get("/v1/topics/orders/route?zone=west").Texts("queueDatas", "brokerName"))

		cluster := site.Get("/v1/cluster").OK().Has("catalogBroker", "broker-a").Has("brokers.0.available", true).Has("brokers.0.replicas.0.role", "master")
		clusterWant(t, "the cluster's brokers", cluster.Texts("brokers", "name"), names...)

		site.Put("/v1/kv/ORDER_TOPIC_CONFIG/orders", `{"value":"broker-a:3"}`).OK()
		if conf := site.Get("/v1/topics/orders/route").Raw("orderTopicConf"); conf != nil {
			t.Fatalf("orderTopicConf is %s while orderMessageEnable is off", conf)
		}
		site.Put("/v1/namesrv/settings", `{"settings":{"orderMessageEnable":true}}`).OK()
		site.Get("/v1/topics/orders/route").Has("orderTopicConf", "broker-a:3")

		site.Post("/v1/brokers/broker-a/filter-servers", `{"address":"filter:30000"}`).OK()
		site.Post("/v1/brokers/broker-z/filter-servers", `{"address":"filter:30000"}`).Problem(404, "BROKER_NOT_EXIST")
		harness.Until(t, "the route shows the filter server", func() bool {
			table := harness.As[wire.TopicRoute](site.Get("/v1/topics/orders/route")).FilterServerTable
			return slices.Equal(table[site.Brokers[0].Replicas[0].URL], []string{"filter:30000"})
		})

		site.Put("/v1/brokers/broker-a/drain", nil).OK().Has("topicCount", 1)
		site.Get("/v1/topics/orders/route").Has("queueDatas.0.perm", 4)
		site.Get("/v1/cluster").Has("brokers.0.drained", true)
		site.Delete("/v1/brokers/broker-a/drain").OK()
		site.Get("/v1/topics/orders/route").Has("queueDatas.0.perm", 6)
		site.Put("/v1/brokers/broker-z/drain", nil).Problem(404, "BROKER_NOT_EXIST")

		first := site.Get("/v1/namesrv/topics?max=1").Has("topics.0", "TBW102")
		clusterWant(t, "the second page", site.Get("/v1/namesrv/topics?cursor="+first.Text("nextCursor")).Texts("topics", ""), "orders")
		site.Delete("/v1/namesrv/topics/orders").OK()
		site.Get("/v1/topics/orders/route").Problem(404, "TOPIC_NOT_EXIST")
		site.Put("/v1/topics/payments", nil).OK()
		site.Get("/v1/topics/orders/route").OK()
		site.Delete("/v1/topics/orders").OK()
		site.Get("/v1/topics/orders/route").Problem(404, "TOPIC_NOT_EXIST")
	}, "zoneName=east")
}

func TestKVSurvivesAKill(t *testing.T) {
	harness.Each(t, func(t *testing.T, site *harness.Site) {
		site.Put("/v1/kv/ns/a%2Fb", `{"value":""}`).OK().Has("key", "a/b")
		site.Put("/v1/kv/ns/gone", `{"value":"1"}`).OK()
		site.Put("/v1/kv/ns/z", `{"value":"<é>"}`).OK()
		site.Put("/v1/kv/ns/z", `{}`).Problem(400, "INVALID_PARAMETER", "value")
		site.Delete("/v1/kv/ns/gone").OK()
		site.Delete("/v1/kv/ns/gone").OK()

		site.NameServers[0].Kill().Start()
		site.Get("/v1/kv/ns/z").Has("value", "<é>")
		site.Get("/v1/kv/ns/gone").Problem(404, "QUERY_NOT_FOUND")
		clusterWant(t, "keys", site.Get("/v1/kv/ns").Texts("entries", "key"), "a/b", "z")
		clusterWant(t, "keys of another namespace", site.Get("/v1/kv/other").Texts("entries", "key"))
	})
}

func TestRegistrationsExpireAndACleanStopUnregisters(t *testing.T) {
	t.Parallel()
	nameServer := harness.NewProcess(t, "namesrv").Set("scanNotActiveBrokerInterval=100").Launch().WaitAlive()
	registered := func() []string { return nameServer.Get("/v1/cluster").Texts("brokers", "name") }
	broker := harness.NewProcess(t, "broker", "--namesrv", nameServer.URL).Start()
	clusterWant(t, "after the start", registered(), "broker-a")
	broker.Get("/v1/cluster").Problem(404, "PATH_NOT_FOUND", "name server")
	broker.Stop()
	harness.Until(t, "it has unregistered, long before it would expire", func() bool { return len(registered()) == 0 })

	const registrations, address = "/v1/namesrv/registrations", "http://127.0.0.1:0"
	report := wire.BrokerReport{Cluster: "c", BrokerName: "x", Address: address, ReplicaID: 2, Role: wire.RoleMaster, DataVersion: "v1"}
	nameServer.Post(registrations, wire.BrokerRegistration{BrokerReport: report, TopicTable: &wire.TopicTable{}}).Has("brokerId", 0).Has("masterAddress", address)
	nameServer.Get(registrations+"/x/data-version?dataVersion=v1").Has("changed", false)
	nameServer.Get(registrations+"/x/data-version?dataVersion=v2").Has("changed", true)
	nameServer.Delete(registrations + "/x?address=" + address).OK()
	clusterWant(t, "after unregistering", registered())

	nameServer.Post(registrations, wire.BrokerRegistration{BrokerReport: report}).OK()
	clusterWant(t, "after registering again", registered(), "x")
	nameServer.Put("/v1/namesrv/settings", `{"settings":{"brokerChannelExpiredTime":2000}}`).OK()
	harness.Until(t, "it has expired", func() bool { return len(registered()) == 0 })
}

func TestProcessesStartInAnyOrderAndSayWhatTheyWaitFor(t *testing.T) {
	t.Parallel()
	nameServer := harness.NewProcess(t, "namesrv")
	addresses := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprintf(w, "%s;\n", nameServer.Address)
	}))
	defer addresses.Close()
	b := harness.NewProcess(t, "broker", "--name", "broker-b").Set("addressServerUrl=" + addresses.URL).Launch()
	awaitUnready(t, b, "a name server ("+nameServer.URL)
	awaitUnready(t, nameServer.Launch(), "the catalog's broker, broker-a")
	awaitUnready(t, b, "the catalog's broker, broker-a")

	harness.NewProcess(t, "broker", "--namesrv", nameServer.Address).Start()
	b.WaitReady()
	nameServer.WaitReady().Post("/v1/topics/orders/messages", `{"body":1}`).OK()
	clusterWant(t, "an auto-created topic's brokers", nameServer.Get("/v1/topics/orders").Texts("brokers", ""), "broker-a", "broker-b")
}

func TestMisconfiguredBrokersAreRefusedWithTheCause(t *testing.T) {
	t.Parallel()
	site := harness.Cluster(t, harness.Layout{})
	site.Post("/v1/namesrv/registrations", `{}`).Problem(401, "UNAUTHENTICATED", "clusterSecret")
	site.Brokers[0].Replicas[0].Get("/v1/peer/catalog?since=0.0").Problem(401, "UNAUTHENTICATED")

	const secret = "clusterSecret=the-secret-of-this-test-cluster"
	for cause, settings := range map[string][]string{
		"same clusterSecret": {"brokerName=broker-b", "clusterSecret=another-secret"},
		"catalogBroker is":   {"brokerName=broker-b", "catalogBroker=broker-b", secret},
	} {
		broker := harness.NewProcess(t, "broker", "--namesrv", site.URL).Set(settings...).Launch()
		awaitUnready(t, broker, cause)
		broker.Kill()
	}
	clusterWant(t, "brokers", site.Get("/v1/cluster").Texts("brokers", "name"), "broker-a")

	for _, command := range []string{"namesrv", "broker"} {
		p := harness.NewProcess(t, command).Set("adminAccount=root:a-long-enough-secret").Launch()
		if code := p.Wait(); code != 1 || !strings.Contains(p.Log(), "clusterSecret") {
			t.Fatalf("%s with access control and no cluster secret exited with %d: %s", command, code, p.Log())
		}
	}
}
