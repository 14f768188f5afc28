package frame

import (
	"context"
	"errors"
	"sync"
	"time"
)

// recheckPeriod is how soon a change of accounts reaches open streams and long polls.
const recheckPeriod = 250 * time.Millisecond

// ErrDraining is the cause of a PollContext that ended because the process is stopping.
var ErrDraining = errors.New("the server is stopping")

// PollContext parks the request and returns the context for a long poll or a stream. It ends
// when the client leaves, the process starts to stop (cause ErrDraining), or the caller loses
// the right to this route (the cause is the *wire.Error). A poll that it ends answers as if it
// had found nothing; the frame puts a refusal in place of the context's error.
func (c *Call) PollContext() context.Context {
	c.Park()
	if c.poll == nil {
		c.poll = c.router.polls.add(c)
	}
	return c.poll
}

// polls are the calls that may stay open for long.
type polls struct {
	mu       sync.Mutex
	open     map[*Call]*poll
	draining bool
}

type poll struct {
	end context.CancelCauseFunc
	// generation is the guard's at the last check, plus one; zero before the first.
	generation uint64
}

func (p *polls) add(c *Call) context.Context {
	ctx, end := context.WithCancelCause(c.Context())
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.draining {
		end(ErrDraining)
	}
	p.open[c] = &poll{end: end}
	return ctx
}

func (p *polls) remove(c *Call) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.open[c].end(nil)
	delete(p.open, c)
}

func (p *polls) drain() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.draining = true
	for _, open := range p.open {
		open.end(ErrDraining)
	}
}

// recheck ends the polls whose callers the guard no longer admits.
func (p *polls) recheck(guard Guard) {
	generation := guard.Generation() + 1
	p.mu.Lock()
	defer p.mu.Unlock()
	for c, open := range p.open {
		if open.generation != generation {
			open.generation = generation
			if err := c.Recheck(); err != nil {
				open.end(err)
			}
		}
	}
}

func (p *polls) watch(guard Guard, stop <-chan struct{}) {
	ticker := time.NewTicker(recheckPeriod)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
			p.recheck(guard)
		case <-stop:
			return
		}
	}
}
