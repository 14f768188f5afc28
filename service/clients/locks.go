package clients

import (
	"cmp"
	"context"

	"github.com/cometmq/cometmq/openapi/wire"
	"github.com/cometmq/cometmq/service/catalog"
	"github.com/cometmq/cometmq/service/record"
)

type lockKey struct {
	Group   string `json:"group"`
	Topic   string `json:"topic"`
	QueueID int    `json:"queueId"`
}

func (k lockKey) compare(other lockKey) int {
	return cmp.Or(cmp.Compare(k.Group, other.Group), cmp.Compare(k.Topic, other.Topic), cmp.Compare(k.QueueID, other.QueueID))
}

type lock struct {
	lockKey
	ClientID  string    `json:"clientId"`
	Account   string    `json:"account,omitempty"`
	ExpiresAt wire.Time `json:"expiresAt"`
}

type lockCommand struct {
	Group    string              `json:"group"`
	ClientID string              `json:"clientId"`
	By       actor               `json:"by"`
	Queues   []wire.MessageQueue `json:"queues"`
	LifeMs   int64               `json:"lifeMs"`
}

// Lock takes or renews those of this broker's queues that are free, lapsed or the client's own.
func (s *Service) Lock(ctx context.Context, by Caller, group string, request wire.LockRequest) (wire.LockResult, error) {
	return s.changeLocks(ctx, kindLock, by, group, request)
}

// Unlock gives up those of this broker's queues that the client holds.
func (s *Service) Unlock(ctx context.Context, by Caller, group string, request wire.LockRequest) (wire.LockResult, error) {
	return s.changeLocks(ctx, kindUnlock, by, group, request)
}

// changeLocks checks other brokers' queues too, so that all brokers refuse a bad request alike.
func (s *Service) changeLocks(ctx context.Context, kind record.Kind, by Caller, group string, request wire.LockRequest) (none wire.LockResult, err error) {
	if err := cmp.Or(wire.CheckName("group", group), checkClientID(request.ClientID)); err != nil {
		return none, err
	}
	command := lockCommand{Group: group, ClientID: request.ClientID, By: actorOf(by), LifeMs: s.opts.LockExpiry().Milliseconds()}
	view := s.opts.Catalog.View()
	for _, q := range request.Queues {
		if q.Broker, err = s.locate(view, q); err != nil {
			return none, err
		}
		if q.Broker == s.opts.Broker {
			command.Queues = append(command.Queues, q)
		}
	}
	if kind == kindLock {
		if _, err := s.opts.Catalog.EnsureGroup(ctx, group); err != nil {
			return none, err
		}
	}
	result, err := s.propose(ctx, kind, command)
	if err != nil {
		return none, err
	}
	return result.(wire.LockResult), nil
}

func (s *Service) locate(view *catalog.View, q wire.MessageQueue) (broker string, err error) {
	t, err := view.FindTopic(q.Topic)
	if err != nil {
		return "", err
	}
	if q.Broker == "" && len(t.Brokers) != 1 {
		return "", wire.Invalid("topic %q does not live on just one broker; give each of its queues a broker", q.Topic)
	}
	if q.Broker == "" {
		q.Broker = t.Brokers[0]
	}
	if !t.On(q.Broker) || q.QueueID >= t.Queues() {
		return "", wire.CodeQueueNotExist.Errorf("topic %q has no queue %d on %.127q", q.Topic, q.QueueID, q.Broker)
	}
	return q.Broker, nil
}

func (command lockCommand) holds(held lock) bool {
	return held.ClientID == command.ClientID && command.By.owns(held.Account)
}

func (s *Service) applyLock(nowMs int64, command lockCommand) any {
	won := wire.LockResult{Queues: []wire.MessageQueue{}, ExpiresAt: wire.Time(nowMs + command.LifeMs)}
	for _, q := range command.Queues {
		key := lockKey{Group: command.Group, Topic: q.Topic, QueueID: q.QueueID}
		held := s.locks[key]
		if int64(held.ExpiresAt) <= nowMs {
			held = lock{lockKey: key, ClientID: command.ClientID, Account: command.By.Account}
		}
		if command.holds(held) {
			held.ExpiresAt = won.ExpiresAt
			s.locks[key], won.Queues = held, append(won.Queues, q)
			s.expireAt(won.ExpiresAt)
		}
	}
	return won
}

func (s *Service) applyUnlock(_ int64, command lockCommand) any {
	freed := wire.LockResult{Queues: []wire.MessageQueue{}}
	for _, q := range command.Queues {
		if key := (lockKey{Group: command.Group, Topic: q.Topic, QueueID: q.QueueID}); command.holds(s.locks[key]) {
			delete(s.locks, key)
			freed.Queues = append(freed.Queues, q)
		}
	}
	return freed
}
