package rocketmq

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/text/encoding/unicode"

	"github.com/cometmq/cometmq/openapi/wire"
)

const v4Topics = "store/config/topics.json"

func sample(t testing.TB, version string) fstest.MapFS {
	t.Helper()
	files, root := fstest.MapFS{}, os.DirFS("testdata/"+version)
	err := fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name] = new(fstest.MapFile)
			files[name].Data, err = fs.ReadFile(root, name)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func file(text string) *fstest.MapFile { return &fstest.MapFile{Data: []byte(text)} }

func read(t *testing.T, root fs.FS) *Plan {
	t.Helper()
	plan, err := Read(root)
	if err != nil {
		t.Fatal(err)
	}
	return plan
}

// has requires each part in the JSON of a value, from which the quotes are taken out.
func has(t *testing.T, value any, parts ...string) {
	t.Helper()
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		t.Fatal(err)
	}
	text := strings.NewReplacer(`\"`, "", `"`, "").Replace(encoded.String())
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in %s", part, text)
		}
	}
}

func counts(t *testing.T, p *Plan, want string) {
	t.Helper()
	if got := fmt.Sprint(len(p.Topics), len(p.Groups), len(p.Subscriptions), len(p.Accounts)); got != want {
		t.Fatalf("topics, groups, subscriptions and accounts count %s, want %s; skipped %v", got, want, p.Skipped)
	}
}

func TestA4xStore(t *testing.T) {
	plan := read(t, sample(t, "v4"))
	counts(t, plan, "2 2 2 2")
	has(t, plan.Topics, "{Name:ledger,Change:{readQueueNums:4,writeQueueNums:2,perm:4,order:true,", "{Name:orders,Change:{readQueueNums:8,")
	has(t, plan.Groups, "{Name:audit,Change:{consumeEnable:false,", "retryMaxTimes:3,")
	has(t, plan.Subscriptions, "{Group:billing,Topic:orders,Change:{sql:amount > 100 AND city = 'Zürich'}}")
	has(t, plan.Accounts,
		"{secret:00123456,admin:false,topicPerms:{ledger:SUB,orders:PUB|SUB},groupPerms:{audit:DENY},defaultTopicPerm:DENY,defaultGroupPerm:SUB}",
		"{secret:not-a-real-secret,admin:true,")
	has(t, plan.Skipped, "name:shop,reason:RocketMQ's own", "name:shop-broker-1,reason:taken for", "name:tenant%orders,reason:topic name", "name:TOOLS_CONSUMER,",
		"name:orders@gone,reason:its group", "kind:offsets,name:orders@billing,", "192.0.2.* is not imported", "198.51.100.{1,2} is not imported", "now need credentials")
	has(t, plan.Notes, "name:orders@audit,reason:no consumer")
}

func TestA5xStore(t *testing.T) {
	plan := read(t, sample(t, "v5"))
	counts(t, plan, "2 3 1 0")
	has(t, plan.Topics, "{Name:payments,Change:{readQueueNums:8,writeQueueNums:8,perm:6,order:true,", "{Name:prices,Change:{readQueueNums:4,writeQueueNums:1,perm:4,")
	has(t, plan.Groups[0], "Name:plain", "retryMaxTimes:16,brokerId")
	has(t, plan.Groups[1], "retryBackoffMs:[300,4000]")
	has(t, plan.Groups[2], "retryBackoffMs:[1000,3000,9000,20000]")
	has(t, plan.Subscriptions, "{Group:settle,Topic:payments,Change:{tag:card || cash,ordered:true}}")
	has(t, plan.Notes, "cleanup.policy=COMPACTION", "no write queues")
	has(t, plan.Skipped, "kind:ban,name:settle")
}

func TestTheStoreIsFoundFromEachUsualFolder(t *testing.T) {
	for _, dir := range []string{"store", "store/config"} {
		counts(t, read(t, os.DirFS("testdata/v4/"+dir)), "2 2 2 0")
	}
	counts(t, read(t, os.DirFS("testdata/v4/conf")), "0 0 0 2")
	for word, root := range map[string]fstest.MapFS{"storePathRootDir": {}, "RocksDB": {"config/topics/CURRENT": file("x")}} {
		if _, err := Read(root); err == nil || !strings.Contains(err.Error(), word) {
			t.Errorf("got %v, want a word of %s", err, word)
		}
	}
}

func TestABackupStandsInForAMissingEmptyOrDamagedFile(t *testing.T) {
	whole := sample(t, "v4")[v4Topics]
	for cause, damaged := range map[string]*fstest.MapFile{
		"does not exist":      nil,
		"empty":               file("\x00\x00\x00\x00"),
		"line 3":              file("{\n\"topicConfigTable\":{\n\"a\""),
		"no topicConfigTable": file("{}"),
		"line 2 is not UTF-8": file("{\n\"\xe9\":1}"),
	} {
		root := sample(t, "v4")
		delete(root, v4Topics)
		if damaged != nil {
			root[v4Topics] = damaged
			if _, err := Read(root); err == nil || !strings.Contains(err.Error(), cause) {
				t.Errorf("without a backup got %v, want %q", err, cause)
			}
		}
		root[v4Topics+backupSuffix] = whole
		plan := read(t, root)
		counts(t, plan, "2 2 2 2")
		has(t, plan.Notes, "topics.json.bak", cause)
	}
}

