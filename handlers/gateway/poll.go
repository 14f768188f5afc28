package gateway

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"slices"
	"time"

	"github.com/cometmq/cometmq/handlers/place"
	"github.com/cometmq/cometmq/namesrv"
	"github.com/cometmq/cometmq/openapi/wire"
)

const (
	// replacePeriod is how soon a parked poll learns that its topic has gained a broker.
	replacePeriod = 5 * time.Second
	// longestBackOff bounds the rest after ready signals that came to nothing.
	longestBackOff = 200 * time.Millisecond
)

// polling is a long poll over several brokers. It takes from one at a time and
// never waits while taking, so it never holds messages that it cannot return.
type polling struct {
	*exchange
	take  place.Part
	empty []byte // how an answer with nothing starts
	// nothing is the last empty answer, and failed the last failure of each broker that has not answered since.
	nothing *reply
	failed  map[string]*reply
}

func (x *exchange) poll() error {
	wait := time.Duration(x.c.Query.WaitMs()) * time.Millisecond
	if err := x.c.Query.Err(); err != nil {
		return err
	}
	deadline := time.Now().Add(wait)
	p := &polling{
		exchange: x,
		take:     place.Part{Query: x.queryWithout("waitMs")},
		empty:    []byte(`"` + x.c.Route.Place.Field + `":[]`),
		failed:   map[string]*reply{},
	}
	answer := p.firstRound()
	if answer == nil && wait > 0 {
		ctx, cancel := context.WithDeadline(x.c.PollContext(), deadline)
		defer cancel()
		answer = p.await(ctx)
		if revoked, ok := errors.AsType[*wire.Error](context.Cause(ctx)); ok && answer == nil {
			return revoked
		}
	}
	if answer == nil {
		answer = p.emptyAnswer()
	}
	return x.relay(answer)
}

// firstRound asks each broker in turn, and returns the answer if one has it.
func (p *polling) firstRound() *reply {
	ctx, asked := p.c.Context(), ""
	if p.unplaced() {
		r := p.toUnplaced(ctx, p.take)
		if p.final(r) || !r.OK() {
			return r
		}
		asked = r.Broker
		p.refresh(asked)
	}
	turn := p.g.nextTurn(p.c)
	for began := time.Now(); ; {
		directory := p.g.opts.Directory()
		var lastLost time.Time
		for _, broker := range p.candidates(directory, turn) {
			entry := directory.Broker(broker)
			if entry.Master.Health == namesrv.Quiet && p.nothing != nil {
				entry.Master = namesrv.Endpoint{} // its probe will tell when it is back
			}
			if broker != asked {
				if r := p.try(ctx, broker, entry.Master, p.outbound(p.take)); p.final(r) {
					return r
				}
			}
			lastLost = laterLoss(lastLost, entry, began)
		}
		if p.nothing != nil {
			return nil
		}
		if worst := p.worstFailure(); !worst.masterless() || !p.awaitMaster(ctx, directory, began, lastLost) {
			return worst
		}
	}
}

// final reports whether a reply ends the poll, and remembers one that does not.
func (p *polling) final(r *reply) bool {
	const emptyAnswerBytes = 64
	switch {
	case r.Status == http.StatusNoContent, r.OK() && p.c.Route.Place.Field != "" && len(r.Body) < emptyAnswerBytes && bytes.Contains(r.Body, p.empty):
		// The pooled buffer may be large, and a parked poll should be small.
		p.nothing = &reply{Answer: r.Answer}
		p.nothing.Body = bytes.Clone(r.Body)
		r.discard()
		delete(p.failed, r.Broker)
		return false
	case r.declined():
		p.failed[r.Broker] = r
		return false
	}
	return true
}

func (p *polling) worstFailure() (worst *reply) {
	for _, r := range p.failed {
		if worst == nil || worst.masterless() {
			worst = r
		}
	}
	return worst
}

// await takes from each broker that signals, until one has something or ctx ends.
func (p *polling) await(ctx context.Context) *reply {
	brokers := p.Brokers()
	waiter := p.g.probes.newWaiter(p.exchange)
	defer waiter.leave()
	replace := time.NewTicker(replacePeriod)
	defer replace.Stop()
	for backOff := time.Duration(0); ; {
		waiter.join(brokers)
		select {
		case <-ctx.Done():
			return nil
		case <-replace.C:
			if p.look(); !slices.Equal(brokers, p.Brokers()) {
				waiter.leave()
				brokers = p.Brokers()
			}
		case broker := <-waiter.ready:
			waiter.leave()
			p.look()
			master := p.g.opts.Directory().Broker(broker).Master
			// Not ctx: the deadline must not cut off messages that are already leased.
			if r := p.try(p.c.Context(), broker, master, p.outbound(p.take)); p.final(r) {
				return r
			}
			pause(ctx, backOff)
			backOff = min(2*backOff+time.Millisecond, longestBackOff)
		}
	}
}

func (p *polling) emptyAnswer() *reply {
	var missing []string
	directory := p.g.opts.Directory()
	for _, broker := range p.Brokers() {
		if p.failed[broker] != nil || !directory.Broker(broker).Master.Usable() {
			missing = append(missing, broker)
		}
	}
	p.nothing.Body = p.noteMissing(p.nothing.Body, missing)
	return p.nothing
}

func pause(ctx context.Context, span time.Duration) {
	if span > 0 {
		select {
		case <-ctx.Done():
		case <-time.After(span):
		}
	}
}
