package peer

import (
	"bytes"
	"context"
	"crypto/rand"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/cometmq/cometmq/openapi/wire"
	"github.com/cometmq/cometmq/service/catalog"
)

// CatalogPath is where a broker serves its catalog's updates (GET) and the writer takes changes (POST).
const CatalogPath = "/v1/peer/catalog"

// BacklogPath, with a topic's name, is where the writer asks a broker what that topic still owes.
const BacklogPath = "/v1/peer/backlog/"

// submitTimeout bounds a change at the catalog's broker, which may be paused.
const submitTimeout = 15 * time.Second

// CatalogSource is the catalog's broker as another process sees it. It implements catalog.Source.
type CatalogSource struct {
	brokers      Brokers
	writer, self string
	// followerID tells the writer whom to wait for before it answers a change.
	followerID string
	// reached is set once the writer has answered.
	reached atomic.Bool
}

// NewCatalogSource returns the source for broker self, or "" for a name server.
func NewCatalogSource(brokers Brokers, writer, self string) *CatalogSource {
	return &CatalogSource{brokers: brokers, writer: writer, self: self, followerID: rand.Text()}
}

// Reached reports whether the catalog's broker has ever answered.
func (s *CatalogSource) Reached() bool { return s.reached.Load() }

// Updates implements catalog.Feed. While the writer is down it follows another
// broker, whose copy may be newer than this process's.
func (s *CatalogSource) Updates(ctx context.Context, since catalog.Version, wait time.Duration) ([]byte, error) {
	masters, outdated := s.brokers.Locator.Masters()
	broker := s.choose(masters)
	if broker == "" {
		select {
		case <-outdated:
			return nil, nil
		case <-ctx.Done():
		case <-time.After(wait):
		}
		return nil, NoMaster(s.writer)
	}
	if broker == s.writer && !s.Reached() {
		wait = 0
	}

	type fetched struct {
		data []byte
		err  error
	}
	ctx, cancel := context.WithTimeout(ctx, wait+nameServerTimeout)
	defer cancel()
	address, done := masters[broker], make(chan fetched, 1)
	go func() {
		data, err := s.fetch(ctx, address, url.Values{
			"since": {since.String()}, "follower": {s.followerID}, "holdMs": {strconv.FormatInt(wait.Milliseconds(), 10)},
		})
		done <- fetched{data, err}
	}()
	for {
		select {
		case result := <-done:
			if result.err == nil && broker == s.writer && len(result.data) == 0 {
				s.reached.Store(true)
			}
			return result.data, result.err
		case <-outdated:
			if masters, outdated = s.brokers.Locator.Masters(); masters[s.choose(masters)] != address {
				cancel()
				return (<-done).data, nil
			}
		}
	}
}

func (s *CatalogSource) choose(masters map[string]string) string {
	if masters[s.writer] != "" {
		return s.writer
	}
	for _, broker := range slices.Sorted(maps.Keys(masters)) {
		if broker != s.self {
			return broker
		}
	}
	return ""
}

func (s *CatalogSource) fetch(ctx context.Context, address string, query url.Values) ([]byte, error) {
	response, err := s.brokers.Client.Do(ctx, http.MethodGet, address+CatalogPath+"?"+query.Encode(), nil)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	data, err := io.ReadAll(response.Body)
	if err != nil {
		return nil, err // and not the part that came
	}
	return data, nil
}

// Submit implements catalog.Source.
func (s *CatalogSource) Submit(ctx context.Context, change []byte) (catalog.Version, error) {
	ctx, cancel := context.WithTimeout(ctx, submitTimeout)
	defer cancel()
	var version []byte
	err := s.brokers.atMaster(ctx, s.writer, http.MethodPost, func(address string) error {
		response, err := s.brokers.Client.Do(ctx, http.MethodPost, address+CatalogPath, bytes.NewReader(change))
		if err != nil {
			return err
		}
		defer func() { _ = response.Body.Close() }()
		version, err = io.ReadAll(response.Body)
		return err
	})
	if wire.CodeOf(err) == wire.CodeMasterNotAvailable {
		err = wire.CodeMasterNotAvailable.Errorf("the catalog cannot change while its broker, %s, has no master; try again, and see GET /v1/cluster", s.writer)
	}
	if err != nil {
		return catalog.Version{}, err
	}
	return catalog.ParseVersion(string(version))
}

// CatalogCopy is a name server's copy of the catalog.
type CatalogCopy struct {
	*catalog.Mirror
	Source *CatalogSource
}

// Filled reports whether the copy has come from a broker yet.
func (c CatalogCopy) Filled() bool {
	return c.Source.Reached() || c.View().Version() != catalog.Version{}
}

// Await waits briefly for the copy to be filled, and otherwise returns a 503.
func (c CatalogCopy) Await(ctx context.Context) error {
	if c.Filled() {
		return nil
	}
	const checkPeriod = 20 * time.Millisecond
	for deadline := time.Now().Add(masterWait); !c.Filled(); pause(ctx, checkPeriod) {
		if ctx.Err() != nil || time.Now().After(deadline) {
			return wire.CodeServiceNotAvailable.Errorf("this name server is waiting for the catalog's broker, %s, to register; try again", c.Source.writer)
		}
	}
	return nil
}

// Refresh fetches what a broker has and the copy lacks, if the broker is up.
func (c CatalogCopy) Refresh(ctx context.Context, broker string) {
	masters, _ := c.Source.brokers.Locator.Masters()
	if masters[broker] == "" {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, askTimeout)
	defer cancel()
	if data, err := c.Source.fetch(ctx, masters[broker], url.Values{"since": {c.View().Version().String()}}); err == nil {
		_ = c.Accept(data) // following meets the same fault, and logs it
	}
}
