package access

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/cometmq/cometmq/handlers/frame"
	"github.com/cometmq/cometmq/handlers/peer"
	"github.com/cometmq/cometmq/openapi/wire"
	"github.com/cometmq/cometmq/service/catalog"
	"github.com/cometmq/cometmq/store"
)

// site is a guard over a catalog whose log applies each change at once.
type site struct {
	*Guard
	t       testing.TB
	catalog *catalog.Service
}

func (s *site) Propose(_ context.Context, kind uint8, payload []byte) (any, error) {
	return s.catalog.Apply(&store.Entry{Kind: kind, Payload: payload, TimeMs: 1})
}

func (*site) IsMaster() bool { return true }

func newSite(t testing.TB, opts Options) *site {
	s := &site{t: t, catalog: catalog.New(catalog.Options{Broker: "broker-a"})}
	s.catalog.Attach(s)
	opts.AdminAccount, opts.View = "root:root-secret", s.catalog.View
	var err error
	s.Guard, err = NewGuard(opts)
	s.check(err)
	return s
}

func (s *site) check(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *site) tryPut(key, text string) (wire.Account, error) {
	var change wire.AccountChange
	s.check(json.Unmarshal([]byte(text), &change))
	return PutAccount(s.t.Context(), s.catalog, key, change)
}

func (s *site) put(key, text string) {
	s.t.Helper()
	_, err := s.tryPut(key, text)
	s.check(err)
}

func (s *site) allowOnly(addresses ...string) {
	s.check(PutAddresses(s.t.Context(), s.catalog, wire.AddressList{Addresses: addresses}))
}

func request(credentials, from string, headers ...string) *http.Request {
	r := httptest.NewRequest("GET", "/", nil)
	r.RemoteAddr = from + ":1234"
	if key, secret, ok := strings.Cut(credentials, ":"); ok {
		r.SetBasicAuth(key, secret)
	}
	for pair := range slices.Chunk(headers, 2) {
		r.Header.Add(pair[0], pair[1])
	}
	return r
}

const anywhere = "192.0.2.1"

var anyAccount = &frame.Route{Need: frame.NeedAccount}

func (s *site) signedIn(credentials string) frame.Caller {
	s.t.Helper()
	c, err := s.Admit(request(credentials, anywhere), anyAccount, "", "")
	s.check(err)
	return c
}

// want takes "" for admitted.
func (s *site) want(code wire.Code, r *http.Request, need frame.Need) {
	s.t.Helper()
	if _, err := s.Admit(r, &frame.Route{Need: need}, "orders", "billing"); wire.CodeOf(err) != code {
		s.t.Errorf("%s from %s, %v: got %v, want %q", need, r.RemoteAddr, r.Header, err, code)
	}
}

func TestCredentialsGoAsBasicOrBearer(t *testing.T) {
	s := newSite(t, Options{})
	s.put("app", `{"secret":"p:ü w"}`)
	encoded := base64.StdEncoding.EncodeToString([]byte("app:p:ü w"))
	// In the first round they meet the stored hash, in the second the remembered digest.
	wrong := []string{
		"Bearer app:p:ü w\x00", "Bearer app:wrong", "Bearer app:", "Bearer :", "Bearer p:ü w", "Bearer root:p:ü w", "Bearer APP:p:ü w",
		"Basic app:p:ü w", "Digest " + encoded, "Basic " + strings.Repeat("A", 5000), "Basic", "",
	}
	for range 2 {
		for _, header := range wrong {
			s.want(wire.CodeUnauthenticated, request("", anywhere, "Authorization", header), frame.NeedAccount)
		}
		for _, header := range []string{"Basic " + encoded, "basic  " + encoded, "Bearer app:p:ü w", "BEARER " + encoded} {
			s.want("", request("", anywhere, "Authorization", header), frame.NeedAccount)
		}
	}
}

