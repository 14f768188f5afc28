package e2e

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cometmq/cometmq/cmd/cometmq/e2e/harness"
)

func TestBenchMovesEveryMessageAndCleansUp(t *testing.T) {
	harness.Each(t, func(t *testing.T, site *harness.Site) {
		for _, args := range []string{"send --idempotent", "receive --batch 10 --topics 3", "end-to-end --rate 2000 --topics 2"} {
			outcome := harness.Run(t, append([]string{"bench", "--url", site.URL, "--json", "--count", "60", "--connections", "2"}, strings.Fields(args)...)...)
			var report struct {
				Messages  int
				LatencyMs struct{ Max float64 }
			}
			if err := json.Unmarshal([]byte(outcome.Stdout), &report); err != nil || report.Messages != 60 || report.LatencyMs.Max == 0 {
				t.Errorf("%s gave %+v", args, outcome)
			}
		}
		if left := site.Get("/v1/topics").OK(); left.Len("topics") != 0 {
			t.Errorf("topics are left: %s", left)
		}
		if outcome := harness.Run(t, "bench", "--url", site.URL, "--size", "1"); outcome.ExitCode != 2 || !strings.Contains(outcome.Stderr, "--size") {
			t.Errorf("a bad size gave %+v", outcome)
		}
	})
}

func TestBenchConnectsAsTheOtherCommandsDo(t *testing.T) {
	t.Parallel()
	files := tlsFiles{t, t.TempDir()}
	_, transport := files.issue("first")
	p := files.process(transport, "serve").Start()
	user := cliUser{t: t, env: []string{
		"COMETMQ_URL=" + p.Address, "COMETMQ_CREDENTIALS=admin:a-long-random-secret", "COMETMQ_CA_FILE=" + filepath.Join(files.dir, "ca"),
		"COMETMQ_CERT_FILE=" + filepath.Join(files.dir, "cert"), "COMETMQ_KEY_FILE=" + filepath.Join(files.dir, "key"),
	}}
	user.prints(`"messages":3,`, "bench", "--count", "3", "--connections", "1", "--json")
	user.prints("broker-a", "cluster")
}
