package e2e

import (
	"bufio"
	"encoding/base64"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/cometmq/cometmq/cmd/cometmq/e2e/harness"
)

// BenchmarkAccessControl sends 1 KiB messages over 64 connections to a server with access control
// on and to one with it off, in short alternating rounds. It reports the median ratio of their rates,
// and the ratio of the CPU time that the servers took. ASYNC_FLUSH keeps the disk from hiding the difference.
func BenchmarkAccessControl(b *testing.B) {
	const flush = "flushDiskType=ASYNC_FLUSH"
	guarded := harness.Serve(b, flush, accessAdmin)
	guarded.Put("/v1/acl/accounts/app", `{"secret":"a-secret-of-the-usual-length","topicPerms":{"orders*":"PUB|SUB"}}`).OK()
	credentials := base64.StdEncoding.EncodeToString([]byte("app:a-secret-of-the-usual-length"))
	open := harness.Serve(b, flush)
	on, off := accessRound(b, guarded, "Authorization: Basic "+credentials+"\r\n"), accessRound(b, open, "")
	on()
	off()
	const cpu = "process_cpu_seconds_total"
	guardedBefore, openBefore := limitsMetric(b, guarded.Client, cpu), limitsMetric(b, open.Client, cpu)
	var ratios []float64
	for b.Loop() {
		// Off, on, on, off: a drift in the machine's load then weighs on both alike.
		first, guardedTime, last := off(), on()+on(), off()
		ratios = append(ratios, (first+last).Seconds()/guardedTime.Seconds())
	}
	slices.Sort(ratios)
	b.ReportMetric(ratios[len(ratios)/2], "rate-on/off")
	b.ReportMetric((limitsMetric(b, guarded.Client, cpu)-guardedBefore)/(limitsMetric(b, open.Client, cpu)-openBefore), "cpu-on/off")
	b.ReportMetric(0, "ns/op")
}

// accessRound returns a function that times a fixed number of sends.
func accessRound(b *testing.B, site *harness.Site, header string) func() time.Duration {
	const connections, sendsEach = 64, 20
	body := `{"body":"` + strings.Repeat("x", 1024) + `"}`
	request := fmt.Sprintf("POST /v1/topics/orders/messages HTTP/1.1\r\nHost: localhost\r\n%sContent-Length: %d\r\n\r\n%s", header, len(body), body)
	var senders []func() error
	for range connections {
		conn, err := net.Dial("tcp", site.NameServers[0].Address)
		if err != nil {
			b.Fatal(err)
		}
		b.Cleanup(func() { _ = conn.Close() })
		answers := bufio.NewReader(conn)
		senders = append(senders, func() error {
			for range sendsEach {
				_, _ = io.WriteString(conn, request)
				answer, err := http.ReadResponse(answers, nil)
				if err != nil {
					return err
				}
				if _ = answer.Body.Close(); answer.StatusCode != http.StatusOK {
					return fmt.Errorf("status %d", answer.StatusCode)
				}
			}
			return nil
		})
	}
	return func() time.Duration {
		began := time.Now()
		var round errgroup.Group
		for _, send := range senders {
			round.Go(send)
		}
		if err := round.Wait(); err != nil {
			b.Fatal(err)
		}
		return time.Since(began)
	}
}
