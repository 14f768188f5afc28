package gateway

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/cometmq/cometmq/handlers/peer"
	"github.com/cometmq/cometmq/handlers/place"
	"github.com/cometmq/cometmq/openapi/wire"
)

func (s *site) tally(n int, body string) map[string]int {
	counts := map[string]int{}
	for range n {
		counts[s.do(http.MethodPost, "/t", body).body]++
	}
	return counts
}

func TestKeylessSendsTakeTurnsAndGoRoundBrokersThatDecline(t *testing.T) {
	s := newSite(t, http.MethodPost, bodyNamesBroker, says("a"), says("b"))
	expect(t, "healthy", s.tally(6, ""), map[string]int{"a": 3, "b": 3})

	expect(t, "drain", s.catalog.SetDrained(t.Context(), "a", true), nil)
	expect(t, "with a drained", s.tally(4, ""), map[string]int{"b": 4})
	expect(t, "a's keys", s.tally(2, "a"), map[string]int{"a": 2})
	expect(t, "undrain", s.catalog.SetDrained(t.Context(), "a", false), nil)

	for _, code := range []wire.Code{wire.CodeDiskFull, wire.CodeSystemBusy, wire.CodeNotMaster} {
		s.elect("b", fails(code))
		expect(t, string(code), s.tally(4, ""), map[string]int{"a": 4})
	}
	s.unreachable("b")
	expect(t, "with b dead", s.tally(4, ""), map[string]int{"a": 4})
}

func TestAKeyNeverMovesToAnotherBroker(t *testing.T) {
	var elsewhere atomic.Int32
	s := newSite(t, http.MethodPost, bodyNamesBroker, counted(&elsewhere, says("a")), says("b"))
	s.unreachable("b")
	refused := s.do(http.MethodPost, "/t", "b")
	expect(t, "status", refused.status, http.StatusServiceUnavailable)
	expect(t, "Retry-After", refused.header.Get("Retry-After"), "1")
	s.table.Unregister(time.Now(), "b", "http://127.0.0.1:0")
	expect(t, "status once unregistered", s.do(http.MethodPost, "/t", "b").status, http.StatusServiceUnavailable)
	expect(t, "requests to the other broker", elsewhere.Load(), 0)
}

func TestAChangeWithoutAnAnswerIs504AndIsNotRerouted(t *testing.T) {
	for name, handler := range map[string]http.HandlerFunc{
		"connection closed": dies,
		"unknown outcome":   fails(wire.CodeOutcomeUnknown),
		"answer cut short": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", "100")
			_, _ = io.WriteString(w, "{")
		},
		"proxy's error page": func(w http.ResponseWriter, r *http.Request) {
			http.Error(w, "no upstream", http.StatusServiceUnavailable)
		},
	} {
		var calls atomic.Int32
		s := newSite(t, http.MethodPost, bodyNamesBroker, counted(&calls, handler), counted(&calls, handler))
		s.masterWait.Store(int64(patience))
		expect(t, name, s.do(http.MethodPost, "/t", "").status, http.StatusGatewayTimeout)
		expect(t, name+": attempts", calls.Load(), 1)
	}
}

// net/http replays a request with an Idempotency-Key when a used connection
// breaks, and then reports only that the second one could not be made.
func TestAReplayThatCannotConnectIsStill504(t *testing.T) {
	var s *site
	var calls atomic.Int32
	s = newSite(t, http.MethodPost, bodyNamesBroker, func(w http.ResponseWriter, r *http.Request) {
		if calls.Add(1) > 1 {
			_ = s.brokers["a"].Listener.Close()
			dies(w, r)
		}
	}, nil)
	expect(t, "first", s.do(http.MethodPost, "/t", "a").status, http.StatusOK)
	expect(t, "second", s.do(http.MethodPost, "/t", "a", "Idempotency-Key", "k").status, http.StatusGatewayTimeout)
}

func TestAReadWithoutAnAnswerGoesElsewhere(t *testing.T) {
	s := newSite(t, http.MethodGet, place.Catalog(), dies, says("b"))
	expect(t, "answer", s.do(http.MethodGet, "/t", "").body, "b")
}

func TestASilentBrokerIsGivenUpOn(t *testing.T) {
	arrived := make(chan struct{}, 1)
	s := newSite(t, http.MethodPost, place.Named(), func(_ http.ResponseWriter, r *http.Request) {
		arrived <- struct{}{}
		<-r.Context().Done()
	}, nil)
	answer := s.later(http.MethodPost, "/t?broker=a")
	<-arrived
	for range 11 {
		s.table.Tick(time.Now())
	}
	expect(t, "in flight", (<-answer).status, http.StatusGatewayTimeout)
	expect(t, "afterwards", s.do(http.MethodPost, "/t?broker=a", "").status, http.StatusServiceUnavailable)

	s.table.Heartbeat(time.Now(), s.reports["a"])
	s.timeout.Store(int64(10 * time.Millisecond))
	expect(t, "past the timeout", s.do(http.MethodPost, "/t?broker=a", "").status, http.StatusGatewayTimeout)
}

