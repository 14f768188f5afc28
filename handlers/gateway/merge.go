package gateway

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/cometmq/cometmq/handlers/peer"
	"github.com/cometmq/cometmq/handlers/place"
	"github.com/cometmq/cometmq/openapi/wire"
)

// missingHeader names the brokers whose share an answer lacks, also where it has no JSON body.
const missingHeader = "X-Missing-Brokers"

// all sends the whole request to each broker.
func (x *exchange) all(request *place.Request) error {
	query := x.queryWithout()
	for name, values := range x.c.Route.Place.Defaults {
		if query.Get(name) == "" {
			query[name] = values
		}
	}
	var parts []place.Part
	for _, broker := range x.Brokers() {
		parts = append(parts, place.Part{Broker: broker, Query: query})
	}
	if x.c.Route.Writes() {
		// Better to change nothing than half.
		for _, part := range parts {
			if !x.hasMaster(part.Broker) {
				return peer.NoMaster(part.Broker)
			}
		}
	}
	succeeded, missing, verdict := x.sift(x.ask(parts))
	if verdict != nil {
		return x.relay(verdict)
	}
	return x.merge(request, succeeded, missing)
}

// sift sorts the replies of several brokers to one request. If they leave
// nothing to merge, verdict is the answer.
func (x *exchange) sift(replies []*reply) (succeeded []*reply, missing []string, verdict *reply) {
	var notFound, failed, refusal *reply
	for _, r := range replies {
		switch {
		case r.OK():
			succeeded = append(succeeded, r)
		case r.Status == http.StatusNotFound:
			notFound = r
		case r.refused():
			refusal = cmp.Or(refusal, r)
		default:
			missing = append(missing, r.Broker)
			if failed == nil || r.Unknown() {
				failed = r
			}
		}
	}
	switch {
	case refusal != nil && len(succeeded) > 0 && x.c.Route.Writes():
		// A 4xx would say that nothing changed.
		return nil, nil, failure(refusal.Broker, wire.CodeOutcomeUnknown.Errorf(
			"broker %s has made the change, but %s refused it: %v", succeeded[0].Broker, refusal.Broker, refusal.Err()))
	case refusal != nil:
		return nil, nil, refusal
	case len(succeeded) == 0 && failed != nil && (notFound == nil || !inCatalog(notFound.code)):
		return nil, nil, failed
	case len(succeeded) == 0:
		return nil, nil, notFound
	case failed != nil && x.c.Route.Writes():
		return nil, nil, failure(failed.Broker, wire.CodeOutcomeUnknown.Errorf(
			"broker %s has made the change, but %s did not confirm it; repeat the request", succeeded[0].Broker, strings.Join(missing, ", ")))
	}
	return succeeded, missing, nil
}

// inCatalog reports whether every broker would give the same 404.
func inCatalog(code wire.Code) bool {
	return code == wire.CodeTopicNotExist || code == wire.CodeSubscriptionGroupNotExist || code == wire.CodeSubscriptionNotExist
}

func (x *exchange) merge(request *place.Request, replies []*reply, missing []string) error {
	value, err := x.c.Route.Place.Merge(request, answersOf(replies))
	if err != nil {
		return err
	}
	if value == nil {
		return x.c.NoContent()
	}
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	if raw, isRaw := value.(json.RawMessage); isRaw {
		encoded.Write(raw) // the encoder would strip the white space inside message bodies
	} else if err := encoder.Encode(value); err != nil {
		return fmt.Errorf("encoding the merged answer: %w", err)
	}
	return x.c.ReplyJSON(x.noteMissing(encoded.Bytes(), missing))
}

// noteMissing names the missing brokers in a header, and in the JSON object that it returns.
func (x *exchange) noteMissing(object []byte, missing []string) []byte {
	if len(missing) == 0 {
		return object
	}
	slices.Sort(missing)
	x.c.W.Header().Set(missingHeader, strings.Join(missing, ","))
	members, isObject := bytes.CutSuffix(bytes.TrimSpace(object), []byte("}"))
	if !isObject {
		return object
	}
	separator := ","
	if len(members) == 1 {
		separator = ""
	}
	names, _ := json.Marshal(missing) // strings always encode
	return fmt.Appendf(nil, "%s%s\"missingBrokers\":%s}\n", members, separator, names)
}
