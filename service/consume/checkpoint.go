package consume

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/cometmq/cometmq/service/consume/internal/failed"
	"github.com/cometmq/cometmq/service/consume/internal/ledger"
	"github.com/cometmq/cometmq/service/record"
	"github.com/cometmq/cometmq/store"
)

const (
	stateFile = "consumerState.bin"
	// offsetsFile is for people and RocketMQ's tools. Restore does not read it.
	offsetsFile = "consumerOffset.json"
)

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
		s.changed(l, true)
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
