package lookup_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cometmq/cometmq/openapi/wire"
	"github.com/cometmq/cometmq/service/internal/sendtest"
	"github.com/cometmq/cometmq/service/lookup"
	"github.com/cometmq/cometmq/service/message"
	"github.com/cometmq/cometmq/service/txn"
	"github.com/cometmq/cometmq/store"
)

func TestPagesGiveEachMatchOnceNewestFirstWhileSendsGoOn(t *testing.T) {
	r := sendtest.Open(t)
	startMs := r.Store.NowMs()
	for batch := range 4 {
		var messages []string
		for n := 10 * batch; n < 10*batch+10; n++ {
			messages = append(messages, fmt.Sprintf(`{"body":%d,"keys":["k%d","all","k%[2]d"]}`, n, n%3))
		}
		r.Send("[" + strings.Join(messages, ",") + "]")
		r.Advance(time.Second)
	}
	for name, c := range map[string]struct {
		q    lookup.Query
		want func(n int) bool
	}{
		"by time": {lookup.Query{FromMs: startMs + 1000, ToMs: startMs + 2000}, func(n int) bool { return 10 <= n && n < 30 }},
		"by key":  {lookup.Query{Key: "k1"}, func(n int) bool { return n%3 == 1 }},
		"by both": {lookup.Query{Key: "all", FromMs: startMs + 1, ToMs: startMs + 1999}, func(n int) bool { return 10 <= n && n < 20 }},
		"nothing": {lookup.Query{Key: "k"}, func(int) bool { return false }},
	} {
		var got, want []string
		for n := 39; n >= 0; n-- {
			if c.want(n) {
				want = append(want, fmt.Sprint(n))
			}
		}
		c.q.Topic = sendtest.Topic
		for more := true; more; more = c.q.Cursor != "" {
			page := r.List(r.Lookup.Search(c.q, sendtest.Page(3)))
			got, c.q.Cursor = append(got, sendtest.Bodies(page)...), page.NextCursor
			r.Send(`[{"body":"newer"}]`)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}

func TestAPageEndsAtItsSizeButTheFirstMessageAlwaysFits(t *testing.T) {
	r := sendtest.Open(t)
	r.Send(`[{"body":1},{"body":2}]`)
	first := r.List(r.Lookup.Search(lookup.Query{Topic: sendtest.Topic}, &message.Page{Max: 9, MaxBytes: 1}))
	rest := r.List(r.Lookup.Search(lookup.Query{Topic: sendtest.Topic, Cursor: first.NextCursor}, sendtest.Page(9)))
	if got := fmt.Sprint(sendtest.Bodies(first), sendtest.Bodies(rest), rest.NextCursor); got != "[2] [1]" {
		t.Errorf("got %s", got)
	}
	_, err := r.Lookup.Search(lookup.Query{Topic: sendtest.Topic, Cursor: "AAAA"}, sendtest.Page(1))
	r.Refused(err, wire.CodeInvalidParameter)
}

func TestAnIDFindsOnlyItsOwnMessage(t *testing.T) {
	r := sendtest.Open(t)
	id := r.Send(`[{"body":1,"delayMs":1,"queueId":0}]`)[0].ID
	r.Pass(time.Second)
	// The first is where the delayed message now is, but it is not its id.
	for _, offset := range []int64{0, 1} {
		_, err := r.Lookup.Message(message.QueuedID(store.Queue{Topic: id.Topic}, offset), 0)
		r.Refused(err, wire.CodeMessageNotFound)
	}
	_, err := r.Lookup.Resolve(id.Text(sendtest.Broker), func(string) bool { return false })
	r.Refused(err, wire.CodeMessageNotFound)
	_, err = r.Lookup.Resolve(id.Text("broker-b"), func(string) bool { return true })
	r.Refused(err, wire.CodeMessageNotFound)
}

// FuzzCursors gives any position to each list of messages, which must refuse it or give a page.
func FuzzCursors(f *testing.F) {
	for _, size := range []int{1, 8, 16, 32} {
		f.Add(strings.Repeat("\x00", size))
		f.Add(strings.Repeat("\xff", size))
	}
	f.Fuzz(func(t *testing.T, position string) {
		r := sendtest.Open(t)
		r.Send(`[{"body":1,"keys":["k"]},{"body":2,"keys":["k"],"delayMs":9}]`)
		r.Send(`{"body":3,"producerGroup":"p"}`)
		check := func(encoded []byte, err error) {
			if wire.CodeOf(err) != wire.CodeInvalidParameter && len(r.List(encoded, err).Messages) > 1 {
				t.Fatalf("a list of one gave %s", encoded)
			}
		}
		cursor := wire.EncodeCursor(position)
		for _, key := range []string{"", "k"} {
			check(r.Lookup.Search(lookup.Query{Topic: sendtest.Topic, Key: key, Cursor: cursor}, sendtest.Page(9)))
			check(r.Timers.List(sendtest.Topic, key, cursor, sendtest.Page(9)))
		}
		check(r.Txn.List(txn.Query{Cursor: cursor, May: func(string) bool { return true }}, sendtest.Page(9)))
	})
}
