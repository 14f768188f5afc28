package clients

import (
	"cmp"
	"context"
	"crypto/rand"
	"slices"
	"time"

	"github.com/cometmq/cometmq/openapi/wire"
)

// question lives only as long as the request that asks it.
type question struct {
	event wire.ClientEvent
	// answer has room for the one answer, from whoever withdraws the question.
	answer chan wire.EventAnswer
}

// Question is something that only a live client can answer.
type Question struct {
	// Type is one of wire's event types.
	Type, Group, Topic, MessageID string
}

// AskClient puts a question to one member of a group, and waits for its answer until wait ends.
func (s *Service) AskClient(wait context.Context, id string, asked Question) (wire.ClientAnswer, error) {
	members, err := s.Members(asked.Group)
	if err != nil {
		return wire.ClientAnswer{}, err
	}
	if !slices.Contains(members.ClientIDs, id) {
		return wire.ClientAnswer{}, wire.CodeConsumerNotOnline.Errorf("group %q has no live client %.255q", asked.Group, id)
	}
	answer := s.ask(wait, []string{id}, asked)[0]
	if !answer.Answered {
		return answer, wire.CodeConsumerTimeout.Errorf("client %q did not answer in time; it must poll its events", id)
	}
	return answer, nil
}

// AskGroup puts a question to each member of a group that pulls its topic, and waits for their answers until wait ends.
func (s *Service) AskGroup(wait context.Context, asked Question) (wire.ClientAnswerList, error) {
	members, err := s.Members(asked.Group)
	ids := slices.DeleteFunc(members.ClientIDs, func(id string) bool { return !s.pulls(id, asked.Group, asked.Topic) })
	if len(ids) == 0 || err != nil {
		return wire.ClientAnswerList{}, cmp.Or[error](err, wire.CodeConsumerNotOnline.Errorf("group %q has no live client that pulls topic %q", asked.Group, asked.Topic))
	}
	return wire.ClientAnswerList{Answers: s.ask(wait, ids, asked)}, nil
}

func (s *Service) pulls(id, group, topic string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	c := s.clients[id]
	return c != nil && (c.subscribes(group, topic) || topic == wire.RetryTopicPrefix+group && c.membership(group) != nil)
}

func (s *Service) ask(wait context.Context, ids []string, asked Question) []wire.ClientAnswer {
	event := newEvent(asked.Type, asked.Group, asked.Topic, time.Now().UnixMilli())
	event.ID, event.MessageID = "q"+rand.Text(), asked.MessageID
	questions := make([]*question, len(ids))
	s.mu.Lock()
	for i, id := range ids {
		questions[i] = &question{event: event, answer: make(chan wire.EventAnswer, 1)}
		s.questions[id] = append(s.questions[id], questions[i])
		s.wake(id)
	}
	s.mu.Unlock()

	answers := make([]wire.ClientAnswer, len(ids))
	for i, id := range ids {
		answers[i].ClientID = id
		select {
		case answers[i].EventAnswer = <-questions[i].answer:
		case <-wait.Done():
			if s.withdraw(id, event.ID) != nil {
				continue
			}
			answers[i].EventAnswer = <-questions[i].answer // The client withdrew it first.
		}
		answers[i].Answered = true
	}
	return answers
}

func (s *Service) withdraw(id, eventID string) *question {
	s.mu.Lock()
	defer s.mu.Unlock()
	i := slices.IndexFunc(s.questions[id], func(q *question) bool { return q.event.ID == eventID })
	if i < 0 {
		return nil
	}
	q := s.questions[id][i]
	if s.questions[id] = slices.Delete(s.questions[id], i, i+1); len(s.questions[id]) == 0 {
		delete(s.questions, id)
	}
	return q
}
