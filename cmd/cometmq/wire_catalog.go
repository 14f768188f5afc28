package main

import (
	"github.com/cometmq/cometmq/cmd/cometmq/settings"
	"github.com/cometmq/cometmq/handlers"
	"github.com/cometmq/cometmq/service/catalog"
)

// wireCatalog comes before the other capabilities, which read the catalog as they are restored.
func (b *brokerWiring) wireCatalog() error {
	opts := catalog.Options{
		Broker:           b.name,
		AutoCreateTopics: settings.AutoCreateTopics.Func(b.values),
		AutoCreateGroups: settings.AutoCreateGroups.Func(b.values),
		MaxQueues:        settings.MaxQueues.Get(b.values),
		FilterLimits:     settings.FilterLimits(b.values),
		AcceptLoss:       settings.AcceptCatalogLoss.Get(b.values),
		CheckWebhook:     settings.WebhookAllowList.Get(b.values).Check,
		Log:              b.log,
	}
	b.spreadCatalog(&opts)
	b.catalog = catalog.New(opts)
	b.catalog.Attach(b.store)
	b.machine.Add(b.catalog)
	b.api.Topics = handlers.Topics{Catalog: b.catalog}
	b.api.Groups = handlers.Groups{Catalog: b.catalog}
	b.api.Subscriptions = handlers.Subscriptions{Catalog: b.catalog}
	return nil
}