func TestFilesAsEditorsSaveThemGiveTheSamePlan(t *testing.T) {
	utf16 := func(order unicode.Endianness, bom unicode.BOMPolicy) func(string) string {
		return func(text string) string {
			encoded, _ := unicode.UTF16(order, bom).NewEncoder().String(text)
			return encoded
		}
	}
	want := read(t, sample(t, "v4"))
	for name, save := range map[string]func(string) string{
		"BOM":            func(text string) string { return "\ufeff" + text },
		"dressed values": strings.NewReplacer(`"perm":4`, `"perm":"4"`, `Nums":8`, `Nums":8.0`, `Enable":false`, `Enable":"false"`).Replace,
		"CRLF":           strings.NewReplacer("\n", "\r\n").Replace,
		"UTF-16LE":       utf16(unicode.LittleEndian, unicode.UseBOM),
		"UTF-16BE":       utf16(unicode.BigEndian, unicode.UseBOM),
		"UTF-16, no BOM": utf16(unicode.LittleEndian, unicode.IgnoreBOM),
		"comments":       strings.NewReplacer("\n\t}", ", // the last one\n\t/* \"a\": {\n */}").Replace,
	} {
		root := sample(t, "v4")
		for _, f := range root {
			f.Data = []byte(save(string(f.Data)))
		}
		if got := read(t, root); !reflect.DeepEqual(got, want) {
			t.Errorf("%s gave %+v", name, got)
		}
	}
}

func TestOneBadItemIsSkippedWithItsCause(t *testing.T) {
	plan := read(t, fstest.MapFS{
		topicsFile:  file(`{"topicConfigTable":{"good":{},"wide":{"readQueueNums":5000},"odd":{"perm":"all"}}}`),
		groupsFile:  file(`{"subscriptionGroupTable":{"g":{},"h":{"retryMaxTimes":1.5}}}`),
		filtersFile: file(`{"filterDataByTopic":{"good":{"groupFilterData":{"g":{"expressionType":"SQL92","expression":"a >"}}}}}`),
		"plain_acl.yml": file(`accounts:
- {accessKey: careful, secretKey: s3cret-1, topicPerms: ["*=PUB", "good=pub"], topicPerm: x}
- {accessKey: careful, secretKey: s3cret-2}
- {accessKey: silent}
- {accessKey: unclear, secretKey: s3cret-3, topicPerms: [good]}
- s3cret-4
`),
	})
	counts(t, plan, "1 1 0 1")
	has(t, plan.Accounts, "topicPerms:{good:DENY}")
	has(t, plan.Notes, "*=PUB is left out", "pub is unknown", "topicPerm is no key")
	has(t, plan.Skipped, "5000 read", "perm cannot be a JSON string", "retryMaxTimes cannot be", "name:good@g,",
		"same accessKey", "no secretKey", "not NAME=PERMISSION", "line 6 has the wrong type")
	if remarks := fmt.Sprint(plan.Skipped, plan.Notes); strings.Contains(remarks, "s3cret") {
		t.Errorf("a secret is in %s", remarks)
	}
}

func TestASecretThatYAMLTakesForAnAliasIsNotShown(t *testing.T) {
	_, err := Read(fstest.MapFS{"plain_acl.yml": file("accounts:\n- accessKey: app\n  secretKey: *s3cret\n")})
	if err == nil || !strings.Contains(err.Error(), "needs quotes") || strings.Contains(err.Error(), "s3cret") {
		t.Errorf("got %v", err)
	}
}

func FuzzRead(f *testing.F) {
	v4, v5 := sample(f, "v4"), sample(f, "v5")
	filters, acl := v4["store/config/"+filtersFile].Data, v4["conf/plain_acl.yml"].Data
	f.Add(v4[v4Topics].Data, v4["store/config/"+groupsFile].Data, filters, acl)
	f.Add(v5["config/"+topicsFile].Data, v5["config/"+groupsFile].Data, filters, acl)
	f.Fuzz(func(t *testing.T, topics, groups, filters, acl []byte) {
		plan, err := Read(fstest.MapFS{topicsFile: {Data: topics}, groupsFile: {Data: groups}, filtersFile: {Data: filters}}, File{"acl", acl})
		if err != nil {
			return
		}
		for _, topic := range plan.Topics {
			if wire.CheckName("topic", topic.Name) != nil || *topic.Change.WriteQueueNums < 1 {
				t.Errorf("planned the topic %q with %d queues", topic.Name, *topic.Change.WriteQueueNums)
			}
		}
		for _, account := range plan.Accounts {
			if *account.Change.Secret == "" {
				t.Errorf("planned %q without a secret", account.Key)
			}
		}
	})
}

func FuzzStandardJSON(f *testing.F) {
	f.Add([]byte(`{"a":{0:1,-1:"// 2:,}"}, /* c */ "b":[1,],}`))
	f.Add([]byte(`{"a\"":"\\", "b":[true, 1e-3]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		got := standardJSON(data)
		if json.Valid(data) && !bytes.Equal(got, data) || bytes.Count(got, []byte("\n")) != bytes.Count(data, []byte("\n")) {
			t.Errorf("%q became %q", data, got)
		}
	})
}
