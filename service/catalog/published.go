package catalog

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cometmq/cometmq/openapi/wire"
)

const (
	// maxHistorySteps bounds the recent changes kept for followers. One further behind gets a full copy.
	maxHistorySteps = 8192
	// reachWait is how long a request waits for this process's catalog to catch up.
	reachWait = 10 * time.Second
)

// published is the current View of a broker or a name server, with the changes that led to it.
type published struct {
	view atomic.Pointer[View]
	// hurry ends the follower's rest after a failure.
	hurry chan struct{}

	mu           sync.Mutex
	changed      chan struct{}
	history      []pastChange
	historySteps int
}

type pastChange struct {
	from  Version
	steps []step
}

func (c pastChange) weight() int { return len(c.steps) + 1 }

func newPublished() *published {
	p := &published{hurry: make(chan struct{}, 1), changed: make(chan struct{})}
	p.view.Store(firstView())
	return p
}

// View returns the current catalog. Inside another capability's Apply it is the catalog as of that
// entry, the same on every replica.
func (p *published) View() *View { return p.view.Load() }

// Changed returns a channel that the next change closes. Take it before the View.
func (p *published) Changed() <-chan struct{} {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.changed
}

// publish makes v current. Without the change that led to it, the history starts again.
func (p *published) publish(v *View, change *pastChange) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if change == nil {
		p.history, p.historySteps = nil, 0
	} else {
		p.history = append(p.history, *change)
		p.historySteps += change.weight()
	}
	for p.historySteps > maxHistorySteps {
		p.historySteps -= p.history[0].weight()
		p.history[0] = pastChange{}
		p.history = p.history[1:]
	}
	p.view.Store(v)
	close(p.changed)
	p.changed = make(chan struct{})
}

func (p *published) publishDraft(d *draft) {
	p.publish(d.View, &pastChange{d.change.Before.Version(), d.steps})
}

// await reports whether done came to hold for the current version within the wait.
func (p *published) await(ctx context.Context, wait time.Duration, done func(Version) bool) bool {
	deadline := time.NewTimer(wait)
	defer deadline.Stop()
	for {
		changed := p.Changed()
		if done(p.View().Version()) {
			return true
		}
		select {
		case <-changed:
		case <-deadline.C:
			return false
		case <-ctx.Done():
			return false
		}
	}
}

// Reach waits until the catalog is at least at a version. If that takes long it returns a 503.
func (p *published) Reach(ctx context.Context, version Version) error {
	if !p.View().Version().Before(version) {
		return nil
	}
	select {
	case p.hurry <- struct{}{}:
	default:
	}
	if p.await(ctx, reachWait, func(v Version) bool { return !v.Before(version) }) {
		return nil
	}
	return wire.CodeServiceNotAvailable.Errorf("the catalog here is at version %s and has not caught up with %s; try again. "+
		"If this lasts, the catalog's broker was wiped or restored from an older backup: set catalogBroker to a broker with the whole catalog, "+
		"or see acceptCatalogLoss", p.View().Version(), version)
}

// Updates implements Feed. Every copy of the catalog can serve it, not only the writer's.
func (p *published) Updates(ctx context.Context, since Version, wait time.Duration) ([]byte, error) {
	if !p.await(ctx, wait, since.Before) {
		return nil, nil
	}
	return p.updateSince(since).encode()
}

func (p *published) updateSince(since Version) update {
	p.mu.Lock()
	v := p.View()
	u := update{From: since, Header: v.header}
	i, found := slices.BinarySearchFunc(p.history, since, func(c pastChange, since Version) int {
		switch {
		case c.from == since:
			return 0
		case c.from.Before(since):
			return -1
		}
		return 1
	})
	if found {
		for _, c := range p.history[i:] {
			u.Steps = append(u.Steps, c.steps...)
		}
	}
	p.mu.Unlock()
	if !found {
		return update{Full: true, Header: v.header, Steps: slices.Collect(v.items())}
	}
	return u
}
