package clients

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/cometmq/cometmq/openapi/wire"
)

var eventCodes = map[string]int{
	wire.EventMembersChanged: 40, wire.EventOffsetsReset: 220,
	wire.EventConsumerStatus: 223, wire.EventRunningInfo: 307, wire.EventConsumeDirectly: 309,
}

func newEvent(eventType, group, topic string, atMs int64) wire.ClientEvent {
	return wire.ClientEvent{Type: eventType, RequestCode: eventCodes[eventType], Group: group, Topic: topic, At: wire.Time(atMs)}
}

// noticePrefix and a number make a notice's id.
const noticePrefix = "n"

func isNoticeID(id string) bool {
	number, ok := strings.CutPrefix(id, noticePrefix)
	_, err := strconv.ParseUint(number, 10, 64)
	return ok && err == nil
}

// notify replaces an unanswered notice of the same thing, so that a client that never looks costs little.
func (s *Service) notify(id string, notice wire.ClientEvent) {
	s.lastNotice++
	notice.ID = noticePrefix + strconv.FormatUint(s.lastNotice, 10)
	c := *s.clients[id]
	c.Notices = append(without(c.Notices, func(n wire.ClientEvent) bool {
		return n.Type == notice.Type && n.Group == notice.Group && n.Topic == notice.Topic
	}), notice)
	s.clients[id] = &c
	s.wake(id)
}

func (s *Service) wake(id string) {
	if changed, ok := s.waiting[id]; ok {
		close(changed)
		delete(s.waiting, id)
	}
}

func (s *Service) find(by Caller, id string) (*client, error) {
	c := s.clients[id]
	if c == nil {
		return nil, notOnline(id)
	}
	if !actorOf(by).owns(c.Account) {
		return nil, notYours(id)
	}
	return c, nil
}

// Events returns a client's unanswered events. With none it waits for one until wait ends.
func (s *Service) Events(wait context.Context, by Caller, id string) (wire.ClientEventList, error) {
	if err := s.checkRegistry(); err != nil {
		return wire.ClientEventList{}, err
	}
	for {
		events, changed, err := s.eventsNow(by, id)
		if err != nil || len(events) > 0 || wait.Err() != nil {
			return wire.ClientEventList{Events: events}, err
		}
		select {
		case <-changed:
		case <-wait.Done():
		}
	}
}

func (s *Service) eventsNow(by Caller, id string) ([]wire.ClientEvent, <-chan struct{}, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	c, err := s.find(by, id)
	if err != nil {
		return nil, nil, err
	}
	events := append([]wire.ClientEvent{}, c.Notices...)
	for _, q := range s.questions[id] {
		events = append(events, q.event)
	}
	slices.SortStableFunc(events, func(a, b wire.ClientEvent) int { return cmp.Compare(a.At, b.At) })
	if s.waiting[id] == nil {
		s.waiting[id] = make(chan struct{})
	}
	return events, s.waiting[id], nil
}

type dismissCommand struct {
	ID      string `json:"id"`
	EventID string `json:"eventId"`
}

// Answer hands an answer to whoever asked, or dismisses a notice. Dismissing one twice is no error.
func (s *Service) Answer(ctx context.Context, by Caller, id, eventID string, answer wire.EventAnswer) error {
	s.mu.Lock()
	_, err := s.find(by, id)
	s.mu.Unlock()
	if err := cmp.Or(s.checkRegistry(), err); err != nil {
		return err
	}
	if isNoticeID(eventID) {
		_, err := s.propose(ctx, kindDismiss, dismissCommand{ID: id, EventID: eventID})
		return err
	}
	q := s.withdraw(id, eventID)
	if q == nil {
		return wire.CodeQueryNotFound.Errorf("no one waits for an answer to event %.60q: it is answered, or its asker has gone", eventID)
	}
	q.answer <- answer
	return nil
}

func (s *Service) applyDismiss(_ int64, command dismissCommand) any {
	if old := s.clients[command.ID]; old != nil {
		kept := without(old.Notices, func(n wire.ClientEvent) bool { return n.ID == command.EventID })
		s.clients[command.ID] = &client{Client: old.Client, Notices: kept}
	}
	return nil
}

// Reset names a subscription whose offsets were moved.
type Reset struct {
	Group string `json:"group"`
	Topic string `json:"topic"`
}

// NoteReset tells the group's clients of the topic to read their offsets again.
func (s *Service) NoteReset(ctx context.Context, reset Reset) error {
	if err := s.checkRegistry(); err != nil {
		return err
	}
	_, err := s.propose(ctx, kindResetNotice, reset)
	return err
}

func (s *Service) applyResetNotice(nowMs int64, reset Reset) any {
	for _, id := range s.members[reset.Group] {
		if s.clients[id].subscribes(reset.Group, reset.Topic) {
			s.notify(id, newEvent(wire.EventOffsetsReset, reset.Group, reset.Topic, nowMs))
		}
	}
	return nil
}
