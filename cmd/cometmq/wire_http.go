package main

import (
	"crypto/tls"
	"net/http"
	"net/url"

	"github.com/cometmq/cometmq/cmd/cometmq/settings"
	"github.com/cometmq/cometmq/handlers/access"
	"github.com/cometmq/cometmq/handlers/frame"
	"github.com/cometmq/cometmq/handlers/listen"
)

// maxHeaderBytes leaves room for a raw send, whose properties travel percent-encoded in the query.
const maxHeaderBytes = 128 << 10

func accessControlOn(values *settings.Values) bool { return settings.AdminAccount.Get(values) != "" }

func tlsOn(values *settings.Values) bool { return settings.TLSCertFile.Get(values) != "" }

// guardPort puts the timeouts, the limit on connections and TLS on the bound port.
func (p *process) guardPort(command string) error {
	certificates, err := listen.LoadTLS(listen.TLSOptions{
		CertFile:           settings.TLSCertFile.Get(p.values),
		KeyFile:            settings.TLSKeyFile.Get(p.values),
		CAFile:             settings.TLSCAFile.Get(p.values),
		ClientCAFile:       settings.TLSClientCAFile.Get(p.values),
		ClientCertOptional: settings.TLSClientAuth.Get(p.values) == "optional",
		Log:                p.log,
	})
	if err != nil {
		return err
	}
	p.peerTLS = certificates.Client

	// net/http lifts the read deadline once a request's body has ended, so it cuts no long poll.
	p.server.ReadTimeout = settings.RequestTimeout.Get(p.values)
	p.server.ReadHeaderTimeout = settings.HeaderTimeout.Get(p.values)
	p.server.IdleTimeout = settings.IdleTimeout.Get(p.values)
	p.server.MaxHeaderBytes = maxHeaderBytes
	if accessControlOn(p.values) {
		p.server.ConnContext = access.ConnContext
	}
	p.listener = listen.Limit(p.listener, listen.Limits{
		Connections:  settings.MaxConnections.Func(p.values),
		WriteTimeout: settings.WriteTimeout.Get(p.values),
		Forwards:     command != "serve" || len(settings.Peers.Get(p.values)) > 0,
		Explain:      !tlsOn(p.values),
	})
	if tlsOn(p.values) {
		p.listener = tls.NewListener(p.listener, certificates.Server())
	}
	return nil
}

func (b *brokerWiring) wireAccounts() error {
	b.catalogView = b.catalog.View
	b.api.ACL.Entries, b.api.ACL.Broker = b.catalog, b.name
	return nil
}

// wireRouter is the last step of every kind of process.
func (p *process) wireRouter(routes []frame.Route) (http.Handler, error) {
	guard, err := p.newGuard()
	if err != nil {
		return nil, err
	}
	p.api.ACL.Guard = guard
	p.api.Health.Ready = p.ready
	hosts := settings.AllowedHosts.Get(p.values)
	if advertised, err := url.Parse(p.advertisedURL()); err == nil {
		hosts = append([]string{advertised.Hostname()}, hosts...)
	}
	hooks := p.hooks()
	if p.catchUp != nil {
		hooks = append(hooks, p.catchUp)
	}
	p.router = frame.New(routes, frame.Options{
		Log:          p.log,
		Limits:       settings.RequestLimits(p.values),
		Guard:        guard,
		LoopbackOnly: p.loopback && (!guard.On() || settings.AddressListsBypass.Get(p.values)),
		Hosts:        hosts,
		Origins:      settings.CORSAllowedOrigins.Get(p.values),
		Observe:      p.metrics.Observe,
		Hooks:        hooks,
	})
	p.values.OnChange(func() { p.router.SetLimits(settings.RequestLimits(p.values)) })
	p.onDrain(p.router.Drain)
	return p.router, nil
}

func (p *process) newGuard() (*access.Guard, error) {
	proxies, err := access.ParseAddresses(settings.TrustedProxies.Get(p.values))
	if err != nil {
		return nil, err
	}
	opts := access.Options{
		AdminAccount:    settings.AdminAccount.Get(p.values),
		View:            p.catalogView,
		Ready:           p.ready,
		TrustedProxies:  proxies,
		AddressesBypass: settings.AddressListsBypass.Get(p.values),
		Log:             p.log,
	}
	// With no secret everyone passes for a peer, which is safe only where everyone is an admin anyway.
	if p.secret.IsSet() || p.loopback && !accessControlOn(p.values) {
		opts.IsPeer = p.secret.Admits
	}
	return access.NewGuard(opts)
}
