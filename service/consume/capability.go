package consume

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/cometmq/cometmq/service/catalog"
	"github.com/cometmq/cometmq/service/consume/internal/failed"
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

const (
	stateFile = "consumerState.bin"
	// offsetsFile is for people and RocketMQ's tools. Restore does not read it.
	offsetsFile = "consumerOffset.json"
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

// changed follows each change of a ledger. wake says that it may have made a message ready sooner.
func (s *Service) changed(l *ledger.Ledger, wake bool) {
	s.broken = cmp.Or(s.broken, l.Err())
	if atMs, ok := l.NextDoom(); ok {
		s.doomed[l.ID] = l
		s.opts.Alarm.At(atMs)
	} else {
		delete(s.doomed, l.ID)
	}
	if wake {
		s.polls.wake(l.ID)
	}
	for w := range s.windows[l.ID] {
		w.ring()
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
		s.polls.wake(id)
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

// allLedgers lists the ledgers in order. The caller holds mu.
func (s *Service) allLedgers() (all []*ledger.Ledger) {
	for _, topics := range s.ledgers {
		all = slices.AppendSeq(all, maps.Values(topics))
	}
	slices.SortFunc(all, func(a, b *ledger.Ledger) int { return a.ID.Compare(b.ID) })
	return all
}

// Snapshot implements machine.Capability.
func (s *Service) Snapshot() store.Snapshot {
	s.mu.Lock()
	defer s.mu.Unlock()
	var w record.Writer
	s.dead.Write(&w)
	s.retries.Write(&w)
	ledgers := s.allLedgers()
	w.Uint(uint64(len(ledgers)))
	for _, l := range ledgers {
		l.Write(&w)
	}
	for _, l := range ledgers {
		if l.HasSuperseded() {
			l.ID.Write(&w)
			l.WriteSuperseded(&w)
		}
	}
	offsets, broken := s.offsetsOf(ledgers), s.broken
	return store.Snapshot{
		stateFile: func() ([]byte, error) { return w, broken },
		offsetsFile: func() ([]byte, error) {
			table := map[string]map[int]int64{}
			for _, o := range offsets {
				name := o.Topic.Name + "@" + o.Group.Name
				if table[name] == nil {
					table[name] = map[int]int64{}
				}
				table[name][o.QueueID] = o.Offset
			}
			return json.MarshalIndent(map[string]any{"offsetTable": table}, "", "\t")
		},
	}
}

// Restore implements machine.Capability.
func (s *Service) Restore(files map[string][]byte) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer s.polls.wakeWhere(func(ledger.ID) bool { return true })
	clear(s.ledgers)
	clear(s.doomed)
	s.dead.Tally, s.retries.Tally, s.broken = failed.Tally{}, failed.Tally{}, nil
	data, ok := files[stateFile]
	if !ok {
		return nil
	}
	r := record.NewReader(data)
	s.dead.Tally, s.retries.Tally = failed.ReadTally(&r), failed.ReadTally(&r)
	for n := r.Count(); n > 0; n-- {
		if r.Left() == 0 {
			r.Fail()
			break
		}
		l := ledger.Read(&r, s.backlog)
		s.addLedger(l)
		s.changed(l, false)
	}
	for r.Left() > 0 {
		if l := s.ledger(ledger.ReadID(&r)); l != nil {
			l.ReadSuperseded(&r)
		} else {
			r.Fail()
		}
	}
	if err := r.Done(); err != nil {
		return fmt.Errorf("reading %s: %w", stateFile, err)
	}
	return nil
}

// dueTimes says when each kind of timed work is next due, or math.MaxInt64.
func (s *Service) dueTimes() (buryMs, retryMs, outliveMs int64) {
	buryMs, retryMs, outliveMs = math.MaxInt64, math.MaxInt64, math.MaxInt64
	keepMs := s.Limits().DeadLetterMs
	s.mu.Lock()
	for _, l := range s.doomed {
		if atMs, ok := l.NextDoom(); ok {
			buryMs = min(buryMs, atMs)
		}
	}
	if s.retries.FirstMs != 0 {
		retryMs = s.retries.FirstMs
	}
	oldestMs := s.dead.FirstMs
	s.mu.Unlock()
	if oldestMs == 0 {
		return buryMs, retryMs, outliveMs
	}
	// The age is read first, so that a tick of the clock in between can only make this later.
	leftMs := keepMs + 1 - s.store.TrustedAgeMs(oldestMs)
	if leftMs > 0 || s.opts.RetentionWaits == nil || !s.opts.RetentionWaits() {
		outliveMs = s.store.NowMs() + leftMs
	}
	return buryMs, retryMs, outliveMs
}

// NextDue implements machine.Timed.
func (s *Service) NextDue() (int64, bool) {
	buryMs, retryMs, outliveMs := s.dueTimes()
	dueMs := min(buryMs, retryMs, outliveMs)
	return dueMs, dueMs != math.MaxInt64
}

// RunDue implements machine.Timed.
func (s *Service) RunDue(ctx context.Context, nowMs int64) (err error) {
	buryMs, retryMs, outliveMs := s.dueTimes()
	if buryMs <= nowMs {
		s.mu.Lock()
		ids := slices.Collect(maps.Keys(s.doomed))
		s.mu.Unlock()
		_, err = s.bury(ctx, ids, nowMs)
	}
	if retryMs <= nowMs {
		err = errors.Join(err, s.fireRetries(ctx, nowMs))
	}
	if outliveMs <= nowMs {
		err = errors.Join(err, s.outliveDeadLetters(ctx))
	}
	return err
}
