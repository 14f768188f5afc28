package bench

import (
	"math"
	"math/bits"
	"sync/atomic"
	"time"
)

// precisionBits gives each doubling 128 buckets, so a percentile is within 1%.
const precisionBits = 7

// Histogram counts durations in constant space. Any goroutine may add to it.
type Histogram struct {
	buckets [64 << precisionBits]atomic.Int64
}

// Add counts a duration. A negative one counts as zero.
func (h *Histogram) Add(d time.Duration) {
	n := uint64(max(d, 0))
	shift := max(bits.Len64(n)-precisionBits-1, 0)
	h.buckets[shift<<precisionBits+int(n>>shift)].Add(1)
}

// Percentile is a duration that p per cent of those counted do not exceed, or zero if there are none.
func (h *Histogram) Percentile(p float64) time.Duration {
	var total int64
	for i := range h.buckets {
		total += h.buckets[i].Load()
	}
	left := int64(math.Ceil(float64(total) * p / 100))
	for i := range h.buckets {
		if left -= h.buckets[i].Load(); left <= 0 {
			shift := max(i>>precisionBits-1, 0)
			return time.Duration(i-shift<<precisionBits+1)<<shift - 1
		}
	}
	return 0
}

// Milliseconds gives a duration to the microsecond.
func Milliseconds(d time.Duration) float64 { return float64(d.Microseconds()) / 1000 }
