package ledger

import (
	"cmp"
	"slices"

	"github.com/google/btree"

	"github.com/cometmq/cometmq/service/record"
)

// SupersededRuns is how many runs of earlier deliveries a ledger remembers.
const SupersededRuns = 10_000

// delivery is a run of messages under one lease.
type delivery struct {
	Range
	lease uint64
}

func byLease(a, b delivery) bool {
	return cmp.Or(cmp.Compare(a.lease, b.lease), cmp.Compare(a.Queue, b.Queue), cmp.Compare(a.From, b.From)) < 0
}

// superseded is the latest deliveries that gave way to another. A finished message has no span, so
// only this tells their receipts from the one that finished it.
type superseded struct {
	oldestFirst []delivery
	// tree is nil while there are none.
	tree *btree.BTreeG[delivery]
}

func (s *superseded) add(d delivery) {
	if s.tree == nil {
		s.tree = btree.NewG(treeDegree, byLease)
	}
	if len(s.oldestFirst) == SupersededRuns {
		s.tree.Delete(s.oldestFirst[0])
		s.oldestFirst = s.oldestFirst[1:]
	}
	s.oldestFirst = append(s.oldestFirst, d)
	s.tree.ReplaceOrInsert(d)
}

// part returns the first stretch of d that is all superseded, or all not.
func (s *superseded) part(d delivery) (r Range, found bool) {
	if r = d.Range; s.tree == nil {
		return r, false
	}
	s.tree.DescendLessOrEqual(d, func(before delivery) bool {
		if found = before.lease == d.lease && before.Queue == d.Queue && before.To > d.From; found {
			r.To = min(r.To, before.To)
		}
		return false
	})
	s.tree.AscendGreaterOrEqual(d, func(after delivery) bool {
		if !found && after.lease == d.lease && after.Queue == d.Queue {
			r.To = min(r.To, after.From)
		}
		return false
	})
	return r, found
}

// ForgetExpired drops the earlier deliveries of the messages that Expire has passed.
func (l *Ledger) ForgetExpired() {
	s := &l.superseded
	s.oldestFirst = slices.DeleteFunc(s.oldestFirst, func(d delivery) bool {
		expired := d.To <= l.cursors[d.Queue].Floor
		if expired {
			s.tree.Delete(d)
		}
		return expired
	})
	if len(s.oldestFirst) == 0 {
		*s = superseded{}
	}
}

// HasSuperseded reports whether WriteSuperseded has anything to write.
func (l *Ledger) HasSuperseded() bool { return len(l.superseded.oldestFirst) > 0 }

// WriteSuperseded puts the earlier deliveries in a checkpoint.
func (l *Ledger) WriteSuperseded(w *record.Writer) {
	w.Uint(uint64(len(l.superseded.oldestFirst)))
	for _, d := range l.superseded.oldestFirst {
		d.Write(w)
		w.Uint(d.lease)
	}
}

// ReadSuperseded takes what WriteSuperseded put. The caller checks the reader.
func (l *Ledger) ReadSuperseded(r *record.Reader) {
	for range r.Count() {
		d := delivery{ReadRange(r), r.Uint()}
		if d.Len() == 0 || l.cursors[d.Queue] == nil {
			r.Fail()
			return
		}
		l.superseded.add(d)
	}
}
