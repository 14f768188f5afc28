package store_test

import (
	"context"
	"encoding/binary"
	"errors"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/cometmq/cometmq/store"
	"github.com/cometmq/cometmq/store/storetest"
	"github.com/cometmq/cometmq/store/storetest/tenfold"
	"github.com/cometmq/cometmq/store/vfs"
)

const tenfoldMessageBytes = 32

// keyer is a spreader that also gives each message a key, and each entry a row.
type keyer struct {
	spreader
	rows *store.Table
	keys uint64
}

func (m *keyer) Apply(e *store.Entry) (any, error) {
	var key [8]byte
	for range len(e.Payload) / m.messageBytes {
		m.keys++
		binary.BigEndian.PutUint64(key[:], m.keys)
		e.IndexKey(store.Queue{}, 0, key[:])
	}
	m.rows.Put(key[:], key[:])
	return m.spreader.Apply(e)
}

func (m *keyer) CarryForward(context.Context, store.Position) error { return nil }
func (m *keyer) Owed(store.Position) bool                           { return false }
func (m *keyer) Trimmed(*store.Entry, store.Position)               {}

func must(b *testing.B, err error) {
	if err != nil {
		b.Fatal(err)
	}
}

// openKeyer opens a store on the real disk, in a new directory unless o has one.
func openKeyer(b *testing.B, o store.Options, queues int) *store.Store {
	if o.AsyncFlush, o.Manual = true, true; o.Dir == "" {
		o.Dir = b.TempDir()
	}
	s := store.New(o)
	must(b, s.Open(&keyer{spreader: spreader{messageBytes: tenfoldMessageBytes, queues: queues}, rows: s.Table("rows")}))
	b.Cleanup(func() { _ = s.Close() })
	return s
}

// bySize makes what it is asked for once for each size.
func bySize[T any](build func(size int) T) func(size int) T {
	built := map[int]T{}
	return func(size int) T {
		if _, ok := built[size]; !ok {
			built[size] = build(size)
		}
		return built[size]
	}
}

// dyingDisk finishes no checkpoint once it is dying, so a stop leaves what a crash would.
type dyingDisk struct {
	vfs.FS
	dying atomic.Bool
}

func (d *dyingDisk) Rename(oldName, newName string) error {
	if d.dying.Load() && strings.HasPrefix(filepath.Base(newName), "checkpoint-") {
		return fs.ErrClosed
	}
	return d.FS.Rename(oldName, newName)
}

// BenchmarkTenfold's unit of work is the last word of each name.
func BenchmarkTenfold(b *testing.B) {
	b.Run("recovery/messages", tenfoldRecovery)
	b.Run("rebuild/messages", tenfoldRebuild)
	b.Run("checkpoint/queues", tenfoldCheckpoint)
	b.Run("lookup/keys", tenfoldLookup)
	b.Run("recent-lookup/lookups", tenfoldRecentLookup)
	b.Run("retention/segments", tenfoldRetention)
}

// tenfoldRecovery starts after a crash that left a tenth of the log behind the checkpoint.
func tenfoldRecovery(b *testing.B) {
	crashed := bySize(func(messages int) store.Options {
		disk := &dyingDisk{FS: vfs.OS}
		o := store.Options{FS: disk, Dir: b.TempDir()}
		s := openKeyer(b, o, 4)
		fill(b, s, messages/10*9, 10, tenfoldMessageBytes)
		must(b, s.Checkpoint())
		fill(b, s, messages/10, 10, tenfoldMessageBytes)
		disk.dying.Store(true)
		must(b, s.Close())
		return o
	})
	s := store.New(store.Options{})
	tenfold.Run(b, 100_000, func(messages int) func() {
		must(b, s.Close())
		o := crashed(messages)
		return func() { s = openKeyer(b, o, 4) }
	})
}

