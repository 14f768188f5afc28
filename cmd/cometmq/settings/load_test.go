package settings

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
)

var (
	trial      = Area{Title: "Trial", Scope: Broker}
	trialSize  = trial.Bytes(Def{Key: "trialSizeBytes", Live: true, Help: "A size."}, MiB, 1, GiB)
	trialAge   = trial.Hours(Def{Key: "trialAge", Live: true, Help: "An age."}, time.Hour, time.Second, Day)
	trialToken = trial.Text(Def{Key: "trialToken", Secret: true, Help: "A secret."}, "", func(text string) error {
		if len(text) < 8 {
			return wants("8 characters or more")
		}
		return nil
	})
	_ = addCheck(func(v *Values) error {
		if trialSize.Get(v) == 13 {
			return wants("luckier")
		}
		return nil
	})
)

func writeFile(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func mustLoad(t *testing.T, in Input) (*Values, string) {
	t.Helper()
	v, warnings, err := Load(All, in)
	if err != nil {
		t.Fatal(err)
	}
	return v, strings.Join(warnings, "\n")
}

func wantParts(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("%q lacks %q", got, part)
		}
	}
}

func TestAFlagBeatsTheEnvironmentWhichBeatsTheFile(t *testing.T) {
	v, _ := mustLoad(t, Input{
		File:  writeFile(t, "a.conf", "brokerName=file\nbrokerClusterName=file\nstorePathRootDir=file"),
		Env:   []string{"COMETMQ_BROKER_NAME=env", "COMETMQ_BROKER_CLUSTER_NAME=env", "COMETMQ_STORE_PATH_ROOT_DIR="},
		Flags: []string{"brokerName=flag"},
	})
	got := []string{BrokerName.Get(v), BrokerClusterName.Get(v), DataDir.Get(v), LogLevel.Get(v)}
	if !slices.Equal(got, []string{"flag", "env", "file", "info"}) {
		t.Fatal(got)
	}
}

func TestListenPortYieldsToAnEquallyStrongListen(t *testing.T) {
	file := writeFile(t, "a.conf", "listenPort=10921")
	for want, in := range map[string]Input{
		"127.0.0.1:10921": {File: file},
		"127.0.0.1:0":     {File: file, Flags: []string{"listen=127.0.0.1:0"}},
		"[::1]:7":         {Env: []string{"COMETMQ_LISTEN=[::1]:1"}, Flags: []string{"listenPort=7"}},
	} {
		if v, _ := mustLoad(t, in); Listen.Get(v) != want || Listen.Get(reread(t, v)) != want {
			t.Errorf("got %s, and %s from what -p prints; want %s", Listen.Get(v), Listen.Get(reread(t, v)), want)
		}
	}
}

func TestARocketMQBrokerConfLoadsAndItsOtherKeysAreNamed(t *testing.T) {
	v, warnings := mustLoad(t, Input{File: "testdata/broker.conf"})
	if got := NamesrvAddr.Get(v); BrokerName.Get(v) != "broker-b" || !slices.Equal(got, []string{"http://127.0.0.1:9876", "http://127.0.0.1:9877"}) {
		t.Errorf("got %s and %v", BrokerName.Get(v), got)
	}
	wantParts(t, warnings, "line 7: ignored, as brokerRole has no meaning", "useReentrantLockWhenPutMessage (line 16)")
}

