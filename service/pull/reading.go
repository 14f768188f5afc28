package pull

import (
	"context"
	"errors"
	"time"

	"github.com/cometmq/cometmq/openapi/wire"
	"github.com/cometmq/cometmq/service/catalog"
	"github.com/cometmq/cometmq/service/filter"
	"github.com/cometmq/cometmq/service/message"
	"github.com/cometmq/cometmq/store"
)

const slotsPerRead = 512

// reading is a pull under way.
type reading struct {
	*Service
	req    *Request
	rules  Rules
	group  *catalog.Group
	filter *filter.Filter
	at     message.Place
	// start is where it began, and next the first offset that it has not looked at.
	start, next int64
	first, end  int64
	illegal     bool
	// last is the position of the last message that it looked at.
	last        store.Position
	count, room int
	json        []byte
	view        message.View
}

func (s *Service) begin(req *Request) (*reading, error) {
	r := &reading{Service: s, req: req, rules: s.opts.Rules(), start: req.Offset}
	q, err := s.opts.Progress.FindQueue(req.Topic, req.QueueID)
	if err != nil {
		return nil, err
	}
	r.at, r.room = message.Place{Broker: s.opts.Broker, Topic: req.Topic, Queue: q}, r.rules.ReplyBytes
	view := s.opts.Catalog.View()
	if err := r.admit(view); err != nil {
		return nil, err
	}
	if req.Tag != "" || req.SQL != "" {
		if r.filter, err = s.opts.FilterLimits.Compile(req.Tag, req.SQL); err != nil {
			return nil, wire.CodeSubscriptionParseFailed.Errorf("%w", err)
		}
	} else if sub := view.Subscription(req.Group, req.Topic); sub != nil {
		if r.filter, err = sub.Filter(); err != nil {
			return nil, err
		}
	}
	if r.start < 0 {
		r.start, _ = s.opts.Store.Bounds(q)
		if r.group != nil {
			committed, _ := s.opts.Progress.Committed(r.group.ID, q)
			r.start = max(r.start, committed)
		}
	}
	r.next = r.start
	return r, nil
}

// admit checks that the topic may be read and the group may consume.
func (r *reading) admit(view *catalog.View) error {
	topic := view.TopicByID(r.at.Queue.Topic)
	if topic == nil {
		return catalog.NoTopic(r.req.Topic)
	}
	if err := topic.CheckRead(); err != nil || r.req.Group == "" {
		return err
	}
	if err := wire.CheckName("group", r.req.Group); err != nil {
		return err
	}
	if r.group = view.Group(r.req.Group); r.group != nil {
		return r.group.CheckConsume()
	}
	if !r.rules.UnknownGroups {
		return catalog.NoGroup(r.req.Group)
	}
	return nil
}

func (r *reading) poll(ctx context.Context) error {
	if err := r.read(ctx); err != nil || r.count > 0 || r.illegal || r.req.WaitMs == 0 {
		return err
	}
	wait := time.Duration(r.req.WaitMs) * time.Millisecond
	arrived := make(chan struct{}, 1)
	if r.rules.LongPolling {
		ring := func() {
			select {
			case arrived <- struct{}{}:
			default:
			}
		}
		defer r.opts.Store.Watch(r.at.Queue.Topic, ring)()
		// Something may have come before the watch began.
		ring()
	} else {
		wait = min(wait, r.rules.ShortPoll)
	}
	timer := time.NewTimer(wait)
	defer timer.Stop()
	for over := false; !over && r.count == 0 && !r.illegal; {
		select {
		case <-ctx.Done():
			return nil
		case <-timer.C:
			over = true
		case <-arrived:
		}
		if err := r.admit(r.opts.Catalog.View()); err != nil {
			return err
		}
		if err := r.read(ctx); err != nil {
			return err
		}
	}
	return nil
}

