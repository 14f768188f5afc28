// Package failed indexes, on disk, the messages that groups could not consume: dead letters, and
// the retries of pull consumers that are not yet due. Their bytes are kept by package held.
//
// Only Apply changes an index. The methods that read rows are safe at any time; the tallies need
// the owner's lock.
package failed

import (
	"cmp"
	"encoding/binary"
	"maps"
	"slices"

	"github.com/cometmq/cometmq/service/message"
	"github.com/cometmq/cometmq/service/record"
	"github.com/cometmq/cometmq/store"
)

// A table has several orders, told apart by a key's first byte.
const (
	byGroup = 'g'
	byID    = 'i'
	byTime  = 't'
)

func key(order byte, parts ...uint64) []byte {
	k := append(make([]byte, 0, 32), order)
	for _, part := range parts {
		k = binary.BigEndian.AppendUint64(k, part)
	}
	return k
}

func idKey(group uint64, id message.ID) []byte { return id.AppendKey(key(byID, group)) }

// scan decodes, in order, up to most of the rows from one key up to another.
func scan[Row any](table *store.Table, from, to []byte, most int, decode func([]byte) (Row, error)) (rows []Row, err error) {
	var malformed error
	err = table.Scan(from, to, func(_, data []byte) bool {
		var row Row
		if row, malformed = decode(data); malformed == nil {
			rows = append(rows, row)
		}
		return malformed == nil && len(rows) < most
	})
	return rows, cmp.Or(err, malformed)
}

// Tally counts an index's rows by group and topic name.
type Tally struct {
	// FirstMs is at or before the time of every row, or 0 without rows.
	FirstMs int64
	counts  map[uint64]map[string]int64
}

// Counts returns a copy of a group's counts.
func (t *Tally) Counts(group uint64) map[string]int64 { return maps.Clone(t.counts[group]) }

func (t *Tally) add(group uint64, topic string, n int64) {
	if t.counts == nil {
		t.counts = map[uint64]map[string]int64{}
	}
	if t.counts[group] == nil {
		t.counts[group] = map[string]int64{}
	}
	topics := t.counts[group]
	if topics[topic] += n; topics[topic] == 0 {
		if delete(topics, topic); len(topics) == 0 {
			delete(t.counts, group)
		}
	}
}

func (t *Tally) noteTime(atMs int64) {
	if t.FirstMs == 0 || atMs < t.FirstMs {
		t.FirstMs = atMs
	}
}

func (t *Tally) findFirst(table *store.Table) error {
	t.FirstMs = 0
	return table.Scan(key(byTime), key(byTime+1), func(k, _ []byte) bool {
		t.FirstMs = int64(binary.BigEndian.Uint64(k[1:]))
		return false
	})
}

// Write puts the tally in a checkpoint.
func (t *Tally) Write(w *record.Writer) {
	w.Int(t.FirstMs)
	w.Uint(uint64(len(t.counts)))
	for _, group := range slices.Sorted(maps.Keys(t.counts)) {
		w.Uint(group)
		w.Uint(uint64(len(t.counts[group])))
		for _, topic := range slices.Sorted(maps.Keys(t.counts[group])) {
			w.Text(topic)
			w.Int(t.counts[group][topic])
		}
	}
}

// ReadTally takes what Write put.
func ReadTally(r *record.Reader) Tally {
	t := Tally{FirstMs: r.Int()}
	for range r.Count() {
		group := r.Uint()
		for range r.Count() {
			t.add(group, r.Text(), r.Int())
		}
	}
	return t
}
