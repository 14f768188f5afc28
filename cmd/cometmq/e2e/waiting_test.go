package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/cometmq/cometmq/cmd/cometmq/e2e/harness"
)

// untilKnown makes a request that is safe to repeat until its outcome is known.
func untilKnown(t *testing.T, client *harness.Client, method, path string, body any) (r *harness.Response) {
	t.Helper()
	harness.Until(t, path+" has an outcome", func() bool {
		r = client.Patient().Do(method, path, body)
		return r.Status != http.StatusGatewayTimeout
	})
	return r
}

func awaitUnready(t *testing.T, p *harness.Process, words string) {
	t.Helper()
	harness.Eventually(t, func() error {
		if r := p.WaitAlive().Get("/readyz"); r.Status != http.StatusServiceUnavailable || !strings.Contains(r.Text("detail"), words) {
			return fmt.Errorf("want it to wait for %q: %s", words, r)
		}
		return nil
	})
}