func TestARequestWaitsForTheNextMaster(t *testing.T) {
	var refusals atomic.Int32
	s := newSite(t, http.MethodPost, place.Named(), counted(&refusals, fails(wire.CodeNotMaster)), nil)
	s.masterWait.Store(int64(patience))
	answer := s.later(http.MethodPost, "/t?broker=a")
	eventually(t, "a refusal", func() bool { return refusals.Load() > 0 })
	s.elect("a", says("new master"))
	expect(t, "answer", (<-answer).body, "new master")
}

func TestA503SaysWhyTheBrokerCannotBeReached(t *testing.T) {
	s := newSite(t, http.MethodPost, bodyNamesBroker, nil, nil)
	s.unreachable("a")
	if got := s.do(http.MethodPost, "/t", "a"); got.status != http.StatusServiceUnavailable || !strings.Contains(got.body, "dial tcp 127.0.0.1:0") {
		t.Errorf("got %d %s", got.status, got.body)
	}
}

func TestAMisplacedRequestIsPlacedAgain(t *testing.T) {
	var s *site
	s = newSite(t, http.MethodPost, wholeTo(func(*place.Request) string {
		return []string{"a", "b"}[min(s.catalog.refreshed.Load(), 1)]
	}), fails(wire.CodeWrongBroker), says("b"))
	expect(t, "answer", s.do(http.MethodPost, "/t", "").body, "b")
	s.elect("b", fails(wire.CodeWrongBroker))
	expect(t, "when no broker wants it", s.do(http.MethodPost, "/t", "").status, http.StatusServiceUnavailable)
}

func TestAnUnknownTopicGoesToTheCatalogsBroker(t *testing.T) {
	s := newSite(t, http.MethodPost, bodyNamesBroker, says("a"), says("b"))
	expect(t, "answer", s.do(http.MethodPost, "/new", "b").body, "a")
}

func TestNamedNeedsOneKnownBroker(t *testing.T) {
	s := newSite(t, http.MethodGet, place.Named().On(place.OnlyNamed), says("a1"), says("b"))
	s.elect("a", says("a2"))
	for target, want := range map[string]string{
		"/t":                     "say which with ?broker=",
		"/t?broker=z":            "BROKER_NOT_EXIST",
		"/t?broker=a":            "a2",
		"/t?broker=a&brokerId=0": "a2",
		"/t?broker=a&brokerId=1": "a1",
		"/t?broker=a&brokerId=7": "no registered replica 7",
	} {
		if got := s.do(http.MethodGet, target, "").body; !strings.Contains(got, want) {
			t.Errorf("%s gave %s, want %s", target, got, want)
		}
	}
}

func TestBytesAndHeadersPassAndForgedOnesDoNot(t *testing.T) {
	var s *site
	s = newSite(t, http.MethodPost, place.AnyBroker(), nil, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		w.Header().Set("X-Receipt", "r")
		_, _ = fmt.Fprintf(w, "%s|%s|%s|%s|%s|%v|%v|%v", body, r.Header.Get("Traceparent"), r.Header.Get("X-Request-Id"),
			r.Header.Get("Content-Encoding"), r.Header.Get(peer.ClientHeader), place.Probing(r), peer.NewSecret("secret").Admits(r),
			r.Header.Get(place.CatalogHeader) == s.catalog.View().Version().String())
	})
	s.unreachable("a")
	var zipped bytes.Buffer
	writer := gzip.NewWriter(&zipped)
	_, _ = io.WriteString(writer, `{"n": 1.10}`)
	_ = writer.Close()
	got := s.do(http.MethodPost, "/t", zipped.String(), "Content-Encoding", "gzip", "Traceparent", "tp", "X-Request-Id", "id",
		peer.ClientHeader, "192.0.2.1", place.ProbeHeader, "1", place.CatalogHeader, "9.9")
	expect(t, "what the broker saw", got.body, `{"n": 1.10}|tp|id||127.0.0.1|false|true|true`)
	expect(t, "its header", got.header.Get("X-Receipt"), "r")
}

func TestALongAnswerIsStreamed(t *testing.T) {
	proceed := make(chan struct{})
	s := newSite(t, http.MethodGet, place.Named(), func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, "start")
		_ = http.NewResponseController(w).Flush()
		<-proceed
		dies(w, r)
	}, nil)
	response, err := s.client.Get(s.url + "/t?broker=a")
	expect(t, "error", err, nil)
	defer func() { _ = response.Body.Close() }()
	_, err = io.ReadFull(response.Body, make([]byte, len("start")))
	close(proceed)
	expect(t, "reading the start before the end exists", err, nil)
	_, err = io.ReadAll(response.Body)
	expect(t, "half an answer is not passed off as whole", err, io.ErrUnexpectedEOF)
}

func TestAStopAnswersAHeldRead(t *testing.T) {
	held := make(chan struct{})
	s := newSite(t, http.MethodGet, place.Named(), func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Query().Has("waitMs") {
			close(held)
			<-r.Context().Done()
		}
		_, _ = io.WriteString(w, "nothing new")
	}, nil)
	answer := s.later(http.MethodGet, "/t?broker=a&waitMs=60000")
	<-held
	s.router.Drain()
	expect(t, "answer", (<-answer).body, "nothing new")
}
