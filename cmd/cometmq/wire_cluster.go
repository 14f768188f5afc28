package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"

	"github.com/cometmq/cometmq/cmd/cometmq/settings"
	"github.com/cometmq/cometmq/handlers"
	"github.com/cometmq/cometmq/handlers/gateway"
	"github.com/cometmq/cometmq/handlers/peer"
	"github.com/cometmq/cometmq/openapi/wire"
	"github.com/cometmq/cometmq/service/catalog"
)

// membership is a broker's place in its cluster.
type membership struct {
	// catalogBroker names the broker that writes the catalog.
	catalogBroker string
	// brokers calls another broker's master.
	brokers   peer.Brokers
	reporter  *peer.Reporter
	registrar *peer.Registrar
	// writer is nil on the catalog's broker.
	writer *peer.CatalogSource

	// standing and master describe a broker of one replica until replication replaces them.
	// Call registrar.Notify when they change.
	standing func() peer.Standing
	master   func() (address string, self bool)
}

// wireBrokerProcess is one replica of a cluster's broker.
func wireBrokerProcess(p *process) (http.Handler, error) {
	if err := p.requireClusterSecret(); err != nil {
		return nil, err
	}
	b, err := wireBroker(p)
	if err != nil {
		return nil, err
	}
	b.goRun(b.registrar.Run)
	b.goRun(b.catalog.Follow)
	b.registerAfter(b.catalog.Changed)
	b.onLeave(b.registrar.Leave)
	b.readyWhen(b.awaitedPeer)
	p.catchUp = gateway.CatchUp(p.secret, b.catalog.Reach)
	return p.wireRouter(b.local().Routes(p.api.Routes()))
}

// registerAfter tells the name servers of each change. next gives a channel that the next one closes.
func (b *brokerWiring) registerAfter(next func() <-chan struct{}) {
	b.goRun(func(ctx context.Context) {
		for {
			changed := next()
			b.registrar.Notify()
			select {
			case <-changed:
			case <-ctx.Done():
				return
			}
		}
	})
}

func (p *process) requireClusterSecret() error {
	if settings.ClusterSecret.Get(p.values) == "" && (!p.loopback || accessControlOn(p.values)) {
		return errors.New("set clusterSecret, the same on all name servers and brokers: it may be left out only on loopback with access control off")
	}
	return nil
}

// wirePeers prepares calls to and from the cluster's other processes.
func (p *process) wirePeers() {
	p.secret = peer.NewSecret(settings.ClusterSecret.Get(p.values))
	p.peers = peer.NewClient(peer.Options{Secret: p.secret, TLS: p.peerTLS})
	p.onClose(func() error {
		p.peers.Close()
		return nil
	})
}

// singleNode reports whether the process is its own name server.
func (p *process) singleNode() bool { return p.values.Scope() == settings.All }

// wireMembership is a broker's first step.
func (b *brokerWiring) wireMembership() error {
	b.wirePeers()
	if b.catalogBroker = settings.CatalogBroker.Get(b.values); b.singleNode() {
		b.catalogBroker = b.name
	}
	b.standing = func() peer.Standing { return peer.Standing{Role: wire.RoleMaster, Term: 1} }
	b.master = func() (string, bool) { return "", true }
	b.reporter = peer.NewReporter(peer.ReporterOptions{
		Identity: wire.BrokerReport{
			Cluster:       settings.BrokerClusterName.Get(b.values),
			BrokerName:    b.name,
			Address:       b.advertisedURL(),
			ReplicaID:     uint64(settings.ReplicaID.Get(b.values)),
			Zone:          settings.ZoneName.Get(b.values),
			CatalogBroker: b.catalogBroker,
		},
		Standing: func() peer.Standing { return b.standing() },
		Catalog:  func() *catalog.View { return b.catalog.View() },
	})
	opts := peer.RegistrarOptions{
		Client:   b.peers,
		Reporter: b.reporter,
		Log:      b.log,
		Period:   settings.RegisterPeriod.Func(b.values),
		Force:    settings.ForceRegister.Func(b.values),
	}
	if !b.singleNode() {
		opts.NameServers = settings.NamesrvAddr.Get(b.values)
		if address := settings.AddressServer(b.values); address != "" {
			opts.AddressServer = &peer.AddressServer{URL: address, Period: settings.AddressServerPeriod.Func(b.values), Parse: settings.ParseURLs}
		}
	}
	b.registrar = peer.NewRegistrar(opts)
	b.brokers = peer.Brokers{Client: b.peers, Locator: b.registrar}
	return nil
}

// spreadCatalog ties the catalog's options to the other brokers.
func (b *brokerWiring) spreadCatalog(opts *catalog.Options) {
	followers := peer.NewFollowers()
	b.api.CatalogFeed = handlers.CatalogFeed{Followers: followers, Barrier: b.store.Barrier, Backlog: b.localBacklog}
	opts.Backlog = func(ctx context.Context, broker, topic string) (queues []wire.QueueBacklog, err error) {
		if broker == b.name {
			return b.localBacklog(ctx, topic)
		}
		err = b.brokers.Call(ctx, broker, http.MethodGet, peer.BacklogPath+url.PathEscape(topic), nil, &queues)
		return queues, err
	}
	if b.singleNode() {
		return
	}
	if b.name != b.catalogBroker {
		b.writer = peer.NewCatalogSource(b.brokers, b.catalogBroker, b.name)
		opts.Writer = b.writer
		return
	}
	opts.Brokers, opts.Settle = b.registrar.Brokers, followers.Settle
}

// local places the requests that reach this replica.
func (b *brokerWiring) local() *gateway.Local {
	b.api.CatalogFeed.Catalog = b.catalog
	b.api.Membership = handlers.Membership{Catalog: b.catalog, Reporter: b.reporter, Changed: b.registrar.Notify}
	return &gateway.Local{
		Broker:        b.name,
		ReplicaID:     uint64(settings.ReplicaID.Get(b.values)),
		HasNameServer: b.singleNode(),
		Master:        b.master,
		Behind:        b.store.Replica().Behind,
		Transport:     b.peers,
		MasterWait:    settings.MasterWait.Func(b.values),
		Timeout:       settings.ForwardTimeout.Func(b.values),
	}
}

// awaitedPeer says which process a broker still needs. With a copy of the
// catalog it can serve while the catalog's broker is down.
func (b *brokerWiring) awaitedPeer() error {
	if waiting := b.registrar.Waiting(); waiting != nil {
		return fmt.Errorf("waiting for %w", waiting)
	}
	if b.writer != nil && b.store.IsMaster() && !b.writer.Reached() && b.catalog.View().Version() == (catalog.Version{}) {
		return fmt.Errorf("waiting for the catalog's broker, %s, to appear at a name server given with --namesrv", b.catalogBroker)
	}
	return nil
}
