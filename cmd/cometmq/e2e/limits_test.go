package e2e

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/cometmq/cometmq/cmd/cometmq/e2e/harness"
)

func limitsDial(t *testing.T, p *harness.Process) net.Conn {
	t.Helper()
	conn, err := net.Dial("tcp", p.Address)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	_ = conn.SetDeadline(time.Now().Add(harness.Patience))
	return conn
}

// limitsExchange sends text on a new connection and returns all that comes before the server closes it.
func limitsExchange(t *testing.T, p *harness.Process, text string) string {
	t.Helper()
	conn := limitsDial(t, p)
	_, _ = io.WriteString(conn, text)
	answer, err := io.ReadAll(conn)
	if errors.Is(err, os.ErrDeadlineExceeded) {
		t.Fatalf("the server kept the connection open after %q", text)
	}
	return string(answer)
}

// limitsAsk sends a request and returns the answer's status, or 0 if none comes.
func limitsAsk(conn net.Conn, request string) int {
	_, _ = io.WriteString(conn, request)
	answer, err := http.ReadResponse(bufio.NewReader(conn), nil)
	if err != nil {
		return 0
	}
	_ = answer.Body.Close()
	return answer.StatusCode
}

func TestSlowAndIdleClientsTimeOutButALongPollDoesNot(t *testing.T) {
	t.Parallel()
	p := harness.NewProcess(t, "serve").Set("headerTimeoutMs=300", "requestTimeoutMs=300", "writeTimeoutMs=300", "idleTimeoutMs=300").Start()
	// On a stalled machine any of these requests may itself be too slow, and is then made again.
	until := func(request, want string) {
		t.Helper()
		harness.Eventually(t, func() error {
			if answer := limitsExchange(t, p, request); !strings.Contains(answer, want) {
				return fmt.Errorf("%q got %q", request, answer)
			}
			return nil
		})
	}
	limitsExchange(t, p, "")
	limitsExchange(t, p, "GET /healthz HTTP/1.1\r\nHost: local")
	until("GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n", "200 OK")
	until("POST /v1/topics/orders/messages HTTP/1.1\r\nHost: localhost\r\nContent-Length: 100\r\n\r\n{\"body\":1}", "REQUEST_TIMEOUT")

	const poll = "POST /v1/groups/billing/topics/orders/receive?waitMs=1000 HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n"
	for _, rest := range []string{"\r\n", "Content-Length: 2\r\n\r\n{}"} {
		began := time.Now()
		if until(poll+rest, `"messages":[]`); time.Since(began) < time.Second {
			t.Errorf("the poll was cut after %v", time.Since(began))
		}
	}
}

func TestAConnectionFloodIsRefusedAndLeavesNoTrace(t *testing.T) {
	t.Parallel()
	const limit, probe = 20, "GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n"
	p := harness.NewProcess(t, "serve").Set(fmt.Sprint("maxConnections=", limit), "headerTimeoutMs=600000", "idleTimeoutMs=600000").Start()
	before := map[string]float64{}
	for _, name := range []string{"go_goroutines", "process_open_fds"} {
		before[name] = limitsMetric(t, p.Client, name)
	}
	var flood []net.Conn
	for range 25 * limit {
		flood = append(flood, limitsDial(t, p))
	}
	served := 0
	for _, conn := range flood {
		if limitsAsk(conn, probe) == http.StatusOK {
			served++
		}
	}
	if served == 0 || served > limit {
		t.Fatalf("%d connections were served", served)
	}
	await := func(status int) {
		t.Helper()
		harness.Eventually(t, func() error {
			conn := limitsDial(t, p)
			flood = append(flood, conn)
			got := limitsAsk(conn, probe)
			if got == status {
				return nil
			} else if got != http.StatusOK {
				_ = conn.Close()
			}
			return fmt.Errorf("a new connection got %d, not %d", got, status)
		})
	}
	await(http.StatusTooManyRequests)
	for _, conn := range flood {
		_ = conn.Close()
	}
	await(http.StatusOK)
	harness.Eventually(t, func() error {
		for name, was := range before {
			// A leak of one for each connection that was served is twice this allowance.
			if now := limitsMetric(t, p.Client, name); now > was+limit/2 {
				return fmt.Errorf("%s has gone from %.0f to %.0f", name, was, now)
			}
		}
		return nil
	})
	limitsWantPeakUnder(t, p.Client, 64<<20)
}

