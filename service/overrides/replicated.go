package overrides

import (
	"context"
	"maps"
	"slices"

	"github.com/cometmq/cometmq/service/machine"
	"github.com/cometmq/cometmq/service/record"
	"github.com/cometmq/cometmq/store"
)

// kindEdit holds a count, then each key and value.
const kindEdit = record.Admin

// Log commits entries.
type Log interface {
	Propose(ctx context.Context, kind uint8, payload []byte) (any, error)
}

// Replicated is the capability that keeps a broker's changes.
type Replicated struct {
	Editor
	all map[string]string // used only on the apply path; replaced, never changed
}

// NewReplicated returns the capability, for adding to the machine.
func NewReplicated(log Log, registry Registry) *Replicated {
	commit := func(ctx context.Context, changes edit) error {
		var w record.Writer
		w.Uint(uint64(len(changes)))
		for _, key := range slices.Sorted(maps.Keys(changes)) {
			w.Text(key)
			w.Text(changes[key])
		}
		_, err := log.Propose(ctx, kindEdit, w)
		return err
	}
	return &Replicated{Editor: Editor{registry: registry, commit: commit}}
}

// Kinds implements machine.Capability.
func (r *Replicated) Kinds() []record.Kind { return []record.Kind{kindEdit} }

// Apply implements machine.Capability.
func (r *Replicated) Apply(e *store.Entry) (any, error) {
	reader, changes := record.NewReader(e.Payload), edit{}
	for range reader.Count() {
		key := reader.Text()
		changes[key] = reader.Text()
	}
	if err := reader.Done(); err != nil {
		return nil, err
	}
	r.all = changes.after(r.all)
	r.registry.SetOverrides(r.all)
	return nil, nil
}

// Snapshot implements machine.Capability.
func (r *Replicated) Snapshot() store.Snapshot {
	all := r.all
	return store.Snapshot{fileName: func() ([]byte, error) { return encode(all) }}
}

// Restore implements machine.Capability.
func (r *Replicated) Restore(files map[string][]byte) error {
	all, err := machine.ReadJSON[map[string]string](files, fileName)
	if err != nil {
		return err
	}
	r.all = all
	r.registry.SetOverrides(all)
	return nil
}
