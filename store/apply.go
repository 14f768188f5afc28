package store

import (
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cometmq/cometmq/service/record"
	"github.com/cometmq/cometmq/store/consumequeue"
	"github.com/cometmq/cometmq/store/index"
	"github.com/cometmq/cometmq/store/replica"
)

// Besides Policy.CheckpointBytes, these call for a checkpoint. They bound the memory that waits
// for one, and the replay after a crash.
const (
	checkpointEntries    = 128 << 10
	checkpointSlots      = 384 << 10 // slots and index entries together
	checkpointTableBytes = 8 << 20
)

// applier turns committed entries into state. It is the replica's Machine, and the entries' Effects.
type applier struct {
	store   *Store
	machine Machine
	// overloaded says that checkpoints fail while more and more waits for one.
	overloaded atomic.Bool
	// applied is ledger.point's index and position as of the last batch, for readers that must not wait.
	appliedIndex, appliedPosition atomic.Uint64

	// mu is held while an entry is applied and while state is captured.
	mu     sync.Mutex
	ledger ledger
	// sound is false before recovery and once an entry has failed half-way: state must not be saved.
	sound           bool
	entry           Entry
	misuse          error
	checkpointBytes uint64
	// captured is the point of the last capture; slots counts what was added since.
	captured   replica.Point
	capturedAt time.Duration
	slots      int

	// touched holds the topics whose watches are due. Only the replica's goroutine uses it.
	touched     map[TopicID]struct{}
	lastTouched TopicID
}

func newApplier(s *Store, m Machine) *applier {
	a := &applier{store: s, machine: m, touched: map[TopicID]struct{}{}}
	a.checkpointBytes = uint64(s.options.policy().CheckpointBytes)
	a.entry.Effects = a
	return a
}

// Apply implements replica.Machine.
func (a *applier) Apply(e *replica.Entry) (result any, err error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	// Concurrent proposers can reach the log in another order than they read the clock.
	a.ledger.point, a.ledger.timeMs = e.Point, max(a.ledger.timeMs, e.TimeMs)
	a.entry.Index, a.entry.TimeMs, a.entry.Kind = e.Index, a.ledger.timeMs, e.Kind
	a.entry.Payload, a.entry.Position = e.Payload, Position(e.PayloadAt)
	switch {
	case e.Kind >= record.Catalog:
		if a.ledger.unmarkedSinceMs == 0 {
			a.ledger.unmarkedSinceMs = a.ledger.timeMs
		}
		result, err = a.machine.Apply(&a.entry)
	case e.Kind == kindMark:
		err = a.applyMark()
	case e.Kind == kindTrim:
		result, err = a.applyTrim()
	case e.Kind != 0:
		err = fmt.Errorf("the command kind %d is unknown: a newer release wrote it", e.Kind)
	}
	if a.entry.Payload = nil; err == nil {
		err = a.misuse
	}
	if err != nil {
		a.sound = false
		return nil, err
	}
	if a.loaded(1) {
		a.relieve()
	}
	return result, nil
}

// Applied implements replica.Machine.
func (a *applier) Applied() {
	s := a.store
	a.mu.Lock()
	point, timeMs, markedAt := a.ledger.point, a.ledger.timeMs, a.ledger.lastMark().Position
	a.noteUnwritten()
	a.mu.Unlock()
	a.appliedIndex.Store(point.Index)
	a.appliedPosition.Store(point.Position)
	s.clock.advance(timeMs)
	if len(a.touched) > 0 {
		s.watches.wake(a.touched)
		clear(a.touched)
	}
	if point.Position-markedAt >= s.retention.markBytes.Load() {
		signal(s.retention.wake)
	}
}

func (a *applier) noteUnwritten() {
	const bytesPerSlot = 80 // at worst, with an extent of its own
	a.store.guard.unwrittenBytes.Store(int64(a.slots*bytesPerSlot + a.store.derived.Load().tables.PendingBytes()))
}

