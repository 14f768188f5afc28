package failed

import (
	"github.com/cometmq/cometmq/service/held"
	"github.com/cometmq/cometmq/service/message"
	"github.com/cometmq/cometmq/service/record"
	"github.com/cometmq/cometmq/store"
)

// waitingQueue is a queue number that no topic has. It keeps the ids of retries' bytes apart from
// those of queued messages.
const waitingQueue = 1 << 30

// Retry is a message that was sent back and will appear in its group's retry topic.
type Retry struct {
	Group uint64
	// Held is the id under which its bytes are kept. Its topic is the retry topic.
	Held  message.ID
	ID    message.ID
	Topic string
	DueMs int64
}

// RetryID is a Retry's Held, given a number that is never used twice.
func RetryID(retryTopic store.TopicID, number uint64) message.ID {
	return message.QueuedID(store.Queue{Topic: retryTopic, ID: waitingQueue}, int64(number))
}

func (r *Retry) timeKey() []byte { return key(byTime, uint64(r.DueMs), uint64(r.Held.Number)) }

func (r *Retry) encode() []byte {
	w := make(record.Writer, 0, 48+len(r.Topic))
	w.Uint(r.Group)
	r.Held.Write(&w)
	r.ID.Write(&w)
	w.Text(r.Topic)
	w.Int(r.DueMs)
	return w
}

func decodeRetry(data []byte) (*Retry, error) {
	r := record.NewReader(data)
	retry := &Retry{Group: r.Uint(), Held: message.ReadID(&r), ID: message.ReadID(&r), Topic: r.Text(), DueMs: r.Int()}
	return retry, r.Done()
}

// Retries is the index of all groups' waiting retries. A group has at most one for a message.
type Retries struct {
	Tally
	table *store.Table
	keep  *held.Keep
}

// NewRetries opens the index.
func NewRetries(s *store.Store, keep *held.Keep) *Retries {
	return &Retries{table: s.Table("retries"), keep: keep}
}

// Add keeps a retry that Find does not know.
func (x *Retries) Add(r *Retry, bytes store.Ref) error {
	row := r.encode()
	x.table.Put(r.timeKey(), row)
	x.table.Put(idKey(r.Group, r.ID), row)
	x.add(r.Group, r.Topic, 1)
	x.noteTime(r.DueMs)
	return x.keep.Hold(r.Held, held.Item{Ref: bytes, Offset: message.NoOffset})
}

// Remove forgets a retry that the index has. FirstMs may then be too early, until FindFirst.
func (x *Retries) Remove(r *Retry) error {
	x.table.Delete(r.timeKey())
	x.table.Delete(idKey(r.Group, r.ID))
	x.add(r.Group, r.Topic, -1)
	return x.keep.Release(r.Held)
}

// FindFirst makes FirstMs exact.
func (x *Retries) FindFirst() error { return x.findFirst(x.table) }

// Find returns a group's waiting retry of a message, or nil.
func (x *Retries) Find(group uint64, id message.ID) (*Retry, error) {
	data, err := x.table.Get(idKey(group, id))
	if data == nil {
		return nil, err
	}
	return decodeRetry(data)
}

// Due returns, soonest first, up to most of the retries that are due at a time.
func (x *Retries) Due(nowMs int64, most int) ([]*Retry, error) {
	return scan(x.table, key(byTime), key(byTime, uint64(nowMs+1)), most, decodeRetry)
}

// DropGroup forgets all of a group's retries.
func (x *Retries) DropGroup(group uint64) error {
	for from := key(byID, group); len(x.counts[group]) > 0; {
		page, err := scan(x.table, from, key(byID, group+1), 1000, decodeRetry)
		if err != nil || len(page) == 0 {
			return err
		}
		for _, r := range page {
			if err := x.Remove(r); err != nil {
				return err
			}
			from = idKey(group, r.ID)
		}
	}
	return nil
}
