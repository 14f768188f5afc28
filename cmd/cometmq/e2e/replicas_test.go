package e2e

import (
	"fmt"
	"net/http"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/cometmq/cometmq/cmd/cometmq/e2e/harness"
	"github.com/cometmq/cometmq/openapi/wire"
)

const replicasPath = "/v1/brokers/broker-a/replicas"

// replicasSettled waits until the master has these voters, all caught up, and no learner due a vote.
func replicasSettled(t *testing.T, client *harness.Client, voters ...int) (set wire.ReplicaSet) {
	t.Helper()
	harness.Eventually(t, func() error {
		r := client.Get(replicasPath)
		if r.Status != http.StatusOK {
			return fmt.Errorf("%s", r)
		}
		var settled []int
		set = harness.As[wire.ReplicaSet](r)
		for _, x := range set.Replicas {
			if x.Promoting || x.Progress == nil || !x.Progress.Online || x.Progress.ReplicationLag > 0 {
				return fmt.Errorf("replica %d is not there yet: %s", x.ID, r)
			}
			if x.Role != wire.RoleLearner {
				settled = append(settled, x.ID)
			}
		}
		if !slices.Equal(settled, voters) {
			return fmt.Errorf("the voters are not %v: %s", voters, r)
		}
		return nil
	})
	return set
}

// replicasPost repeats a request that is safe to repeat until no election comes between.
func replicasSend(t *testing.T, client *harness.Client, body string) {
	t.Helper()
	message := map[string]any{"body": body, "queueId": 0, "idempotencyKey": fmt.Sprintf("%.40s", body)}
	untilKnown(t, client, http.MethodPost, "/v1/topics/orders/messages", message).OK()
}

// replicasHold waits until queue 0 ends with these bodies. A replica that has been ready reads its own copy.
func replicasHold(t *testing.T, p *harness.Process, bodies ...string) {
	t.Helper()
	harness.Eventually(t, func() error {
		r := p.Get("/v1/topics/orders/queues/0/messages?max=1000")
		if r.Status != http.StatusOK {
			return fmt.Errorf("%s: %s", p.Name, r)
		}
		if got := r.Texts("messages", "body"); !slices.Equal(got[max(0, len(got)-len(bodies)):], bodies) {
			return fmt.Errorf("%s has %.20q", p.Name, got)
		}
		return nil
	})
}

