//go:build unix

package tenfold

import (
	"syscall"
	"time"
)

// processorTime leaves out the waits for the disk and for other processes.
func processorTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it fails only for a bad argument
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
