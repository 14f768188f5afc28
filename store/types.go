package store

import (
	"context"
	"encoding/binary"

	"github.com/cometmq/cometmq/store/internal/fault"
)

// Position is a logical byte position in the commit log. It is the same on every replica.
type Position uint64

// TopicID names a topic for good: a deleted topic's id is never used again.
type TopicID uint64

// Queue is one of a topic's queues on this broker.
type Queue struct {
	Topic TopicID
	ID    int
}

// Ref names bytes inside one entry's payload. The zero Ref names nothing.
type Ref struct {
	Position Position
	Size     uint32
	// Sum is the CRC-32C of the bytes, which Read checks.
	Sum uint32
}

// RefBytes is the length of an encoded Ref.
const RefBytes = 16

// Append appends r's encoding to b.
func (r Ref) Append(b []byte) []byte {
	b = binary.LittleEndian.AppendUint64(b, uint64(r.Position))
	b = binary.LittleEndian.AppendUint32(b, r.Size)
	return binary.LittleEndian.AppendUint32(b, r.Sum)
}

// ParseRef decodes the Ref at the start of b. It gives the zero Ref if b is too short.
func ParseRef(b []byte) Ref {
	if len(b) < RefBytes {
		return Ref{}
	}
	return Ref{
		Position: Position(binary.LittleEndian.Uint64(b)),
		Size:     binary.LittleEndian.Uint32(b[8:]),
		Sum:      binary.LittleEndian.Uint32(b[12:]),
	}
}

// Hit is a message that may carry the key that was looked up.
type Hit struct {
	QueueID    int
	Offset     int64
	StoredAtMs int64
}

// Slot is a message's entry in a consume queue.
type Slot struct {
	Offset     int64
	Ref        Ref
	TagHash    uint32
	StoredAtMs int64
}

// Entry is a committed command on its way to the state machine.
type Entry struct {
	Effects
	Index uint64
	// TimeMs was stamped by the master and never goes back. It is the only clock that Apply may use.
	TimeMs int64
	Kind   uint8
	// Payload is valid only during Apply.
	Payload []byte
	// Position is that of the payload's first byte.
	Position Position
}

// Ref names size bytes of the payload, starting at from.
func (e *Entry) Ref(from, size int) Ref {
	sum := fault.Sum(e.Payload[from : from+size])
	return Ref{Position: e.Position + Position(from), Size: uint32(size), Sum: sum}
}

// Effects are what applying an entry can do to the queues and the key index.
type Effects interface {
	// Enqueue puts a message of this entry at the end of a queue and returns its offset.
	Enqueue(q Queue, ref Ref, tagHash uint32) int64
	// IndexKey makes a queued message findable by key.
	IndexKey(q Queue, offset int64, key []byte)
	// DropTopic forgets all of a topic's queues.
	DropTopic(topic TopicID)
}

// Snapshot maps the names of checkpoint files to their encoders. An encoder runs later, off the
// apply path, so it may use only what was captured.
type Snapshot map[string]func() ([]byte, error)

// Machine is the state that committed entries build. Apply, Snapshot, Restore, Owed and Trimmed
// are called by one goroutine at a time, in log order.
//
// A rebuild replays the log from the trim point. Bounds and tables are then exactly as they first
// were, but older messages are gone, so Slots and Read may give ErrTrimmed during Apply.
type Machine interface {
	// Apply returns the proposer's result; a refusal is a result too. An error means that the
	// entry cannot be understood or applied, and stops the store.
	Apply(e *Entry) (result any, err error)
	// Snapshot captures the state as of the last applied entry.
	Snapshot() Snapshot
	// Restore replaces all state with a snapshot's files. With none, the state becomes empty.
	Restore(files map[string][]byte) error
	// CarryForward runs on the master before a trim. It proposes copies of whatever is still
	// needed below a position.
	CarryForward(ctx context.Context, below Position) error
	// Owed reports, as a trim is applied, that something below is still needed. The trim is then void.
	Owed(below Position) bool
	// Trimmed follows a trim, once the queues' first offsets have moved.
	Trimmed(e *Entry, below Position)
}
