package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/cometmq/cometmq/cmd/cometmq/e2e/harness"
)

// cliUser runs client commands against a site.
type cliUser struct {
	t     *testing.T
	env   []string
	stdin string
}

func cliOf(t *testing.T, site *harness.Site) cliUser {
	return cliUser{t: t, env: []string{"COMETMQ_URL=" + site.URL}}
}

func (u cliUser) typing(stdin string) cliUser { u.stdin = stdin; return u }

// exits requires an exit code, and that what is printed matches a pattern: standard output for 0, else standard error.
func (u cliUser) exits(code int, pattern string, args ...string) string {
	u.t.Helper()
	outcome := harness.Command{Args: args, Env: u.env, Stdin: u.stdin}.Run(u.t)
	printed := outcome.Stdout
	if code != 0 {
		printed = outcome.Stderr
	}
	if outcome.ExitCode != code || !regexp.MustCompile(pattern).MatchString(printed) {
		u.t.Fatalf("%q: want exit %d and %s, got %+v", args, code, pattern, outcome)
	}
	return printed
}

func (u cliUser) prints(pattern string, args ...string) string {
	u.t.Helper()
	return u.exits(0, pattern, args...)
}

func TestCLISendsTailsAndConsumes(t *testing.T) {
	harness.Each(t, func(t *testing.T, site *harness.Site) {
		user := cliOf(t, site)
		id := user.prints(`^\S+\n$`, "send", "orders", `{"id":9007199254740993}`, "--sharding-key", "k", "--tag", "paid", "--key", "o-1", "--property", "a=b=c")
		site.Get("/v1/messages/"+strings.TrimSpace(id)).Has("body", `{"id":9007199254740993}`).Has("keys.0", "o-1").Has("properties.a", "b=c")

		for range 2 {
			user.typing("\ufeffplain text\r\n\r\n1.10\r\nlast").prints(`^$`, "send", "orders", "--sharding-key", "k", "--idempotency-key", "import")
		}
		user.typing("\xff\xfe\xe9\x00\r\x00\n\x00").prints(`"queueOffset":4`, "send", "orders", "--sharding-key", "k", "--json")

		all := "^" + regexp.QuoteMeta("{\"id\":9007199254740993}\nplain text\n1.10\nlast\né\n") + "$"
		user.prints(all, "tail", "orders", "--follow=false")
		user.prints("^last\né\n$", "tail", "orders", "--follow=false", "-n", "2")
		user.prints(all, "consume", "billing", "orders", "--count", "5")
		user.prints(`^$`, "consume", "billing", "orders", "--idle", "1ms")
		user.prints(`orders +0 +0 +0 +0 `, "group", "lag", "billing")

		user.prints("would skip 0 messages and replay 5", "group", "reset", "billing", "orders", "--to", "7d", "--dry-run")
		user.exits(2, "7 has no unit", "group", "reset", "billing", "orders", "--to", "7", "--yes")
		user.exits(2, "replay 5; add --yes", "group", "reset", "billing", "orders", "--to", "earliest")
		user.prints(`"replayed":5`, "group", "reset", "billing", "orders", "--to", "earliest", "--yes", "--json")
		user.prints(`^\{.*"body":\{"id":9007199254740993\}.*\}\n$`, "consume", "billing", "orders", "-n", "1", "--json")

		file := filepath.Join(t.TempDir(), "scan")
		if err := os.WriteFile(file, []byte("\xff\xfe\x00\n\xff"), 0o600); err != nil {
			t.Fatal(err)
		}
		id = user.prints(`\S`, "send", "scans", "--file", file)
		site.Get("/v1/messages/"+strings.TrimSpace(id)).Has("bodyBase64", "//4ACv8=")
	})
}

func TestCLITailFollows(t *testing.T) {
	harness.Each(t, func(t *testing.T, site *harness.Site) {
		site.Post("/v1/topics/orders/messages", `{"body":"old"}`).OK()
		tail := harness.NewProcess(t, "tail")
		tail.Args = []string{"tail", "orders", "--url", site.URL, "--count", "1", "--sql", "n IS NULL OR n > 1"}
		tail.Launch()
		harness.Until(t, "tail has caught up", func() bool { return tail.Log() == "old\n" })
		site.Post("/v1/topics/orders/messages/batch", `[{"body":"unwanted","properties":{"n":1}},{"body":"new"}]`).OK()
		if code := tail.Wait(); code != 0 || tail.Log() != "old\nnew\n" {
			t.Fatalf("exit %d after %q", code, tail.Log())
		}
		site.Get("/v1/groups").Has("groups", "[]")
	})
}

