package settings

import (
	"errors"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var identity = Area{Title: "Broker identity", Scope: Broker}

// Who a broker is, and where its peers are. URLs have a scheme and no closing slash.
var (
	BrokerName = identity.Text(Def{Key: "brokerName", Flag: "name",
		Help: "The broker's name, shared by its replicas."}, "broker-a", validName)

	BrokerClusterName = identity.Text(Def{Key: "brokerClusterName",
		Help: "The cluster that the broker registers under."}, "DefaultCluster", validName)

	NamesrvAddr = custom(identity, Def{Key: "namesrvAddr", Flag: "namesrv",
		Help: "The name servers that `broker` registers with, as URL,URL. HOST:PORT means http."}, nil, "list of URLs", ParseURLs, joinList)

	Advertise = custom(identity, Def{Key: "advertise", Flag: "advertise", DefaultText: "its entry in `peers`, else its listen address",
		Help: "The URL at which name servers and other replicas reach this process."}, "", "URL", parseOptionalURL, same)

	ReplicaID = identity.Int(Def{Key: "replicaId", Flag: "id",
		Help: "This replica's number among the broker's replicas."}, 1, 1, 65535)

	Peers = custom(identity, Def{Key: "peers", Flag: "peers",
		Help: "The broker's replicas, this one included, as 1=URL,2=URL,3=URL."}, nil, "list of ID=URL", parsePeers, formatPeers)
)

var namePattern = regexp.MustCompile(`^[\w.|-]{1,127}$`)

func validName(text string) error {
	if !namePattern.MatchString(text) || strings.Trim(text, ".") == "" {
		return wants("1 to 127 of letters, digits and _ - . |")
	}
	return nil
}

// ParseURL reads the address of a process.
func ParseURL(text string) (string, error) {
	if !strings.Contains(text, "://") {
		text = "http://" + text
	}
	u, err := url.Parse(text)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" || strings.ContainsAny(u.Host, "%,;") ||
		u.User != nil || strings.Trim(u.Path, "/") != "" || u.RawQuery != "" || u.Fragment != "" {
		return "", errors.New("an address must be http://HOST:PORT, https://HOST:PORT or HOST:PORT")
	}
	return u.Scheme + "://" + u.Host, nil
}

func parseOptionalURL(text string) (string, error) {
	if text == "" {
		return "", nil
	}
	return ParseURL(text)
}

// ParseURLs reads a list of addresses, and drops repeats.
func ParseURLs(text string) ([]string, error) {
	var urls []string
	for _, item := range splitList(text) {
		address, err := ParseURL(item)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(urls, address) {
			urls = append(urls, address)
		}
	}
	return urls, nil
}

func parsePeers(text string) (map[uint64]string, error) {
	peers := map[uint64]string{}
	for _, item := range splitList(text) {
		number, address, found := strings.Cut(item, "=")
		id, err := strconv.ParseUint(strings.TrimSpace(number), 10, 16)
		if !found || err != nil || id == 0 {
			return nil, wants("ID=URL for each replica, with ids from 1 to 65535")
		}
		if address, err = ParseURL(strings.TrimSpace(address)); err != nil {
			return nil, err
		}
		if peers[id] != "" || slices.Contains(slices.Collect(maps.Values(peers)), address) {
			return nil, fmt.Errorf("replica %d repeats another's id or URL", id)
		}
		peers[id] = address
	}
	return peers, nil
}

func formatPeers(peers map[uint64]string) string {
	var items []string
	for _, id := range slices.Sorted(maps.Keys(peers)) {
		items = append(items, fmt.Sprintf("%d=%s", id, peers[id]))
	}
	return joinList(items)
}

var _ = addCheck(func(v *Values) error {
	peers, id := Peers.Get(v), ReplicaID.Get(v)
	if v.Scope()&Broker != 0 && len(peers) > 0 && peers[uint64(id)] == "" {
		return fmt.Errorf("peers has no entry for this replica, whose id is %d; give --id and list it in --peers", id)
	}
	return nil
})
