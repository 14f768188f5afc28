package failed

import (
	"bytes"
	"testing"

	"github.com/cometmq/cometmq/service/consume/internal/ledger"
	"github.com/cometmq/cometmq/service/record"
)

func FuzzRows(f *testing.F) {
	write := func(t Tally) (w record.Writer) {
		t.Write(&w)
		return w
	}
	tally := Tally{FirstMs: 5}
	tally.add(1, "orders", 2)
	f.Add([]byte(write(tally)))
	f.Add((&Letter{Group: 1, Held: RetryID(2, 3), ID: RetryID(4, 5), Topic: "orders", DeadAtMs: 6, Place: ledger.One(0, 7)}).encode())
	f.Add((&Retry{Group: 1, Held: RetryID(2, 3), ID: RetryID(4, 5), Topic: "orders", DueMs: 6}).encode())
	f.Fuzz(func(t *testing.T, data []byte) {
		if letter, err := decodeLetter(data); err == nil {
			if again, err := decodeLetter(letter.encode()); err != nil || *again != *letter {
				t.Fatalf("%+v became %+v, %v", letter, again, err)
			}
		}
		if retry, err := decodeRetry(data); err == nil {
			if again, err := decodeRetry(retry.encode()); err != nil || *again != *retry {
				t.Fatalf("%+v became %+v, %v", retry, again, err)
			}
		}
		r := record.NewReader(data)
		if tally := ReadTally(&r); r.Done() == nil {
			r = record.NewReader(write(tally))
			if again := ReadTally(&r); r.Done() != nil || !bytes.Equal(write(again), write(tally)) {
				t.Fatalf("%+v became %+v", tally, again)
			}
		}
	})
}
