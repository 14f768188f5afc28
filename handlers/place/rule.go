// Package place lets a route say which brokers answer it. The gateway does the
// forwarding; a route supplies only what the gateway cannot know, such as how
// to find a key in its body or how to add up two brokers' answers.
//
// A single node runs none of this: its one broker answers everything.
package place

import "net/url"

// Kind is a way of placing a request. The zero value is not valid.
type Kind uint8

// The kinds, each described at its constructor.
const (
	KindHere Kind = iota + 1
	KindNameServer
	KindAnyBroker
	KindNamed
	KindByID
	KindCatalog
	KindSplit
	KindPaged
	KindPoll
	KindStream
)

// String names the kind for documentation.
func (k Kind) String() string {
	return [...]string{
		"unplaced", "this process", "name server", "any broker", "named broker",
		"by id", "catalog", "split and merge", "all and merge", "long poll", "stream",
	}[k]
}

// Replica says which of a broker's replicas answers.
type Replica uint8

const (
	// Master is the default: a follower forwards the request to its master.
	Master Replica = iota
	// PreferNamed is the replica in ?brokerId= if it is up, else the master.
	PreferNamed
	// OnlyNamed is the replica in ?brokerId=; 0 or none means the master.
	OnlyNamed
)

// SplitFunc cuts a request into parts, which are sent in parallel. Its error
// is the answer. It returns Whole when it cannot make sense of the request.
type SplitFunc func(r *Request) ([]Part, error)

// MergeFunc makes one JSON value (or a json.RawMessage) from the parts'
// answers, which come in the parts' order. A nil value gives 204.
type MergeFunc func(r *Request, answers []Answer) (any, error)

// Rule is a route's placement. Build one with the functions below.
type Rule struct {
	Kind    Kind
	Replica Replica

	IDParam  string
	BrokerOf func(id string) (broker string, ok bool)
	Split    SplitFunc // nil sends the whole request to each broker
	Merge    MergeFunc
	// Field is the answer's array, for Paged and Poll.
	Field   string
	SortKey string
	Order   Order
	// Defaults are query parameters that All adds unless the client gave them.
	Defaults url.Values
	// ShareParam is the query parameter that Stream divides among the brokers.
	ShareParam   string
	ShareDefault int
}

// Here is answered by whichever process was asked: health, metrics, and
// (on brokers only) peer calls.
func Here() Rule { return Rule{Kind: KindHere} }

// NameServer is answered from a name server's own tables. Brokers lack the route.
func NameServer() Rule { return Rule{Kind: KindNameServer} }

// AnyBroker goes to one live broker: one of {topic}'s, if the path has a topic.
func AnyBroker() Rule { return Rule{Kind: KindAnyBroker} }

// Named goes to the broker in {broker} or ?broker=, else to {topic}'s only one.
func Named() Rule { return Rule{Kind: KindNamed} }

// ByID goes to the broker that the path parameter's id, receipt or token names.
// One that names no known broker goes to any, whose handler refuses it.
func ByID(param string, brokerOf func(id string) (broker string, ok bool)) Rule {
	return Rule{Kind: KindByID, IDParam: param, BrokerOf: brokerOf}
}

// Catalog goes to the catalog's broker. While that is down, any broker answers
// a GET. A change is answered once the live processes have learnt of it.
func Catalog() Rule { return Rule{Kind: KindCatalog} }

// All sends the request to each broker of {topic}, or to every broker if the
// path has no topic. Merge sees only successes, at least one, and the gateway
// deals with the rest:
//
//   - a 404 is left out, unless no broker succeeded; another 4xx is the answer
//   - for a GET, brokers that failed are named in missingBrokers (wire.Partial)
//   - for a change, a failure gives 503 if nothing changed, else 504
func All(merge MergeFunc) Rule { return Rule{Kind: KindSplit, Merge: merge} }

// Split sends each broker its part. Merge sees every answer, failures too. It is
// not called when split returned a single part with the request's own body:
// that answer is passed on as it is. While the topic is unknown, split is not
// called and the catalog's broker gets the request.
//
// A broker that finds that a key is not its own answers WRONG_BROKER, having
// stored nothing, and the gateway places the request again with a newer catalog.
func Split(split SplitFunc, merge MergeFunc) Rule {
	return Rule{Kind: KindSplit, Split: split, Merge: merge}
}

// Order is the direction of a paged list.
type Order int8

// The directions.
const (
	Ascending  Order = 1
	Descending Order = -1
)

// Paged merges a list that takes max and cursor and returns nextCursor. Each
// broker's array, field, must be sorted by its items' member sortKey (a time,
// string or number; "a|b" is the first present). The gateway keeps the brokers'
// cursors inside its own and never re-encodes an item. Failures are treated as in All.
func Paged(field, sortKey string, order Order) Rule {
	return Rule{Kind: KindPaged, Field: field, SortKey: sortKey, Order: order}
}

// Poll is a long poll (?waitMs=) that takes things from one broker of several.
// The gateway asks each in turn without waiting; 204, or an empty array in
// field, means nothing there. Then it waits for a ready signal, so the handler
// must answer probes: see Probing.
func Poll(field string) Rule { return Rule{Kind: KindPoll, Field: field} }

// Stream joins the server-sent events of each broker of {topic}, and reopens a
// broker's stream after a failover. The query parameter share, a limit whose
// default is given, is divided among the brokers.
func Stream(share string, shareDefault int) Rule {
	return Rule{Kind: KindStream, ShareParam: share, ShareDefault: shareDefault}
}

// Asking has All set a query parameter on each part, unless the client gave it.
func (r Rule) Asking(name, value string) Rule {
	r.Defaults = url.Values{name: {value}}
	return r
}

// On chooses the replica for a Named route, whose handler must then accept the
// query parameter brokerId. A follower that is asked directly answers itself.
func (r Rule) On(replica Replica) Rule {
	r.Replica = replica
	return r
}
