package catalog

import (
	"context"
	"slices"

	"github.com/cometmq/cometmq/openapi/wire"
)

// source records that a group has consumed a topic, whose messages the group's system topics may
// hold from then on. Access control reads it, so it lasts as long as such a message can: while the
// group exists, or another that has consumed its system topics.
type source struct {
	Group string `json:"group"`
	Topic string `json:"topic"`
	// Pulls is set while the group consumes the topic without a subscription.
	Pulls bool `json:"pulls,omitempty"`
}

// EnsureSource records that a group pulls an existing topic, and returns both. It creates the
// group if that is allowed. Call it before committing an offset or sending a message back.
func (s *Service) EnsureSource(ctx context.Context, group, topic string) (*Group, *Topic, error) {
	v := s.View()
	if !v.Consumes(group, topic) {
		var err error
		if v, err = s.firstUse(ctx, request{Action: ensureSource, Group: group, Topic: topic}); err != nil {
			return nil, nil, err
		}
	}
	g, err := v.FindGroup(group)
	if err != nil {
		return nil, nil, err
	}
	t, err := v.FindTopic(topic)
	return g, t, err
}

func (d decision) ensureSource() error {
	g, err := d.ensureGroup()
	if err != nil {
		return err
	}
	t := d.Topic(d.req.Topic)
	if t == nil {
		return NoTopic(d.req.Topic)
	}
	if !d.Consumes(g.Name, t.Name) {
		d.addSource(source{g.Name, t.Name, true}, t)
	}
	return nil
}

func (d decision) addSource(s source, t *Topic) {
	d.do(step{Source: &s})
	d.spreadSystemTopics(s.Group, t.Brokers)
}

// spreadSystemTopics lists a group's system topics on more brokers, since each broker keeps the
// retries and dead letters of its own queues.
func (d decision) spreadSystemTopics(group string, brokers []string) {
	if d.Group(group) == nil {
		return
	}
	for _, name := range systemTopicsOf(group) {
		t := *d.Topic(name)
		if wider := union(t.Brokers, brokers); len(wider) > len(t.Brokers) {
			t.Brokers = wider
			d.do(step{Topic: &t})
		}
	}
}

// forgetSources drops the sources of a group whose failed messages are all gone, and then those
// that were kept for its sake.
func (d decision) forgetSources(group string) {
	if d.failuresMayRemain(group, map[string]bool{}) {
		return
	}
	sources := slices.Collect(under(d.sources, pair{first: group}))
	for _, s := range sources {
		d.do(step{Drop: true, Source: s})
	}
	for _, s := range sources {
		if owner, system := wire.SystemTopicGroup(s.Topic); system {
			d.forgetSources(owner)
		}
	}
}

// failuresMayRemain reports whether some existing group's system topics can hold a message that
// was once in this group's.
func (v *View) failuresMayRemain(group string, visited map[string]bool) bool {
	if v.Group(group) != nil {
		return true
	}
	visited[group] = true
	for _, topic := range systemTopicsOf(group) {
		for s := range under(v.sourcesByTopic, pair{first: topic}) {
			if !visited[s.Group] && v.failuresMayRemain(s.Group, visited) {
				return true
			}
		}
	}
	return false
}