func signal(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

func (a *applier) touch(topic TopicID) {
	if topic != a.lastTouched || len(a.touched) == 0 {
		a.touched[topic], a.lastTouched = struct{}{}, topic
	}
}

// Enqueue implements Effects.
func (a *applier) Enqueue(q Queue, ref Ref, tagHash uint32) int64 {
	if ref.Position < a.entry.Position || q.ID < 0 || q.ID > consumequeue.MaxQueueID {
		a.misuse = fmt.Errorf("position %d cannot go into queue %d from the entry at %d", ref.Position, q.ID, a.entry.Position)
		return 0
	}
	a.touch(q.Topic)
	a.slots++
	return a.store.derived.Load().queues.Append(q.key(), consumequeue.Slot{
		Position: uint64(ref.Position), Size: ref.Size, Sum: ref.Sum, TagHash: tagHash, StoredAtMs: a.entry.TimeMs,
	})
}

// IndexKey implements Effects.
func (a *applier) IndexKey(q Queue, offset int64, key []byte) {
	a.slots++
	a.store.derived.Load().index.Add(index.Entry{
		Hash: index.Hash(uint64(q.Topic), key), QueueID: uint32(q.ID), Offset: offset,
		StoredAtMs: a.entry.TimeMs, Position: uint64(a.entry.Position),
	})
}

// DropTopic implements Effects.
func (a *applier) DropTopic(topic TopicID) {
	a.touch(topic)
	a.store.derived.Load().queues.DropTopic(uint64(topic))
}

func (a *applier) applyMark() error {
	r := record.NewReader(a.entry.Payload)
	aheadMs, l := r.Int(), &a.ledger
	if err := r.Done(); err != nil {
		return err
	}
	l.marks = append(l.marks, mark{l.point, l.timeMs, l.timeMs - aheadMs})
	l.unmarkedSinceMs = 0
	a.store.checkpoints.waitForRoom()
	a.capture(true)
	return nil
}

// applyTrim reports whether the trim took effect.
func (a *applier) applyTrim() (bool, error) {
	r := record.NewReader(a.entry.Payload)
	markIndex, encodedSpans := r.Uint(), r.Bytes()
	spans, err := consumequeue.DecodeCapture(encodedSpans)
	if err != nil || r.Done() != nil {
		return false, record.ErrMalformed
	}
	l := &a.ledger
	at := slices.IndexFunc(l.marks, func(m mark) bool { return m.Index == markIndex })
	if at < 0 || a.machine.Owed(Position(l.marks[at].Position)) {
		return false, nil
	}
	l.trimmed, l.marks = l.marks[at], l.marks[at+1:]
	queues := a.store.derived.Load().queues
	for _, span := range spans {
		queues.Expire(span.Key, span.Next)
	}
	a.store.trimmed.Store(max(a.store.trimmed.Load(), l.trimmed.Position))
	a.machine.Trimmed(&a.entry, Position(l.trimmed.Position))
	// The files go once a checkpoint no longer needs them.
	a.store.checkpoints.waitForRoom()
	a.capture(false)
	return true, nil
}

// loaded reports whether what has gathered since the last capture is enough for that many checkpoints.
func (a *applier) loaded(times int) bool {
	return a.ledger.point.Position-a.captured.Position >= uint64(times)*a.checkpointBytes ||
		a.ledger.point.Index-a.captured.Index >= uint64(times)*checkpointEntries ||
		a.slots >= times*checkpointSlots ||
		a.store.derived.Load().tables.PendingBytes() >= times*checkpointTableBytes
}

// relieve starts a checkpoint. Behind a slow one, applying goes on for a while and then waits.
// Behind a failing one it must go on, for the acks, so new messages are refused instead.
func (a *applier) relieve() {
	checkpoints := a.store.checkpoints
	switch {
	case checkpoints.idle():
	case !a.loaded(2):
		return
	case !checkpoints.waitWhileHealthy(0):
		a.overloaded.Store(true)
		return
	}
	a.capture(false)
}

// capture hands the state as of the last applied entry to the checkpointer.
func (a *applier) capture(atMark bool) {
	if !a.sound {
		return
	}
	d := a.store.derived.Load()
	a.store.checkpoints.add(&capture{
		ledger:   a.ledger.clone(),
		atMark:   atMark,
		derived:  d,
		queues:   d.queues.Capture(),
		index:    d.index.Capture(),
		tables:   d.tables.Capture(),
		snapshot: a.machine.Snapshot(),
	})
	a.captured, a.capturedAt, a.slots = a.ledger.point, a.store.clock.steady(), 0
	a.checkpointBytes = uint64(a.store.options.policy().CheckpointBytes)
	a.overloaded.Store(false)
	a.noteUnwritten()
}

// checkpoint captures the state unless the last capture has it all.
func (a *applier) checkpoint() {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.ledger.point.Index != a.captured.Index {
		a.capture(false)
	}
}

func (a *applier) checkpointIfOlder(period time.Duration) {
	// The lock may be held for long, by an entry that waits for a checkpoint.
	if !a.store.checkpoints.idle() {
		return
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	changed := a.ledger.point.Index != a.captured.Index
	due := changed && (a.overloaded.Load() || a.store.clock.steady()-a.capturedAt >= period)
	// Only a checkpoint deletes files, and a broker whose disk they fill may see no more changes.
	if a.store.folder.takeSpared() || due {
		a.capture(false)
	}
}

func (a *applier) currentLedger() ledger {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.ledger.clone()
}
