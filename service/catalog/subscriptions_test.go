package catalog

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/cometmq/cometmq/openapi/wire"
	"github.com/cometmq/cometmq/service/filter"
)

func TestAGroupsSystemTopicsComeAndGoWithIt(t *testing.T) {
	n := newNode(Options{})
	g := must(n.group("billing", `{"retryQueueNums":3,"retryBackoffMs":[5,10]}`))
	equal(t, "the group", fmt.Sprint(g.Group), "{billing true true true true 3 16 [5 10] 0 1}")
	refused(t, must(n.group("billing", `{"retryQueueNums":0,"consumeEnable":false}`)).CheckConsume(), wire.CodeNoPermission, "paused")
	retry := n.View().Topic("%RETRY%billing")
	equal(t, "the retry topic's id and queues", fmt.Sprint(retry.ID, retry.ReadQueueNums, retry.WriteQueueNums), fmt.Sprint(g.RetryTopicID, 3, 1))
	refused(t, retry.CheckSend(), wire.CodeNoPermission, "system topic")
	noError(t, retry.CheckRead())
	refused(t, errOf(n.group("billing", `{"retryBackoffMs":[-1]}`)), wire.CodeInvalidParameter, "retryBackoffMs")

	must(n.subscribe("billing", "orders", `{}`))
	must(n.subscribe("audit", "%DLQ%billing", `{}`))
	noError(t, n.DeleteGroup(t.Context(), "billing"))
	equal(t, "the dropped queues", fmt.Sprint(n.dropped), fmt.Sprintf("[%d %d]", g.RetryTopicID, g.DeadLetterTopicID))
	equal(t, "the subscriptions left", len(slices.Collect(n.View().Subscriptions())), 0)
}

func TestADeletedGroupsSourcesLastWhileAnotherMayHoldItsFailures(t *testing.T) {
	n := newNode(Options{Brokers: twoBrokers})
	sources := func() (all []string) {
		for s := range n.View().sources.all() {
			all = append(all, s.Group+"<"+s.Topic)
		}
		return all
	}
	must(n.topic("payroll", `{"brokers":["broker-a"]}`))
	for _, pair := range [][2]string{{"alone", "payroll"}, {"first", "payroll"}, {"second", "%DLQ%first"}, {"first", "%RETRY%second"}, {"third", "%DLQ%second"}} {
		must(n.subscribe(pair[0], pair[1], `{}`))
	}
	for _, group := range []string{"alone", "first", "second"} {
		noError(t, n.DeleteGroup(t.Context(), group))
	}
	n = n.restarted(t, Options{Brokers: twoBrokers})
	must(n.topic("payroll", `{"brokers":[]}`))
	equal(t, "the sources", fmt.Sprint(sources()), "[first<%RETRY%second first<payroll second<%DLQ%first third<%DLQ%second]")
	equal(t, "the topic's groups", len(must(n.View().ListGroupsOfTopic("payroll", Query{PageRequest: wire.PageRequest{Max: 10}})).Groups), 0)
	noError(t, n.DeleteGroup(t.Context(), "third"))
	equal(t, "the sources left", len(sources()), 0)
}

func TestAGroupRemembersTheTopicsItConsumed(t *testing.T) {
	n := newNode(Options{})
	must(n.subscribe("billing", "orders", `{}`))
	_, _, err := n.EnsureSource(t.Context(), "puller", "missing")
	refused(t, err, wire.CodeTopicNotExist, "missing")
	_, _, err = n.EnsureSource(t.Context(), "puller", "orders")
	noError(t, err)
	all := Query{PageRequest: wire.PageRequest{Max: 10}}
	groups := must(n.View().ListGroupsOfTopic("orders", all)).Groups
	equal(t, "billing has a subscription", groups[0].Subscription != nil, true)
	equal(t, "the second group", groups[1], wire.TopicGroup{Name: "puller"})

	noError(t, n.DeleteSubscription(t.Context(), "billing", "orders"))
	equal(t, "the topic's groups", len(must(n.View().ListGroupsOfTopic("orders", all)).Groups), 1)
	noError(t, n.DeleteTopic(t.Context(), "orders"))
	equal(t, "billing's sources", fmt.Sprint(slices.Collect(n.View().Sources("billing"))), "[orders]")
}