func TestASingleNodeGrowsToThreeReplicasWhileServing(t *testing.T) {
	t.Parallel()
	site := harness.Serve(t)
	client := site.Client
	replicasSend(t, client, "alone")
	site.Get(replicasPath).OK().Has("masterId", 1).Has("replicas.0.role", "master")
	site.Delete(replicasPath+"/1").Problem(409, "ILLEGAL_OPERATION", "only voter")
	site.Post("/v1/brokers/broker-a/hand-over", nil).Problem(409, "ILLEGAL_OPERATION", "no other voter")
	site.Post(replicasPath+"/7/promote", nil).Problem(404, "BROKER_NOT_EXIST", "7")
	site.Post(replicasPath, `{"id":2,"address":"ftp://127.0.0.1"}`).Problem(400, "INVALID_PARAMETER", "address")
	site.Post(replicasPath, `{"id":0,"address":"127.0.0.1:1"}`).Problem(400, "INVALID_PARAMETER", "id")

	newcomer := func(id int) *harness.Process {
		return harness.NewProcess(t, "broker", "--id", strconv.Itoa(id), "--namesrv", site.URL)
	}
	second, third := newcomer(2), newcomer(3)
	// The call does not wait for the process to have started; the master does.
	untilKnown(t, client, http.MethodPost, replicasPath, wire.AddReplicaRequest{ID: 2, Address: second.Launch().URL}).OK()
	awaitUnready(t, third.Launch().WaitAlive(), "is not a member")
	untilKnown(t, client, http.MethodPost, replicasPath, wire.AddReplicaRequest{ID: 4, Address: third.URL}).Problem(409, "ILLEGAL_OPERATION", "--id 3, not 4")
	untilKnown(t, client, http.MethodPost, replicasPath, wire.AddReplicaRequest{ID: 3, Address: third.URL, Learner: true}).OK()
	replicasSend(t, client, "growing")
	if set := replicasSettled(t, client, 1, 2); set.Replicas[2].Role != wire.RoleLearner {
		t.Errorf("replica 3 is a %s", set.Replicas[2].Role)
	}
	second.WaitReady()
	replicasHold(t, third.WaitReady(), "alone", "growing")
	untilKnown(t, client, http.MethodPost, replicasPath+"/3/promote", nil).OK()
	replicasSettled(t, client, 1, 2, 3)

	// The newcomers register with the node, and so can place a new topic when one of them is master.
	harness.Eventually(t, func() error {
		site.Post("/v1/brokers/broker-a/hand-over", wire.HandOverRequest{To: 2})
		if r := site.Get("/v1/cluster"); r.Status != http.StatusOK || harness.As[wire.ClusterInfo](r).Brokers[0].BrokerAddrs["0"] != second.URL {
			return fmt.Errorf("%s", r)
		}
		return nil
	})
	untilKnown(t, client, http.MethodPost, "/v1/topics/later/messages", `{"body":1,"idempotencyKey":"k"}`).OK()
	for _, stranger := range [][]string{{"--name", "broker-b", "--id", "2"}, {"--id", "1"}} {
		p := harness.NewProcess(t, "broker", append(stranger, "--namesrv", site.URL)...).Launch()
		harness.Until(t, "another broker is refused", func() bool { return strings.Contains(p.Log(), "takes no other") })
	}

	site.Brokers[0].Replicas[0].Kill()
	replicasSend(t, second.Client, "without the first")
	replicasHold(t, second, "alone", "growing", "without the first")
	replicasHold(t, third, "alone", "growing", "without the first")
}

func TestMasterIsHandedOverAndRemovedThroughTheGateway(t *testing.T) {
	t.Parallel()
	site := harness.Cluster(t, harness.Layout{Replicas: 3})
	broker := site.Brokers[0]
	replicasSend(t, site.Client, "before")
	replicasSettled(t, site.Client, 1, 2, 3)
	harness.Eventually(t, func() error {
		r := site.Post("/v1/brokers/broker-a/hand-over", wire.HandOverRequest{To: 3})
		if r.Status != http.StatusOK || r.Int("masterId") != 3 {
			return fmt.Errorf("%s", r)
		}
		return nil
	})
	for i, p := range broker.Replicas {
		replicasSend(t, p.Client, fmt.Sprint("through ", i+1))
		site.Get(fmt.Sprint(replicasPath, "?brokerId=", i+1)).OK().Has("reportedBy", i+1)
	}
	harness.Eventually(t, func() error {
		info := harness.As[wire.ClusterInfo](site.Get("/v1/cluster").OK()).Brokers[0]
		var roles []string
		for _, x := range info.Replicas {
			if x.Term == info.Term && x.Term > 1 && x.ReplicationLag == 0 {
				roles = append(roles, x.Role)
			}
		}
		if slices.Sort(roles); !slices.Equal(roles, []string{"follower", "follower", "master"}) {
			return fmt.Errorf("the cluster shows %+v", info)
		}
		return nil
	})

	harness.Until(t, "replica 3 is removed", func() bool { return site.Delete(replicasPath+"/3").Status == http.StatusNoContent })
	awaitUnready(t, broker.Replicas[2], "is not a member")
	replicasSettled(t, site.Client, 1, 2)
	broker.Replicas[2].Stop()
	replicasSend(t, site.Client, "after")
	replicasHold(t, broker.Replicas[0], "before", "through 1", "through 2", "through 3", "after")
}

