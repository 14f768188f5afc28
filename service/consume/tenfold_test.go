package consume_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/cometmq/cometmq/store/storetest/tenfold"

	"github.com/cometmq/cometmq/openapi/wire"
)

// growth is one kind of work at a size. prepare builds the state and returns the work, which
// counts its units.
type growth struct {
	name    string
	size    int
	prepare func(b *testing.B, n int) (work func() (units int))
}

func BenchmarkTenfold(b *testing.B) {
	for _, g := range []growth{
		{"inFlight", 5000, receiveBesideMessagesInFlight},
		{"acksOutOfOrder", 5000, ackInRandomOrder},
		{"blockedKeys", 2000, receiveBesideBlockedKeys},
		{"retrying", 5000, receiveRetries},
		{"groups", 50, receiveForManyGroups},
		{"queues", 16, receiveFromManyQueues},
		{"queuesToTheLimit", 100, receiveFromManyQueues},
		{"filter", 20_000, receiveRareMatches},
		{"lag", 5000, countLag},
		{"lagOfOrderedQueues", 100, countLagOfManyQueues},
		{"pending", 2000, listPending},
		{"redrive", 2000, redriveAll},
	} {
		b.Run(g.name, func(b *testing.B) {
			tenfold.RunCounted(b, g.size, 1, func(n int) func() int { return g.prepare(b, n) })
		})
	}
}

// drains is the work of receiving and acking just so many messages, ten at a time.
func (r *rig) drains(name string, n int) func() int {
	return func() int {
		r.same("messages", r.drain(name, 10), n)
		return n
	}
}

// takeAll leases all that is ready.
func (r *rig) takeAll() (receipts []string) {
	for got := r.take(group, 1000); len(got) > 0; got = r.take(group, 1000) {
		receipts = append(receipts, got...)
	}
	return receipts
}

// scatter leaves n messages in flight, of which no two are neighbours.
func (r *rig) scatter(n int) (inFlight []string) {
	r.flood(2*n, `{"body":0}`)
	var between []string
	for pair := range slices.Chunk(r.takeAll(), 2) {
		inFlight, between = append(inFlight, pair[0]), append(between, pair[1])
	}
	for some := range slices.Chunk(between, 1000) {
		r.finish(group, some)
	}
	return inFlight
}

func (r *rig) nackAll(receipts []string, how wire.NackRequest) {
	for how.Receipts = range slices.Chunk(receipts, 1000) {
		r.verdicts(r.consume.Nack(background, group, topic, how))
	}
}

// sendToKeys sends a message to each of n keys.
func (r *rig) sendToKeys(prefix string, n int) {
	messages := make([]string, n)
	for i := range messages {
		messages[i] = fmt.Sprintf(`{"body":0,"shardingKey":"%s%d"}`, prefix, i)
	}
	for some := range slices.Chunk(messages, 1000) {
		r.sendJSON(some...)
	}
}

// blockKeys leaves n keys with one message in flight and two waiting.
func (r *rig) blockKeys(n int) {
	r.subscribe(group, `{"ordered":true}`)
	for range 3 {
		r.sendToKeys("blocked", n)
	}
	r.same("keys", len(r.takeAll()), n)
}

func receiveBesideMessagesInFlight(b *testing.B, n int) func() int {
	r := newRig(b, 1)
	r.scatter(n)
	r.flood(10_000, `{"body":0}`)
	return r.drains(group, 10_000)
}

func ackInRandomOrder(b *testing.B, n int) func() int {
	r := newRig(b, 4)
	r.flood(n, `{"body":0}`)
	receipts := r.takeAll()
	rand.New(rand.NewPCG(1, 1)).Shuffle(n, func(i, j int) { receipts[i], receipts[j] = receipts[j], receipts[i] })
	return func() int {
		for some := range slices.Chunk(receipts, 10) {
			r.finish(group, some)
		}
		return n
	}
}

func receiveBesideBlockedKeys(b *testing.B, n int) func() int {
	r := newRig(b, 4)
	r.blockKeys(n)
	for range 2 {
		r.sendToKeys("free", 2500)
	}
	return r.drains(group, 5000)
}

func receiveRetries(b *testing.B, n int) func() int {
	r := newRig(b, 1)
	r.nackAll(r.scatter(n), wire.NackRequest{})
	r.pass(time.Minute)
	return r.drains(group, n)
}

func receiveForManyGroups(b *testing.B, n int) func() int {
	const each = 100
	r := newRig(b, 4)
	r.flood(each, `{"body":0}`)
	for i := range n {
		r.subscribe(fmt.Sprint("group-", i), `{}`)
	}
	return func() (units int) {
		for i := range n {
			units += r.drains(fmt.Sprint("group-", i), each)()
		}
		return units
	}
}

func receiveFromManyQueues(b *testing.B, n int) func() int {
	r := newRig(b, n)
	r.flood(20_000, `{"body":0}`)
	r.Checkpoint()
	return r.drains(group, 20_000)
}

func receiveRareMatches(b *testing.B, n int) func() int {
	const apart = 5000
	r := newRig(b, 4)
	r.subscribe(group, `{"sql":"TAGS = 'rare'"}`)
	for range n / apart {
		r.flood(apart-1, `{"body":0}`)
		r.send("1/rare")
	}
	return func() int { return r.drains(group, n/apart)() * apart }
}

// countsLag is the work of asking for the lag, in units of the size.
func (r *rig) countsLag(size, lag int) func() int {
	const times = 10
	return func() int {
		for range times {
			r.same("lag", r.lag(group).Lag, lag)
		}
		return times * size
	}
}

func countLag(b *testing.B, n int) func() int {
	r := newRig(b, 1)
	r.subscribe(group, `{"sql":"TAGS IS NULL"}`)
	r.scatter(n)
	r.flood(n, `{"body":0}`)
	return r.countsLag(n, 2*n)
}

func countLagOfManyQueues(b *testing.B, n int) func() int {
	r := newRig(b, n)
	r.blockKeys(4 * n)
	return r.countsLag(n, 3*4*n)
}

func listPending(b *testing.B, n int) func() int {
	r := newRig(b, 64)
	r.flood(n, `{"body":0}`)
	r.takeAll()
	return func() (listed int) {
		for page := (wire.PageRequest{Max: 100}); listed == 0 || page.Cursor != ""; {
			list, err := r.consume.Pending(group, topic, page)
			r.must(err)
			listed, page.Cursor = listed+len(list.Messages), list.NextCursor
		}
		r.same("pending", listed, n)
		return listed
	}
}

func redriveAll(b *testing.B, n int) func() int {
	r := newRig(b, 4)
	r.flood(n, `{"body":0}`)
	r.nackAll(r.takeAll(), wire.NackRequest{Dead: true})
	r.Checkpoint()
	return func() int {
		r.same("redriven", r.count(r.consume.Redrive(background, everyLetter(group))), n)
		return n
	}
}
