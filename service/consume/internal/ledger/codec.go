package ledger

import (
	"math"

	"github.com/cometmq/cometmq/service/record"
	"github.com/cometmq/cometmq/store"
)

// Write puts the id in a command.
func (id ID) Write(w *record.Writer) {
	w.Uint(id.Group)
	w.Uint(uint64(id.Topic))
}

// ReadID takes what ID.Write put.
func ReadID(r *record.Reader) ID { return ID{r.Uint(), store.TopicID(r.Uint())} }

// Write puts the range in a command.
func (r Range) Write(w *record.Writer) {
	w.Int(int64(r.Queue))
	w.Uint(uint64(r.From))
	w.Uint(uint64(r.Len()))
}

// ReadRange takes what Range.Write put.
func ReadRange(r *record.Reader) Range {
	const limit = math.MaxInt64 / 2
	queue, from, length := r.Int(), r.Uint(), r.Uint()
	if queue < RedriveQueue || queue > math.MaxInt32 || from > limit || length > limit {
		r.Fail()
		return Range{}
	}
	return Range{int(queue), int64(from), int64(from + length)}
}

// Write puts the ledger in a checkpoint, all but what WriteSuperseded puts.
// Equal ledgers give equal bytes.
func (l *Ledger) Write(w *record.Writer) {
	l.ID.Write(w)
	w.Int(l.Expired)
	w.Int(l.Dropped)
	w.Int(l.LastDeliveryMs)
	w.Uint(l.lastLease)
	w.Uint(uint64(len(l.cursors)))
	for _, queue := range l.Queues() {
		c := l.cursors[queue]
		w.Int(int64(queue))
		w.Int(c.Next)
		w.Int(c.Floor)
		w.Int(c.Open)
		w.Uint(c.voidedThrough)
	}
	w.Uint(uint64(len(l.keys)))
	for _, key := range l.sortedKeys() {
		b := l.keys[key]
		w.Uint(key)
		w.Uint(b.head)
		w.Uint(b.tail)
		if !b.isEmpty() {
			b.first.Write(w)
		}
	}
	w.Uint(uint64(l.spans.Len()))
	l.spans.Ascend(func(s *Span) bool { s.write(w); return true })
}

// Read takes what Ledger.Write put. The caller checks the reader.
func Read(r *record.Reader, table Table) *Ledger {
	l := New(ReadID(r), table)
	l.Expired, l.Dropped, l.LastDeliveryMs, l.lastLease = r.Int(), r.Int(), r.Int(), r.Uint()
	for range r.Count() {
		queue := int(r.Int())
		l.cursors[queue] = &Cursor{Next: r.Int(), Floor: r.Int(), Open: r.Int(), voidedThrough: r.Uint()}
	}
	for range r.Count() {
		b := &Backlog{key: r.Uint(), head: r.Uint(), tail: r.Uint()}
		if !b.isEmpty() {
			b.first = ReadRange(r)
			l.fronts.ReplaceOrInsert(b)
		}
		if b.key == 0 || b.head > b.tail || !b.isEmpty() && (b.first.Len() == 0 || l.cursors[b.first.Queue] == nil) {
			r.Fail()
		}
		l.keys[b.key] = b
	}
	for range r.Count() {
		s := readSpan(r)
		if s.Len() == 0 || s.State >= stateCount || l.cursors[s.Queue] == nil || s.Key != 0 && !l.Holds(s.Key) {
			r.Fail()
			break
		}
		l.put(s)
	}
	return l
}

func (s *Span) write(w *record.Writer) {
	s.Write(w)
	w.Uint(uint64(s.State))
	w.Int(int64(s.Attempt))
	w.Uint(s.Lease)
	w.Int(s.ReadyAtMs)
	w.Bool(s.Last)
	w.Uint(s.Key)
	w.Text(s.Consumer)
	w.Text(s.Reason)
	w.Uint(uint64(s.Position))
	if w.Bool(s.IsCopy()); s.IsCopy() {
		w.Bytes(s.Copy.Ref.Append(nil))
		w.Int(s.Copy.StoredAtMs)
	}
}

func readSpan(r *record.Reader) *Span {
	s := &Span{
		Range: ReadRange(r), State: State(r.Uint()), Attempt: int(r.Int()), Lease: r.Uint(), ReadyAtMs: r.Int(),
		Last: r.Bool(), Key: r.Uint(), Consumer: r.Text(), Reason: r.Text(), Position: store.Position(r.Uint()),
	}
	if r.Bool() {
		s.Copy = store.Slot{Offset: s.From, Ref: store.ParseRef(r.Bytes()), StoredAtMs: r.Int()}
	}
	return s
}