func TestACleanStopHandsOverFirst(t *testing.T) {
	t.Parallel()
	site := harness.Cluster(t, harness.Layout{Replicas: 3})
	replicasSettled(t, site.Client, 1, 2, 3)
	harness.Until(t, "a master hands over as it stops", func() bool {
		master := site.Master(site.Brokers[0])
		before := len(master.Log())
		handedOver := strings.Contains(master.Stop().Log()[before:], "handed the master's role over")
		master.Launch()
		site.WaitReady()
		return handedOver
	})
	replicasSend(t, site.Client, "served")
}

func TestAReceiptFromBeforeAFailoverAcksAfterIt(t *testing.T) {
	t.Parallel()
	site := harness.Cluster(t, harness.Layout{Replicas: 3})
	const subscription = "/v1/groups/billing/topics/orders"
	replicasSend(t, site.Client, "leased")
	var receipt string
	harness.Until(t, "the message is leased", func() bool {
		// A receive whose answer an election swallowed has leased it too.
		untilKnown(t, site.Client, http.MethodPost, subscription+"/receive?leaseMs=3600000", nil).OK()
		if pending := site.Get(subscription + "/pending").OK(); pending.Len("messages") == 1 {
			receipt = pending.Text("messages.0.receipt")
		}
		return receipt != ""
	})
	site.Master(site.Brokers[0]).Kill()
	if r := untilKnown(t, site.Client, http.MethodPost, subscription+"/receive", nil).OK(); r.Len("messages") != 0 {
		t.Errorf("the lease did not survive: %s", r)
	}
	untilKnown(t, site.Client, http.MethodPost, subscription+"/ack", map[string]any{"receipts": []string{receipt}}).OK().Has("results.0.ok", true)
	site.Get("/v1/groups/billing/lag").OK().Has("lag", 0)
}

func TestAWipedReplicaIsRefilledFromATrimmedLog(t *testing.T) {
	t.Parallel()
	site := harness.Cluster(t, harness.Layout{Replicas: 3}, "mappedFileSizeCommitLog=64KiB", "fileReservedBytes=256KiB")
	untilKnown(t, site.Client, http.MethodPost, "/v1/topics/later/messages", `{"body":"owed","delayMs":3600000,"idempotencyKey":"timer"}`).OK()
	wiped := site.Brokers[0].Replicas[2].Kill()
	if err := os.RemoveAll(wiped.Dir); err != nil {
		t.Fatal(err)
	}
	sent := 0
	for _, p := range site.Brokers[0].Replicas[:2] {
		harness.Until(t, "the first segment is gone", func() bool {
			_, err := os.Stat(p.Dir + "/commitlog/00000000000000000000.log")
			if err == nil {
				sent++
				replicasSend(t, site.Client, fmt.Sprint(sent, strings.Repeat(".", 60<<10)))
			}
			return os.IsNotExist(err)
		})
	}
	replicasSend(t, site.Client, "after the trim")

	wiped.Start()
	replicasSettled(t, site.Client, 1, 2, 3)
	if !strings.Contains(wiped.Log(), "installed the master's base checkpoint") {
		t.Error("it did not start from a base")
	}
	harness.Until(t, "the refilled replica is master", func() bool {
		return site.Post("/v1/brokers/broker-a/hand-over", wire.HandOverRequest{To: 3}).Status == http.StatusOK
	})
	if end := wiped.Get("/v1/topics/orders/queues/0/messages").OK().Int("maxOffset"); end != int64(sent+1) {
		t.Errorf("its queue ends at %d after %d sends", end, sent+1)
	}
	site.Get("/v1/topics/later/scheduled").OK().Has("messages.0.body", "owed")
}