func TestFilesAsPeopleSaveThemGiveTheSameValues(t *testing.T) {
	const plain = "brokerName=b-1\ntrialSizeBytes=2048\nnamesrvAddr=a:1;b:2\n"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(plain)
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"plain.conf":      plain,
		"bom-crlf.conf":   "\ufeff" + strings.ReplaceAll(plain, "\n", "\r\n"),
		"cr.properties":   strings.ReplaceAll(plain, "\n", "\r"),
		"utf16.conf":      utf16,
		"latin1.conf":     "# caf\xe9\n" + plain,
		"spaces.conf":     "  brokerName \t=  b-1  \n\n! note\n\ttrialSizeBytes : 2 kib\nnamesrvAddr = a:1 ; b:2 ;",
		"comments.conf":   "brokerName=\"b-1\" # ours\ntrialSizeBytes=2KiB # small\nnamesrvAddr='a:1,b:2'",
		"java.conf":       "brokerName=b\\u002d1\ntrialSizeBytes 2048\nnamesrvAddr=a\\:1;\\\n   b\\:2",
		"list.yaml":       "\ufeff---\r\nbrokerName: b-1 # ours\r\ntrialSizeBytes: 2048\r\nadvertise:\r\nnamesrvAddr:\r\n  - http://a:1/\r\n  - b:2\r\n",
		"NOTEPAD.YML.txt": "brokerName: 'b-1'\ntrialSizeBytes: 2KiB\nnamesrvAddr: a:1;b:2",
		"a.json":          `{"brokerName":"b-1","trialSizeBytes":2048,"namesrvAddr":["a:1","b:2"]}`,
	} {
		v, warnings := mustLoad(t, Input{File: writeFile(t, name, text)})
		want := []string{"brokerName=b-1", "namesrvAddr=http://a:1,http://b:2", "trialSizeBytes=2KiB"}
		if !slices.Equal(v.Changed(), want) || warnings != "" {
			t.Errorf("%s gave %v with the warnings %q", name, v.Changed(), warnings)
		}
	}
}

func TestPathsAndSecretsAreTakenAsWritten(t *testing.T) {
	for text, want := range map[string]string{`C:\new\temp\`: `C:\new\temp\`, `C:\\new\\temp`: `C:\new\temp`, `${HOME}/a#b`: `${HOME}/a#b`} {
		v, _ := mustLoad(t, Input{File: writeFile(t, "a.conf", "storePathRootDir="+text+"\ntrialToken=open #sesame")})
		if DataDir.Get(v) != want || trialToken.Get(v) != "open #sesame" {
			t.Errorf("%s gave %q and %q", text, DataDir.Get(v), trialToken.Get(v))
		}
	}
}

func TestABadValueNamesItsLine(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"a.conf", "# c\n\ntrialAge=soon", `line 3: trialAge cannot be "soon": it must be a duration from 1s to 1d`},
		{"a.conf", "trialSizeBytes=4MB", "line 1: trialSizeBytes cannot be \"4MB\""},
		{"a.conf", "trialSizeBytes=99999999999999TiB", "line 1: trialSizeBytes"},
		{"a.conf", "a=\\\n b\nlisten=9876", "line 3: listen"},
		{"a.conf", "\nbrokerName=\\u12", "line 2: expected key=value"},
		{"a.conf", `storePathRootDir=data\mq`, `line 1: storePathRootDir has a lone backslash`},
		{"a.conf", `storePathRootDir=\\host\share`, `line 1: storePathRootDir has a lone backslash`},
		{"a.conf", "b\x00r\x00", "save it as UTF-8"},
		{"a.yaml", "insecure: false\nlogLevel: loud", "line 2: logLevel cannot be \"loud\": it must be one of info, debug"},
		{"a.yaml", "broker:\n  brokerName: b", "line 1: settings go at the top level"},
		{"a.yaml", "brokerName:", `line 1: brokerName cannot be ""`},
		{"a.yaml", "brokerName=b", "must end in .conf"},
		{"a.yaml", "peers: [[a]]", "line 1: peers must be one value"},
		{"a.yaml", "peers: {2: 'a:1'}", "peers has no entry for this replica"},
		{"a.yaml", "a: 1\n\tb: 2", "line 2"},
	} {
		if _, _, err := Load(All, Input{File: writeFile(t, c.name, c.text)}); err == nil {
			t.Errorf("%q was taken", c.text)
		} else {
			wantParts(t, err.Error(), c.want)
		}
	}
}

func TestANearMissSuggestsTheRightKey(t *testing.T) {
	_, warnings := mustLoad(t, Input{
		File: writeFile(t, "a.conf", "brokerNmae=b\nlog_level=warn\ndata=/x\ntrialAge=1\ntrialAge=2"),
		Env:  []string{"COMETMQ_BROKERNAME=b", "COMETMQ_DATA=/x", "COMETMQ_URL=http://a", "COMETMQ_SERVICE_HOST=a"},
	})
	wantParts(t, warnings, "line 1: ignored, as brokerNmae is not a setting; did you mean brokerName?", "mean logLevel?",
		"mean storePathRootDir?", "line 5: trialAge replaces the value from line 4", "mean COMETMQ_BROKER_NAME?", "mean COMETMQ_STORE_PATH_ROOT_DIR?")
	if strings.Contains(warnings, "COMETMQ_URL") || strings.Contains(warnings, "SERVICE_HOST") {
		t.Errorf("other programs' variables are named in %q", warnings)
	}
	if _, _, err := Load(All, Input{Flags: []string{"brokerNmae=b"}}); err == nil || !strings.Contains(err.Error(), "mean brokerName?") {
		t.Errorf("--set gave %v", err)
	}
}

