package frame

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rs/zerolog"
	"go.uber.org/goleak"

	"github.com/cometmq/cometmq/handlers/place"
	"github.com/cometmq/cometmq/openapi/wire"
	"github.com/cometmq/cometmq/store"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func route(method, path string, handle func(*Call) error, query ...string) Route {
	return Route{Method: method, Path: path, Code: 10, Lane: LaneSend, Place: place.AnyBroker(), Handle: handle, Query: query}
}

func newRouter(t testing.TB, opts Options, routes ...Route) *Router {
	router := New(routes, opts)
	t.Cleanup(router.Drain)
	return router
}

func echo(c *Call) error { return c.ReplyBytes("text/plain", c.Body()) }

// do takes headers as name, value, name, value.
func do(router http.Handler, method, target string, body io.Reader, headers ...string) *httptest.ResponseRecorder {
	request := httptest.NewRequest(method, target, body)
	for pair := range slices.Chunk(headers, 2) {
		request.Header.Set(pair[0], pair[1])
	}
	answer := httptest.NewRecorder()
	router.ServeHTTP(answer, request)
	return answer
}

func wantProblem(t *testing.T, answer *httptest.ResponseRecorder, code wire.Code, words string) {
	t.Helper()
	var problem wire.Error
	err := json.Unmarshal(answer.Body.Bytes(), &problem)
	if err != nil || problem.Code != code || problem.Status != answer.Code || !strings.Contains(problem.Detail, words) ||
		answer.Header().Get("Content-Type") != "application/problem+json" {
		t.Errorf("got %d %.300s; want %s with %q", answer.Code, answer.Body, code, words)
	}
	if answer.Header().Get(RequestIDHeader) == "" || answer.Header().Get(RequestCodeHeader) == "" {
		t.Errorf("the request's id or code is missing from %v", answer.Header())
	}
}

func wantBody(t *testing.T, answer *httptest.ResponseRecorder, body string) {
	t.Helper()
	if answer.Code != http.StatusOK || strings.TrimSpace(answer.Body.String()) != body {
		t.Errorf("got %d %.300s; want %.300s", answer.Code, answer.Body, body)
	}
}

