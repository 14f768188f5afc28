package store

import (
	"fmt"

	"github.com/cometmq/cometmq/store/table"
)

// Table is an ordered map on disk, for state that grows with traffic. It is part of every
// checkpoint. Anyone may read it; only Apply may change it.
type Table struct {
	store *Store
	name  string
}

// Table returns the table of that name, which is short and printable. It may be called before Open.
func (s *Store) Table(name string) *Table { return &Table{s, name} }

// Get returns a key's value, which may be empty, or nil. The caller may keep it and must not change it.
func (t *Table) Get(key []byte) ([]byte, error) {
	d := t.store.derived.Load()
	if d == nil {
		return nil, ErrUnavailable
	}
	value, err := d.tables.Get(t.name, key)
	return value, t.store.noteDamage(err)
}

// Put stores copies of key and value. A key beyond table.MaxKeyBytes stops the store, so hash what a
// user can make longer.
func (t *Table) Put(key, value []byte) {
	if len(key) > table.MaxKeyBytes {
		t.store.applier.misuse = fmt.Errorf("a key of table %s has %d bytes", t.name, len(key))
		return
	}
	t.store.derived.Load().tables.Put(t.name, key, value)
}

// Delete removes a key.
func (t *Table) Delete(key []byte) { t.store.derived.Load().tables.Delete(t.name, key) }

// Scan visits the rows with from <= key < to in order, until visit returns false. A nil bound is
// open. visit may keep key and value, and may Put and Delete.
func (t *Table) Scan(from, to []byte, visit func(key, value []byte) bool) error {
	d := t.store.derived.Load()
	if d == nil {
		return ErrUnavailable
	}
	return t.store.noteDamage(d.tables.Scan(t.name, from, to, visit))
}
