package namesrv

import (
	"fmt"
	"testing"

	"github.com/cometmq/cometmq/openapi/wire"
	"github.com/cometmq/cometmq/store/storetest/tenfold"
)

// BenchmarkTenfold's unit is a topic that four brokers share.
func BenchmarkTenfold(b *testing.B) {
	const topics = 10_000
	prepare := func(size int) (table *Table, names []string, registerAll func()) {
		table = newTable()
		for i := range size {
			names = append(names, fmt.Sprint("topic-", i))
		}
		var registrations []wire.BrokerRegistration
		for _, broker := range []string{"a", "b", "c", "d"} {
			registrations = append(registrations, withTopics(report(broker, 1, wire.RoleMaster, 1), names...))
		}
		return table, names, func() {
			for _, registration := range registrations {
				if _, err := table.Register(epoch, registration); err != nil {
					b.Fatal(err)
				}
			}
		}
	}
	b.Run("registration", func(b *testing.B) {
		tenfold.Run(b, topics, func(size int) func() {
			_, _, registerAll := prepare(size)
			// The second replaces a table, as each change of the catalog does.
			return func() { registerAll(); registerAll() }
		})
	})
	b.Run("routes", func(b *testing.B) {
		tenfold.Run(b, topics, func(size int) func() {
			table, names, registerAll := prepare(size)
			registerAll()
			return func() {
				for _, name := range names {
					if route, _ := table.Route(name, ""); len(route.QueueDatas) != 4 {
						b.Fatalf("%s has the route %+v", name, route)
					}
				}
			}
		})
	})
}
