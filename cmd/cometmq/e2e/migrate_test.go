package e2e

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cometmq/cometmq/cmd/cometmq/e2e/harness"
)

func migrateSample(t *testing.T, version string, exitCode int, word string, flags ...string) {
	t.Helper()
	dir := filepath.Join(harness.Root(), "migrations", "rocketmq", "testdata", version)
	outcome := harness.Run(t, append([]string{"migrate", "rocketmq", dir}, flags...)...)
	output := outcome.Stdout + outcome.Stderr
	if outcome.ExitCode != exitCode || !strings.Contains(output, word) || strings.Contains(output, "not-a-real-secret") {
		t.Fatalf("wanted exit code %d, %q and no secret, got %d:\n%s", exitCode, word, outcome.ExitCode, output)
	}
}

func TestMigrateImportsRocketMQStores(t *testing.T) {
	harness.Each(t, func(t *testing.T, site *harness.Site) {
		const totals = "2 topics, 2 groups, 2 subscriptions, 2 accounts"
		url, admin := "--url="+site.URL, "--credentials=root:root-secret"
		migrateSample(t, "v4", 0, "Would import "+totals, url, admin, "--dry-run")
		migrateSample(t, "v4", 0, `"dryRun":true`, url, "--dry-run", "--json")
		migrateSample(t, "v4", 1, "--credentials", url)
		migrateSample(t, "v4/absent", 1, "absent", url, admin)
		site.Get("/v1/topics").OK().Has("topics", "[]")

		migrateSample(t, "v4", 0, "Imported "+totals, url, admin)
		migrateSample(t, "v4", 0, "Imported "+totals, url, admin)
		site.Get("/v1/topics/ledger").OK().Has("perm", 4).Has("order", true)
		site.Get("/v1/groups/audit").OK().Has("consumeEnable", false)
		app := site.As("billing-app:00123456")
		app.Get("/v1/groups/billing/topics/orders").OK().Has("sql", "amount > 100 AND city = 'Zürich'")
		app.Get("/v1/groups/audit").Want(403)

		migrateSample(t, "v5", 0, "Imported 2 topics, 3 groups, 1 subscription, 0 accounts", url, admin)
		site.Get("/v1/groups/settle").OK().Has("retryBackoffMs", "[1000,3000,9000,20000]")

		site.Put("/v1/topics/orders", `{"readQueueNums":16,"writeQueueNums":16,"brokers":["broker-a"]}`).OK()
		site.Post("/v1/topics/orders/messages", `{"body":1,"queueId":15,"properties":{"amount":101,"city":"Zürich"}}`).OK()
		migrateSample(t, "v4", 1, "would strand", url, admin)
	}, "adminAccount=root:root-secret")
}

func TestMigrateMayReplaceTheAccountThatImports(t *testing.T) {
	t.Parallel()
	site := harness.Serve(t, "adminAccount=root:root-secret")
	site.Put("/v1/acl/accounts/mover", `{"secret":"before-the-move","admin":true}`).OK()
	acl := "accounts:\n- {accessKey: mover, secretKey: after-the-move, admin: true}\n"
	for i := range 100 {
		acl += fmt.Sprintf("- {accessKey: app-%d, secretKey: a-long-secret}\n", i)
	}
	dir := filepath.Dir(opsWriteFile(t, filepath.Join(t.TempDir(), "plain_acl.yml"), acl))
	cliOf(t, site).prints("Imported .* 101 accounts", "migrate", "rocketmq", dir, "--credentials", "mover:before-the-move")
	site.As("mover:after-the-move").Get("/v1/acl/accounts/app-99").OK()
}