func TestSecretsAreStoredSaltedAndHashed(t *testing.T) {
	s := newSite(t, Options{})
	hashes := map[string]bool{}
	for _, key := range []string{"a", "b", "b"} {
		s.put(key, `{"secret":"the-same-secret"}`)
		var stored storedAccount
		data := s.catalog.View().Entry(accountKind, key).Data
		s.check(json.Unmarshal(data, &stored))
		if strings.Contains(string(data), "the-same-secret") || !strings.HasPrefix(stored.SecretHash, "pbkdf2-sha256$100000$") {
			t.Errorf("stored %s", data)
		}
		hashes[stored.SecretHash] = true
	}
	if len(hashes) != 2 {
		t.Errorf("want a hash for each account, kept when the secret is put again; got %v", hashes)
	}
}

func TestDenyBeatsAGrantAndAnEntryBeatsTheDefault(t *testing.T) {
	s := newSite(t, Options{})
	s.put("app", `{"secret":"s","defaultTopicPerm":"SUB","topicPerms":{
		"orders*":"PUB","*-eu":"sub","orders-private":"PUB|SUB","*private*":"DENY","a*b*b":"SUB|PUB","exact":"DENY"}}`)
	s.put("boss", `{"secret":"s","admin":true,"topicPerms":{"exact":"DENY","orders":"PUB"}}`)
	for _, c := range []struct {
		key, topic string
		want       wire.Permission
	}{
		{"app", "orders", "PUB"}, {"app", "orders-eu", "PUB|SUB"}, {"app", "orders-private", "DENY"}, {"app", "Orders", "SUB"},
		{"app", "abb", "PUB|SUB"}, {"app", "ab", "SUB"}, {"app", "exact", "DENY"}, {"app", "exactly", "SUB"},
		{"boss", "orders", "PUB|SUB"}, {"boss", "other", "PUB|SUB"}, {"boss", "exact", "DENY"},
	} {
		if got := s.Identify(request("", anywhere), s.signedIn(c.key+":s"), c.topic, "").TopicPerm; got != c.want {
			t.Errorf("%s on %s: got %s, want %s", c.key, c.topic, got, c.want)
		}
	}
}

func TestEachNeedTakesItsOwnPermission(t *testing.T) {
	s := newSite(t, Options{})
	s.put("app", `{"secret":"s"}`)
	for _, c := range []struct {
		topic, group string
		met          []frame.Need
	}{
		{"DENY", "PUB", nil},
		{"PUB", "DENY", []frame.Need{frame.NeedPublish, frame.NeedTopic}},
		{"SUB", "DENY", []frame.Need{frame.NeedRead, frame.NeedTopic}},
		{"PUB", "SUB", []frame.Need{frame.NeedPublish, frame.NeedTopic, frame.NeedGroup}},
		{"SUB", "SUB", []frame.Need{frame.NeedRead, frame.NeedTopic, frame.NeedGroup, frame.NeedConsume}},
	} {
		s.put("app", `{"topicPerms":{"orders":"`+c.topic+`"},"groupPerms":{"billing":"`+c.group+`"}}`)
		for need := range frame.NeedPeer {
			code := wire.CodeNoPermission
			if need == frame.NeedNothing || need == frame.NeedAccount || slices.Contains(c.met, need) {
				code = ""
			}
			s.want(code, request("app:s", anywhere), need)
		}
	}
}

func TestAGroupsFailuresNeedEveryTopicThatItConsumed(t *testing.T) {
	s := newSite(t, Options{})
	subscribe := func(group, topic string) {
		_, err := s.catalog.PutSubscription(t.Context(), group, topic, wire.SubscriptionChange{})
		s.check(err)
	}
	s.put("app", `{"secret":"s","topicPerms":{"*":"PUB|SUB","payroll":"DENY"},"groupPerms":{"billing":"SUB","audit":"SUB"}}`)
	subscribe("billing", "orders")
	subscribe("audit", "%DLQ%billing")
	subscribe("billing", "%DLQ%audit")
	subscribe("other", "orders")
	app := s.signedIn("app:s")
	if !app.MayRead("%DLQ%billing") || !app.MayRead("%RETRY%audit") || app.MayRead("%DLQ%other") || app.MayPublish("%DLQ%billing") {
		t.Error("the system topics of its own groups, and only those, must be readable")
	}
	subscribe("billing", "payroll")
	if app.MayRead("%DLQ%billing") || app.MayRead("%DLQ%audit") {
		t.Error("payroll's messages can be read as dead letters")
	}
}

