package catalog

import (
	"context"
	"reflect"
	"slices"

	"github.com/cometmq/cometmq/openapi/wire"
	"github.com/cometmq/cometmq/store"
)

// PutGroup creates a group or changes the fields given.
func (s *Service) PutGroup(ctx context.Context, name string, change wire.GroupChange) (*Group, error) {
	v, err := s.change(ctx, request{Action: putGroup, Group: name, GroupChange: change})
	if err != nil {
		return nil, err
	}
	return v.FindGroup(name)
}

// DeleteGroup deletes a group with its subscriptions and system topics. A missing group is no error.
func (s *Service) DeleteGroup(ctx context.Context, name string) error {
	_, err := s.change(ctx, request{Action: deleteGroup, Group: name})
	return err
}

// EnsureGroup returns a group, which it creates if that is allowed.
func (s *Service) EnsureGroup(ctx context.Context, name string) (*Group, error) {
	v := s.View()
	if v.Group(name) == nil && s.opts.AutoCreateGroups() {
		var err error
		if v, err = s.firstUse(ctx, request{Action: putGroup, Group: name}); err != nil {
			return nil, err
		}
	}
	return v.FindGroup(name)
}

// FindGroup is Group with the error for a missing group or a bad name.
func (v *View) FindGroup(name string) (*Group, error) {
	if g := v.Group(name); g != nil {
		return g, nil
	}
	if err := wire.CheckName("group", name); err != nil {
		return nil, err
	}
	return nil, NoGroup(name)
}

func systemTopicsOf(group string) [2]string {
	return [2]string{wire.RetryTopicPrefix + group, wire.DeadLetterTopicPrefix + group}
}

func (d decision) createGroup() *Group {
	g := &Group{
		ID:                d.newID(d.nowMs),
		RetryTopicID:      store.TopicID(d.newID(d.nowMs)),
		DeadLetterTopicID: store.TopicID(d.newID(d.nowMs)),
		Group: wire.Group{
			Name: d.req.Group, ConsumeEnable: true, ConsumeFromMinEnable: true, ConsumeBroadcastEnable: true,
			NotifyConsumerIDsChangedEnable: true, RetryQueueNums: 1, RetryMaxTimes: 16, RetryBackoffMs: []int64{},
			WhichBrokerWhenConsumeSlowly: 1,
		},
	}
	d.do(step{Group: g})
	ids := [2]store.TopicID{g.RetryTopicID, g.DeadLetterTopicID}
	for i, name := range systemTopicsOf(g.Name) {
		t := newTopic(name, 1)
		t.Perm, t.System, t.Brokers = wire.PermRead, true, d.undrained(d.req.Brokers)
		d.do(step{Topic: &Topic{ids[i], t}})
	}
	return g
}

func (d decision) ensureGroup() (*Group, error) {
	if g := d.Group(d.req.Group); g != nil {
		return g, nil
	}
	if !d.req.AutoGroup {
		return nil, NoGroup(d.req.Group)
	}
	return d.createGroup(), nil
}

func (d decision) putGroup() error {
	old := d.Group(d.req.Group)
	if old == nil {
		old = d.createGroup()
	}
	g, c := *old, d.req.GroupChange
	assign(&g.ConsumeEnable, c.ConsumeEnable)
	assign(&g.ConsumeFromMinEnable, c.ConsumeFromMinEnable)
	assign(&g.ConsumeBroadcastEnable, c.ConsumeBroadcastEnable)
	assign(&g.NotifyConsumerIDsChangedEnable, c.NotifyConsumerIDsChangedEnable)
	assign(&g.RetryQueueNums, c.RetryQueueNums)
	assign(&g.RetryMaxTimes, c.RetryMaxTimes)
	assign(&g.RetryBackoffMs, c.RetryBackoffMs)
	assign(&g.BrokerID, c.BrokerID)
	assign(&g.WhichBrokerWhenConsumeSlowly, c.WhichBrokerWhenConsumeSlowly)
	if reflect.DeepEqual(g, *old) {
		return nil
	}
	d.do(step{Group: &g})
	if g.RetryQueueNums != old.RetryQueueNums {
		// The read queues never shrink: they may hold retries.
		retry := *d.TopicByID(g.RetryTopicID)
		retry.WriteQueueNums = max(g.RetryQueueNums, 1)
		retry.ReadQueueNums = retry.Queues()
		d.do(step{Topic: &retry})
	}
	return nil
}

func (d decision) deleteGroup() error {
	g := d.Group(d.req.Group)
	if g == nil {
		return nil
	}
	for _, topic := range slices.Collect(d.Sources(g.Name)) {
		d.unsubscribe(g.Name, topic)
	}
	for _, name := range systemTopicsOf(g.Name) {
		d.dropTopic(d.Topic(name))
	}
	d.do(step{Drop: true, Group: g})
	d.forgetSources(g.Name)
	return nil
}
