package produce

import (
	"context"
	"encoding/binary"
	"slices"
	"sync/atomic"

	"github.com/cometmq/cometmq/service/message"
	"github.com/cometmq/cometmq/service/record"
	"github.com/cometmq/cometmq/store"
)

const (
	// expirySlackMs lets expired keys gather, so that forgetting them takes few entries.
	expirySlackMs  = 5000
	keysPerCommand = 2000
)

// use is one index under an idempotency key. It is claimed by its digest, and has a result once
// its message has been stored on this broker.
type use struct {
	index    int
	digest   uint64
	isStored bool
	result   Result
}

// keyRecord is all that is known of one key. A batch under one key thus costs one row.
type keyRecord struct {
	rowKey []byte
	// expiresAtMs is that of the stored row, or zero if there is none.
	expiresAtMs int64
	// uses are in order of index.
	uses    []use
	changed bool
}

func (k *keyRecord) search(index int) (int, bool) {
	if index < len(k.uses) && k.uses[index].index == index {
		return index, true
	}
	if n := len(k.uses); n == 0 || k.uses[n-1].index < index {
		return n, false
	}
	return slices.BinarySearchFunc(k.uses, index, func(u use, index int) int { return u.index - index })
}

func (k *keyRecord) find(index int) *use {
	at, _ := k.search(index)
	return &k.uses[at]
}

// claim ties an index to a digest, and reports false if it is tied to another.
func (k *keyRecord) claim(index int, digest uint64) bool {
	at, found := k.search(index)
	if !found {
		k.uses, k.changed = slices.Insert(k.uses, at, use{index: index, digest: digest}), true
	}
	return k.uses[at].digest == digest
}

// The states of a stored use.
const (
	useClaimed = iota
	useQueued
	useHeld
)

func (k *keyRecord) encode(w *record.Writer, nowMs int64) {
	w.Int(k.expiresAtMs)
	w.Int(nowMs)
	w.Uint(uint64(len(k.uses)))
	for i := range k.uses {
		u := &k.uses[i]
		w.Uint(uint64(u.index))
		writeDigest(w, u.digest)
		switch {
		case !u.isStored:
			w.Uint(useClaimed)
			continue
		case u.result.ID.IsHeld():
			w.Uint(useHeld)
			w.Int(u.result.DeliverAtMs)
		default:
			w.Uint(useQueued)
		}
		w.Uint(uint64(u.result.QueueID))
		w.Int(u.result.ID.Number)
		w.Int(nowMs - u.result.StoredAtMs)
	}
}

func (k *keyRecord) decode(data []byte, topic store.TopicID) error {
	r := record.NewReader(data)
	k.expiresAtMs = r.Int()
	writtenAtMs := r.Int()
	for range r.Count() {
		u := use{index: int(r.Uint()), digest: readDigest(&r)}
		if state := r.Uint(); state != useClaimed {
			if u.isStored = true; state == useHeld {
				u.result.DeliverAtMs = r.Int()
			}
			u.result.QueueID = int(r.Uint())
			number := r.Int()
			u.result.StoredAtMs = writtenAtMs - r.Int()
			u.result.ID, u.result.Offset = message.QueuedID(store.Queue{Topic: topic, ID: u.result.QueueID}, number), number
			if state == useHeld {
				u.result.ID, u.result.Offset = message.HeldID(topic, number), message.NoOffset
			} else if state != useQueued || u.result.ID.IsHeld() {
				r.Fail()
			}
		}
		if n := len(k.uses); u.index < 0 || n > 0 && u.index <= k.uses[n-1].index {
			r.Fail()
		}
		k.uses = append(k.uses, u)
	}
	return r.Done()
}

// keyTable remembers idempotency keys on disk. Only Apply uses it, apart from firstExpiryMs.
type keyTable struct {
	// records maps a topic and key to its keyRecord.
	records *store.Table
	// expiries has a key of time, topic and key for each record.
	expiries *store.Table
	// firstExpiryMs is at or before the earliest expiry, or zero if there are no keys.
	firstExpiryMs atomic.Int64

	// open holds the records that the entry being applied has touched, and opened has them in order.
	open    map[string]*keyRecord
	opened  []*keyRecord
	scratch record.Writer
}

// load opens a key's record, in which about so many uses are expected. An expired one comes back empty.
func (t *keyTable) load(topic store.TopicID, key []byte, nowMs int64, expected int) (*keyRecord, error) {
	if n := len(t.opened); n > 0 && string(t.opened[n-1].rowKey[8:]) == string(key) {
		return t.opened[n-1], nil
	}
	if k := t.open[string(key)]; k != nil {
		return k, nil
	}
	k := &keyRecord{uses: make([]use, 0, expected)}
	k.rowKey = append(binary.BigEndian.AppendUint64(make([]byte, 0, 8+len(key)), uint64(topic)), key...)
	data, err := t.records.Get(k.rowKey)
	if err == nil && data != nil {
		err = k.decode(data, topic)
	}
	if k.expiresAtMs < nowMs {
		k.uses = k.uses[:0]
	}
	t.open[string(key)], t.opened = k, append(t.opened, k)
	return k, err
}

// save writes the open records that have changed, each with a new window.
func (t *keyTable) save(nowMs, expiresAtMs int64) {
	for _, k := range t.opened {
		if !k.changed {
			continue
		}
		if k.expiresAtMs != 0 {
			t.expiries.Delete(expiryKey(k.expiresAtMs, k.rowKey))
		}
		k.expiresAtMs, t.scratch = expiresAtMs, t.scratch[:0]
		k.encode(&t.scratch, nowMs)
		t.records.Put(k.rowKey, t.scratch)
		t.expiries.Put(expiryKey(expiresAtMs, k.rowKey), []byte{})
		if first := t.firstExpiryMs.Load(); first == 0 || expiresAtMs < first {
			t.firstExpiryMs.Store(expiresAtMs)
		}
	}
}

// close ends an entry's use of the table. What was not saved is forgotten.
func (t *keyTable) close() {
	for _, k := range t.opened {
		delete(t.open, string(k.rowKey[8:]))
	}
	clear(t.opened)
	t.opened = t.opened[:0]
}

func expiryKey(atMs int64, rowKey []byte) []byte {
	return append(binary.BigEndian.AppendUint64(make([]byte, 0, 8+len(rowKey)), uint64(atMs)), rowKey...)
}

func (t *keyTable) expire(nowMs int64, most int) error {
	var next int64
	err := t.expiries.Scan(expiryKey(t.firstExpiryMs.Load(), nil), nil, func(key, _ []byte) bool {
		if atMs := int64(binary.BigEndian.Uint64(key)); atMs >= nowMs || most == 0 {
			next = atMs
			return false
		}
		t.records.Delete(key[8:])
		t.expiries.Delete(key)
		most--
		return true
	})
	t.firstExpiryMs.Store(next)
	return err
}

// NextDue implements machine.Timed.
func (s *Service) NextDue() (int64, bool) {
	first := s.keys.firstExpiryMs.Load()
	return first + expirySlackMs, first != 0
}

// RunDue implements machine.Timed.
func (s *Service) RunDue(ctx context.Context, _ int64) error {
	var w record.Writer
	w.Uint(keysPerCommand)
	_, err := s.store.Propose(ctx, kindExpire, w)
	return err
}
