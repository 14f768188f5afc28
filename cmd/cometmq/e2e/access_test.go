package e2e

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/cometmq/cometmq/cmd/cometmq/e2e/harness"
	"github.com/cometmq/cometmq/handlers"
	"github.com/cometmq/cometmq/handlers/frame"
	"github.com/cometmq/cometmq/handlers/place"
)

const accessAdmin = "adminAccount=admin:a-long-random-secret"

// accessAccount puts an account, whose secret is its key reversed, and waits until every process has it.
func accessAccount(t *testing.T, site *harness.Site, key, fields string) *harness.Client {
	t.Helper()
	secret := []byte(key)
	slices.Reverse(secret)
	site.Put("/v1/acl/accounts/"+key, fmt.Sprintf(`{"secret":"%s-secret"%s}`, secret, fields)).OK()
	credentials := fmt.Sprintf("%s:%s-secret", key, secret)
	accessEverywhere(t, site, credentials, http.StatusOK)
	return site.As(credentials)
}

func accessProcesses(site *harness.Site) []*harness.Process {
	processes := slices.Clone(site.NameServers)
	for _, broker := range site.Brokers {
		processes = append(processes, broker.Replicas...)
	}
	return slices.Compact(processes)
}

// accessEverywhere waits until each process answers the credentials with the status.
func accessEverywhere(t *testing.T, site *harness.Site, credentials string, status int) {
	t.Helper()
	for _, p := range accessProcesses(site) {
		harness.Eventually(t, func() error {
			if r := p.As(credentials).Get("/v1/acl/me"); r.Status != status {
				return fmt.Errorf("%s: want %d: %s", p.Name, status, r)
			}
			return nil
		})
	}
}

var accessPathParameter = regexp.MustCompile(`\{\w+\}|\*`)

func accessPath(route *frame.Route, values map[string]string) string {
	return accessPathParameter.ReplaceAllStringFunc(route.Path, func(name string) string {
		if value, ok := values[name]; ok {
			return value
		}
		return "0"
	})
}

func TestEveryRouteIsClosedByDefault(t *testing.T) {
	harness.Each(t, func(t *testing.T, site *harness.Site) {
		accessAccount(t, site, "nobody", "")
		names := map[string]string{"{topic}": "orders", "{group}": "billing", "{broker}": "broker-a"}
		for _, route := range new(handlers.API).Routes() {
			if route.Need == frame.NeedNothing {
				continue
			}
			path, served := accessPath(&route, names), false
			for _, p := range accessProcesses(site) {
				anonymous := p.As("").Do(route.Method, path, nil)
				lacksRoute := route.Need == frame.NeedPeer || route.Place.Kind == place.KindNameServer
				if lacksRoute && (anonymous.Status == http.StatusNotFound || anonymous.Status == http.StatusMethodNotAllowed) {
					continue
				}
				served = true
				anonymous.Problem(401, "UNAUTHENTICATED")
				p.As("admin:wrong").Do(route.Method, path, nil).Problem(401, "UNAUTHENTICATED")
				p.As("nobody:wrong").With("Cometmq-Client", "127.0.0.1").Do(route.Method, path, nil).Problem(401, "UNAUTHENTICATED")
				switch route.Need {
				case frame.NeedPeer:
					p.Do(route.Method, path, nil).Problem(401, "UNAUTHENTICATED", "clusterSecret")
				case frame.NeedAccount: // TestAnAccountLearnsNothingOfOtherTopics walks these
				default:
					p.As("nobody:ydobon-secret").Do(route.Method, path, nil).Problem(403, "NO_PERMISSION")
				}
			}
			if !served && route.Listed() {
				t.Errorf("no process serves %s", &route)
			}
		}
		site.Get("/v1/topics").OK().Has("topics", "[]")
		site.As("").Get("/healthz").OK()
		site.As("").Get("/readyz").OK()
	}, accessAdmin)
}

