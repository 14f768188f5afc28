package clients

import (
	"cmp"
	"context"
	"slices"

	"github.com/cometmq/cometmq/openapi/wire"
)

// heartbeatCommand tells a list that was left out (null) from an empty one.
type heartbeatCommand struct {
	ID             string            `json:"id"`
	By             actor             `json:"by"`
	Groups         []wire.Membership `json:"groups"`
	ProducerGroups []string          `json:"producerGroups"`
	Agent          *string           `json:"agent"`
	LifeMs         int64             `json:"lifeMs"`
}

// Heartbeat registers or renews a client, with its groups and their filters, and assigns it queues.
func (s *Service) Heartbeat(ctx context.Context, by Caller, id string, beat wire.Heartbeat) (result wire.HeartbeatResult, err error) {
	if err := cmp.Or(s.checkRegistry(), checkClientID(id), s.checkHeartbeat(beat)); err != nil {
		return result, err
	}
	for i := range beat.Groups {
		beat.Groups[i].Allocation = cmp.Or(beat.Groups[i].Allocation, wire.AllocateAverage)
	}
	command := heartbeatCommand{
		ID: id, By: actorOf(by), Groups: beat.Groups, ProducerGroups: beat.ProducerGroups, Agent: beat.Agent,
		LifeMs: s.opts.ClientExpiry().Milliseconds(),
	}
	// Apply decides this again. Asking first keeps a refused heartbeat from registering filters.
	s.mu.Lock()
	err = s.refuseHeartbeat(command)
	s.mu.Unlock()
	if err != nil {
		return result, err
	}
	for _, m := range beat.Groups {
		if err := s.register(ctx, m); err != nil {
			return result, err
		}
	}
	applied, err := s.propose(ctx, kindHeartbeat, command)
	if err != nil {
		return result, err
	}
	c := applied.(*client)
	return wire.HeartbeatResult{ClientID: id, ExpiresAt: c.ExpiresAt, Assignments: s.assignments(c)}, nil
}

// Memberships returns the groups that a heartbeat which names none would renew. Callers must not change them.
func (s *Service) Memberships(by Caller, id string) []wire.Membership {
	s.mu.Lock()
	defer s.mu.Unlock()
	if c, err := s.find(by, id); err == nil {
		return c.Groups
	}
	return nil
}

func (s *Service) checkHeartbeat(beat wire.Heartbeat) error {
	for _, name := range beat.ProducerGroups {
		if err := wire.CheckName("producer group", name); err != nil {
			return err
		}
	}
	for i, m := range beat.Groups {
		if err := wire.CheckName("group", m.Name); err != nil {
			return err
		}
		if slices.ContainsFunc(beat.Groups[:i], func(earlier wire.Membership) bool { return earlier.Name == m.Name }) {
			return wire.Invalid("group %q is listed twice", m.Name)
		}
		if g := s.opts.Catalog.View().Group(m.Name); m.Broadcast && g != nil && !g.ConsumeBroadcastEnable {
			return wire.CodeNoPermission.Errorf("group %q does not allow broadcast; set its consumeBroadcastEnable", m.Name)
		}
		listed := map[string]bool{}
		for _, wanted := range m.Subscriptions {
			if err := wire.CheckName("topic", wanted.Topic); err != nil {
				return err
			}
			if _, err := s.opts.FilterLimits.Compile(wanted.Tag, wanted.SQL); err != nil {
				return wire.CodeSubscriptionParseFailed.Errorf("the filter of group %q for topic %q is not valid: %v", m.Name, wanted.Topic, err)
			}
			if listed[wanted.Topic] {
				return wire.Invalid("group %q lists topic %q twice", m.Name, wanted.Topic)
			}
			listed[wanted.Topic] = true
		}
	}
	return nil
}

