//go:build unix

package e2e

import (
	"bytes"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/cometmq/cometmq/cmd/cometmq/e2e/faultnet"
	"github.com/cometmq/cometmq/cmd/cometmq/e2e/harness"
	"github.com/cometmq/cometmq/openapi/wire"
)

// commitLogHas reports whether a text is anywhere in a replica's commit log.
func commitLogHas(p *harness.Process, text string) bool {
	segments, _ := filepath.Glob(filepath.Join(p.Dir, "commitlog", "*.log")) // the pattern is well formed
	return slices.ContainsFunc(segments, func(name string) bool {
		content, err := os.ReadFile(name)
		return err == nil && bytes.Contains(content, []byte(text))
	})
}

func TestATimerInALostTailNeverFiresAndJamsNoOther(t *testing.T) {
	t.Parallel()
	const path = "/v1/topics/orders/messages"
	b := startFaultyBroker(t, "electionTimeoutMs=500", "masterWaitMs=500", "mappedFileSizeCommitLog=64KiB")
	timer := func(body string) string { return fmt.Sprintf(`{"body":%q,"delayMs":50,"idempotencyKey":%[1]q}`, body) }
	fire := func(body string) {
		untilKnown(t, b.gateway.Client, http.MethodPost, path, timer(body)).OK()
		harness.Until(t, body+" fires", func() bool { return slices.Contains(sendBodies(b.gateway.Patient(), "orders"), body) })
	}
	fire("before")

	var old *harness.Process
	var lost string
	attempts := 0
	harness.Until(t, "a master that is cut off writes a timer", func() bool {
		b.heal()
		attempts++
		old, lost = b.master(), fmt.Sprintf("lost timer %d.", attempts)
		b.network.Isolate(b.idOf(old), faultnet.Reset)
		// It may have stepped down before the send comes.
		return old.Post(path, timer(lost)).Status == http.StatusGatewayTimeout && commitLogHas(old, lost)
	})
	b.master(old)
	// This one gets the id that the lost one would have had.
	fire("meanwhile")

	b.heal()
	harness.Until(t, "the old master leads again", func() bool {
		return b.gateway.Post("/v1/brokers/broker-a/hand-over", wire.HandOverRequest{To: b.idOf(old)}).Status == http.StatusOK
	})
	fire("after")

	// Timers fire in order, so the lost one would have come by now.
	bodies := sendBodies(b.gateway.Patient(), "orders")
	if slices.Contains(bodies, lost) || commitLogHas(old, lost) || len(slices.Compact(slices.Clone(bodies))) != len(bodies) {
		t.Errorf("the queues hold %q, and the log has the lost timer: %v", bodies, commitLogHas(old, lost))
	}
	b.gateway.Patient().Get("/v1/brokers/broker-a/delay-offsets").OK().Has("waiting", 0).Has("delivered", len(bodies))
}
