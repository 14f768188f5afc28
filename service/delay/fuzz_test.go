package delay

import (
	"reflect"
	"testing"

	"github.com/cometmq/cometmq/service/held"
	"github.com/cometmq/cometmq/service/record"
)

func FuzzTimerNote(f *testing.F) {
	const dueMs = 1_800_000_000_000
	encode := func(timer Timer) (w record.Writer) {
		timer.Write(&w)
		return w
	}
	f.Add([]byte(encode(Timer{DueMs: dueMs})))
	f.Add([]byte(encode(Timer{DueMs: dueMs, Level: 3, keyHashes: []uint64{keyHash([]byte("k")), keyHash([]byte("l"))}})))
	f.Fuzz(func(t *testing.T, note []byte) {
		timer, err := timerOf(&held.Item{Note: note})
		if err != nil {
			return
		}
		if again, err := timerOf(&held.Item{Note: encode(timer)}); err != nil || !reflect.DeepEqual(again, timer) {
			t.Fatalf("%+v became %+v, %v", timer, again, err)
		}
	})
}