// read goes on to the queue's end, or until the reply is full.
func (r *reading) read(ctx context.Context) error {
	if err := r.checkBounds(ctx); err != nil {
		return err
	}
	var buffer []store.Slot
	for lastFind := r.next; r.next < r.end && r.count < r.req.Max && !r.illegal; {
		// A pull that has something does not search far for more.
		if r.count > 0 && r.next-lastFind > 4*slotsPerRead || r.next > r.start && ctx.Err() != nil {
			break
		}
		n := min(r.end-r.next, slotsPerRead)
		if r.filter == nil {
			n = min(n, int64(r.req.Max-r.count))
		}
		if int64(cap(buffer)) < n {
			buffer = make([]store.Slot, 0, n)
		}
		before := r.count
		slots, err := r.opts.Store.Slots(r.at.Queue, r.next, buffer[:0:n])
		more := len(slots) > 0
		for i := 0; i < len(slots) && more && err == nil; i++ {
			more, err = r.add(&slots[i])
		}
		switch {
		case err != nil && r.count > 0:
			// The next pull starts at the fault and reports it.
			return nil
		case errors.Is(err, store.ErrTrimmed):
			return r.checkBounds(ctx)
		case err != nil || !more:
			return err
		case r.count > before:
			lastFind = r.next
		}
	}
	return nil
}

func (r *reading) checkBounds(ctx context.Context) error {
	r.first, r.end = r.opts.Store.Bounds(r.at.Queue)
	if r.next > r.end {
		// Only a master that has proved itself knows where the queue ends. A follower is just behind.
		if !r.opts.Store.IsMaster() {
			return nil
		}
		if err := r.opts.Store.Barrier(ctx); err != nil {
			return err
		}
		r.first, r.end = r.opts.Store.Bounds(r.at.Queue)
	}
	if legal := min(max(r.next, r.first), r.end); legal != r.next {
		r.next, r.illegal = legal, true
	}
	return nil
}

// add looks at one message, and reports whether the reply has room for another.
func (r *reading) add(slot *store.Slot) (more bool, err error) {
	more = true
	if r.filter.MayMatch(slot.TagHash) {
		var malformed error
		err = r.opts.Store.Read(slot.Ref, func(data []byte) {
			if malformed = r.view.Parse(data); malformed == nil && r.filter.Match(&r.view) {
				more = r.appendMessage(slot)
			}
		})
		if err = errors.Join(err, malformed); err != nil || !more {
			return false, err
		}
	}
	r.next, r.last = slot.Offset+1, slot.Ref.Position
	return r.count < r.req.Max, nil
}

func (r *reading) appendMessage(slot *store.Slot) (fits bool) {
	before := len(r.json)
	if r.count > 0 {
		if int(slot.Ref.Size) > r.room {
			return false
		}
		r.json = append(r.json, ',')
	}
	r.at.Offset, r.at.StoredAtMs = slot.Offset, slot.StoredAtMs
	r.json = r.view.AppendJSON(r.json, &r.at, r.req.Format)
	if r.room -= len(r.json) - before; r.room < 0 && r.count > 0 {
		r.json = r.json[:before]
		return false
	}
	r.count++
	return true
}

func (r *reading) status() string {
	switch {
	case r.count > 0:
		return wire.PullFound
	case r.illegal:
		return wire.PullOffsetIllegal
	case r.next > r.start:
		return wire.PullNoMatch
	}
	return wire.PullNoNewMessage
}

// suggestion is the replica that the next pull should ask.
func (r *reading) suggestion() int64 {
	usual, slow := int64(0), int64(1)
	if r.group != nil {
		usual, slow = r.group.BrokerID, r.group.WhichBrokerWhenConsumeSlowly
	}
	switch {
	case r.rules.FarBehindBytes < 0 || r.next > r.end:
		return 0
	case r.next < r.end && r.last != 0 && int64(r.opts.Store.AppliedPosition())-int64(r.last) > r.rules.FarBehindBytes:
		return slow
	}
	return usual
}
