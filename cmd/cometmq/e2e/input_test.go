package e2e

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/cometmq/cometmq/cmd/cometmq/e2e/harness"
	"github.com/cometmq/cometmq/handlers"
	"github.com/cometmq/cometmq/handlers/frame"
)

func inputGzip(data []byte) []byte {
	var out bytes.Buffer
	writer := gzip.NewWriter(&out)
	_, _ = writer.Write(data)
	_ = writer.Close()
	return out.Bytes()
}

func TestBodiesAsToolsWriteThem(t *testing.T) {
	harness.Each(t, func(t *testing.T, site *harness.Site) {
		const first, second = `{"body":"Zoë €","shardingKey":"é"}`, `{"body":9007199254740993,"shardingKey":"b"}`
		utf16 := func(text string) []byte {
			data, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes([]byte(text))
			return data
		}
		forms := map[string]struct {
			charset, encoding string
			encode            func(string) any
		}{
			"byte order mark": {"", "", func(text string) any { return "\ufeff" + text }},
			"UTF-16":          {"", "", func(text string) any { return utf16(text) }},
			"gzip of UTF-16":  {"; charset=utf-16", "gzip", func(text string) any { return inputGzip(utf16(text)) }},
			"chunked":         {";charset=UTF-8", "", func(text string) any { return iotest.HalfReader(strings.NewReader(text)) }},
			"Windows-1252": {"; charset=windows-1252", "", func(text string) any {
				data, _ := charmap.Windows1252.NewEncoder().String(text)
				return data
			}},
		}
		home := site.Post("/v1/topics/orders/messages", first).OK()
		for name, form := range forms {
			t.Log(name)
			post := func(path, mediaType, text string) *harness.Response {
				return site.With("Content-Type", mediaType+form.charset).With("Content-Encoding", form.encoding).Post(path, form.encode(text)).OK()
			}
			one := post("/v1/topics/orders/messages/", "application/x-www-form-urlencoded", first+"\r\n")
			one.Has("broker", home.Text("broker")).Has("queueId", home.Text("queueId"))
			for _, batch := range []*harness.Response{
				post("/v1/topics/orders/messages/batch", "application/json", "[\r\n"+first+",\r\n"+second+"\r\n]\r\n"),
				post("/v1/topics/orders/messages/batch", "application/x-ndjson", "\r\n"+first+"\r\n\r\n \r\n"+second+"\r\n\r\n"),
			} {
				site.Get("/v1/messages/"+batch.Text("results.0.id")).OK().Has("body", "Zoë €")
				site.Get("/v1/messages/"+batch.Text("results.1.id")).OK().Has("body", "9007199254740993")
			}
			site.Put("/v1/groups/billing/topics/orders", nil).OK()
			receipts := site.Post("/v1/groups/billing/topics/orders/receive?waitMs=60000&leaseMs=3600000", nil).OK().Text("messages.0.receipt")
			post("/v1/groups/billing/topics/orders/ack", "application/json", `{"receipts":["`+receipts+`"]}`).Has("results.0.ok", true)
		}
		site.Post("/v1/topics/orders/messages", "{\"body\":\"Zo\xeb\"}").Problem(400, "MALFORMED_REQUEST", "UTF-8")
		site.Post("/v1/topics/orders/messages", inputGzip([]byte(first))).Problem(400, "MALFORMED_REQUEST", "Content-Encoding: gzip")

		bytesAsSent := utf16("raw")
		id := site.With("Content-Type", "application/octet-stream").With("Content-Encoding", "gzip").
			Post("/v1/topics/orders/messages/raw", inputGzip(bytesAsSent)).OK().Text("id")
		if r := site.Get("/v1/messages/" + id + "/body").OK(); !bytes.Equal(r.Body, bytesAsSent) {
			t.Errorf("%s", r)
		}
	})
}

func TestQueriesAndTimesAsPeopleWriteThem(t *testing.T) {
	harness.Each(t, func(t *testing.T, site *harness.Site) {
		const messages = "/v1/topics/a%7Cb/messages"
		id := site.Post(messages+"/raw?key=a%2Fb&key=c+d&key=1%2B1&tag=x;y", "text").OK().Text("id")
		for _, query := range []string{
			"key=a/b", "key=a%2fb", "key=c%20d", "key=1%2B1&from=2001-01-01T02:00:00+02:00", "from=2001-01-01%2002:00:00-0500&to=&max=",
		} {
			site.Get(messages+"/?"+query).OK().Has("messages.0.id", id).Has("messages.0.tag", "x;y")
		}
		site.Post("/v1/groups/billing/topics/a%7Cb/receive?tag=x;y&waitMs=60000", nil).OK().Has("messages.0.id", id)
		site.Get("/v1/groups/billing/topics/a%7Cb").OK().Has("tag", "x;y")
		site.Get(messages+"?key=1+1").OK().Has("messages", "[]")
		site.Get(messages+"?from=2001-01-01").Problem(400, "INVALID_PARAMETER", "from", "time zone")
		site.Get(messages+"?keys=k").Problem(400, "INVALID_PARAMETER", `"keys"`, `nearest is "key"`)
		site.Post(messages, `{"body":1,"deliverAt":"2001-01-01 09:00:00"}`).Problem(400, "INVALID_PARAMETER", "deliverAt", "time zone")
		site.Get("/v1/topics/a%2Fb").Problem(400, "INVALID_PARAMETER", "'/'")
		site.Get("/v1/topic/orders").Problem(404, "PATH_NOT_FOUND", "/v1/topics/{topic}")
		site.Do("PATCH", "/v1/topics/orders", nil).Problem(405, "METHOD_NOT_ALLOWED", "PUT")
	})
}