func TestAWipedFirstReplicaWithoutPeersFindsItsGroupThroughTheNameServer(t *testing.T) {
	t.Parallel()
	site := harness.Cluster(t, harness.Layout{Replicas: 3})
	replicasSend(t, site.Client, "kept")
	first := site.Brokers[0].Replicas[0]
	at := slices.Index(first.Args, "--peers")
	first.Args = slices.Delete(first.Args, at, at+2)
	// It asks once, and logs it if no answer comes in time. Only such a start is made again.
	var logged int
	startWiped := func() {
		if err := os.RemoveAll(first.Kill().Dir); err != nil {
			t.Fatal(err)
		}
		logged = len(first.Log())
		first.Launch()
	}
	startWiped()
	harness.Eventually(t, func() error {
		if strings.Contains(first.Log()[logged:], "did not say whether this empty") {
			startWiped()
		}
		r, err := first.Try(http.MethodGet, "/v1/topics/orders/queues/0/messages", nil)
		if err == nil && r.Status != http.StatusOK {
			return fmt.Errorf("%s: %s", first.Name, r)
		}
		return err
	})
	replicasHold(t, first.WaitReady(), "kept")
	replicasSettled(t, site.Client, 1, 2, 3)
	if !strings.Contains(site.Brokers[0].Replicas[1].Log()+site.Brokers[0].Replicas[2].Log(), "returns as a learner") {
		t.Error("no master took it back")
	}
}

func TestADetachedSurvivorServesAndTakesNewReplicas(t *testing.T) {
	t.Parallel()
	site := harness.Cluster(t, harness.Layout{Replicas: 3}, "masterWaitMs=200")
	lost, survivor := site.Brokers[0].Replicas[:2], site.Brokers[0].Replicas[2]
	replicasSend(t, site.Client, "kept")
	replicasHold(t, survivor, "kept")
	if out := harness.Run(t, "detach", "--data", survivor.Dir); out.ExitCode != 1 || !strings.Contains(out.Stderr, survivor.Dir) {
		t.Errorf("detaching a running replica: %+v", out)
	}
	for _, p := range lost {
		if err := os.RemoveAll(p.Kill().Dir); err != nil {
			t.Fatal(err)
		}
	}
	awaitUnready(t, lost[0].Launch().WaitAlive(), "elect a master")
	// An empty replica must not claim that the topic is missing.
	if r := lost[0].Get("/v1/topics/orders/queues/0/messages"); r.Status != http.StatusServiceUnavailable {
		t.Errorf("a pull from the wiped replica: %s", r)
	}
	if out := harness.Run(t, "detach", "--data", survivor.Kill().Dir); out.ExitCode != 0 || !strings.Contains(out.Stdout, "--id 3") {
		t.Fatalf("%+v", out)
	}
	survivor.Start()
	untilKnown(t, site.Client, http.MethodPost, replicasPath, wire.AddReplicaRequest{ID: 1, Address: lost[0].URL}).OK()
	replicasSettled(t, site.Client, 1, 3)
	replicasSend(t, site.Client, "more")
	replicasHold(t, lost[0].WaitReady(), "kept", "more")
}

func TestReplicationPage(t *testing.T) {
	harness.Each(t, func(t *testing.T, site *harness.Site) {
		harness.RunPage(t, site, "docs/replication.md")[0].Has("replicas.0.role", "master")
	})
}

func TestAFarBehindPullIsSentToAFollowerWhichServesIt(t *testing.T) {
	t.Parallel()
	site := harness.Cluster(t, harness.Layout{Replicas: 3}, "accessMessageInMemoryMaxRatio=0")
	for _, body := range []string{"old", "new"} {
		replicasSend(t, site.Client, body)
	}
	harness.Until(t, "the group is made", func() bool {
		return site.Put("/v1/groups/billing", `{"whichBrokerWhenConsumeSlowly":3}`).Status == http.StatusOK
	})
	const pull = "/v1/topics/orders/queues/0/messages?group=billing&offset=0&max=1"
	site.Get(pull).OK().Has("suggestWhichBrokerId", 3)

	// With the others dead there is no master, so only the follower itself can answer.
	replicasHold(t, site.Brokers[0].Replicas[2], "old", "new")
	for _, p := range site.Brokers[0].Replicas[:2] {
		p.Kill()
	}
	awaitUnready(t, site.Brokers[0].Replicas[2], "elect a master")
	site.Get(pull+"&brokerId=3").OK().Has("messages.0.body", "old")
}
