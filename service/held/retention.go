package held

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/cometmq/cometmq/service/machine"
	"github.com/cometmq/cometmq/service/message"
	"github.com/cometmq/cometmq/service/record"
	"github.com/cometmq/cometmq/store"
)

const (
	// kindCarry is, for each message: its id, the position that it leaves, its bytes.
	kindCarry = record.Held + iota
	// kindForget is the most expired items to drop.
	kindForget
)

const (
	itemsPerCommand = 2000
	bytesPerCommand = 1 << 20
	snapshotFile    = "held.json"
)

// Kinds implements machine.Capability.
func (k *Keep) Kinds() []record.Kind { return []record.Kind{kindCarry, kindForget} }

// Apply implements machine.Capability.
func (k *Keep) Apply(e *store.Entry) (any, error) {
	r := record.NewReader(e.Payload)
	if e.Kind == kindForget {
		most := int(r.Uint())
		if err := r.Done(); err != nil {
			return nil, err
		}
		return nil, k.forgetExpired(most)
	}
	for r.Left() > 0 {
		id, from, data := message.ReadID(&r), store.Position(r.Uint()), r.Bytes()
		was, err := k.load(id)
		if err != nil && !errors.Is(err, ErrNotFound) {
			return nil, err
		}
		if was.Holds > 0 && was.Ref.Position == from && len(data) > 0 {
			now := was
			now.Ref = e.Ref(r.Offset()-len(data), len(data))
			k.Put(id, &was, &now)
		}
	}
	return nil, r.Done()
}

// below lists the first ids of a part of the position index that lie below a position.
func (k *Keep) below(part byte, p store.Position, most int) (ids []message.ID, err error) {
	err = k.positions.Scan(positionBound(part, 0), positionBound(part, p), func(key, _ []byte) bool {
		ids = append(ids, message.IDFromKey(key))
		return len(ids) < most
	})
	return ids, err
}

// CarryForward implements machine.Keeper.
func (k *Keep) CarryForward(ctx context.Context, below store.Position) error {
	var w record.Writer
	for {
		ids, err := k.below(partOwed, below, itemsPerCommand)
		if err != nil || len(ids) == 0 {
			return err
		}
		w = w[:0]
		for _, id := range ids {
			it, err := k.load(id)
			if err == nil {
				err = k.store.Read(it.Ref, func(data []byte) {
					id.Write(&w)
					w.Uint(uint64(it.Ref.Position))
					w.Bytes(data)
				})
			}
			if err != nil && !errors.Is(err, ErrNotFound) {
				return fmt.Errorf("carrying forward the message at position %d: %w", it.Ref.Position, err)
			}
			if len(w) >= bytesPerCommand {
				break
			}
		}
		if _, err := k.store.Propose(ctx, kindCarry, w); err != nil {
			return err
		}
	}
}

// Owed implements machine.Keeper. If the index cannot be read, something may be owed.
func (k *Keep) Owed(below store.Position) bool {
	ids, err := k.below(partOwed, below, 1)
	return err != nil || len(ids) > 0
}

// Trimmed implements machine.TrimFollower. A trim can expire millions of items, so they are
// hidden at once and dropped in steps.
func (k *Keep) Trimmed(e *store.Entry, below store.Position) {
	k.trimmedBelow.Store(uint64(below))
	k.noteExpired()
	k.alarm.At(e.TimeMs)
}

func (k *Keep) noteExpired() {
	ids, err := k.below(partSettled, store.Position(k.trimmedBelow.Load()), 1)
	k.mayForget.Store(err != nil || len(ids) > 0)
}

func (k *Keep) forgetExpired(most int) error {
	ids, err := k.below(partSettled, store.Position(k.trimmedBelow.Load()), most)
	if err != nil {
		return err
	}
	for _, id := range ids {
		it, err := k.load(id)
		if err != nil {
			return err
		}
		k.forget(id, &it)
	}
	k.noteExpired()
	return nil
}

// NextDue implements machine.Timed.
func (k *Keep) NextDue() (int64, bool) { return 0, k.mayForget.Load() }

// RunDue implements machine.Timed.
func (k *Keep) RunDue(ctx context.Context, _ int64) error {
	var w record.Writer
	w.Uint(itemsPerCommand)
	_, err := k.store.Propose(ctx, kindForget, w)
	return err
}

type snapshot struct {
	LastNumber   int64  `json:"lastNumber"`
	TrimmedBelow uint64 `json:"trimmedBelow"`
	MayForget    bool   `json:"mayForget"`
}

// Snapshot implements machine.Capability.
func (k *Keep) Snapshot() store.Snapshot {
	s := snapshot{k.lastNumber, k.trimmedBelow.Load(), k.mayForget.Load()}
	return store.Snapshot{snapshotFile: func() ([]byte, error) { return json.Marshal(s) }}
}

// Restore implements machine.Capability.
func (k *Keep) Restore(files map[string][]byte) error {
	s, err := machine.ReadJSON[snapshot](files, snapshotFile)
	if err != nil {
		return err
	}
	k.lastNumber = s.LastNumber
	k.trimmedBelow.Store(s.TrimmedBelow)
	k.mayForget.Store(s.MayForget)
	return nil
}
