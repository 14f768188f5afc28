// Package tenfold is for the benchmarks that show whether a cost grows faster than the work.
package tenfold

import (
	"math"
	"runtime"
	"testing"
)

const rounds = 3

// cost is per unit of work.
type cost struct{ ns, bytes float64 }

// Run does ten pieces of work of size n and one of size 10n, and reports the processor time and the
// allocated bytes per unit: the large one's over the small ones' as time-ratio and memory-ratio,
// which are near 1 where cost follows the work. Only the function that prepare returns is measured.
//
// Work that allocates under 4 MiB at size n meets the collector only at 10n, which raises its
// time-ratio. GOGC=off tells that from real growth.
func Run(b *testing.B, n int, prepare func(size int) (work func())) {
	RunCounted(b, n, 10, func(size int) func() int {
		work := prepare(size)
		return func() int { work(); return size }
	})
}

// RunCounted is Run for work that counts its own units, with so many small pieces for each large one.
func RunCounted(b *testing.B, n, pieces int, prepare func(size int) (work func() (units int))) {
	small, large := cost{math.Inf(1), math.Inf(1)}, cost{math.Inf(1), math.Inf(1)}
	for b.Loop() {
		for range rounds {
			small.lower(measure(pieces, n, prepare))
			large.lower(measure(1, 10*n, prepare))
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(large.ns/small.ns, "time-ratio")
	b.ReportMetric(large.bytes/small.bytes, "memory-ratio")
	b.ReportMetric(large.ns, "ns/unit")
	b.ReportMetric(large.bytes, "B/unit")
}

func (c *cost) lower(other cost) { c.ns, c.bytes = min(c.ns, other.ns), min(c.bytes, other.bytes) }

func measure(times, size int, prepare func(size int) func() int) cost {
	var total cost
	var units float64
	for range times {
		work := prepare(size)
		// It takes two collections to empty the pools, which would spare only the small size.
		runtime.GC()
		runtime.GC()
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		began := processorTime()
		units += float64(work())
		total.ns += float64(processorTime() - began)
		runtime.ReadMemStats(&after)
		total.bytes += float64(after.TotalAlloc - before.TotalAlloc)
	}
	return cost{total.ns / units, total.bytes / units}
}