func TestAnOpenCallLosesWhatItsAccountLoses(t *testing.T) {
	s := newSite(t, Options{})
	stream := &frame.Route{Need: frame.NeedRead}
	for change, want := range map[string]wire.Code{
		`{"secret":"s","groupPerms":{"g":"SUB"}}`: "",
		`{"topicPerms":{}}`:                       wire.CodeNoPermission,
		`{"addresses":["10.0.0.1"]}`:              wire.CodeNoPermission,
		`{"secret":"another"}`:                    wire.CodeUnauthenticated,
		"":                                        wire.CodeUnauthenticated,
	} {
		s.put("app", `{"secret":"s","topicPerms":{"orders":"SUB"},"addresses":[]}`)
		open, generation := s.signedIn("app:s"), s.Generation()
		if change == "" {
			s.check(DeleteAccount(t.Context(), s.catalog, "app"))
		} else {
			s.put("app", change)
		}
		if err := open.Require(stream.Need, "orders", ""); wire.CodeOf(err) != want || want != "" && s.Generation() == generation {
			t.Errorf("after %q: got %v, want %q", change, err, want)
		}
	}
}

func TestAddressListsRestrict(t *testing.T) {
	s := newSite(t, Options{})
	s.put("app", `{"secret":"s","addresses":["10.1.*.*","192.0.2.9"]}`)
	s.allowOnly("10.0.0.0/8")
	s.want("", request("app:s", "10.1.2.3"), frame.NeedAccount)
	s.want("", request("app:s", "[::ffff:10.1.2.3]"), frame.NeedAccount)
	s.want(wire.CodeUnauthenticated, request("", "10.1.2.3"), frame.NeedAccount)
	s.want(wire.CodeUnauthenticated, request("app:wrong", "10.1.2.3"), frame.NeedAccount)
	s.want(wire.CodeNoPermission, request("app:s", "10.2.2.3"), frame.NeedAccount)
	s.want(wire.CodeNoPermission, request("app:s", "192.0.2.9"), frame.NeedAccount)
	s.want(wire.CodeNoPermission, request("root:root-secret", anywhere), frame.NeedAdmin)
	s.want("", request("root:root-secret", "127.0.0.1"), frame.NeedAdmin)
}

func TestAddressListsBypassOnlyWhenTold(t *testing.T) {
	s := newSite(t, Options{AddressesBypass: true})
	s.want(wire.CodeUnauthenticated, request("", "10.0.0.1"), frame.NeedAccount)
	s.put("app", `{"secret":"s","addresses":["10.0.0.2"]}`)
	s.allowOnly("10.0.0.1")
	s.want("", request("", "10.0.0.1"), frame.NeedAdmin)
	s.want(wire.CodeUnauthenticated, request("", "10.0.0.1"), frame.NeedPeer)
	s.want("", request("app:", "10.0.0.2"), frame.NeedAccount)
	s.want(wire.CodeNoPermission, request("app:", "10.0.0.2"), frame.NeedAdmin)
	s.want(wire.CodeUnauthenticated, request("app:", "10.0.0.3"), frame.NeedAccount)
	s.want("", request("app:s", "10.0.0.3"), frame.NeedAccount)
}