func TestLatestIsFixedAsATimeAtCreation(t *testing.T) {
	n := newNode(Options{})
	equal(t, "latest", must(n.subscribe("a", "orders", `{"startFrom":"latest"}`)).StartAt, startMs+1)
	n.nowMs += 5000
	sub := must(n.subscribe("a", "orders", `{"startFrom":"earliest","tag":"paid"}`))
	equal(t, "the start after a change", fmt.Sprint(sub.StartFrom, sub.StartAt.Ms()), fmt.Sprint("latest", startMs+1))

	equal(t, "the default", must(n.subscribe("b", "orders", `{}`)).StartAt, 0)
	equal(t, "a number", must(n.subscribe("c", "orders", `{"startFrom":1700000000000}`)).StartFrom, "2023-11-14T22:13:20.000Z")
	equal(t, "a time", must(n.subscribe("d", "orders", `{"startFrom":"2023-11-14T23:13:20+01:00"}`)).StartAt, 1700000000000)
	refused(t, errOf(n.subscribe("e", "orders", `{"startFrom":"newest"}`)), wire.CodeInvalidParameter, "earliest, latest or a time")
}

func TestASubscriptionInheritsItsTopicsOrder(t *testing.T) {
	n := newNode(Options{})
	must(n.topic("orders", `{"order":true}`))
	equal(t, "ordered by default", must(n.EnsureSubscription(t.Context(), "a", "orders", wire.SubscriptionChange{})).Ordered, true)
	equal(t, "ordered when declined", must(n.subscribe("b", "orders", `{"ordered":false}`)).Ordered, false)
}

func TestAReceiveWithAnotherFilterOrOrderConflicts(t *testing.T) {
	n := newNode(Options{})
	ensure := func(wanted string) error {
		return errOf(n.EnsureSubscription(t.Context(), "billing", "orders", parse[wire.SubscriptionChange](wanted)))
	}
	for _, same := range []string{`{"tag":"paid || refunded"}`, `{}`, `{"tag":"refunded||paid"}`, `{"ordered":false,"startFrom":"latest"}`} {
		noError(t, ensure(same))
	}
	equal(t, "the log's length", len(n.entries), 1)
	for _, other := range []string{`{"tag":"paid"}`, `{"tag":"*"}`, `{"sql":"a = 1"}`, `{"ordered":true}`} {
		refused(t, ensure(other), wire.CodeSubscriptionConflict, "PUT")
	}
	refused(t, ensure(`{"sql":"a ="}`), wire.CodeSubscriptionParseFailed, "")
	refused(t, ensure(`{"startFrom":"soon"}`), wire.CodeInvalidParameter, "startFrom")
}

func TestANewFilterReplacesEitherKind(t *testing.T) {
	n := newNode(Options{})
	sub := must(n.subscribe("billing", "orders", `{"tag":"paid"}`))
	equal(t, "another tag may match", must(sub.Filter()).MayMatch(filter.TagHash("other")), false)
	sub = must(n.subscribe("billing", "orders", `{"sql":"amount > 1"}`))
	equal(t, "the filter", sub.Tag+"|"+sub.SQL, "|amount > 1")
	equal(t, "another tag may match", must(sub.Filter()).MayMatch(filter.TagHash("other")), true)
	equal(t, "the kept filter", must(n.subscribe("billing", "orders", `{"ordered":true}`)).SQL, "amount > 1")
	equal(t, "the cleared filter", must(must(n.subscribe("billing", "orders", `{"tag":"*"}`)).Filter()), nil)
	refused(t, errOf(n.subscribe("billing", "orders", `{"tag":"a","sql":"b = 1"}`)), wire.CodeInvalidParameter, "not both")
}

func TestAWebhookIsCheckedKeptAndRemoved(t *testing.T) {
	n := newNode(Options{CheckWebhook: func(u *url.URL) error {
		if u.Hostname() != "127.0.0.1" {
			return wire.CodeNoPermission.Errorf("not on the list")
		}
		return nil
	}})
	put := func(webhook string) (*Subscription, error) {
		return n.subscribe("billing", "orders", `{"webhook":`+webhook+`}`)
	}
	for webhook, word := range map[string]string{
		`{}`:                             "needs a url",
		`{"url":"ftp://127.0.0.1"}`:      "http or https",
		`{"url":"http://u:p@127.0.0.1"}`: "credentials",
		`{"secret":"hunter2"}`:           "whsec_",
		`{"concurrency":0}`:              "concurrency",
	} {
		refused(t, errOf(put(webhook)), wire.CodeInvalidParameter, word)
	}
	refused(t, errOf(put(`{"url":"http://127.0.0.2/"}`)), wire.CodeNoPermission, "list")

	sub := must(put(`{"url":"http://127.0.0.1/in"}`))
	secret := sub.Webhook.Secret
	equal(t, "the secret has its prefix", strings.HasPrefix(secret, "whsec_"), true)
	equal(t, "the public secret", sub.Public().Webhook.Secret, "")
	equal(t, "the changed webhook", *must(put(`{"concurrency":2}`)).Webhook, wire.Webhook{URL: "http://127.0.0.1/in", Secret: secret, Concurrency: 2, TimeoutMs: 15_000})
	noError(t, errOf(put(`{"secret":"`+secret+`"}`)))
	equal(t, "the removed webhook", must(put(`{"url":""}`)).Webhook, nil)
}