func TestAnAccountWorksWithinItsPermissionsAndCreatesNothingBeyond(t *testing.T) {
	harness.Each(t, func(t *testing.T, site *harness.Site) {
		app := accessAccount(t, site, "app", `,"topicPerms":{"orders*":"PUB|SUB","orders-private":"DENY","events":"PUB"},"groupPerms":{"billing":"SUB"}`)
		bearer := app.With("Authorization", "Bearer app:ppa-secret")
		id := bearer.Post("/v1/topics/orders/messages", `{"body":1}`).OK().Text("id")
		receipt := app.Post("/v1/groups/billing/topics/orders/receive?waitMs=60000", nil).OK().Has("messages.0.id", id).Text("messages.0.receipt")
		app.Post("/v1/groups/billing/topics/orders/ack/"+receipt, nil).OK()
		app.Get("/v1/messages/" + id).OK()
		app.Get("/v1/messages/"+app.Post("/v1/topics/events/messages", `{"body":1}`).OK().Text("id")).Problem(404, "MESSAGE_NOT_FOUND")

		app.Post("/v1/topics/orders-private/messages", `{"body":1}`).Problem(403, "NO_PERMISSION", "PUB", "orders-private")
		app.Post("/v1/groups/billing/topics/other/receive", nil).Problem(403, "NO_PERMISSION", "other")
		app.Post("/v1/groups/audit/topics/orders/receive", nil).Problem(403, "NO_PERMISSION", "audit")
		app.Put("/v1/clients/c", `{"groups":[{"name":"audit","subscriptions":[{"topic":"orders"}]}]}`).Problem(403, "NO_PERMISSION")
		app.Put("/v1/clients/c", `{"groups":[{"name":"billing","subscriptions":[{"topic":"other"}]}]}`).Problem(403, "NO_PERMISSION")
		if topics, groups := site.Get("/v1/topics").Texts("topics", "name"), site.Get("/v1/groups").Texts("groups", "name"); fmt.Sprint(topics, groups) != "[events orders] [billing]" {
			t.Errorf("there are now %v and %v", topics, groups)
		}
		app.Get("/v1/acl/me?topic=events&group=billing").OK().Has("admin", false).Has("account.key", "app").Has("topicPerm", "PUB").Has("groupPerm", "SUB")
	}, accessAdmin)
}

func TestAccountsAreManagedAndAudited(t *testing.T) {
	harness.Each(t, func(t *testing.T, site *harness.Site) {
		const account = "/v1/acl/accounts/app"
		app := accessAccount(t, site, "app", `,"topicPerms":{"orders":"SUB|PUB"}`)
		site.Put(account, `{"groupPerms":{"billing":"SUB"}}`).OK()
		got := site.Get(account).OK().Has("topicPerms.orders", "PUB|SUB").Has("groupPerms.billing", "SUB").Has("defaultTopicPerm", "DENY")
		page := site.Get("/v1/acl/accounts?max=1").OK().Has("accounts.0.key", "admin").Has("accounts.0.fromSettings", true)
		if rest := site.Get("/v1/acl/accounts?cursor="+page.Text("nextCursor")).OK().Has("accounts.0.key", "app"); rest.Raw("nextCursor") != nil {
			t.Errorf("%s", rest)
		}
		if strings.Contains(strings.ToLower(string(got.Body)), "secret") {
			t.Errorf("%s", got)
		}
		if status := site.Get("/v1/acl/status").OK().Has("brokers.0.accountCount", 2); status.Len("brokers") != len(site.Brokers) {
			t.Errorf("%s", status)
		}
		site.Put(account, `{"topicPerm":{}}`).Problem(400, "INVALID_PARAMETER", `"topicPerms"`)
		site.Delete("/v1/acl/accounts/admin").Problem(409, "ILLEGAL_OPERATION", "adminAccount")
		app.With("X-Request-Id", "attempt-1").Put(account, `{"admin":true}`).Problem(403, "NO_PERMISSION")

		site.Put(account, `{"secret":"a-new-secret"}`).OK()
		accessEverywhere(t, site, "app:ppa-secret", http.StatusUnauthorized)
		accessEverywhere(t, site, "app:a-new-secret", http.StatusOK)
		site.Delete(account).Want(204)
		site.With("X-Request-Id", "removal-1").Delete(account).Want(204)
		accessEverywhere(t, site, "app:a-new-secret", http.StatusUnauthorized)
		site.Get(account).Problem(404, "ACCOUNT_NOT_EXIST")

		for _, line := range []string{
			`"audit":true,"account":"app","code":"NO_PERMISSION","method":"PUT","path":"` + account + `","requestCode":50,"status":403,"client":"127.0.0.1","requestId":"attempt-1"`,
			`"audit":true,"account":"admin","method":"DELETE","path":"` + account + `","requestCode":51,"status":204,"client":"127.0.0.1","requestId":"removal-1"`,
		} {
			harness.Eventually(t, func() error {
				if !strings.Contains(site.NameServers[0].Log(), line) {
					return fmt.Errorf("the log lacks %s", line)
				}
				return nil
			})
		}
		for _, p := range accessProcesses(site) {
			if strings.Contains(p.Log(), "-secret") {
				t.Errorf("%s logged a secret", p.Name)
			}
		}
	}, accessAdmin, "logLevel=error")
}

