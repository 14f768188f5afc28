package failed

import (
	"math"
	"slices"

	"github.com/cometmq/cometmq/service/consume/internal/ledger"
	"github.com/cometmq/cometmq/service/held"
	"github.com/cometmq/cometmq/service/message"
	"github.com/cometmq/cometmq/service/record"
	"github.com/cometmq/cometmq/store"
)

// Letter is one dead letter.
type Letter struct {
	Group uint64
	// Held is its place in the group's dead-letter topic, and the id under which its bytes are kept.
	Held     message.ID
	ID       message.ID
	Topic    string
	DeadAtMs int64
	// Received says that it died in a subscription, at Place, rather than by being sent back.
	Received bool
	Place    ledger.Range
}

// Number orders a group's dead letters.
func (l *Letter) Number() uint64 { return uint64(l.Held.Number) }

func (l *Letter) encode() []byte {
	w := make(record.Writer, 0, 48+len(l.Topic))
	w.Uint(l.Group)
	l.Held.Write(&w)
	l.ID.Write(&w)
	w.Text(l.Topic)
	w.Int(l.DeadAtMs)
	w.Bool(l.Received)
	l.Place.Write(&w)
	return w
}

func decodeLetter(data []byte) (*Letter, error) {
	r := record.NewReader(data)
	l := &Letter{
		Group: r.Uint(), Held: message.ReadID(&r), ID: message.ReadID(&r), Topic: r.Text(),
		DeadAtMs: r.Int(), Received: r.Bool(), Place: ledger.ReadRange(&r),
	}
	return l, r.Done()
}

// DeadLetters is the index of all groups' dead letters.
type DeadLetters struct {
	Tally
	table *store.Table
	keep  *held.Keep
}

// NewDeadLetters opens the index.
func NewDeadLetters(s *store.Store, keep *held.Keep) *DeadLetters {
	return &DeadLetters{table: s.Table("deadLetters"), keep: keep}
}

// Add keeps a dead letter, in place of any earlier one of the same message and group.
func (d *DeadLetters) Add(l *Letter, bytes store.Ref) error {
	earlier, err := d.Find(l.Group, l.ID)
	if earlier != nil {
		err = d.Remove(earlier)
	}
	if err != nil {
		return err
	}
	row := key(byGroup, l.Group, l.Number())
	d.table.Put(row, l.encode())
	d.table.Put(idKey(l.Group, l.ID), row)
	d.table.Put(key(byTime, uint64(l.DeadAtMs), l.Group, l.Number()), row)
	d.add(l.Group, l.Topic, 1)
	d.noteTime(l.DeadAtMs)
	return d.keep.Hold(l.Held, held.Item{Ref: bytes, Offset: l.Held.Number, StoredAtMs: l.DeadAtMs})
}

// Remove forgets a dead letter that the index has.
func (d *DeadLetters) Remove(l *Letter) error {
	d.table.Delete(key(byGroup, l.Group, l.Number()))
	d.table.Delete(idKey(l.Group, l.ID))
	d.table.Delete(key(byTime, uint64(l.DeadAtMs), l.Group, l.Number()))
	d.add(l.Group, l.Topic, -1)
	return d.keep.Release(l.Held)
}

// Get returns a group's dead letter of a number, or nil.
func (d *DeadLetters) Get(group, number uint64) (*Letter, error) {
	return d.load(key(byGroup, group, number))
}

// Find returns a group's dead letter of a message, or nil.
func (d *DeadLetters) Find(group uint64, id message.ID) (*Letter, error) {
	row, err := d.table.Get(idKey(group, id))
	if row == nil {
		return nil, err
	}
	return d.load(row)
}

func (d *DeadLetters) load(row []byte) (*Letter, error) {
	data, err := d.table.Get(row)
	if data == nil {
		return nil, err
	}
	return decodeLetter(data)
}

// Page returns, in order, up to most of a group's dead letters with numbers from from up to to.
func (d *DeadLetters) Page(group, from, to uint64, most int) ([]*Letter, error) {
	return scan(d.table, key(byGroup, group, from), key(byGroup, group, to), most, decodeLetter)
}

// Expire removes and returns up to most of the dead letters that died before a time.
func (d *DeadLetters) Expire(beforeMs int64, most int) (expired []*Letter, err error) {
	var rows [][]byte
	err = d.table.Scan(key(byTime), key(byTime, uint64(max(beforeMs, 0))), func(_, row []byte) bool {
		rows = append(rows, slices.Clone(row))
		return len(rows) < most
	})
	if err != nil {
		return nil, err
	}
	for _, row := range rows {
		l, err := d.load(row)
		if l != nil && err == nil {
			expired, err = append(expired, l), d.Remove(l)
		}
		if err != nil {
			return nil, err
		}
	}
	return expired, d.findFirst(d.table)
}

// DropGroup forgets all of a group's dead letters.
func (d *DeadLetters) DropGroup(group uint64) error {
	for from := uint64(0); len(d.counts[group]) > 0; {
		page, err := d.Page(group, from, math.MaxUint64, 1000)
		if err != nil || len(page) == 0 {
			return err
		}
		for _, l := range page {
			if err := d.Remove(l); err != nil {
				return err
			}
			from = l.Number() + 1
		}
	}
	return nil
}