func until(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

func TestPathsAsPeopleWriteThem(t *testing.T) {
	router := newRouter(t, Options{}, route("GET", "/v1/topics/{topic}/keys/{key}", func(c *Call) error {
		return c.Reply(c.Topic + " " + c.Param("key"))
	}))
	for path, want := range map[string]string{
		"/v1/topics/t/keys/k/":            `"t k"`,
		"//v1/topics/t/keys/k":            `"t k"`,
		"/v1/topics/%25DLQ%25g/keys/k":    `"%DLQ%g k"`,
		"/v1/topics/a|b/keys/x%2Fy+z/":    `"a|b x/y+z"`,
		"/v1/topics/a%7Cb/keys/100%2541":  `"a|b 100%41"`,
		"/v1/topics/%25DLQ%25g/keys/a%2F": `"%DLQ%g a/"`,
	} {
		wantBody(t, do(router, "GET", "http://host"+path, nil), want)
	}
	wantProblem(t, do(router, "GET", "/v1/topics/a%2Fb/keys/k", nil), wire.CodeInvalidParameter, `contains '/'`)
	wantProblem(t, do(router, "GET", "/v1/topics//keys/k", nil), wire.CodeInvalidParameter, "empty")
}

func TestUnknownPathsAndMethodsAreProblems(t *testing.T) {
	router := newRouter(t, Options{}, route("POST", "/v1/topics/{topic}/messages", echo), route("GET", "/v1/topics/{topic}/messages", echo))
	wantProblem(t, do(router, "GET", "/nothing", nil), wire.CodePathNotFound, "/docs")
	wantProblem(t, do(router, "POST", "/v1/topic/t/messages", nil), wire.CodePathNotFound, "did you mean /v1/topics/{topic}/messages?")
	wantProblem(t, do(router, "POST", "/topics/t/messages", nil), wire.CodePathNotFound, "did you mean")
	for _, method := range []string{"PUT", "BREW", "OPTIONS"} {
		answer := do(router, method, "/v1/topics/t/messages", nil)
		wantProblem(t, answer, wire.CodeMethodNotAllowed, "use GET, POST")
		if allow := answer.Header().Get("Allow"); allow != "GET, POST" {
			t.Errorf("Allow is %q", allow)
		}
	}
}

func TestQueriesAreStrict(t *testing.T) {
	router := newRouter(t, Options{}, route("GET", "/", func(c *Call) error {
		q := &c.Query
		values := fmt.Sprint(q.Page().Max, q.WaitMs(), q.Strings("key"), q.Bool("force"), q.Time("from").Ms())
		return c.Result(values, q.Err())
	}, "max", "cursor", "waitMs", "key", "force", "from"))
	wantBody(t, do(router, "GET", "/?max=&waitMs=&&", nil), `"32 0 [] false 0"`)
	wantBody(t, do(router, "GET", "/?max=5&key=a%2Fb&key=c+d%2B;e&force=True&from=1970-01-01T02:00:01+02:00", nil), `"5 0 [a/b c d+;e] true 1000"`)
	for query, cause := range map[string]string{
		"wait=5":                   `unknown query parameter "wait"; the nearest is "waitMs"`,
		"max=0":                    "from 1 to 1000",
		"waitMs=5s":                `from 0 to 60000, not "5s"`,
		"max=1&max=2":              "more than once",
		"force":                    "force=true",
		"force=yes":                "true or false",
		"key=100%":                 "%25",
		"key=%E9":                  "not UTF-8",
		"from=2026-01-31":          "no time zone",
		strings.Repeat("&", 10000): "limit is 4096",
	} {
		wantProblem(t, do(router, "GET", "/?"+query, nil), wire.CodeInvalidParameter, cause)
	}
}

func TestErrorsSayWhetherAnythingChanged(t *testing.T) {
	for _, c := range []struct {
		method string
		err    error
		code   wire.Code
		retry  bool
	}{
		{"POST", store.ErrBusy, wire.CodeSystemBusy, true},
		{"POST", store.ErrNotMaster, wire.CodeNotMaster, true},
		{"POST", fmt.Errorf("sending: %w", store.ErrDiskShort), wire.CodeDiskFull, true},
		{"POST", errors.Join(store.ErrNotMaster, store.ErrUnknown), wire.CodeOutcomeUnknown, false},
		{"POST", context.DeadlineExceeded, wire.CodeOutcomeUnknown, false},
		{"GET", context.DeadlineExceeded, wire.CodeServiceNotAvailable, true},
	} {
		answer := do(newRouter(t, Options{}, route(c.method, "/", func(*Call) error { return c.err })), c.method, "/", nil)
		wantProblem(t, answer, c.code, "")
		if got := answer.Header().Get("Retry-After") != ""; got != c.retry {
			t.Errorf("%v: Retry-After present is %t", c.err, got)
		}
	}
}

func TestAPanicIsLoggedAnswered500AndFreesItsSlot(t *testing.T) {
	var log bytes.Buffer
	router := newRouter(t, Options{Log: zerolog.New(&log)}, route("POST", "/", func(*Call) error { panic("/private/path") }))
	answer := do(router, "POST", "/", strings.NewReader("x"), RequestIDHeader, "mine-1")
	wantProblem(t, answer, wire.CodeSystemError, "request id mine-1")
	if strings.Contains(answer.Body.String(), "private") || !strings.Contains(log.String(), "/private/path") {
		t.Errorf("the cause belongs in the log only; answer %s, log %s", answer.Body, &log)
	}
	if stats := router.LaneStats()[0]; stats != (LaneStats{Lane: LaneSend}) {
		t.Errorf("the lane still counts %+v", stats)
	}
}

func TestAFailureAfterTheFirstBytesBreaksTheAnswer(t *testing.T) {
	server := httptest.NewServer(newRouter(t, Options{}, route("GET", "/", func(c *Call) error {
		_, _ = c.W.Write([]byte("the first half"))
		_ = http.NewResponseController(c.W).Flush()
		return store.ErrDamaged
	})))
	defer server.Close()
	answer, err := server.Client().Get(server.URL)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = answer.Body.Close() }()
	if body, err := io.ReadAll(answer.Body); err == nil {
		t.Fatalf("%q passed for a whole answer", body)
	}
}

func TestRequestIDsAreUniqueAndSafeToLog(t *testing.T) {
	router := newRouter(t, Options{}, route("GET", "/", echo))
	seen := map[string]bool{}
	for _, given := range []string{"", "", "a\"b", "a b", strings.Repeat("a", 65)} {
		id := do(router, "GET", "/", nil, RequestIDHeader, given).Header().Get(RequestIDHeader)
		if id == given || seen[id] {
			t.Errorf("given %q, the id is %q", given, id)
		}
		seen[id] = true
	}
}

func TestHooksRunAroundEachCallAndMayRefuseIt(t *testing.T) {
	var steps []string
	hook := func(name string) func(http.Handler) http.Handler {
		return func(next http.Handler) http.Handler {
			return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if r.Header.Get("Refuse") == name {
					WriteError(w, wire.CodeNoPermission.Errorf("%s says no", name))
					return
				}
				steps = append(steps, name+" before "+w.Header().Get(RequestCodeHeader))
				next.ServeHTTP(w, r)
				steps = append(steps, name+" after")
			})
		}
	}
	router := newRouter(t, Options{
		Hooks:   []func(http.Handler) http.Handler{hook("a"), hook("b")},
		Observe: func(route *Route, status int, _ time.Duration) { steps = append(steps, fmt.Sprint(route, " ", status)) },
	}, route("DELETE", "/", (*Call).NoContent))
	do(router, "DELETE", "/", nil)
	if got := strings.Join(steps, ", "); got != "a before 10, b before 10, DELETE / 204, b after, a after" {
		t.Error(got)
	}
	wantProblem(t, do(router, "DELETE", "/", nil, "Refuse", "b"), wire.CodeNoPermission, "b says no")
}
