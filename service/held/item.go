package held

import (
	"github.com/cometmq/cometmq/service/message"
	"github.com/cometmq/cometmq/service/record"
	"github.com/cometmq/cometmq/store"
)

// State is what has become of a message. The numbers are part of the data format.
type State uint8

// The states.
const (
	Available State = iota
	Scheduled
	Cancelled
	Prepared
	Parked
	RolledBack
	stateCount
)

// String is the state's name in the API.
func (s State) String() string {
	return [stateCount]string{"available", "scheduled", "cancelled", "prepared", "parked", "rolledBack"}[s]
}

// Item is what is known of a message outside the queues.
type Item struct {
	// Ref names the stored message. It moves when the message is carried forward.
	Ref     store.Ref
	State   State
	QueueID int
	// Offset is message.NoOffset until the message has been in a queue.
	Offset      int64
	StoredAtMs  int64
	DeliverAtMs int64
	// IsTransaction stays set once the transaction is decided.
	IsTransaction bool
	// Holds counts those who need the message. Without any, the item goes when its bytes expire.
	Holds int
	// Note belongs to the capability that decides the message's state.
	Note []byte
	// Sender is the account that sent the message, or empty if access control was off.
	Sender string
}

// Origin is the identity that a copy of the item's message keeps.
func (it *Item) Origin(id message.ID) message.Origin {
	return message.Origin{ID: id, StoredAtMs: it.StoredAtMs, DeliverAtMs: it.DeliverAtMs}
}

// Place is where the item's message is, or will be, in a topic.
func (it *Item) Place(broker, topic string, id message.ID) *message.Place {
	return &message.Place{Broker: broker, Topic: topic, Queue: store.Queue{Topic: id.Topic, ID: it.QueueID}, Offset: it.Offset}
}

func (it *Item) encode() []byte {
	w := make(record.Writer, 0, 48+len(it.Note)+len(it.Sender))
	w.Uint(uint64(it.Ref.Position))
	w.Uint(uint64(it.Ref.Size))
	w.Uint(uint64(it.Ref.Sum))
	w.Uint(uint64(it.State))
	w.Uint(uint64(it.QueueID))
	w.Int(it.Offset)
	w.Int(it.StoredAtMs)
	w.Int(it.DeliverAtMs)
	w.Bool(it.IsTransaction)
	w.Uint(uint64(it.Holds))
	w.Bytes(it.Note)
	if it.Sender != "" {
		w.Text(it.Sender)
	}
	return w
}

func decodeItem(data []byte) (Item, error) {
	r := record.NewReader(data)
	it := Item{
		Ref:   store.Ref{Position: store.Position(r.Uint()), Size: uint32(r.Uint()), Sum: uint32(r.Uint())},
		State: State(r.Uint()), QueueID: int(r.Uint()), Offset: r.Int(),
		StoredAtMs: r.Int(), DeliverAtMs: r.Int(), IsTransaction: r.Bool(), Holds: int(r.Uint()), Note: r.Bytes(),
	}
	if r.Left() > 0 {
		it.Sender = r.Text()
	}
	if it.State >= stateCount {
		r.Fail()
	}
	return it, r.Done()
}
