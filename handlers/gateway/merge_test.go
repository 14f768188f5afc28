package gateway

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"net/http"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/cometmq/cometmq/handlers/place"
	"github.com/cometmq/cometmq/openapi/wire"
)

type count struct {
	N int `json:"n"`
}

var sum = place.All(place.Fold(func(sum *count, next count) { sum.N += next.N }))

func TestMergedAnswers(t *testing.T) {
	one, two := says(`{"n":1}`), says(`{"n":2}`)
	for _, c := range []struct {
		name, method string
		a, b         http.HandlerFunc
		status       int
		body         string
	}{
		{"both", "GET", one, two, 200, `{"n":3}`},
		{"a read lacks one", "GET", one, dies, 200, `{"n":1,"missingBrokers":["b"]}`},
		{"one has nothing", "GET", fails(wire.CodeQueryNotFound), two, 200, `{"n":2}`},
		{"neither has it", "GET", fails(wire.CodeQueryNotFound), fails(wire.CodeQueryNotFound), 404, "QUERY_NOT_FOUND"},
		{"the missing one may have it", "GET", fails(wire.CodeQueryNotFound), dies, 503, "MASTER_NOT_AVAILABLE"},
		{"the catalog lacks it", "GET", fails(wire.CodeSubscriptionGroupNotExist), dies, 404, "GROUP_NOT_EXIST"},
		{"one refuses", "GET", one, fails(wire.CodeNoPermission), 403, "NO_PERMISSION"},
		{"half a change", "POST", one, fails(wire.CodeSystemBusy), 504, "broker a has made the change, but b"},
		{"half a change, refused", "POST", one, fails(wire.CodeIllegalOperation), 504, "but b refused it"},
		{"no change", "POST", fails(wire.CodeSystemBusy), fails(wire.CodeSystemBusy), 429, "SYSTEM_BUSY"},
		{"maybe a change", "POST", fails(wire.CodeSystemBusy), dies, 504, "OUTCOME_UNKNOWN"},
	} {
		got := newSite(t, c.method, sum, c.a, c.b).do(c.method, "/t", "")
		if got.status != c.status || !strings.Contains(got.body, c.body) {
			t.Errorf("%s: got %d %s, want %d %s", c.name, got.status, got.body, c.status, c.body)
		}
		expect(t, c.name+": header", got.header.Get(missingHeader) == "b", strings.Contains(c.body, "missingBrokers"))
	}
}

func TestAChangeToAllStartsOnlyIfAllAreUp(t *testing.T) {
	var calls atomic.Int32
	s := newSite(t, http.MethodPost, sum, counted(&calls, says(`{"n":1}`)), nil)
	s.table.Disconnected(time.Now(), s.reports["b"])
	expect(t, "status", s.do(http.MethodPost, "/t", "").status, http.StatusServiceUnavailable)
	expect(t, "changes", calls.Load(), 0)
}

// pager serves sorted numbers, at most pageLimit at a time, and now and then an empty page with a cursor.
type pager struct {
	numbers   []int
	pageLimit int
	stalls    bool
}

func servePages(current *atomic.Pointer[pager]) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		p, cursor := current.Load(), r.URL.Query().Get("cursor")
		most, _ := strconv.Atoi(r.URL.Query().Get("max"))
		from, _ := strconv.Atoi(strings.TrimPrefix(cursor, "+"))
		to, mark := min(from+most, from+p.pageLimit, len(p.numbers)), ""
		if p.stalls && !strings.HasPrefix(cursor, "+") {
			to, mark = from, "+"
		}
		var items []string
		for _, n := range p.numbers[from:to] {
			items = append(items, fmt.Sprintf(`{"n":%d,"body":[1.10, 9007199254740993]}`, n))
		}
		next := ""
		if to < len(p.numbers) {
			next = fmt.Sprintf(`,"nextCursor":"%s%d"`, mark, to)
		}
		_, _ = fmt.Fprintf(w, `{"items":[%s]%s}`, strings.Join(items, ","), next)
	}
}

func TestPagesOfTwoBrokersAreOneSortedList(t *testing.T) {
	var a, b atomic.Pointer[pager]
	s := newSite(t, http.MethodGet, place.Paged("items", "absent|n", place.Descending), servePages(&a), servePages(&b))
	expect(t, "seeding", flag.Set("rapid.seed", cmp.Or(os.Getenv("SEED"), "1")), nil)
	rapid.Check(t, func(r *rapid.T) {
		var want, got []int
		for _, broker := range []*atomic.Pointer[pager]{&a, &b} {
			numbers := rapid.SliceOfN(rapid.IntRange(0, 30), 0, 12).Draw(r, "numbers")
			slices.SortFunc(numbers, func(a, b int) int { return b - a })
			broker.Store(&pager{numbers, rapid.IntRange(1, 9).Draw(r, "pageLimit"), rapid.Bool().Draw(r, "stalls")})
			want = append(want, numbers...)
		}
		slices.SortFunc(want, func(a, b int) int { return b - a })
		most := rapid.IntRange(1, 8).Draw(r, "max")
		for cursor, pages := "", 0; pages == 0 || cursor != ""; pages++ {
			body := s.do(http.MethodGet, fmt.Sprintf("/t?max=%d&cursor=%s", most, cursor), "").body
			var page struct {
				Items []count
				wire.Page
			}
			if json.Unmarshal([]byte(body), &page) != nil || page.Items == nil || len(page.Items) > most || pages > 100 ||
				strings.Count(body, "[1.10, 9007199254740993]") != len(page.Items) {
				r.Fatalf("page %d is %s", pages, body)
			}
			for _, item := range page.Items {
				got = append(got, item.N)
			}
			cursor = page.NextCursor
		}
		if !slices.Equal(got, want) {
			r.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestAPagedListEndsThoughABrokerIsMissing(t *testing.T) {
	s := newSite(t, http.MethodGet, place.Paged("items", "n", place.Ascending), says(`{"items":[{"n":1}]}`), dies)
	expect(t, "page", s.do(http.MethodGet, "/t", "").body, `{"items":[{"n":1}],"missingBrokers":["b"]}`)
	expect(t, "bad cursor", s.do(http.MethodGet, "/t?cursor=abc", "").status, http.StatusBadRequest)
}

func FuzzCursors(f *testing.F) {
	f.Add(cursors{"a": "x", "b": ""}.encode())
	f.Add("bnVsbA")
	f.Fuzz(func(t *testing.T, text string) {
		first, err := decodeCursors(text)
		if err != nil {
			expect(t, "code", wire.CodeOf(err), wire.CodeInvalidParameter)
			return
		}
		if second, err := decodeCursors(first.encode()); err != nil || !maps.Equal(first, second) {
			t.Fatalf("%v became %v, %v", first, second, err)
		}
	})
}