func TestSecretsAreNeverShown(t *testing.T) {
	v, warnings := mustLoad(t, Input{File: writeFile(t, "a.conf", "trialToken=hunter2-long\ntrialTokne=hunter2")})
	var shown strings.Builder
	if err := v.Print(&shown); err != nil {
		t.Fatal(err)
	}
	wantParts(t, shown.String(), "# trialToken=(hidden)")
	shown.WriteString(warnings + strings.Join(v.Changed(), " "))
	for _, in := range []Input{
		{Flags: []string{"trialToken=hunter2"}},
		{Flags: []string{"trialToken:hunter2"}},
		{Flags: []string{"namesrvAddr=http://me:hunter2@a:1"}},
		{File: writeFile(t, "a.yaml", "trialToken: *hunter2")},
		{File: writeFile(t, "a.conf", `trialToken=hunter2\u1`)},
	} {
		_, _, err := Load(All, in)
		if err == nil {
			t.Fatalf("%v was taken", in)
		}
		shown.WriteString(err.Error())
	}
	if strings.Contains(shown.String(), "hunter2") {
		t.Fatalf("the secret is in %s", shown.String())
	}
}

func TestPrintedSettingsReadBackTheSame(t *testing.T) {
	v, _ := mustLoad(t, Input{Flags: []string{`storePathRootDir=C:\new #1`, "trialAge=90m", "peers=2=b:1,1=a:1"}})
	if again := reread(t, v); !slices.Equal(again.Changed(), v.Changed()) || len(v.Changed()) != 3 {
		t.Fatalf("%v became %v", v.Changed(), again.Changed())
	}
}

// reread loads what -p prints.
func reread(t *testing.T, v *Values) *Values {
	t.Helper()
	var printed strings.Builder
	if err := v.Print(&printed); err != nil {
		t.Fatal(err)
	}
	again, warnings := mustLoad(t, Input{File: writeFile(t, "a.conf", printed.String())})
	if warnings != "" {
		t.Fatal(warnings)
	}
	return again
}

func TestEverySettingIsDocumentedUnderItsOwnVariable(t *testing.T) {
	page, variables := Page(), map[string]bool{}
	for _, e := range registry {
		if e.Help == "" || !strings.Contains(page, "| `"+e.Key+"`") || variables[envName(e.Key)] {
			t.Errorf("%s lacks help, a row or a variable of its own", e.Key)
		}
		variables[envName(e.Key)] = true
	}
	if got := envName("tlsCAFile"); got != "COMETMQ_TLS_CA_FILE" {
		t.Error(got)
	}
}

func FuzzSettingsFile(f *testing.F) {
	conf, err := os.ReadFile("testdata/broker.conf")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(conf, false)
	f.Add([]byte("peers: {1: 'a:1'}\nx: &y [a]\nnamesrvAddr: *y\ntrialAge: 1h30m"), true)
	f.Fuzz(func(t *testing.T, data []byte, asYAML bool) {
		assignments, err := parseFile(map[bool]string{true: "a.yaml", false: "a.conf"}[asYAML], data)
		if err != nil {
			return
		}
		for _, a := range assignments {
			if e := lookup(a.key); e == nil {
				_ = unknown(a.key)
			} else if value, err := e.read(a.text); err == nil {
				mustRoundTrip(t, e, value)
			}
		}
	})
}

func FuzzSettingValue(f *testing.F) {
	for _, seed := range []string{"1", "4MiB", "1h30m", "1=a:1,2=https://[::1]:2", "TRUE", "1s 5s"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, e := range registry {
			if value, err := e.read(text); err == nil {
				mustRoundTrip(t, e, value)
			}
		}
	})
}

func mustRoundTrip(t *testing.T, e *entry, value any) {
	t.Helper()
	text := e.format(value)
	if again, err := e.read(text); err != nil || e.format(again) != text {
		t.Fatalf("%s=%q does not read back: %v", e.Key, text, err)
	}
}