func TestNoRoutePassesOverAnUnknownFieldOrParameter(t *testing.T) {
	harness.Each(t, func(t *testing.T, site *harness.Site) {
		id := site.Post("/v1/topics/orders/messages", `{"body":1}`).OK().Text("id")
		site.Put("/v1/groups/billing/topics/orders", nil).OK()
		names := map[string]string{"{topic}": "orders", "{group}": "billing", "{broker}": "broker-a", "{id}": id}
		for _, route := range new(handlers.API).Routes() {
			if !route.Listed() || route.Need == frame.NeedNothing || route.Need == frame.NeedPeer {
				continue
			}
			path := accessPath(&route, names)
			answers := []*harness.Response{site.Do(route.Method, path+"?mistyped=1", nil)}
			if slices.Contains(route.Query, "broker") {
				path += "?broker=broker-a"
			}
			if !route.Streams && !strings.HasSuffix(route.Path, "/messages/raw") {
				answers = append(answers, site.Do(route.Method, path, `{"mistyped":1}`))
			}
			for _, r := range answers {
				if r.Status != http.StatusBadRequest || !strings.Contains(string(r.Body), "mistyped") {
					t.Errorf("%s", r)
				}
			}
		}
	})
}

func TestBrowsersOfOtherSitesAreRefused(t *testing.T) {
	harness.Each(t, func(t *testing.T, site *harness.Site) {
		const send, body = "/v1/topics/orders/messages", `{"body":1}`
		other := site.With("Origin", "https://other.test").With("Sec-Fetch-Site", "cross-site")
		other.Post(send, body).Problem(403, "NO_PERMISSION", "corsAllowedOrigins")
		other.Get("/v1/groups/billing/topics/orders/stream").Problem(403, "NO_PERMISSION")
		site.With("Host", "rebound.test").Get("/v1/topics").Problem(403, "NO_PERMISSION", "Host")
		site.Get("/v1/topics").OK().Has("topics", "[]")

		site.With("Origin", site.URL).Post(send, body).OK()
		allowed := other.With("Origin", "https://app.test").Post(send, body).OK()
		for _, name := range []string{"Access-Control-Allow-Origin", "X-Request-Id", "X-Request-Code"} {
			if len(allowed.Header[name]) != 1 {
				t.Errorf("%s is %q", name, allowed.Header[name])
			}
		}
	}, "corsAllowedOrigins=https://app.test")
}

func TestPastEachLimitComesARefusalAndNothingIsStored(t *testing.T) {
	harness.Each(t, func(t *testing.T, site *harness.Site) {
		const send = "/v1/topics/orders/messages"
		site.Put("/v1/topics/orders", nil).OK()
		bomb := bytes.Repeat(inputGzip(bytes.Repeat([]byte(" "), 8<<20)), 16)
		site.With("Content-Encoding", "gzip").Post(send+"/batch", bomb).Problem(413, "REQUEST_TOO_LARGE", "33554432")
		site.Post(send, `{"body":`+strings.Repeat("[", 1<<20)).Problem(400, "MESSAGE_ILLEGAL", "200")
		site.Put("/v1/topics/orders", `{"brokers":`+strings.Repeat("[", 1<<20)).Problem(400, "MALFORMED_REQUEST", "200")
		site.Post(send+"/batch", "["+strings.Repeat(`{"body":1},`, 100_000)+`{"body":1}]`).Problem(413, "REQUEST_TOO_LARGE", "10000")
		site.Post("/v1/groups/billing/locks", `{"queues":[`+strings.Repeat("{},", 200_000)+`{}]}`).Problem(413, "REQUEST_TOO_LARGE", "JSON values")
		site.Post("/v1/topics/numbers/messages", `{"body":[`+strings.Repeat("0,", 200_000)+`0]}`).OK()
		site.Post(send+"/raw", make([]byte, 4<<20+1)).Problem(413, "MESSAGE_TOO_LARGE")

		// Announced as too large, so refused before a byte of it is sent.
		conn := limitsDial(t, site.NameServers[0])
		_, _ = fmt.Fprintf(conn, "POST %s HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\nExpect: 100-continue\r\n\r\n", send, 1<<40)
		if answer, _ := io.ReadAll(conn); !bytes.HasPrefix(answer, []byte("HTTP/1.1 413")) {
			t.Errorf("got %q", answer)
		}
		site.Get(send).OK().Has("messages", "[]")
	})
}

func TestAPIPage(t *testing.T) {
	harness.Each(t, func(t *testing.T, site *harness.Site) { harness.RunPage(t, site, "docs/api.md") })
}
