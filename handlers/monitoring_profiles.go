package handlers

import (
	"bytes"
	"io"
	"runtime"
	"runtime/pprof"
	"runtime/trace"
	"sync"
	"time"

	"github.com/cometmq/cometmq/handlers/frame"
	"github.com/cometmq/cometmq/openapi/wire"
)

const (
	// A trace grows by megabytes a second, and is held in memory until it ends.
	longestTraceSeconds   = 10
	longestProfileSeconds = 120
)

// recording is held while a profile is recorded: the runtime has one profiler of each kind.
var recording sync.Mutex

// @ID			getProfile
// @Summary		Get a profile of this process
// @Description	For `go tool pprof`, or `go tool trace`. `profile` is the CPU's. It, `trace`, `block` and `mutex` are recorded while the request waits, one at a time.
// @Tags		Monitoring
// @Produce		octet-stream,plain
// @Param		profile	path	string	true	"The kind"	Enums(profile, heap, allocs, goroutine, threadcreate, block, mutex, trace)
// @Param		seconds	query	integer	false	"How long to record: up to 120, for a trace up to 10"	default(10)
// @Param		debug	query	integer	false	"1 or 2 gives text"	default(0)
// @Param		gc		query	integer	false	"1 collects garbage first"	default(0)
// @Success		200		{file}	file	"The profile"
// @Router		/debug/pprof/{profile} [get]
func (h *Monitoring) profile(c *frame.Call) error {
	// net/http/pprof is not used, since it would also serve the command line, which may hold secrets.
	name, longest := c.Param("profile"), longestProfileSeconds
	if name == "trace" {
		longest = longestTraceSeconds
	}
	seconds, debug, collect := c.Query.Int("seconds", 10, 1, longest), c.Query.Int("debug", 0, 0, 2), c.Query.Int("gc", 0, 0, 1)
	if err := c.Query.Err(); err != nil {
		return err
	}
	snapshot, record := pprof.Lookup(name), recorders[name]
	if snapshot == nil && record == nil {
		return wire.CodeQueryNotFound.Errorf("there is no profile %.40q; use profile, heap, allocs, goroutine, threadcreate, block, mutex or trace", name)
	}
	var out bytes.Buffer
	if record != nil {
		if err := recordFor(c, record, &out, time.Duration(seconds)*time.Second); err != nil {
			return err
		}
	}
	if collect == 1 {
		runtime.GC()
	}
	contentType := "application/octet-stream"
	if snapshot != nil {
		if err := snapshot.WriteTo(&out, debug); err != nil {
			return err
		}
		if debug > 0 {
			contentType = "text/plain; charset=utf-8"
		}
	}
	return c.ReplyBytes(contentType, out.Bytes())
}

type recorder func(out io.Writer) (stop func(), err error)

// recorders turn on what is too costly to leave on.
var recorders = map[string]recorder{
	"profile": func(out io.Writer) (func(), error) { return pprof.StopCPUProfile, pprof.StartCPUProfile(out) },
	"trace":   func(out io.Writer) (func(), error) { return trace.Stop, trace.Start(out) },
	"block": func(io.Writer) (func(), error) {
		runtime.SetBlockProfileRate(int(10 * time.Microsecond))
		return func() { runtime.SetBlockProfileRate(0) }, nil
	},
	"mutex": func(io.Writer) (func(), error) {
		runtime.SetMutexProfileFraction(10)
		return func() { runtime.SetMutexProfileFraction(0) }, nil
	},
}

func recordFor(c *frame.Call, start recorder, out io.Writer, span time.Duration) error {
	if !recording.TryLock() {
		return wire.CodeSystemBusy.Errorf("another profile is being recorded; try again when it has ended")
	}
	defer recording.Unlock()
	stop, err := start(out)
	if err != nil {
		return err
	}
	defer stop()
	select {
	case <-time.After(span):
	case <-c.PollContext().Done():
	}
	return nil
}
