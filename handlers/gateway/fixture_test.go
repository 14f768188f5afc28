package gateway

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/rs/zerolog"
	"go.uber.org/goleak"

	"github.com/cometmq/cometmq/handlers/frame"
	"github.com/cometmq/cometmq/handlers/peer"
	"github.com/cometmq/cometmq/handlers/place"
	"github.com/cometmq/cometmq/namesrv"
	"github.com/cometmq/cometmq/openapi/wire"
	"github.com/cometmq/cometmq/service/catalog"
	"github.com/cometmq/cometmq/store"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const patience = time.Minute

// site is a gateway with one route in front of scripted brokers a and b, which share topic t.
type site struct {
	t          testing.TB
	url        string
	client     *http.Client
	table      *namesrv.Table
	catalog    *instantCatalog
	router     *frame.Router
	gateway    *Gateway
	transport  *peer.Client
	brokers    map[string]*httptest.Server
	reports    map[string]wire.BrokerReport
	masterWait atomic.Int64
	timeout    atomic.Int64
}

// instantCatalog is a catalog whose log applies at once.
type instantCatalog struct {
	*catalog.Service
	refreshed atomic.Int32
}

func (*instantCatalog) IsMaster() bool              { return true }
func (*instantCatalog) Await(context.Context) error { return nil }

func (c *instantCatalog) Refresh(context.Context, string) { c.refreshed.Add(1) }

func (c *instantCatalog) Propose(_ context.Context, kind uint8, payload []byte) (any, error) {
	return c.Apply(&store.Entry{TimeMs: 1, Kind: kind, Payload: payload})
}

func newSite(t testing.TB, method string, rule place.Rule, a, b http.HandlerFunc) *site {
	t.Helper()
	s := &site{t: t, table: namesrv.NewTable(zerolog.Nop(), time.Now()), brokers: map[string]*httptest.Server{}, reports: map[string]wire.BrokerReport{}}
	s.timeout.Store(int64(patience))
	s.catalog = &instantCatalog{Service: catalog.New(catalog.Options{
		Broker: "a", Brokers: func(context.Context) ([]string, error) { return []string{"a", "b"}, nil },
	})}
	s.catalog.Attach(s.catalog)
	if _, err := s.catalog.PutTopic(t.Context(), "t", wire.TopicChange{}, false); err != nil {
		t.Fatal(err)
	}
	s.elect("a", a)
	s.elect("b", b)
	s.transport = peer.NewClient(peer.Options{Secret: peer.NewSecret("secret")})
	s.gateway = New(Options{
		Transport: s.transport, Directory: s.table.Directory, Catalog: s.catalog, CatalogBroker: "a",
		MasterWait: func() time.Duration { return time.Duration(s.masterWait.Load()) },
		Timeout:    func() time.Duration { return time.Duration(s.timeout.Load()) },
	})
	s.router = frame.New(s.gateway.Routes([]frame.Route{{
		Method: method, Path: "/{topic}", Code: 1, Lane: frame.LaneSend, Need: frame.NeedPublish, Place: rule,
		Query: []string{"waitMs", "max", "cursor", "broker", "brokerId", "limit"},
	}}), frame.Options{})
	server := httptest.NewServer(s.router)
	s.url, s.client = server.URL, server.Client()
	t.Cleanup(func() {
		s.router.Drain()
		server.Close()
		s.gateway.Close()
		s.transport.Close()
	})
	return s
}

// elect gives a broker a new master, in a new term.
func (s *site) elect(name string, handler http.HandlerFunc) {
	server := httptest.NewServer(handler)
	s.t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	term := s.reports[name].Term + 1
	report := wire.BrokerReport{Cluster: "c", BrokerName: name, Address: server.URL, ReplicaID: term, Role: wire.RoleMaster, Term: term}
	if _, err := s.table.Register(time.Now(), wire.BrokerRegistration{BrokerReport: report}); err != nil {
		s.t.Error(err)
	}
	s.brokers[name], s.reports[name] = server, report
}

// unreachable leaves a broker registered at an address that refuses connections.
func (s *site) unreachable(name string) {
	s.table.Unregister(time.Now(), name, s.reports[name].Address)
	report := s.reports[name]
	report.Address = "http://127.0.0.1:0"
	if _, err := s.table.Register(time.Now(), wire.BrokerRegistration{BrokerReport: report}); err != nil {
		s.t.Error(err)
	}
}

type result struct {
	status int
	header http.Header
	body   string
}

func (s *site) do(method, target, body string, header ...string) result {
	return call(s.t, s.client, method, s.url+target, body, header...)
}

func call(t testing.TB, client *http.Client, method, url, body string, header ...string) result {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	request, _ := http.NewRequestWithContext(ctx, method, url, strings.NewReader(body))
	for i := 0; i < len(header); i += 2 {
		request.Header.Set(header[i], header[i+1])
	}
	response, err := client.Do(request)
	if err != nil {
		t.Error(err)
		return result{}
	}
	defer func() { _ = response.Body.Close() }()
	data, err := io.ReadAll(response.Body)
	if err != nil {
		t.Error(err)
	}
	return result{response.StatusCode, response.Header, strings.TrimSpace(string(data))}
}

func (s *site) later(method, target string) <-chan result {
	done := make(chan result, 1)
	go func() { done <- s.do(method, target, "") }()
	return done
}

func says(body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, body) }
}

func fails(code wire.Code) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { frame.WriteError(w, code.Errorf("scripted")) }
}

func dies(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }

func counted(calls *atomic.Int32, handler http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		calls.Add(1)
		handler(w, r)
	}
}

// bodyNamesBroker is a placement whose key is the whole body.
var bodyNamesBroker = wholeTo(func(r *place.Request) string { return string(r.Body) })

func wholeTo(broker func(*place.Request) string) place.Rule {
	return place.Split(func(r *place.Request) ([]place.Part, error) { return place.Whole(broker(r)), nil }, nil)
}

func expect[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("%s = %+v, want %+v", what, got, want)
	}
}

func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("never saw %s", what)
		}
	}
}