func TestAFloodOfBodiesPastALimitStaysUnderAMemoryCap(t *testing.T) {
	t.Parallel()
	const senders, batch = 48, "/v1/topics/orders/messages/batch"
	// All are compressed, so that no refusal meets a client that is still writing.
	nested := strings.Repeat("[", 8<<20-100)
	for name, flood := range map[string]struct {
		method, path string
		body         []byte
		status       int
		words        string
	}{
		"gzip bombs": {
			http.MethodPost, batch, bytes.Repeat(inputGzip(bytes.Repeat([]byte(" "), 4<<20)), 32),
			http.StatusRequestEntityTooLarge, "after decompression",
		},
		"deep nesting in a message": {
			http.MethodPost, "/v1/topics/orders/messages", inputGzip([]byte(`{"body":` + nested)),
			http.StatusBadRequest, "maxJsonDepth",
		},
		"deep nesting in a topic": {
			http.MethodPut, "/v1/topics/orders", inputGzip([]byte(`{"attributes":` + nested)),
			http.StatusBadRequest, "deep",
		},
		"huge batches": {
			http.MethodPost, batch, inputGzip([]byte("[" + strings.Repeat(`{"body":1},`, 750_000) + `{"body":1}]`)),
			http.StatusRequestEntityTooLarge, "maxBatchMessages",
		},
	} {
		t.Run(name, func(t *testing.T) {
			site := harness.Serve(t, "maxRequestBytes=8MiB", "sendLaneBytes=16MiB", "adminLaneBytes=16MiB")
			refused := func(orBusy bool) {
				r, err := site.With("Content-Encoding", "gzip").Try(flood.method, flood.path, flood.body)
				if err == nil && orBusy && r.Status == http.StatusTooManyRequests {
					return
				}
				if err != nil || r.Status != flood.status || !bytes.Contains(r.Body, []byte(flood.words)) {
					t.Errorf("%v, %v", r, err)
				}
			}
			refused(false)
			var all sync.WaitGroup
			for range senders {
				all.Go(func() { refused(true) })
			}
			all.Wait()
			site.Post("/v1/topics/orders/messages", `{"body":1}`).OK()
			limitsWantPeakUnder(t, site.Client, 256<<20)
		})
	}
}

func TestAFloodOfSlowUploadsStaysUnderAMemoryCap(t *testing.T) {
	t.Parallel()
	// The lane has room for the first 128 KiB of so many.
	const uploads, admitted = 400, 128
	const request = "POST /v1/topics/orders/messages HTTP/1.1\r\nHost: localhost\r\nContent-Length: 8000000\r\n\r\n{\"body\":\""
	p := harness.NewProcess(t, "serve").Set("sendLaneBytes=16MiB", "headerTimeoutMs=600000", "requestTimeoutMs=600000").Start()
	var flood []net.Conn
	var readers sync.WaitGroup
	statuses := make(chan int, uploads)
	for range uploads {
		conn := limitsDial(t, p)
		flood = append(flood, conn)
		readers.Go(func() { statuses <- limitsAsk(conn, request) })
	}
	for refused := range uploads - admitted {
		if status := <-statuses; status != http.StatusTooManyRequests {
			t.Fatalf("after %d refusals an upload got %d", refused, status)
		}
	}
	limitsWantPeakUnder(t, p.Client, 128<<20)
	for _, conn := range flood {
		_ = conn.Close()
	}
	readers.Wait()
	harness.Until(t, "the lane has room again", func() bool {
		return p.Post("/v1/topics/orders/messages", `{"body":"`+strings.Repeat("x", 200<<10)+`"}`).Status < 300
	})
}

func TestAnIdleNodeIsSmall(t *testing.T) {
	t.Parallel()
	p := harness.NewProcess(t, "serve").Start()
	p.Post("/v1/topics/orders/messages", `{"body":1}`).OK()
	p.Post("/v1/groups/billing/topics/orders/receive", nil).OK()
	// The bounds are a few times what a node takes. What a request or the start leaves behind may take a while to go.
	harness.Eventually(t, func() error {
		p.Get("/debug/pprof/heap?gc=1").OK()
		heap, goroutines := limitsMetric(t, p.Client, "go_memstats_heap_alloc_bytes"), limitsMetric(t, p.Client, "go_goroutines")
		var disk int64
		err := filepath.Walk(p.Dir, func(_ string, info fs.FileInfo, err error) error {
			if err == nil && !info.IsDir() {
				disk += info.Size()
			}
			return err
		})
		if heap > 16<<20 || goroutines > 100 || disk > 8<<20 {
			return fmt.Errorf("it has a live heap of %.0f bytes, %.0f goroutines and %d bytes of files", heap, goroutines, disk)
		}
		return err
	})
}

// limitsWantPeakUnder reads the address space of heap and stacks, which never shrinks and so tells the peak.
func limitsWantPeakUnder(t *testing.T, c *harness.Client, capBytes float64) {
	t.Helper()
	peak := limitsMetric(t, c, "go_memstats_heap_sys_bytes") + limitsMetric(t, c, "go_memstats_stack_sys_bytes")
	if peak > capBytes {
		t.Errorf("heap and stacks took %.0f bytes, above the cap of %.0f", peak, capBytes)
	}
}

// limitsMetric returns a metric that has no labels.
func limitsMetric(t testing.TB, c *harness.Client, name string) float64 {
	t.Helper()
	_, rest, _ := strings.Cut(string(c.Get("/metrics").OK().Body), "\n"+name+" ")
	figure, _, _ := strings.Cut(rest, "\n")
	value, err := strconv.ParseFloat(figure, 64)
	if err != nil {
		t.Fatalf("%s: %v", name, err)
	}
	return value
}