func TestCLIAdministers(t *testing.T) {
	harness.Each(t, func(t *testing.T, site *harness.Site) {
		user := cliOf(t, site)
		user.exits(1, "--credentials", "topic", "list")
		user.env = append(user.env, "COMETMQ_CREDENTIALS=root:the-root-secret")

		user.prints(`orders +2 +2 +6 +no +broker-a`, "topic", "put", "orders", "--queues", "2")
		user.prints(`orders +2 +2 +6 +yes`, "topic", "put", "orders", "--order")
		user.prints(`^\{"topics":\[\{"name":"orders"`, "topic", "list", "--json")
		user.prints(`^orders\n`, "__complete", "topic", "get", "or")
		user.prints(`billing +no +3 +1s,1m\b`, "group", "put", "billing", "--max-retries", "3", "--backoff", "1s,1m")
		user.prints(`billing +no +3 +default`, "group", "put", "billing", "--backoff", "")
		user.prints(`billing +no +3`, "group", "list")
		user.prints(`broker-a +1 +master +yes`, "cluster")

		site.Post("/v1/topics/orders/messages", `{"body":1}`).OK()
		for _, settle := range []string{"redrive", "discard"} {
			receipt := site.Post("/v1/groups/billing/topics/orders/receive?waitMs=60000", nil).OK().Text("messages.0.receipt")
			site.Post("/v1/groups/billing/topics/orders/nack", map[string]any{"receipts": []string{receipt}, "dead": true, "reason": "a\n\x1b[2J"}).OK()
			user.prints(`orders .* 1 +a\\n\\x1b\[2J\n$`, "dead-letters", "list", "billing", "--from", "1h")
			if settle == "redrive" {
				user.prints("redrove 1", "dead-letters", "redrive", "billing", "--all")
			}
		}
		user.exits(2, "ids or --all", "dead-letters", "discard", "billing")
		user.prints("discarded 1", "dead-letters", "discard", "billing", "--all", "--yes")

		user.typing("a-long-secret\r\n").prints(`shop +no +orders\*=PUB `, "account", "put", "shop", "--secret", "-", "--topic-perms", "orders*=pub")
		user.prints(`\S`, "send", "orders", "1", "--credentials", "shop:a-long-secret")
		user.exits(1, "NO_PERMISSION", "consume", "billing", "orders", "--credentials", "shop:a-long-secret")
		user.prints(`shop +no +else SUB +-`, "account", "put", "shop", "--topic-perms", "", "--default-topic-perm", "sub")
		user.prints(`shop`, "account", "list")
		user.prints("there was no account shpo", "account", "delete", "shpo", "--yes")
		user.prints("deleted account shop", "account", "delete", "shop", "--yes")

		archive := filepath.Join(t.TempDir(), "a.backup")
		user.prints("wrote", "backup", archive, "--broker", "broker-a")
		user.exits(1, "BROKER_NOT_EXIST", "backup", archive, "--broker", "nobody")
		user.prints("", "restore", archive, "--check")

		user.exits(2, "add --yes", "topic", "delete", "orders")
		user.prints("deleted topic orders", "topic", "delete", "orders", "--yes")
		user.exits(1, "TOPIC_NOT_EXIST", "topic", "get", "orders")
	}, "adminAccount=root:the-root-secret")
}

func TestCLINamesTheCauseOfAFailure(t *testing.T) {
	t.Parallel()
	site := harness.Serve(t, "maxMessageSize=1024")
	user := cliOf(t, site)
	user.typing("1\nnot json\n3\n").exits(1, `(?s)1 sent, 1 failed.*line 2: .*not valid JSON`, "send", "orders", "--as", "json")
	user.typing("1\n"+strings.Repeat("x", 2000)).exits(1, `(?s)1 sent, 1 failed.*line 2: .*MESSAGE_TOO_LARGE`, "send", "orders")
	user.exits(1, "start a server", "send", "orders", "1", "--url", harness.Address(t))
	user.exits(2, "NAME=VALUE", "send", "orders", "1", "--property", "a")
	user.exits(2, "unknown command", "topic", "lsit")
	user.exits(2, "Usage: cometmq consume GROUP TOPIC", "consume", "orders")
	user.exits(2, "argument is empty", "topic", "get", "")
	user.exits(2, "with the unit", "send", "orders", "1", "--delay", "5")
	user.exits(2, "needs --cert-file", "cluster", "--key-file", "key.pem")
	user.exits(2, "not a regular file", "backup", t.TempDir())
	user.prints("compdef", "completion", "zsh")
}

func TestCLIDoesNotPassBrokenJSONOffAsText(t *testing.T) {
	t.Parallel()
	user := cliOf(t, harness.Serve(t))
	for input, cause := range map[string]string{
		"{\n  \"id\": 1\n}\n":   "--file",
		`{"id":1,}`:             "invalid character",
		`[{'id':1}]`:            "invalid character",
		"{\"name\":\"Zo\xeb\"}": "not UTF-8",
	} {
		user.typing(input).exits(1, "line 1: .*looks like JSON.*"+cause, "send", "orders")
	}
	user.exits(1, "looks like JSON", "send", "orders", `{"id":1`)
	user.prints(`\S`, "send", "orders", `{"id":1`, "--as", "text", "--sharding-key", "k")
	user.typing("[INFO] up\n{main} up\n").prints("", "send", "orders", "--sharding-key", "k")
	user.prints("^"+regexp.QuoteMeta("{\"id\":1\n[INFO] up\n{main} up\n")+"$", "tail", "orders", "--follow=false")
}

func TestCLIConsumeWaitsWhileItsGroupIsPaused(t *testing.T) {
	harness.Each(t, func(t *testing.T, site *harness.Site) {
		site.Post("/v1/topics/orders/messages", `{"body":"held"}`).OK()
		site.Put("/v1/groups/billing", `{"consumeEnable":false}`).OK()
		consumer := harness.NewProcess(t, "consume")
		consumer.Args = []string{"consume", "billing", "orders", "--url", site.URL, "--count", "1"}
		consumer.Launch()
		harness.Until(t, "it says so", func() bool { return strings.Contains(consumer.Log(), "is paused") })
		site.Put("/v1/groups/billing", `{"consumeEnable":true}`).OK()
		if code, log := consumer.Wait(), consumer.Log(); code != 0 || strings.Count(log, "is paused") != 1 || !strings.HasSuffix(log, "\nheld\n") {
			t.Fatalf("exit %d after %q", code, log)
		}
	})
}
