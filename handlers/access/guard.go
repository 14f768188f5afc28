// Package access decides who may call which route. Accounts and address lists live in the
// catalog, so every process has them and each checks for itself.
package access

import (
	"net/http"
	"net/netip"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/rs/zerolog"

	"github.com/cometmq/cometmq/handlers/frame"
	"github.com/cometmq/cometmq/handlers/peer"
	"github.com/cometmq/cometmq/openapi/wire"
	"github.com/cometmq/cometmq/service/catalog"
)

// AccountHeader is set by a process that forwards a signed-in caller's request. It grants
// nothing: it lets a broker with access control off see that it must not answer.
const AccountHeader = "Cometmq-Account"

// Options configure a Guard.
type Options struct {
	// AdminAccount is KEY:SECRET. Empty means that access control is off.
	AdminAccount string
	// View returns this process's copy of the catalog.
	View func() *catalog.View
	// Ready returns what the process is still waiting for. It may be nil.
	Ready func() error
	// IsPeer reports whether a request comes from another of the cluster's processes. nil admits none.
	IsPeer func(*http.Request) bool
	// TrustedProxies are the addresses whose X-Forwarded-For is believed.
	TrustedProxies Addresses
	// AddressesBypass makes the address lists stand in for credentials, as in RocketMQ.
	AddressesBypass bool
	Log             zerolog.Logger
}

// Guard implements frame.Guard.
type Guard struct {
	opts Options
	// admin is nil when access control is off.
	admin     *account
	compiled  atomic.Pointer[rules]
	compiling sync.Mutex
	// hashing keeps slow checks of secrets to one core.
	hashing chan struct{}
}

// CheckAdminAccount refuses a value that is not KEY:SECRET. The error never quotes it.
func CheckAdminAccount(keyAndSecret string) error {
	key, secret, found := strings.Cut(keyAndSecret, ":")
	if !found || wire.CheckName("account", key) != nil {
		return wire.Invalid("it must be KEY:SECRET, with a key of letters, digits and _ - . |")
	}
	return CheckSecret(secret)
}

// NewGuard returns a guard for one process.
func NewGuard(opts Options) (*Guard, error) {
	g := &Guard{opts: opts, hashing: make(chan struct{}, 1)}
	if opts.AdminAccount != "" {
		if err := CheckAdminAccount(opts.AdminAccount); err != nil {
			return nil, err
		}
		key, secret, _ := strings.Cut(opts.AdminAccount, ":")
		public := newAccount(key)
		public.Admin, public.FromSettings = true, true
		var err error
		if g.admin, err = compileAccount(public); err != nil {
			return nil, err
		}
		g.admin.secret = verifierOfPlain(secret)
	}
	g.compiled.Store(g.compile(opts.View(), new(rules)))
	return g, nil
}

// On reports whether access control is on.
func (g *Guard) On() bool { return g.admin != nil }

// Generation implements frame.Guard. It follows the whole catalog, because the right to a
// group's system topics depends on what the group consumes.
func (g *Guard) Generation() uint64 {
	version := g.opts.View().Version()
	return version.Incarnation + version.Counter
}

// Admit implements frame.Guard.
func (g *Guard) Admit(r *http.Request, route *frame.Route, topic, group string) (frame.Caller, error) {
	switch {
	case route.Need == frame.NeedNothing:
		return frame.Anyone{}, nil
	case route.Need == frame.NeedPeer && !g.isPeer(r):
		return nil, wire.CodeUnauthenticated.Errorf("this route is for CometMQ's own processes; give them all the same clusterSecret")
	case !g.On() && len(r.Header[AccountHeader]) > 0:
		return nil, wire.CodeServiceNotAvailable.Errorf("access control is on at the gateway but off on this broker; give every process the same adminAccount")
	case route.Need == frame.NeedPeer || !g.On():
		return frame.Anyone{}, nil
	}

	rules, address := g.rules(), g.ClientAddress(r)
	if g.opts.AddressesBypass && rules.addresses.Contains(address) {
		return &caller{guard: g, address: address, proof: globalAddress}, nil
	}
	c, err := g.signInAgain(r, rules, address)
	if err != nil {
		return nil, err
	}
	return c, c.check(rules, route.Need, topic, group)
}

// ClientAddress is the address of whoever made the request, behind any trusted proxies and gateways.
func (g *Guard) ClientAddress(r *http.Request) netip.Addr {
	if forwarded := r.Header[peer.ClientHeader]; len(forwarded) == 1 && g.isPeer(r) {
		return parseAddress(forwarded[0])
	}
	return behindProxies(r, g.opts.TrustedProxies)
}

func (g *Guard) isPeer(r *http.Request) bool { return g.opts.IsPeer != nil && g.opts.IsPeer(r) }

func (g *Guard) signIn(r *http.Request, rules *rules, address netip.Addr) (*caller, error) {
	header := r.Header["Authorization"]
	if len(header) == 0 {
		return nil, wire.CodeUnauthenticated.Errorf("access control is on; send an account's key and secret as Basic credentials, or as Authorization: Bearer KEY:SECRET")
	}
	var buffer [2 * maxCredentialBytes]byte
	key, secret, ok := parseCredentials(header[0], &buffer)
	if !ok || len(header) > 1 {
		return nil, wire.CodeUnauthenticated.Errorf("the Authorization header cannot be read; send one, as Basic credentials or as Bearer KEY:SECRET")
	}
	a := rules.accounts[string(key)]
	if a == nil {
		if rules.incarnation == 0 && g.opts.Ready != nil && g.opts.Ready() != nil {
			return nil, wire.CodeServiceNotAvailable.Errorf("this process has not received the accounts yet; try again shortly")
		}
		return nil, wrongCredentials()
	}
	c := &caller{guard: g, address: address, key: a.public.Key, secret: a.secret}
	if g.opts.AddressesBypass && a.addresses.Contains(address) {
		c.proof = accountAddress
		return c, nil
	}
	if right, err := a.secret.verify(r.Context(), secret, g.hashing); err != nil {
		return nil, err
	} else if !right {
		return nil, wrongCredentials()
	}
	return c, nil
}

func wrongCredentials() error {
	return wire.CodeUnauthenticated.Errorf("the key or the secret is wrong")
}