// register makes the group, which comes with its retry topic, and stores its filters.
func (s *Service) register(ctx context.Context, m wire.Membership) error {
	if _, err := s.opts.Catalog.EnsureGroup(ctx, m.Name); err != nil {
		return err
	}
	for _, wanted := range m.Subscriptions {
		var change wire.SubscriptionChange
		if wanted.Tag != "" {
			change.Tag = &wanted.Tag
		} else if wanted.SQL != "" {
			change.SQL = &wanted.SQL
		}
		if _, err := s.opts.Catalog.EnsureSubscription(ctx, m.Name, wanted.Topic, change); err != nil {
			return err
		}
	}
	return nil
}

// refuseHeartbeat keeps a group's members to one way of sharing, since two would leave queues unread.
func (s *state) refuseHeartbeat(command heartbeatCommand) error {
	if old := s.clients[command.ID]; old != nil && !command.By.owns(old.Account) {
		return notYours(command.ID)
	}
	for _, m := range command.Groups {
		i := slices.IndexFunc(s.members[m.Name], func(id string) bool { return id != command.ID })
		if i < 0 {
			continue
		}
		if other := s.clients[s.members[m.Name][i]].membership(m.Name); sharing(other) != sharing(&m) {
			return wire.CodeSubscriptionConflict.Errorf("the members of group %q use %s, not %s; unregister them all to change that",
				m.Name, sharing(other), sharing(&m))
		}
	}
	return nil
}

func sharing(m *wire.Membership) string {
	if m.Broadcast {
		return "broadcast"
	}
	return m.Allocation
}

func (s *Service) applyHeartbeat(nowMs int64, command heartbeatCommand) any {
	if err := s.refuseHeartbeat(command); err != nil {
		return err
	}
	c := client{Client: wire.Client{ClientID: command.ID, Account: command.By.Account, Groups: []wire.Membership{}, ProducerGroups: []string{}}}
	if old := s.clients[command.ID]; old != nil {
		c = *old
		// The answer to this heartbeat is what a change of members called for.
		c.Notices = without(old.Notices, func(n wire.ClientEvent) bool { return n.Type == wire.EventMembersChanged })
	}
	if command.Groups != nil {
		c.Groups = command.Groups
	}
	if command.ProducerGroups != nil {
		c.ProducerGroups = command.ProducerGroups
	}
	if command.Agent != nil {
		c.Agent = *command.Agent
	}
	c.LastHeartbeatAt, c.ExpiresAt = wire.Time(nowMs), wire.Time(nowMs+command.LifeMs)
	s.replace(nowMs, command.ID, &c)
	s.expireAt(c.ExpiresAt)
	return &c
}

// replace is put, with a notice for the other members of each group whose shares it changes.
func (s *Service) replace(nowMs int64, id string, next *client) {
	before, after := cmp.Or(s.clients[id], &client{}), cmp.Or(next, &client{})
	if s.put(id, next); next == nil {
		s.wake(id)
	}
	sameTopic := func(a, b wire.TopicFilter) bool { return a.Topic == b.Topic }
	for _, m := range slices.Concat(before.Groups, after.Groups) {
		was, is := before.membership(m.Name), after.membership(m.Name)
		if was != nil && is != nil && slices.EqualFunc(was.Subscriptions, is.Subscriptions, sameTopic) {
			continue
		}
		if g := s.opts.Catalog.View().Group(m.Name); g == nil || !g.NotifyConsumerIDsChangedEnable {
			continue
		}
		for _, member := range s.members[m.Name] {
			if member != id {
				s.notify(member, newEvent(wire.EventMembersChanged, m.Name, "", nowMs))
			}
		}
	}
}

type unregisterCommand struct {
	ID string `json:"id"`
	By actor  `json:"by"`
}

// Unregister removes a client at once. Its locks stay until they are given up or lapse.
func (s *Service) Unregister(ctx context.Context, by Caller, id string) error {
	if err := cmp.Or(s.checkRegistry(), checkClientID(id)); err != nil {
		return err
	}
	_, err := s.propose(ctx, kindUnregister, unregisterCommand{ID: id, By: actorOf(by)})
	return err
}

func (s *Service) applyUnregister(nowMs int64, command unregisterCommand) any {
	if old := s.clients[command.ID]; old != nil && !command.By.owns(old.Account) {
		return notYours(command.ID)
	}
	s.replace(nowMs, command.ID, nil)
	return nil
}
