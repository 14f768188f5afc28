package produce

import (
	"reflect"
	"testing"

	"github.com/cometmq/cometmq/service/message"
	"github.com/cometmq/cometmq/service/record"
	"github.com/cometmq/cometmq/store"
)

func FuzzKeyRecord(f *testing.F) {
	const topic, nowMs = 2, 1_800_000_000_000
	encode := func(k *keyRecord) (w record.Writer) {
		k.encode(&w, nowMs)
		return w
	}
	f.Add([]byte(encode(&keyRecord{expiresAtMs: nowMs + 60_000, uses: []use{
		{0, 7, true, Result{ID: message.QueuedID(store.Queue{Topic: topic, ID: 1}, 9), QueueID: 1, Offset: 9, StoredAtMs: nowMs - 5}},
		{1, 8, true, Result{ID: message.HeldID(topic, 4), Offset: message.NoOffset, StoredAtMs: nowMs, DeliverAtMs: nowMs + 1000}},
		{index: 5, digest: 1 << 63},
	}})))
	f.Fuzz(func(t *testing.T, row []byte) {
		var k, again keyRecord
		if k.decode(row, topic) != nil {
			return
		}
		if err := again.decode(encode(&k), topic); err != nil || !reflect.DeepEqual(again, k) {
			t.Fatalf("%+v became %+v, %v", k, again, err)
		}
		for _, u := range k.uses {
			if at, found := k.search(u.index); !found || k.uses[at].digest != u.digest {
				t.Fatalf("index %d is not found in %+v", u.index, k)
			}
		}
	})
}
