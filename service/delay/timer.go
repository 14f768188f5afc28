package delay

import (
	"encoding/binary"

	"github.com/cespare/xxhash/v2"

	"github.com/cometmq/cometmq/service/filter"
	"github.com/cometmq/cometmq/service/held"
	"github.com/cometmq/cometmq/service/message"
	"github.com/cometmq/cometmq/service/record"
	"github.com/cometmq/cometmq/store"
)

const anyKey = 0

// Timer says when a message is due and by which keys it is listed. It is a scheduled item's note.
type Timer struct {
	DueMs     int64
	Level     int
	keyHashes []uint64
}

// NewTimer makes the timer of a message with these keys.
func NewTimer(dueMs int64, level int, keys message.List) Timer {
	t := Timer{DueMs: dueMs, Level: level}
	for len(keys) > 0 {
		var key []byte
		key, keys = keys.Next()
		t.keyHashes = append(t.keyHashes, keyHash(key))
	}
	return t
}

func keyHash(key []byte) uint64 { return max(xxhash.Sum64(key), anyKey+1) }

// Write puts the timer in a note.
func (t Timer) Write(w *record.Writer) {
	w.Int(t.DueMs)
	w.Uint(uint64(t.Level))
	w.Uint(uint64(len(t.keyHashes)))
	for _, hash := range t.keyHashes {
		w.Uint(hash)
	}
}

// ReadTimer takes what Write put.
func ReadTimer(r *record.Reader) Timer {
	t := Timer{DueMs: r.Int(), Level: int(r.Uint())}
	for range r.Count() {
		t.keyHashes = append(t.keyHashes, r.Uint())
	}
	return t
}

func timerOf(it *held.Item) (Timer, error) {
	r := record.NewReader(it.Note)
	t := ReadTimer(&r)
	return t, r.Done()
}

func key(numbers ...uint64) []byte {
	k := make([]byte, 0, 32)
	for _, n := range numbers {
		k = binary.BigEndian.AppendUint64(k, n)
	}
	return k
}

func dueOf(timerKey []byte) int64 { return int64(binary.BigEndian.Uint64(timerKey)) }

func listedID(listedKey []byte) message.ID {
	return message.HeldID(store.TopicID(binary.BigEndian.Uint64(listedKey)), int64(binary.BigEndian.Uint64(listedKey[24:])))
}

func (t Timer) rows(id message.ID, timers, listed func(key []byte)) {
	timers(id.AppendKey(key(uint64(t.DueMs))))
	listed(key(uint64(id.Topic), anyKey, uint64(t.DueMs), uint64(id.Number)))
	for _, hash := range t.keyHashes {
		listed(key(uint64(id.Topic), hash, uint64(t.DueMs), uint64(id.Number)))
	}
}

// Schedule makes an item wait for a timer. It is for another capability's Apply. was is the item
// as it is kept now, or nil for a new one.
func (s *Service) Schedule(id message.ID, was *held.Item, it held.Item, t Timer) {
	var note record.Writer
	t.Write(&note)
	it.State, it.Holds, it.Note = held.Scheduled, 1, note
	s.keep.Put(id, was, &it)
	t.rows(id, func(k []byte) { s.timers.Put(k, []byte{}) }, func(k []byte) { s.listed.Put(k, []byte{}) })

	s.mu.Lock()
	s.state.Waiting.Add(id.Topic, it.QueueID, 1)
	s.state.WaitingByLevel[t.Level]++
	if s.state.FirstDueMs == 0 || t.DueMs < s.state.FirstDueMs {
		s.state.FirstDueMs = t.DueMs
	}
	s.mu.Unlock()
	s.opts.Alarm.At(t.DueMs)
}

// unschedule removes an item's timer. The caller gives the item its next state.
func (s *Service) unschedule(id message.ID, it *held.Item, t Timer) {
	t.rows(id, s.timers.Delete, s.listed.Delete)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.state.Waiting.Add(id.Topic, it.QueueID, -1)
	s.state.WaitingByLevel[t.Level]--
}

// firstDueFrom gives the time of the earliest timer at or after a time, or zero.
func (s *Service) firstDueFrom(fromMs int64) (dueMs int64, err error) {
	err = s.timers.Scan(key(uint64(fromMs)), nil, func(k, _ []byte) bool {
		dueMs = dueOf(k)
		return false
	})
	return dueMs, err
}

func (s *Service) advanceFirstDue() error {
	first, err := s.firstDueFrom(s.state.FirstDueMs)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.state.FirstDueMs = first
	return err
}

// Deliver puts a held message in its queue and lets go of it. It is for an Apply whose entry holds
// a copy of the message at ref. If the topic's queues have changed since the send, the message
// goes where a new one would.
func (s *Service) Deliver(e *store.Entry, id message.ID, was *held.Item, ref store.Ref, copied []byte) (held.Item, error) {
	var view message.View
	if err := view.Parse(copied); err != nil {
		return held.Item{}, err
	}
	topic := s.catalog.View().TopicByID(id.Topic)
	if topic == nil {
		return s.keep.Settle(id, was, held.Cancelled), nil
	}
	it := *was
	it.QueueID %= topic.WriteQueueNums
	if len(view.ShardingKey) > 0 {
		_, it.QueueID = topic.Place(string(view.ShardingKey))
	}
	it.Offset = view.Enqueue(e, store.Queue{Topic: id.Topic, ID: it.QueueID}, ref, filter.TagHash(view.Tag()))
	it.State, it.Ref, it.Holds, it.Note = held.Available, ref, 0, nil
	s.keep.Put(id, was, &it)
	return it, nil
}
