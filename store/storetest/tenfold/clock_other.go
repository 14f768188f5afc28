//go:build !unix

package tenfold

import "time"

var start = time.Now()

// processorTime is the elapsed time here.
func processorTime() time.Duration { return time.Since(start) }
