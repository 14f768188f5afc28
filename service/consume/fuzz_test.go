package consume

import (
	"bytes"
	"math"
	"strconv"
	"testing"

	"github.com/cometmq/cometmq/openapi/wire"
	"github.com/cometmq/cometmq/service/consume/internal/ledger"
	"github.com/cometmq/cometmq/service/record"
)

func FuzzReceipt(f *testing.F) {
	f.Add(receipt{7, 3, 1 << 40, 9, 2}.text("broker-a"))
	f.Add(receipt{1, ledger.RedriveQueue, 0, 1, 1}.text("broker-a"))
	f.Add("")
	f.Fuzz(func(t *testing.T, text string) {
		r, ok := parseReceipt(text, "broker-a")
		if !ok {
			return
		}
		if again, ok := parseReceipt(r.text("broker-a"), "broker-a"); !ok || again != r {
			t.Fatalf("%q gave %+v, and that %+v", text, r, again)
		}
		if _, ok := parseReceipt(text, "broker-b"); ok {
			t.Fatalf("%q is valid on two brokers", text)
		}
		// Whatever a client can make up must give a command that Apply understands.
		c := settlement{runs: []run{{Range: ledger.One(r.queue, r.offset), lease: r.lease, attempt: r.attempt}}}
		if _, err := decodeSettlement(c.encode()); err != nil {
			t.Fatalf("%+v: %v", r, err)
		}
	})
}

func FuzzCommands(f *testing.F) {
	f.Add((&leaseCommand{grants: []grant{{100, "w"}}, steps: []step{{action: actTake, Range: ledger.One(1, 5), key: 3}}}).encode())
	f.Add((&settlement{verb: verbNack, reason: "why", runs: []run{{Range: ledger.One(0, 9), lease: 2, last: true}}}).encode())
	f.Fuzz(func(t *testing.T, payload []byte) {
		if c, err := decodeLease(payload); err == nil {
			if again, err := decodeLease(c.encode()); err != nil || !bytes.Equal(again.encode(), c.encode()) {
				t.Fatalf("%+v became %+v, %v", c, again, err)
			}
		}
		if c, err := decodeSettlement(payload); err == nil {
			if again, err := decodeSettlement(c.encode()); err != nil || !bytes.Equal(again.encode(), c.encode()) {
				t.Fatalf("%+v became %+v, %v", c, again, err)
			}
		}
	})
}

func FuzzLedgerCheckpoint(f *testing.F) {
	encode := func(l *ledger.Ledger) (w record.Writer) {
		l.Write(&w)
		l.WriteSuperseded(&w)
		return w
	}
	decode := func(data []byte) (*ledger.Ledger, error) {
		r := record.NewReader(data)
		l := ledger.Read(&r, nil)
		l.ReadSuperseded(&r)
		return l, r.Done()
	}
	l := ledger.New(ledger.ID{Group: 1, Topic: 2}, nil)
	l.Begin(0, 4)
	l.Take(ledger.Range{From: 4, To: 9}, 0, ledger.Terms{Lease: l.NewLease(), UntilMs: 50, Consumer: "w"})
	l.Take(ledger.One(0, 9), 77, ledger.Terms{Lease: l.NewLease(), Last: true})
	l.Retake(ledger.One(0, 5), 1, 1, 50, ledger.Terms{Lease: l.NewLease()})
	f.Add([]byte(encode(l)))
	f.Fuzz(func(t *testing.T, data []byte) {
		l, err := decode(data)
		if err != nil {
			return
		}
		if again, err := decode(encode(l)); err != nil || !bytes.Equal(encode(again), encode(l)) {
			t.Fatalf("%x does not survive a checkpoint", data)
		}
	})
}

func FuzzPendingCursor(f *testing.F) {
	f.Add(encodeOffsets(map[int]int64{ledger.RedriveQueue: 3, 7: 1 << 33}))
	f.Fuzz(func(t *testing.T, cursor string) {
		offsets, err := decodeOffsets(cursor)
		if err != nil {
			return
		}
		if again, err := decodeOffsets(encodeOffsets(offsets)); err != nil || encodeOffsets(again) != encodeOffsets(offsets) {
			t.Fatalf("%v became %v, %v", offsets, again, err)
		}
	})
}

func FuzzDeadLetterCursor(f *testing.F) {
	for _, position := range []string{"", "17", "9223372036854775807", "9223372036854775808", "-1"} {
		f.Add(wire.EncodeCursor(position))
	}
	f.Fuzz(func(t *testing.T, cursor string) {
		number, err := parseNumberCursor(cursor)
		if err != nil {
			if wire.CodeOf(err) != wire.CodeInvalidParameter {
				t.Fatalf("%q is refused with %v", cursor, err)
			}
			return
		}
		again, err := parseNumberCursor(wire.EncodeCursor(strconv.FormatUint(number, 10)))
		if err != nil || again != number || number > math.MaxInt64 {
			t.Fatalf("%q gave %d, and that %d, %v", cursor, number, again, err)
		}
	})
}