func TestOnlyTrustedProxiesAndPeersNameTheClient(t *testing.T) {
	proxies, _ := ParseAddresses([]string{"10.0.0.0/24"})
	s := newSite(t, Options{TrustedProxies: proxies, IsPeer: func(r *http.Request) bool { return r.Header.Get("Peer") != "" }})
	const forwarded = "X-Forwarded-For"
	for want, r := range map[string]*http.Request{
		"192.0.2.1":   request("", "192.0.2.1", forwarded, "10.9.9.9", peer.ClientHeader, "10.9.9.9"),
		"192.0.2.2":   request("", "10.0.0.1", forwarded, "127.0.0.1, 192.0.2.2:555, 10.0.0.2"),
		"192.0.2.3":   request("", "10.0.0.1", forwarded, "127.0.0.1", forwarded, "192.0.2.3"),
		"2001:db8::1": request("", "10.0.0.1", "Peer", "yes", peer.ClientHeader, "2001:db8::1", forwarded, "127.0.0.1"),
		"10.0.0.1":    request("", "10.0.0.1"),
		"invalid IP":  request("", "10.0.0.1", forwarded, "127.0.0.1, unknown"),
	} {
		if got := s.ClientAddress(r).String(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	s.want("", request("", anywhere, "Peer", "yes"), frame.NeedPeer)
	s.want(wire.CodeUnauthenticated, request("", anywhere, "Peer", "yes", AccountHeader, "root"), frame.NeedAccount)
	s.want(wire.CodeUnauthenticated, request("root:root-secret", anywhere), frame.NeedPeer)
}

func TestAProcessThatCannotJudgeSaysSo(t *testing.T) {
	s := newSite(t, Options{Ready: func() error { return context.Canceled }})
	s.want(wire.CodeServiceNotAvailable, request("app:s", anywhere), frame.NeedAccount)

	s.Guard, _ = NewGuard(Options{View: s.catalog.View})
	s.want("", request("", anywhere), frame.NeedAdmin)
	s.want(wire.CodeServiceNotAvailable, request("app:s", anywhere, AccountHeader, "app"), frame.NeedAccount)
}

func TestABadAccountIsRefusedAndNothingIsStored(t *testing.T) {
	s := newSite(t, Options{})
	for text, cause := range map[string]string{
		`{}`:               "secret is required",
		`{"secret":"s\n"}`: "line break",
		`{"secret":"s","topicPerms":{"t":"READ"}}`:     `topicPerms.t must be DENY, PUB, SUB or PUB|SUB, not "READ"`,
		`{"secret":"s","groupPerms":{"a b":"SUB"}}`:    `"a b"`,
		`{"secret":"s","topicPerms":{"%DLQ%g":"SUB"}}`: "system topic",
		`{"secret":"s","defaultGroupPerm":""}`:         "defaultGroupPerm",
		`{"secret":"s","addresses":["host.test"]}`:     "not an address",
	} {
		if _, err := s.tryPut("app", text); wire.CodeOf(err) != wire.CodeInvalidParameter || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: got %v, want %q", text, err, cause)
		}
	}
	if _, err := s.Account("app"); wire.CodeOf(err) != wire.CodeAccountNotExist {
		t.Errorf("got %v", err)
	}
}

func TestAConnectionsLastSignInAdmitsNoOneElse(t *testing.T) {
	s, conn := newSite(t, Options{}), ConnContext(t.Context(), nil)
	s.put("app", `{"secret":"first","defaultTopicPerm":"PUB","addresses":["192.0.2.7"]}`)
	s.put("spy", `{"secret":"first"}`)
	after := func(want wire.Code, credentials, address string) {
		t.Helper()
		s.want(want, request(credentials, address).WithContext(conn), frame.NeedPublish)
	}
	const home = "192.0.2.7"
	for credentials, want := range map[string]wire.Code{"app:first": "", "app:wrong": wire.CodeUnauthenticated, "spy:first": wire.CodeNoPermission} {
		after("", "app:first", home)
		after(want, credentials, home)
	}
	after("", "app:first", home)
	after(wire.CodeNoPermission, "app:first", "192.0.2.8")
	after("", "app:first", home)
	s.put("app", `{"secret":"second"}`)
	after(wire.CodeUnauthenticated, "app:first", home)
	after("", "app:second", home)
	s.put("app", `{"defaultTopicPerm":"DENY"}`)
	after(wire.CodeNoPermission, "app:second", home)
}

func BenchmarkAdmit(b *testing.B) {
	s := newSite(b, Options{})
	s.put("app", `{"secret":"a-secret-of-the-usual-length","topicPerms":{"orders*":"PUB|SUB"}}`)
	r, send := request("app:a-secret-of-the-usual-length", anywhere).WithContext(ConnContext(b.Context(), nil)), &frame.Route{Need: frame.NeedPublish}
	s.want("", r, frame.NeedPublish)
	b.ReportAllocs()
	for b.Loop() {
		if _, err := s.Admit(r, send, "orders", ""); err != nil {
			b.Fatal(err)
		}
	}
}
