package catalog

import (
	"fmt"
	"testing"

	"github.com/cometmq/cometmq/store/storetest/tenfold"
)

// BenchmarkTenfold's unit is a topic with a group that is subscribed to it.
func BenchmarkTenfold(b *testing.B) {
	const topics = 500
	fill := func(size int) *node {
		n := newNode(Options{})
		for i := range size {
			must(n.subscribe(fmt.Sprint("group-", i), fmt.Sprint("topic-", i), `{}`))
		}
		return n
	}
	b.Run("firstUse", func(b *testing.B) {
		tenfold.Run(b, topics, func(size int) func() { return func() { fill(size) } })
	})
	b.Run("checkpointAndRestore", func(b *testing.B) {
		tenfold.Run(b, topics, func(size int) func() {
			n := fill(size)
			return func() { equal(b, "the topics", n.restarted(b, Options{}).View().TopicCount(), size) }
		})
	})
}
