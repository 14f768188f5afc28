package e2e

import (
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/cometmq/cometmq/cmd/cometmq/e2e/harness"
)

// opsLogLine is the fields of the life cycle's log lines.
type opsLogLine struct {
	Level, Message, URL string
	Settings, Changed   []string
	TookMs              *int64
}

// opsAwaitLine waits for the first log line whose message contains words.
func opsAwaitLine(t *testing.T, p *harness.Process, words string) (found opsLogLine) {
	t.Helper()
	harness.Until(t, "the log says "+words, func() bool {
		for text := range strings.Lines(p.Log()) {
			if found = (opsLogLine{}); json.Unmarshal([]byte(text), &found) == nil && strings.Contains(found.Message, words) {
				return true
			}
		}
		return false
	})
	return found
}

func opsWriteFile(t *testing.T, path, text string) string {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestVersionHelpAndPrintExitZeroAndTouchNothing(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	for args, want := range map[string]string{
		"--version":     "cometmq ",
		"--help":        "namesrv",
		"broker --help": "--peers",
		"broker -p":     "listen=127.0.0.1:10911\n",
		"namesrv -p":    "logLevel=warn\n",
		"serve -p --set logLevel=debug --set adminAccount=admin:0123456789abcdef": "# adminAccount=(hidden)\n",
	} {
		got := harness.Command{Args: strings.Fields(args), Dir: dir, Env: []string{"COMETMQ_LOG_LEVEL=warn"}}.Run(t)
		if got.ExitCode != 0 || got.Stderr != "" || !strings.Contains(got.Stdout, want) {
			t.Errorf("%s gave %+v", args, got)
		}
	}
	if left, _ := os.ReadDir(dir); len(left) > 0 {
		t.Errorf("they left %v", left)
	}
}

func TestBadUsageExitsTwo(t *testing.T) {
	t.Parallel()
	for args, want := range map[string]string{"srve": "serve", "serve --lisen x": "--lisen", "serve extra": "extra", "namesrv --id 1": "--id", "serve -c": "argument"} {
		if got := harness.Run(t, strings.Fields(args)...); got.ExitCode != 2 || !strings.Contains(got.Stderr, want) || !strings.Contains(got.Stderr, "--help") {
			t.Errorf("%s gave %+v", args, got)
		}
	}
}

func TestAFailedStartSaysWhyInOneLineAndExitsOne(t *testing.T) {
	t.Parallel()
	running := harness.NewProcess(t, "serve").Start()
	bad := opsWriteFile(t, filepath.Join(t.TempDir(), "bad.conf"), "# notes\r\nflushDiskType=SOMETIMES\r\n")
	for want, args := range map[string][]string{
		"already in use":        {"--listen", running.Address},
		running.Dir:             {"--data", running.Dir},
		"line 2: flushDiskType": {"-c", bad},
		"missing.conf":          {"-c", "missing.conf"},
		"mean flushDiskType?":   {"--set", "flushDiskTyp=SYNC_FLUSH"},
		"--insecure":            {"--listen", "0.0.0.0:0"},
		"bad.conf":              {"--data", bad},
	} {
		dir := t.TempDir()
		got := harness.Command{Args: append([]string{"serve", "--listen", "127.0.0.1:0"}, args...), Dir: dir}.Run(t)
		if got.ExitCode != 1 || !strings.Contains(got.Stderr, want) || strings.Count(got.Stderr, "\n") != 1 {
			t.Errorf("%v gave %+v", args, got)
		}
		if left, _ := os.ReadDir(dir); len(left) > 0 {
			t.Errorf("%v left %v", args, left)
		}
	}
	running.Post("/v1/topics/orders/messages", `{"body":1}`).OK()
}

func TestTheStartUpLineGivesTheRealURLAndTheChangedSettings(t *testing.T) {
	t.Parallel()
	p := harness.NewProcess(t, "serve", "--listen", "127.0.0.1:0").Set("logLevel=error", "adminAccount=admin:0123456789abcdef").Launch()
	line := opsAwaitLine(t, p, "is listening")
	harness.NewClient(t, line.URL).As("admin:0123456789abcdef").Patient().Post("/v1/topics/orders/messages", `{"body":1}`).OK()
	for _, want := range []string{"adminAccount=(hidden)", "listen=127.0.0.1:0", "logLevel=error", "storePathRootDir=" + p.Dir} {
		if !slices.Contains(line.Settings, want) {
			t.Errorf("%s is not among %v", want, line.Settings)
		}
	}
	if log := p.Log(); strings.Contains(log, "0123456789abcdef") || strings.Contains(log, "brokerName") {
		t.Fatalf("a secret or a default is in %s", log)
	}
}

func TestASignalReleasesLongPollsKeepsAllAndExitsZero(t *testing.T) {
	t.Parallel()
	for _, signal := range []os.Signal{syscall.SIGTERM, os.Interrupt} {
		// With these, a stop that waited for the poll or the silent connection would outlast the test.
		p := harness.NewProcess(t, "serve").Set("maxWaitMs=600000", "shutdownTimeoutMs=10m").Start()
		id := p.Post("/v1/topics/orders/messages", `{"body":1}`).Text("id")
		p.Put("/v1/groups/billing/topics/empty", `{}`).OK()
		silent, err := net.Dial("tcp", p.Address)
		if err != nil {
			t.Fatal(err)
		}
		polled := make(chan error, 1)
		go func() {
			r, err := p.Try(http.MethodPost, "/v1/groups/billing/topics/empty/receive?waitMs=600000", nil)
			if err == nil && (r.Status != http.StatusOK || string(r.Raw("messages")) != "[]") {
				err = fmt.Errorf("the poll got %s", r)
			}
			polled <- err
		}()
		harness.Until(t, "the poll waits", func() bool {
			return p.Get("/v1/groups/billing/lag").OK().Raw("subscriptions.0.lastReceiveAt") != nil
		})
		p.Signal(signal)
		if code, err := p.Wait(), <-polled; code != 0 || err != nil {
			t.Fatalf("%v gave exit code %d, and %v", signal, code, err)
		}
		_ = silent.Close()
		if opsAwaitLine(t, p, "stopped").TookMs == nil {
			t.Error("the log does not say how long the stop took")
		}
		if strings.Contains(p.Log(), `"level":"error"`) {
			t.Errorf("a clean run logged %s", p.Log())
		}
		p.Start().Get("/v1/messages/"+id).OK().Has("body", 1)
	}
}

func TestLogsAreQuietWhenAllIsWellAndCanBeText(t *testing.T) {
	t.Parallel()
	p := harness.NewProcess(t, "serve").Set("logFormat=text").Start()
	for range 50 {
		p.Post("/v1/topics/orders/messages", `{"body":1}`).OK()
		p.Post("/v1/groups/billing/topics/orders/receive?autoAck=true", nil).OK()
		p.Get("/v1/topics/missing").Want(http.StatusNotFound)
	}
	if log := p.Stop().Log(); strings.Count(log, "\n") > 25 || !strings.Contains(log, "INF cometmq serve is listening") {
		t.Fatalf("the log is %s", log)
	}
}

func TestTheHealthCommandFollowsReadiness(t *testing.T) {
	t.Parallel()
	ready := harness.NewProcess(t, "serve").Set("adminAccount=admin:0123456789abcdef").Start()
	// The command gives up after a few seconds, so it is run on an interval, as a health check is.
	harness.Until(t, "the ready server is healthy", func() bool {
		return harness.Command{Args: []string{"health"}, Env: []string{"COMETMQ_LISTEN=" + ready.Address}}.Run(t).ExitCode == 0
	})
	waiting := harness.NewProcess(t, "broker", "--namesrv", harness.Address(t)).Launch().WaitAlive()
	harness.Until(t, "the command says why a broker without its name server is not", func() bool {
		got := harness.Run(t, "health", "--listen", waiting.Address)
		if got.ExitCode != 1 {
			t.Fatalf("got %+v", got)
		}
		return strings.Contains(got.Stderr, "not ready")
	})
	secure := httptest.NewTLSServer(nil)
	defer secure.Close()
	harness.Until(t, "the command says that the port speaks TLS", func() bool {
		got := harness.Command{Args: []string{"health", "--listen", secure.Listener.Addr().String()}}.Run(t)
		return got.ExitCode == 1 && strings.Contains(got.Stderr, "to an HTTPS server")
	})
}

func TestASecondSignalEndsAStartThatHangs(t *testing.T) {
	t.Parallel()
	// Reading the certificate from a pipe holds the start up, as a long recovery would.
	pipe := filepath.Join(t.TempDir(), "certificate")
	if err := exec.Command("mkfifo", pipe).Run(); err != nil {
		t.Skip("there is no mkfifo:", err)
	}
	p := harness.NewProcess(t, "serve").Set("tlsCertFile="+pipe, "tlsKeyFile="+pipe).Launch()
	harness.Eventually(t, func() error {
		writer, err := os.OpenFile(pipe, os.O_WRONLY|syscall.O_NONBLOCK, 0)
		if err == nil {
			t.Cleanup(func() { _ = writer.Close() })
		}
		return err
	})
	harness.Until(t, "the signals end it", func() bool {
		p.Signal(syscall.SIGTERM)
		return !p.Running()
	})
}

func TestRestoreAndDetachFindTheDataDirectoryInTheSettingsFile(t *testing.T) {
	t.Parallel()
	site, dir := harness.Serve(t), t.TempDir()
	id := site.Post("/v1/topics/orders/messages", `{"body":1}`).Text("id")
	archive := opsWriteFile(t, filepath.Join(dir, "a.backup"), string(site.Get("/v1/brokers/broker-a/backup").OK().Body))
	restored := harness.NewProcess(t, "serve")
	conf := opsWriteFile(t, filepath.Join(dir, "a.conf"), "storePathRootDir="+restored.Dir)
	user := cliOf(t, site)
	user.prints("restored to "+regexp.QuoteMeta(restored.Dir), "restore", archive, "-c", conf)
	restored.Start().Get("/v1/messages/" + id).OK()
	restored.Stop()
	user.prints(regexp.QuoteMeta(restored.Dir)+" is now the only replica", "detach", "-c", conf)
}
