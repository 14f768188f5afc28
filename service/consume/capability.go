package consume

import (
	"cmp"
	"maps"
	"slices"

	"github.com/cometmq/cometmq/service/catalog"
	"github.com/cometmq/cometmq/service/consume/internal/ledger"
	"github.com/cometmq/cometmq/service/record"
	"github.com/cometmq/cometmq/store"
)

// The commands. Each is described where it is encoded.
const (
	kindLease = record.Consume + iota
	kindSettle
	kindMove
	kindCarry
	kindExpire
)

const (
	kindSendBack = record.Pull + iota
	kindRetryDue
)

const (
	kindBury = record.DeadLetter + iota
	kindRedrive
	kindDiscard
	kindOutlive
)

// Commands that copy messages stop growing at these sizes.
const (
	copiesPerCommand = 1000
	bytesPerCommand  = 1 << 20
)

var appliers = map[record.Kind]func(*Service, *store.Entry) (any, error){
	kindLease:    (*Service).applyLease,
	kindSettle:   (*Service).applySettle,
	kindMove:     (*Service).applyMove,
	kindCarry:    (*Service).applyCarry,
	kindExpire:   (*Service).applyExpire,
	kindSendBack: (*Service).applySendBack,
	kindRetryDue: (*Service).applyRetryDue,
	kindBury:     (*Service).applyBury,
	kindRedrive:  (*Service).applyClear,
	kindDiscard:  (*Service).applyClear,
	kindOutlive:  (*Service).applyOutlive,
}

// Kinds implements machine.Capability.
func (s *Service) Kinds() []record.Kind { return slices.Sorted(maps.Keys(appliers)) }

// Apply implements machine.Capability.
func (s *Service) Apply(e *store.Entry) (any, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	result, err := appliers[e.Kind](s, e)
	return result, cmp.Or(err, s.broken)
}

// changed follows each change of a ledger. wake says that it may have made a message ready sooner,
// or ended any lease.
func (s *Service) changed(l *ledger.Ledger, wake bool) {
	s.broken = cmp.Or(s.broken, l.Err())
	if atMs, ok := l.NextDoom(); ok {
		s.doomed[l.ID] = l
		s.opts.Alarm.At(atMs)
	} else {
		delete(s.doomed, l.ID)
	}
	if wake {
		s.wake(l.ID)
	}
}

// wake has a subscription's parked polls and full streams look again. The caller holds mu.
func (s *Service) wake(id ledger.ID) {
	s.polls.wake(id)
	for w := range s.windows[id] {
		w.news.ring()
	}
}

// followCatalog drops what belonged to deleted things, and has parked polls look at changed ones.
func (s *Service) followCatalog(e *store.Entry, change *catalog.Change) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, edit := range change.Subscriptions {
		if edit.Old == nil {
			continue
		}
		id := ledger.ID{Group: edit.Old.GroupID, Topic: edit.Old.TopicID}
		if edit.New == nil {
			s.dropLedger(id)
			e.DropTopic(redriveTopics | store.TopicID(edit.Old.ID))
		}
		s.wake(id)
	}
	for _, edit := range change.Topics {
		if edit.Old == nil {
			continue
		}
		if edit.New == nil {
			for group := range s.ledgers {
				s.dropLedger(ledger.ID{Group: group, Topic: edit.Old.ID})
			}
			e.DropTopic(journalTopics | edit.Old.ID)
		}
		s.polls.wakeWhere(func(id ledger.ID) bool { return id.Topic == edit.Old.ID })
	}
	for _, edit := range change.Groups {
		if edit.Old == nil {
			continue
		}
		group := edit.Old.ID
		if edit.New == nil {
			for topic := range s.ledgers[group] {
				s.dropLedger(ledger.ID{Group: group, Topic: topic})
			}
			s.broken = cmp.Or(s.broken, s.dead.DropGroup(group), s.retries.DropGroup(group))
		}
		s.polls.wakeWhere(func(id ledger.ID) bool { return id.Group == group })
	}
}

func (s *Service) dropLedger(id ledger.ID) {
	s.polls.forget(id)
	l := s.ledger(id)
	if l == nil {
		return
	}
	l.Erase()
	delete(s.doomed, id)
	if delete(s.ledgers[id.Group], id.Topic); len(s.ledgers[id.Group]) == 0 {
		delete(s.ledgers, id.Group)
	}
}
