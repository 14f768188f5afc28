// Package bench puts load on a server and measures it. It is the load generator of
// `cometmq bench` and of the comparison with other brokers.
package bench

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

// Step is one worker's unit of work. It returns the number of messages that it moved. start is
// when its latency counts from.
type Step func(start time.Time) (messages int, err error)

// Errors by which a Step steers a run. Any other ends it in failure.
var (
	// ErrRefused is counted, and the worker goes on after a pause.
	ErrRefused = errors.New("the server asked to try again")
	// ErrDrained ends the worker.
	ErrDrained = errors.New("nothing is left")
)

const refusalPause = 5 * time.Millisecond

// Load says how hard and how long to work.
type Load struct {
	// Warmup comes first and is not measured.
	Warmup time.Duration
	// Duration and Steps each end the run, if above zero.
	Duration time.Duration
	Steps    int64
	// Rate is the steps per second of all workers together. At zero each goes as fast as it can.
	Rate float64
	// Progress, if set, hears each second how many messages have been moved.
	Progress func(elapsed time.Duration, messages int64)

	// onStep hears of each step, also during the warm-up.
	onStep func(messages int)
}

// Result is what a run measured.
type Result struct {
	Messages int64
	Refused  int64
	Elapsed  time.Duration
	// Latency is that of each step that moved a message.
	Latency *Histogram
}

// PerSecond is the rate of messages.
func (r Result) PerSecond() float64 {
	if r.Elapsed <= 0 {
		return 0
	}
	return float64(r.Messages) / r.Elapsed.Seconds()
}

type run struct {
	Load
	began, measured time.Time
	latency         Histogram

	steps, messages, refused atomic.Int64
	// lastEnd is when the latest step that counted ended, since measured.
	lastEnd atomic.Int64
}

// Run runs a worker for each step until the load is done. The end of ctx ends it early, without an error.
func (l Load) Run(ctx context.Context, workers []Step) (Result, error) {
	r := &run{Load: l, began: time.Now()}
	r.measured = r.began.Add(l.Warmup)
	if l.Duration > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, r.measured.Add(l.Duration))
		defer cancel()
	}
	working, ctx := errgroup.WithContext(ctx)
	for _, step := range workers {
		working.Go(func() error { return r.work(ctx, step) })
	}
	done := make(chan error)
	go func() { done <- working.Wait() }()
	second := time.NewTicker(time.Second)
	defer second.Stop()
	for {
		select {
		case err := <-done:
			return Result{r.messages.Load(), r.refused.Load(), time.Duration(r.lastEnd.Load()), &r.latency}, err
		case <-second.C:
			if elapsed := time.Since(r.measured); l.Progress != nil && elapsed > 0 {
				l.Progress(elapsed, r.messages.Load())
			}
		}
	}
}

func (r *run) work(ctx context.Context, step Step) error {
	for ctx.Err() == nil {
		turn := r.steps.Add(1) - 1
		if r.Steps > 0 && turn >= r.Steps {
			return nil
		}
		start := r.await(ctx, turn)
		for ctx.Err() == nil {
			messages, err := step(start)
			if errors.Is(err, ErrDrained) {
				return nil
			}
			if err == nil {
				r.count(start, messages)
				break
			}
			if !errors.Is(err, ErrRefused) {
				return err
			}
			r.refused.Add(1)
			time.Sleep(refusalPause)
		}
	}
	return nil
}

// await waits for a turn's time. A turn that found every worker busy counts from when it was due,
// so a stall shows in the latency of all that it held up. One that slept counts from waking, so
// the coarseness of this process's timers does not.
func (r *run) await(ctx context.Context, turn int64) time.Time {
	if r.Rate == 0 {
		return time.Now()
	}
	due := r.began.Add(time.Duration(float64(turn) / r.Rate * float64(time.Second)))
	wait := time.Until(due)
	if wait <= 0 {
		return due
	}
	select {
	case <-time.After(wait):
	case <-ctx.Done():
	}
	return time.Now()
}

func (r *run) count(start time.Time, messages int) {
	if r.onStep != nil {
		r.onStep(messages)
	}
	end := time.Now()
	if messages == 0 || end.Before(r.measured) {
		return
	}
	r.messages.Add(int64(messages))
	r.latency.Add(end.Sub(start))
	elapsed := int64(end.Sub(r.measured))
	for last := r.lastEnd.Load(); last < elapsed && !r.lastEnd.CompareAndSwap(last, elapsed); {
		last = r.lastEnd.Load()
	}
}
