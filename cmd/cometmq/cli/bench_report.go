package cli

import (
	"fmt"
	"io"
	"math"
	"time"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/cometmq/cometmq/cmd/cometmq/bench"
)

// benchReport is what `cometmq bench --json` prints.
type benchReport struct {
	Mode              string  `json:"mode"`
	Messages          int64   `json:"messages"`
	ElapsedMs         float64 `json:"elapsedMs"`
	MessagesPerSecond float64 `json:"messagesPerSecond"`
	BytesPerSecond    float64 `json:"bytesPerSecond"`
	// Refused counts the answers of 429 and 503, after which the request was made again.
	Refused   int64 `json:"refused"`
	LatencyMs struct {
		P50  float64 `json:"p50"`
		P90  float64 `json:"p90"`
		P99  float64 `json:"p99"`
		P999 float64 `json:"p999"`
		Max  float64 `json:"max"`
	} `json:"latencyMs"`
}

func showProgress(w io.Writer, verb string) func(time.Duration, int64) {
	printer := message.NewPrinter(language.English)
	var before int64
	return func(elapsed time.Duration, messages int64) {
		_, _ = printer.Fprintf(w, "%4.0f s  %s %d, %d in the last second\n", elapsed.Seconds(), verb, messages, messages-before)
		before = messages
	}
}

func (o *benchRun) report(to *run, result bench.Result) error {
	r := benchReport{
		Mode: o.mode, Messages: result.Messages, ElapsedMs: bench.Milliseconds(result.Elapsed), Refused: result.Refused,
		MessagesPerSecond: math.Round(result.PerSecond()), BytesPerSecond: math.Round(result.PerSecond() * float64(o.work.Size)),
	}
	at, l := func(p float64) float64 { return bench.Milliseconds(result.Latency.Percentile(p)) }, &r.LatencyMs
	l.P50, l.P90, l.P99, l.P999, l.Max = at(50), at(90), at(99), at(99.9), at(100)
	if to.asJSON {
		return to.printJSON(r)
	}
	text := message.NewPrinter(language.English).Sprintf(
		"%s: %d messages of %d bytes in %.1f s, %d per request on %d connections\nrate     %.0f messages/s, %.1f MiB/s\nlatency  p50 %.2f ms, p90 %.2f, p99 %.2f, p99.9 %.2f, max %.2f\n",
		r.Mode, r.Messages, o.work.Size, result.Elapsed.Seconds(), o.work.Batch, o.work.Connections,
		r.MessagesPerSecond, r.BytesPerSecond/(1<<20), l.P50, l.P90, l.P99, l.P999, l.Max)
	if r.Refused > 0 {
		text += fmt.Sprintf("refused  %d requests got 429 or 503 and were made again\n", r.Refused)
	}
	_, err := io.WriteString(to.out, text)
	return err
}