func TestAddressListsSeeTheClientBehindProxyAndGateway(t *testing.T) {
	harness.Each(t, func(t *testing.T, site *harness.Site) {
		const send, body = "/v1/topics/orders/messages", `{"body":1}`
		app := accessAccount(t, site, "app", `,"defaultTopicPerm":"PUB"`)
		site.Put("/v1/acl/addresses", `{"addresses":["192.0.2.0/24"]}`).OK()
		site.Get("/v1/acl/addresses").OK().Has("addresses.0", "192.0.2.0/24")
		accessEverywhere(t, site, "app:ppa-secret", http.StatusForbidden)
		app.With("Cometmq-Client", "192.0.2.7").Post(send, body).Problem(403, "NO_PERMISSION", "127.0.0.1")
		app.With("X-Forwarded-For", "192.0.2.7, 198.51.100.1").Post(send, body).Problem(403, "NO_PERMISSION", "198.51.100.1")
		app.With("X-Forwarded-For", "192.0.2.7").Post(send, body).OK()
		site.Put("/v1/acl/addresses", `{"addresses":["office"]}`).Problem(400, "INVALID_PARAMETER", "office")
		site.Put("/v1/acl/addresses", `{"addresses":[]}`).OK()
		accessEverywhere(t, site, "app:ppa-secret", http.StatusOK)
	}, accessAdmin, "trustedProxies=127.0.0.1")
}

func TestTakingAPermissionAwayEndsAnOpenStream(t *testing.T) {
	harness.Each(t, func(t *testing.T, site *harness.Site) {
		app := accessAccount(t, site, "app", `,"topicPerms":{"orders":"SUB"},"groupPerms":{"billing":"SUB"}`)
		site.Post("/v1/topics/orders/messages", `{"body":"before"}`).OK()
		ctx, cancel := context.WithTimeout(t.Context(), harness.Patience)
		defer cancel()
		stream, err := app.Within(ctx).TryStream(http.MethodGet, "/v1/groups/billing/topics/orders/stream", nil)
		if err != nil {
			t.Fatal(err)
		}
		defer func() { _ = stream.Body.Close() }()
		events := bufio.NewReader(stream.Body)
		for line := ""; !strings.Contains(line, `"before"`); {
			if line, err = events.ReadString('\n'); err != nil {
				t.Fatalf("status %d, %q, %v", stream.StatusCode, line, err)
			}
		}
		site.Put("/v1/acl/accounts/app", `{"topicPerms":{}}`).OK()
		if _, _ = io.Copy(io.Discard, events); ctx.Err() != nil {
			t.Fatal("the stream stayed open")
		}
	}, accessAdmin)
}

func TestAClientCannotRenewWhatItsAccountHasLost(t *testing.T) {
	t.Parallel()
	site := harness.Serve(t, accessAdmin, "channelExpiredTimeout=3600000")
	app := accessAccount(t, site, "app", `,"topicPerms":{"orders":"SUB"},"groupPerms":{"billing":"SUB"}`)
	app.Put("/v1/clients/one", clientOfOrders).OK()
	app.Put("/v1/clients/one", "{}").OK().Has("assignments.0.queues.0.topic", "orders")
	site.Put("/v1/acl/accounts/app", `{"topicPerms":{}}`).OK()
	app.Put("/v1/clients/one", "{}").Problem(403, "NO_PERMISSION", "orders")
	site.Put("/v1/acl/accounts/app", `{"groupPerms":{}}`).OK()
	app.Put("/v1/clients/one", "{}").Problem(403, "NO_PERMISSION", "billing")
	app.Put("/v1/clients/one", `{"groups":[]}`).OK().Has("assignments", "[]")
}

func TestAccountsSurviveACrashAndAFailover(t *testing.T) {
	harness.EachCrash(t, func(t *testing.T, site *harness.Site) {
		put := func(path, body string) {
			harness.Eventually(t, func() error {
				if r := site.Put(path, body); r.Status != http.StatusOK {
					return fmt.Errorf("%s", r)
				}
				return nil
			})
		}
		put("/v1/acl/accounts/app", `{"secret":"kept"}`)
		put("/v1/acl/accounts/far", `{"secret":"kept","addresses":["192.0.2.1"]}`)
		site.Crash()
		accessEverywhere(t, site, "app:kept", http.StatusOK)
		accessEverywhere(t, site, "far:kept", http.StatusForbidden)
		accessEverywhere(t, site, "app:wrong", http.StatusUnauthorized)
	}, accessAdmin)
}

func TestSecurityPage(t *testing.T) {
	harness.Each(t, func(t *testing.T, site *harness.Site) { harness.RunPage(t, site, "docs/security.md") }, accessAdmin)
}
