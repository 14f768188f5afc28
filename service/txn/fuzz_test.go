package txn

import (
	"reflect"
	"testing"

	"github.com/cometmq/cometmq/service/delay"
	"github.com/cometmq/cometmq/service/held"
	"github.com/cometmq/cometmq/service/message"
)

func FuzzHalfNote(f *testing.F) {
	const nowMs = 1_800_000_000_000
	f.Add((&half{group: "shop", nextCheckMs: nowMs}).encode())
	f.Add((&half{group: "shop", checks: 15, timer: delay.NewTimer(nowMs, 3, message.List("\x01k\x02kk"))}).encode())
	f.Fuzz(func(t *testing.T, note []byte) {
		h, err := halfOf(&held.Item{Note: note})
		if err != nil {
			return
		}
		if again, err := halfOf(&held.Item{Note: h.encode()}); err != nil || !reflect.DeepEqual(again, h) {
			t.Fatalf("%+v became %+v, %v", h, again, err)
		}
	})
}
