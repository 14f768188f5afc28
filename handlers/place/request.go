package place

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"

	"github.com/cometmq/cometmq/openapi/wire"
	"github.com/cometmq/cometmq/service/catalog"
)

// Cluster is what a route's functions may ask of the gateway.
type Cluster interface {
	// Brokers lists the brokers of the request's topic, or all if it has none.
	Brokers() []string
	// Knows reports whether the cluster has a broker of that name, up or down.
	Knows(broker string) bool
	// Ask sends parts in parallel and returns their answers in the same order.
	Ask(parts ...Part) []Answer
}

// Request is a client's request at the gateway. It has passed access control
// but not validation, and is valid until the answer is written.
type Request struct {
	Cluster
	Method string
	Header http.Header
	Query  url.Values
	// Body is decompressed UTF-8, or the bare bytes of a raw send.
	Body []byte
	// Topic is the path's {topic}. It is nil only if the path has none: a request
	// for an unknown topic goes to a broker whole.
	Topic *catalog.Topic
	// Param returns a path parameter, unescaped.
	Param func(name string) string
}

// Part is a request to one broker. What is left nil or empty is the client's.
type Part struct {
	// Broker is "" for any live one of the topic, writable if the request is a send.
	Broker string
	Query  url.Values
	Body   []byte
	// Header is set on top of the client's headers.
	Header http.Header
	// Method and Path (escaped) make it a call to another route, such as a peer route.
	Method, Path string
	// Indexes is the route's own: where the part's items stood in the request.
	Indexes []int
}

// Whole is the split that hands the request, unchanged, to one broker ("" for any).
func Whole(broker string) []Part { return []Part{{Broker: broker}} }

// Answer is a broker's response to a part. If the broker could not be reached
// the gateway makes up the problem: 503 if nothing changed, else 504.
type Answer struct {
	Part   Part
	Broker string
	Status int
	Header http.Header
	Body   []byte
}

// OK reports whether the broker did what was asked.
func (a Answer) OK() bool { return a.Status/100 == 2 }

// Unknown reports whether a failed part may have taken effect all the same.
func (a Answer) Unknown() bool {
	return a.Status == http.StatusGatewayTimeout || a.Status == http.StatusInternalServerError
}

// Err is a failed answer's problem, for a merge to return. It is nil for a success.
func (a Answer) Err() error {
	if a.OK() {
		return nil
	}
	problem := new(wire.Error)
	if json.Unmarshal(a.Body, problem) != nil || problem.Code == "" {
		return wire.CodeOutcomeUnknown.Errorf("broker %s answered %d without saying why", a.Broker, a.Status)
	}
	return problem
}

// Decode parses each successful answer's body.
func Decode[T any](answers []Answer) ([]T, error) {
	values := make([]T, 0, len(answers))
	for _, answer := range answers {
		if !answer.OK() {
			continue
		}
		var value T
		if err := json.Unmarshal(answer.Body, &value); err != nil {
			return nil, fmt.Errorf("reading the answer of broker %s: %w", answer.Broker, err)
		}
		values = append(values, value)
	}
	return values, nil
}

// Fold is a merge that decodes each answer and adds the later ones to the first.
func Fold[T any](add func(sum *T, next T)) MergeFunc {
	return func(_ *Request, answers []Answer) (any, error) {
		values, err := Decode[T](answers)
		if err != nil || len(values) == 0 {
			return nil, err
		}
		for _, next := range values[1:] {
			add(&values[0], next)
		}
		return values[0], nil
	}
}