func tenfoldRebuild(b *testing.B) {
	filled := bySize(func(messages int) store.Options {
		o := store.Options{Dir: b.TempDir()}
		s := openKeyer(b, o, 4)
		fill(b, s, messages, 10, tenfoldMessageBytes)
		must(b, s.Close())
		return o
	})
	tenfold.Run(b, 50_000, func(messages int) func() {
		o := filled(messages)
		must(b, errors.Join(os.RemoveAll(filepath.Join(o.Dir, "consumequeue")), os.RemoveAll(filepath.Join(o.Dir, "index"))))
		return func() { must(b, openKeyer(b, o, 4).Close()) }
	})
}

// tenfoldCheckpoint has one new message in every queue.
func tenfoldCheckpoint(b *testing.B) {
	opened := bySize(func(queues int) *store.Store { return openKeyer(b, store.Options{}, queues) })
	tenfold.Run(b, 10_000, func(queues int) func() {
		s := opened(queues)
		fill(b, s, queues, 1000, tenfoldMessageBytes)
		return func() { must(b, s.Checkpoint()) }
	})
}

const keysPerMs = 1000

// openIndexed gives a store with so many keys in files of about 20,000, and the time of the first.
func openIndexed(b *testing.B, keys int) (s *store.Store, firstMs int64) {
	clock := storetest.NewClock().Freeze()
	s = openKeyer(b, store.Options{SegmentBytes: 2 << 20, Clock: clock.Read}, 4)
	firstMs = s.NowMs()
	for range keys / keysPerMs {
		fill(b, s, keysPerMs, keysPerMs, tenfoldMessageBytes)
		clock.Advance(time.Millisecond)
	}
	must(b, s.Checkpoint())
	return s, firstMs
}

func lookUp(b *testing.B, s *store.Store, number int, fromMs, toMs int64) {
	hits, key := 0, binary.BigEndian.AppendUint64(nil, uint64(number+1))
	must(b, s.Lookup(0, key, fromMs, toMs, func(store.Hit) bool { hits++; return true }))
	if hits != 1 {
		b.Fatalf("key %d gave %d hits", number, hits)
	}
}

// tenfoldLookup makes the same number of lookups at any size. Each probes every file.
func tenfoldLookup(b *testing.B) {
	const lookups = 10_000
	indexed := bySize(func(keys int) *store.Store { s, _ := openIndexed(b, keys); return s })
	tenfold.Run(b, 50_000, func(keys int) func() {
		s := indexed(keys)
		return func() {
			for i := range lookups {
				lookUp(b, s, i*(keys/lookups), 0, math.MaxInt64)
			}
		}
	})
}

// tenfoldRecentLookup makes as many lookups as there are keys, each among the newest 10,000.
func tenfoldRecentLookup(b *testing.B) {
	const recent = 10_000
	indexed := bySize(func(keys int) func() {
		s, firstMs := openIndexed(b, keys)
		return func() {
			for i := range keys {
				lookUp(b, s, keys-1-i%recent, firstMs+int64(keys-recent)/keysPerMs, math.MaxInt64)
			}
		}
	})
	tenfold.Run(b, 50_000, indexed)
}

// tenfoldRetention expires a whole log. Its marks are a fixed part of it apart, as in any large log.
func tenfoldRetention(b *testing.B) {
	const segmentBytes = 16 << 10
	tenfold.Run(b, 30, func(segments int) func() {
		s := openKeyer(b, store.Options{
			SegmentBytes: segmentBytes,
			Policy:       func() store.Policy { return store.Policy{Retention: time.Nanosecond} },
		}, 4)
		const perSegment = segmentBytes/tenfoldMessageBytes - 4
		for range 3 {
			fill(b, s, segments/3*perSegment, perSegment, tenfoldMessageBytes)
			must(b, s.Mark(b.Context()))
		}
		must(b, s.Checkpoint())
		return func() {
			must(b, s.ApplyRetention(b.Context()))
			if left := s.Status(); left.EndPosition-left.FirstPosition > 2*segmentBytes {
				b.Fatalf("%d bytes of the log are left", left.EndPosition-left.FirstPosition)
			}
			must(b, s.Close())
		}
	})
}
