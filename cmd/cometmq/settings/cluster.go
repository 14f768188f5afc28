package settings

import (
	"net/url"
	"time"
)

var cluster = Area{Title: "Cluster", Scope: All}

// How the processes of a cluster find and trust each other.
var (
	ClusterSecret = cluster.Text(Def{Key: "clusterSecret", Secret: true,
		Help: "Proves to each other that processes belong to one cluster. `namesrv` and `broker` need it, except on loopback with access control off."}, "")

	CatalogBroker = cluster.Text(Def{Key: "catalogBroker",
		Help: "The broker that keeps topics, groups, subscriptions and accounts. Give all processes the same. `serve` ignores it."}, "broker-a", validName)

	MasterWait = cluster.Millis(Def{Key: "masterWaitMs", Live: true,
		Help: "For how long after a broker loses its master its requests are held for the next one, before they get 503."},
		5*time.Second, 0, time.Minute)

	ForwardTimeout = cluster.Millis(Def{Key: "forwardTimeoutMs", Live: true,
		Help: "How long a broker may take to begin its answer to a forwarded request, on top of the request's own wait. Then a change gets 504."},
		time.Minute, 100*time.Millisecond, time.Hour)

	ZoneName = cluster.Text(Def{Key: "zoneName", Scope: Broker,
		Help: "The broker's zone, for route lookups with `zone`."}, "")

	RegisterPeriod = cluster.Millis(Def{Key: "registerNameServerPeriod", Scope: Broker, Live: true,
		Help: "The time between a broker's registrations while nothing changes."}, 30*time.Second, 100*time.Millisecond, time.Hour)

	ForceRegister = cluster.Bool(Def{Key: "forceRegister", Scope: Broker, Live: true,
		Help: "Send the topic table with every registration, not only when it has changed."}, false)

	addressServerURL = cluster.Text(Def{Key: "addressServerUrl", Scope: Broker,
		Help: "A URL whose body lists name servers, with `;` between them. They are used as well as `namesrvAddr`."}, "", webURL)

	fetchFromAddressServer = cluster.Bool(Def{Key: "fetchNamesrvAddrByAddressServer", Scope: Broker,
		Help: "Whether to poll `addressServerUrl`, if there is one."}, true)

	AddressServerPeriod = cluster.Millis(Def{Key: "fetchNamesrvAddrInterval", Scope: Broker, Live: true,
		Help: "The time between polls of the address server."}, 2*time.Minute, 100*time.Millisecond, 24*time.Hour)

	BrokerScanPeriod = cluster.Millis(Def{Key: "scanNotActiveBrokerInterval", Scope: Namesrv, Live: true,
		Help: "How often a name server looks for expired brokers."}, 10*time.Second, 100*time.Millisecond, time.Hour)

	BrokerExpiry = cluster.Millis(Def{Key: "brokerChannelExpiredTime", Scope: Namesrv, Live: true,
		Help: "How long a broker may be silent before it is dropped from routes."}, 2*time.Minute, 2*time.Second, 24*time.Hour)

	OrderMessageEnable = cluster.Bool(Def{Key: "orderMessageEnable", Scope: Namesrv, Live: true,
		Help: "Show a topic's value in the KV namespace `ORDER_TOPIC_CONFIG` as its route's `orderTopicConf`."}, false)
)

func webURL(text string) error {
	if u, err := url.Parse(text); err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" {
		return wants("a URL, as in http://config.example.com/rocketmq/nsaddr")
	}
	return nil
}

// AddressServer returns the URL to poll for name servers, or "" for none.
func AddressServer(v *Values) string {
	if !fetchFromAddressServer.Get(v) {
		return ""
	}
	return addressServerURL.Get(v)
}
