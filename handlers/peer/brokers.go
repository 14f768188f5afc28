package peer

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"time"

	"github.com/cometmq/cometmq/namesrv"
	"github.com/cometmq/cometmq/openapi/wire"
)

// masterWait is how long a call waits out an election or a broker that is just starting.
const masterWait = 3 * time.Second

// Locator knows where brokers are: a Registrar on a broker, TableLocator on a name server.
type Locator interface {
	// Masters returns the online masters' addresses by broker name. outdated is
	// closed when they may have changed.
	Masters() (addresses map[string]string, outdated <-chan struct{})
}

// TableLocator is a name server's Locator.
type TableLocator struct{ Table *namesrv.Table }

// Masters implements Locator.
func (l TableLocator) Masters() (addresses map[string]string, outdated <-chan struct{}) {
	directory := l.Table.Directory()
	addresses = map[string]string{}
	for _, name := range directory.Names {
		if master := directory.Broker(name).Master; master.Usable() {
			addresses[name] = master.Address
		}
	}
	return addresses, directory.Outdated
}

// Brokers calls other brokers by name.
type Brokers struct {
	Client  *Client
	Locator Locator
}

// Call is Client.Call on a broker's master. Its errors are *wire.Error: the
// broker's own, 503 if it was not reached, or 504 if a change got no answer.
func (b Brokers) Call(ctx context.Context, broker, method, path string, in, out any) error {
	return b.atMaster(ctx, broker, method, func(address string) error {
		return b.Client.Call(ctx, method, address+path, in, out)
	})
}

// atMaster runs call with the address of a broker's master, and again for a
// short while if it proves that nothing happened there. Errors are as for Call.
func (b Brokers) atMaster(ctx context.Context, broker, method string, call func(address string) error) error {
	for deadline := time.Now().Add(masterWait); ; {
		masters, outdated := b.Locator.Masters()
		problem := NoMaster(broker)
		if address := masters[broker]; address != "" {
			err := call(address)
			if err == nil {
				return nil
			}
			problem = problemOf(broker, method, err)
		}
		if problem.Code != wire.CodeMasterNotAvailable && problem.Code != wire.CodeNotMaster || time.Now().After(deadline) {
			return problem
		}
		select {
		case <-outdated:
		case <-time.After(retryPause):
		case <-ctx.Done():
			return problem
		}
	}
}

// NoMaster is the error for a broker that cannot be reached.
func NoMaster(broker string) *wire.Error {
	return wire.CodeMasterNotAvailable.Errorf("broker %s has no master that can be reached, so nothing changed; try again, and see GET /v1/cluster", broker)
}

// Unreachable is NoMaster for a master that is registered, but was tried in vain.
func Unreachable(broker string, cause error) *wire.Error {
	return wire.CodeMasterNotAvailable.Errorf("the master of broker %s cannot be reached (%v), so nothing changed; try again, and see GET /v1/cluster", broker, cause)
}

// NoAnswer is the error for a change that was sent to a broker and not answered.
func NoAnswer(broker string, cause error) *wire.Error {
	return wire.CodeOutcomeUnknown.Errorf("broker %s got the request and gave no answer (%w); it may have taken effect, so repeat a send with the same idempotency key", broker, cause)
}

// problemOf turns the error of a Client's call into the one for a user.
func problemOf(broker, method string, err error) *wire.Error {
	if refusal, refused := errors.AsType[*Refusal](err); refused {
		if refusal.Status == http.StatusUnauthorized {
			return wire.CodeServiceNotAvailable.Errorf("broker %s refuses this process; give both the same clusterSecret", broker)
		}
		var problem wire.Error
		if json.Unmarshal(refusal.Body, &problem) == nil && problem.Code != "" {
			return &problem
		}
	}
	if notSent(err) || method == http.MethodGet {
		return Unreachable(broker, err)
	}
	return NoAnswer(broker, err)
}
