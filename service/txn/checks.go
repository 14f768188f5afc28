package txn

import (
	"context"
	"encoding/binary"
	"math"
	"time"

	"github.com/cometmq/cometmq/service/held"
	"github.com/cometmq/cometmq/service/message"
	"github.com/cometmq/cometmq/service/record"
)

// longestSleep bounds how late a poll learns of a clock step.
const longestSleep = time.Second

// Poll is a producer's request for transactions to decide.
type Poll struct {
	Group string
	Wait  time.Duration
	// May says whether the producer may see and decide what an account has sent to a topic.
	May func(topic, sender string) bool
}

// check is one that was handed out.
type check struct {
	id    message.ID
	state held.State
	half  half
}

type groupPolls struct {
	count int
	// changed is closed when a transaction of the group gets a time up to asleepUntilMs. It is made on demand.
	changed chan struct{}
	// asleepUntilMs is the time by which each poll will look again by itself.
	asleepUntilMs int64
}

// Checks fills a page with the group's transactions that are due for a check, waiting for some if
// need be. Only these count as checked. When ctx ends while it waits, the page is empty.
func (s *Service) Checks(ctx context.Context, poll Poll, page *message.Page) ([]byte, error) {
	deadline, most, mostBytes := time.Now().Add(poll.Wait), page.Max, page.MaxBytes
	// The checks are chosen to fit, and once they have been counted none may be left out.
	page.MaxBytes = math.MaxInt
	for page.Len() == 0 {
		ids, err := s.await(ctx, poll, deadline, most, mostBytes)
		if err != nil {
			return nil, err
		}
		if len(ids) == 0 {
			break
		}
		if err := s.take(ctx, ids, page); err != nil {
			return nil, err
		}
	}
	return page.Close(nil), nil
}

// take counts a check of those transactions that no other poll has taken meanwhile, and puts them on a page.
func (s *Service) take(ctx context.Context, ids []message.ID, page *message.Page) error {
	rules := s.opts.Rules()
	var w record.Writer
	w.Int(rules.CheckInterval.Milliseconds())
	w.Uint(uint64(rules.MaxChecks))
	for _, id := range ids {
		id.Write(&w)
	}
	result, err := s.store.Propose(context.WithoutCancel(ctx), kindCheck, w)
	if err != nil {
		return err
	}
	// One unreadable message must not use up the checks of the others.
	var unreadable error
	for _, c := range result.([]check) {
		if _, err := s.add(page, c.id, &c); err != nil {
			unreadable = err
		}
	}
	if page.Len() > 0 {
		return nil
	}
	return unreadable
}

// AwaitCheck waits as Checks does, takes nothing, and reports whether Checks would now get something.
func (s *Service) AwaitCheck(ctx context.Context, poll Poll) (bool, error) {
	ids, err := s.await(ctx, poll, time.Now().Add(poll.Wait), 1, 0)
	return len(ids) > 0, err
}

func (s *Service) await(ctx context.Context, poll Poll, deadline time.Time, most, mostBytes int) ([]message.ID, error) {
	polls := s.join(poll.Group)
	defer s.part(poll.Group, polls)
	for ctx.Err() == nil {
		changed := s.nextChange(polls)
		ids, untilNext, err := s.due(poll, most, mostBytes)
		left := time.Until(deadline)
		if err != nil || len(ids) > 0 || left <= 0 {
			return ids, err
		}
		select {
		case <-ctx.Done():
		case <-changed:
		case <-time.After(min(left, untilNext)):
		}
	}
	return nil, nil
}

// due lists as many due transactions as a page holds. With none, it says how long to sleep.
func (s *Service) due(poll Poll, most, mostBytes int) (ids []message.ID, sleep time.Duration, err error) {
	view, nowMs, sleep := s.catalog.View(), s.store.NowMs(), longestSleep
	err = s.checks.Scan(checkBound(poll.Group, 0), checkBound(poll.Group, nowMs+sleep.Milliseconds()), func(key, sender []byte) bool {
		if atMs := int64(binary.BigEndian.Uint64(key[len(poll.Group)+1:])); atMs > nowMs {
			sleep = time.Duration(atMs-nowMs) * time.Millisecond
			return false
		}
		id := message.IDFromKey(key)
		if topic := view.TopicByID(id.Topic); topic != nil && poll.May(topic.Name, string(sender)) {
			ids = append(ids, id)
		}
		return len(ids) < most
	})
	size := 0
	for i, id := range ids {
		// A body grows by a third as base64. An item that is gone by now takes no room.
		it, _ := s.keep.Get(id)
		if size += int(it.Ref.Size)*4/3 + 512; i > 0 && size > mostBytes {
			return ids[:i], sleep, err
		}
	}
	return ids, sleep, err
}

func (s *Service) join(group string) *groupPolls {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.polls[group] == nil {
		s.polls[group] = new(groupPolls)
	}
	s.polls[group].count++
	return s.polls[group]
}

func (s *Service) part(group string, polls *groupPolls) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if polls.count--; polls.count == 0 {
		delete(s.polls, group)
	}
}

func (s *Service) nextChange(polls *groupPolls) <-chan struct{} {
	untilMs := s.store.NowMs() + longestSleep.Milliseconds()
	s.mu.Lock()
	defer s.mu.Unlock()
	polls.asleepUntilMs = max(polls.asleepUntilMs, untilMs)
	if polls.changed == nil {
		polls.changed = make(chan struct{})
	}
	return polls.changed
}

func (s *Service) wake(group string, checkAtMs int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if polls := s.polls[group]; polls != nil && polls.changed != nil && checkAtMs <= polls.asleepUntilMs {
		close(polls.changed)
		polls.changed = nil
	}
}
