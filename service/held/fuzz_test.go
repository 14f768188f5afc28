package held

import (
	"reflect"
	"testing"

	"github.com/cometmq/cometmq/service/message"
	"github.com/cometmq/cometmq/store"
)

func FuzzItem(f *testing.F) {
	it := Item{
		Ref: store.Ref{Position: 1 << 40, Size: 300, Sum: 1 << 31}, State: Prepared, QueueID: 3, Offset: message.NoOffset,
		StoredAtMs: 1_800_000_000_000, DeliverAtMs: 1_800_000_060_000, IsTransaction: true, Holds: 2, Note: []byte("note"),
	}
	f.Add(it.encode())
	it.Sender = "shop"
	f.Add(it.encode())
	f.Fuzz(func(t *testing.T, row []byte) {
		it, err := decodeItem(row)
		if err != nil {
			return
		}
		if it.State.String() == "" {
			t.Fatalf("state %d has no name", it.State)
		}
		if again, err := decodeItem(it.encode()); err != nil || !reflect.DeepEqual(again, it) {
			t.Fatalf("%+v became %+v, %v", it, again, err)
		}
	})
}
