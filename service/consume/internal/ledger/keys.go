package ledger

import (
	"cmp"
	"encoding/binary"
	"errors"
	"maps"
	"slices"

	"github.com/cometmq/cometmq/service/record"
)

// Table is where the keys' backlogs live, on disk.
type Table interface {
	Get(key []byte) ([]byte, error)
	Put(key, value []byte)
	Delete(key []byte)
}

var errBacklogLost = errors.New("a row of an ordering key's backlog is missing or malformed")

// Backlog is a held key. One span holds it, and the table's rows from head up to tail are the
// ranges that wait behind that span, in order.
type Backlog struct {
	key        uint64
	head, tail uint64
	// first is what is left of the row at head, if there is one. The row on disk stays as it was.
	first Range
}

func (b *Backlog) isEmpty() bool { return b.head >= b.tail }

func byFront(a, b *Backlog) bool { return a.first.before(b.first) }

// Holds reports whether an unfinished message has the key.
func (l *Ledger) Holds(key uint64) bool { return l.keys[key] != nil }

// HoldsAny reports whether any key is held.
func (l *Ledger) HoldsAny() bool { return len(l.keys) > 0 }

// HasBacklog reports whether messages are known to wait for the key.
func (l *Ledger) HasBacklog(key uint64) bool {
	b := l.keys[key]
	return b != nil && !b.isEmpty()
}

// Defer puts the unread messages at a cursor, which all have one key, into that key's backlog.
func (l *Ledger) Defer(r Range, key uint64) {
	if !l.Pass(r) {
		return
	}
	l.cursors[r.Queue].Open += r.Len()
	b, held := l.keys[key]
	if !held {
		b = &Backlog{key: key}
		l.keys[key] = b
	}
	l.push(b, r)
	if !held {
		l.passKey(b)
	}
}

func (l *Ledger) push(b *Backlog, r Range) {
	if b.isEmpty() {
		b.first = r
		l.fronts.ReplaceOrInsert(b)
	}
	w := make(record.Writer, 0, 16)
	r.Write(&w)
	l.table.Put(rowKey(l.ID, b.key, b.tail), w)
	b.tail++
}

func (l *Ledger) pop(b *Backlog) {
	l.fronts.Delete(b)
	l.table.Delete(rowKey(l.ID, b.key, b.head))
	if b.head++; b.isEmpty() {
		return
	}
	row, found, err := readRow(l.table, l.ID, b.key, b.head)
	if err == nil && (!found || l.cursors[row.Queue] == nil) {
		err = errBacklogLost
	}
	if err != nil {
		l.err, b.head = cmp.Or(l.err, err), b.tail
		return
	}
	b.first = row
	l.fronts.ReplaceOrInsert(b)
}

// cut takes messages off a backlog's first row. Rows never overlap, so what is left of it keeps
// its place among the fronts.
func (l *Ledger) cut(b *Backlog, messages int64) {
	if messages < b.first.Len() {
		b.first.From += messages
	} else {
		l.pop(b)
	}
}

// expireFront gives up on the messages at the front of a backlog that retention has passed. Those
// further back wait for their turn at the front.
func (l *Ledger) expireFront(b *Backlog) {
	for !b.isEmpty() {
		c := l.cursors[b.first.Queue]
		lost := min(c.Floor, b.first.To) - b.first.From
		if lost <= 0 {
			return
		}
		c.Open, l.Expired = c.Open-lost, l.Expired+lost
		l.cut(b, lost)
	}
}

// passKey gives a key that no span holds to the first message of its backlog, or frees it.
func (l *Ledger) passKey(b *Backlog) {
	if b.isEmpty() {
		delete(l.keys, b.key)
		return
	}
	l.put(&Span{Range: One(b.first.Queue, b.first.From), Key: b.key})
	l.cut(b, 1)
	l.expireFront(b)
}

// sift rewrites each backlog, keeping of each row what keep returns.
func (l *Ledger) sift(keep func(Range) Range) {
	for _, key := range l.sortedKeys() {
		b := l.keys[key]
		for end := b.tail; b.head < end && l.err == nil; {
			was := b.first
			l.pop(b)
			now := keep(was)
			l.cursors[was.Queue].Open -= was.Len() - max(now.Len(), 0)
			if now.Len() > 0 {
				l.push(b, now)
			}
		}
		l.expireFront(b)
	}
}

// firstBacklog returns, of the backlogs that begin in a queue, the one that begins first, or nil.
func (l *Ledger) firstBacklog(queue int) (first *Backlog) {
	if l.fronts.Len() > 0 {
		l.fronts.AscendGreaterOrEqual(&Backlog{first: Range{Queue: queue}}, func(b *Backlog) bool {
			if b.first.Queue == queue {
				first = b
			}
			return false
		})
	}
	return first
}

// Backlog returns a copy of a key's backlog, which is empty if the key is free.
func (l *Ledger) Backlog(key uint64) Backlog { return *cmp.Or(l.keys[key], &Backlog{}) }

// Backlogs returns copies of the backlogs that are not empty.
func (l *Ledger) Backlogs() (all []Backlog) {
	l.fronts.Ascend(func(b *Backlog) bool { all = append(all, *b); return true })
	return all
}

// Rows visits the rows of a copy, in order. It needs no lock, so a long backlog on disk holds up
// nobody; the rows that have been used up meanwhile are left out.
func (b *Backlog) Rows(table Table, id ID, visit func(Range) bool) error {
	if b.isEmpty() || !visit(b.first) {
		return nil
	}
	for at := b.head + 1; at < b.tail; at++ {
		if row, found, err := readRow(table, id, b.key, at); err != nil || found && !visit(row) {
			return err
		}
	}
	return nil
}

// Erase deletes the ledger's rows from the table, before the ledger is dropped.
func (l *Ledger) Erase() {
	for key, b := range l.keys {
		for at := b.head; at < b.tail; at++ {
			l.table.Delete(rowKey(l.ID, key, at))
		}
	}
}

func (l *Ledger) sortedKeys() []uint64 { return slices.Sorted(maps.Keys(l.keys)) }

func rowKey(id ID, key, at uint64) []byte {
	k := make([]byte, 0, 32)
	for _, part := range [...]uint64{id.Group, uint64(id.Topic), key, at} {
		k = binary.BigEndian.AppendUint64(k, part)
	}
	return k
}

func readRow(table Table, id ID, key, at uint64) (row Range, found bool, err error) {
	data, err := table.Get(rowKey(id, key, at))
	if data == nil {
		return Range{}, false, err
	}
	r := record.NewReader(data)
	if row = ReadRange(&r); r.Done() != nil {
		return Range{}, false, errBacklogLost
	}
	return row, true, nil
}
