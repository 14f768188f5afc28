package draft

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"maps"
	"net/url"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/cometmq/cometmq/openapi/wire"
	"github.com/cometmq/cometmq/service/message"
)

func items(l message.List) (all []string) {
	for len(l) > 0 {
		var item []byte
		item, l = l.Next()
		all = append(all, string(item))
	}
	return all
}

func one(t *testing.T, request string) *Draft {
	t.Helper()
	b := NewBatch(Limits{})
	if err := b.DecodeOne([]byte(request)); err != nil {
		t.Fatal(err)
	}
	return &b.Drafts[0]
}

func TestEveryFieldIsRead(t *testing.T) {
	d := one(t, ` { "body" : {"n": 9007199254740993, "p":1.10} , "tag":"a\u00e9\ud83d\ude00\n", "keys":["k1","k\t2"], "queueId":null,
		"properties":{"z":1.50,"a":true,"gone":null,"m":"x"}, "shardingKey":"s", "idempotencyKey":"i", "delayMs":1e3 } `)
	if string(d.Body) != `{"n": 9007199254740993, "p":1.10}` || string(d.Tag) != "aé😀\n" || d.QueueID != Absent || d.DelayMs != 1000 ||
		string(d.ShardingKey) != "s" || string(d.IdempotencyKey) != "i" || !slices.Equal(items(d.Keys), []string{"k1", "k\t2"}) ||
		!slices.Equal(items(d.Properties), []string{"a", "true", "m", "x", "z", "1.50"}) {
		t.Errorf("got %+v", d)
	}
	if d := one(t, `{"body":null,"deliverAt":"2026-01-01T02:00:00+02:00"}`); string(d.Body) != "null" || d.DeliverAtMs != 1767225600000 {
		t.Errorf("got %+v", d)
	}
	if d := one(t, `{"bodyBase64":"AP\/+"}`); d.Form != message.Bytes || string(d.Body) != "\x00\xff\xfe" {
		t.Errorf("got %+v", d)
	}
}

func TestARefusalNamesItsCause(t *testing.T) {
	limits := Limits{BodyBytes: 20, PropertyBytes: 10, Nesting: 3}
	for request, want := range map[string]string{
		``:                                 "is empty",
		`[{"body":1}]`:                     "/messages/batch",
		`{"body":1`:                        "end of the request",
		`{"body":1}x`:                      "at line 1, column 11",
		`{body:1}`:                         "double quotes",
		"{\"body\":\"\xff\"}":              "UTF-8",
		`{"body":1,"delay":5}`:             `"delay"; did you mean "delayMs"`,
		`{"body":1,"producerGroup":"p"}`:   "unknown field",
		`{"tag":"t"}`:                      "no body",
		`{"body":null,"bodyBase64":""}`:    "not both",
		`{"body":1,"body":2}`:              "twice",
		`{"bodyBase64":"a b"}`:             "not base64",
		`{"body":1,"tag":"a||b"}`:          "contains ||",
		`{"body":1,"keys":"k"}`:            "array of strings",
		`{"body":1,"properties":{"a":[]}}`: `property "a" must be`,
		`{"body":1,"queueId":0,"shardingKey":"s"}`:   "not both",
		`{"body":1,"delayMs":5,"delayLevel":1}`:      "only one of",
		`{"body":1,"delayMs":-1}`:                    "from 0 up",
		`{"body":1,"delayMs":"5"}`:                   "whole number",
		`{"body":1,"deliverAt":"2026-01-01T10:00"}`:  "time zone",
		`{"body":[[[[]]]]}`:                          "more than 3 deep",
		`{"body":"1234567890123456789"}`:             "21 bytes",
		`{"body":1,"tag":"123456","keys":["12345"]}`: "10 bytes together",
	} {
		if err := NewBatch(limits).DecodeOne([]byte(request)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %q", request, err, want)
		}
	}
	for _, atLimit := range []string{`{"body":[[[]]]}`, `{"body":"123456789012345678"}`, `{"body":1,"tag":"12345","keys":["12345"]}`} {
		if err := NewBatch(limits).DecodeOne([]byte(atLimit)); err != nil {
			t.Errorf("%s gave %v", atLimit, err)
		}
	}
}

func TestEachFormOfBatchGivesTheSameDraftsAndBlamesAnIndex(t *testing.T) {
	for form, decode := range map[string]func(*Batch, []byte) error{
		`{"messages":[{"body":0},SECOND]}`:       (*Batch).DecodeBatch,
		`[ {"body":0} , SECOND ]`:                (*Batch).DecodeBatch,
		"{\"body\":0}\r\n\r\n\ufeffSECOND\r\n\n": (*Batch).DecodeLines,
	} {
		with := func(second string) []byte { return []byte(strings.Replace(form, "SECOND", second, 1)) }
		b := NewBatch(Limits{})
		if err := decode(b, with(`{"body":1}`)); err != nil || len(b.Drafts) != 2 || string(b.Drafts[1].Source) != `{"body":1}` {
			t.Errorf("%s gave %v, %+v", form, err, b.Drafts)
		}
		problem, _ := errors.AsType[*wire.Error](decode(NewBatch(Limits{}), with(`{"bdy":1}`)))
		if problem == nil || problem.Index == nil || *problem.Index != 1 {
			t.Errorf("%s with a bad message gave %v", form, problem)
		}
		if err := decode(NewBatch(Limits{BatchMessages: 1}), with(`{"body":1}`)); wire.CodeOf(err) != wire.CodeRequestTooLarge {
			t.Errorf("%s over the limit gave %v", form, err)
		}
	}
}

func TestAFaultInLinesIsNamedByItsLineOrItsContentType(t *testing.T) {
	for body, want := range map[string]string{
		"{\"body\":0}\r\n\r\n{\"body\":\"é\",}\r\n": "line 3, column 13",
		"\ufeff [{\"body\":0}]":                     "send it as application/json",
	} {
		if err := NewBatch(Limits{}).DecodeLines([]byte(body)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, not %s", body, err, want)
		}
	}
}

func TestARawBodyTakesItsFormFromItsType(t *testing.T) {
	for _, c := range []struct {
		contentType, body string
		want              message.Form
	}{
		{"application/json; charset=utf-8", "\ufeff{\"a\":1}\n", message.JSON},
		{"Application/CloudEvents+JSON", "1", message.JSON},
		{"application/x-www-form-urlencoded", "héllo", message.Text},
		{"text/csv", "\xff", message.Bytes},
		{"image/png", "ascii", message.Bytes},
		{"", "", message.Bytes},
	} {
		b := NewBatch(Limits{})
		err := b.DecodeRaw([]byte(c.body), c.contentType, url.Values{"key": {"a", "b"}, "property": {"k=v=w"}, "queueId": {"3"}})
		if d := &b.Drafts[0]; err != nil || d.Form != c.want || string(d.Body) != strings.TrimPrefix(c.body, "\ufeff") || d.QueueID != 3 ||
			!slices.Equal(items(d.Keys), []string{"a", "b"}) || !slices.Equal(items(d.Properties), []string{"k", "v=w"}) {
			t.Errorf("%s gave %v, %+v", c.contentType, err, d)
		}
	}
	if err := NewBatch(Limits{}).DecodeRaw([]byte("{"), "application/json", nil); wire.CodeOf(err) != wire.CodeMalformedRequest {
		t.Errorf("broken JSON gave %v", err)
	}
}

func TestADigestIgnoresOnlyWhatARetryMayChange(t *testing.T) {
	first := one(t, `{"body":1,"properties":{"a":"1","b":"2"}}`).Digest()
	if first != 0x32921f24586385f4 {
		t.Errorf("the digest is part of the data format, but is now %#x", first)
	}
	retry := NewBatch(Limits{})
	if err := retry.DecodeOne([]byte(`{"properties":{"b":2,"a":1}, "body":1, "idempotencyKey":"k"}`)); err != nil {
		t.Fatal(err)
	}
	if retry.Trace("00-1-2-01"); retry.Drafts[0].Digest() != first {
		t.Error("a retry has another digest")
	}
	if retry.Drafts[0].ReplyTo = []byte("token"); retry.Drafts[0].Digest() == first {
		t.Error("a request has the digest of a plain send")
	}
	for _, change := range []string{`"body":2`, `"bodyBase64":"MQ=="`, `"body":1,"tag":"t"`, `"body":1,"delayMs":1`, `"body":1,"queueId":0`, `"body":1,"shardingKey":"s"`} {
		if one(t, `{"properties":{"a":"1","b":"2"},`+change+`}`).Digest() == first {
			t.Errorf("%s has the same digest", change)
		}
	}
}

func FuzzScannerAgainstEncodingJSON(f *testing.F) {
	for _, seed := range []string{`{"a":[1,-0.5e+3,true,null,"\u12aB\n"]}`, `01`, `[1,]`, `{"a"}`, `{"a":1,}`, `{1:2}`, `[{},[],{"a":[{"b":{}}]}] `, `[1}`, `["a":1]`, `"é` + strings.Repeat("x !#[]", 20) + `"`, "\"\x1f\"", `-`, "1\x00"} {
		f.Add([]byte(seed))
	}
	for c := range 256 {
		f.Add([]byte(`"` + strings.Repeat("a", c%48) + string([]byte{byte(c)}) + strings.Repeat("b", 48) + `"`))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		s := scanner{data: data}
		s.value(10_000)
		if got, want := s.atEnd() && s.err == nil, json.Valid(data) && utf8.Valid(data); got != want {
			t.Fatalf("%q: valid is %v, want %v (%v)", data, got, want, s.err)
		}
	})
}

func FuzzDecodeAgainstEncodingJSON(f *testing.F) {
	f.Add([]byte(`[{"body":{"a":1.10},"tag":"\ud83d\ude00\ud83d","keys":["a","\"b"],"properties":{"n":1,"s":"x","s":"y"},"shardingKey":"k","delayMs":5}]`))
	f.Add([]byte(`[{"bodyBase64":"AAE=","queue\u0049d":1},{"body":null,"idempotencyKey":"k"}]`))
	f.Fuzz(func(t *testing.T, data []byte) {
		b := NewBatch(Limits{})
		defer b.Release()
		if b.DecodeBatch(data) != nil {
			return
		}
		if !json.Valid(data) {
			t.Fatalf("accepted %q", data)
		}
		for i := range b.Drafts {
			d := &b.Drafts[i]
			compareWithEncodingJSON(t, d)
			if (len(d.ShardingKey)+len(d.IdempotencyKey) > 0 || d.QueueID != Absent) && !MayHaveKeys(data) {
				t.Fatalf("the key in %q was overlooked", data)
			}
		}
	})
}

func FuzzLines(f *testing.F) {
	f.Add([]byte("\ufeff{\"body\":1}\r\n\r\n\ufeff{\"body\":[2],\"keys\":[\"k\"]}"))
	f.Add([]byte("{\"body\":1}\n\xef\xbb"))
	f.Fuzz(func(t *testing.T, data []byte) {
		b := NewBatch(Limits{})
		defer b.Release()
		if b.DecodeLines(data) != nil {
			return
		}
		for i := range b.Drafts {
			compareWithEncodingJSON(t, &b.Drafts[i])
		}
	})
}

func FuzzARawSendReadsBackAsJSON(f *testing.F) {
	f.Add([]byte("\ufeff {\"a\": 1.10}\n"), "Application/JSON; charset=utf-8", "tag=t&key=a&key=b&property=k=v&delayMs=5")
	f.Add([]byte("caf\xe9"), "text/plain", "deliverAt=2030-01-01T00:00:00+01:00&queueId=1")
	f.Add([]byte("\x00\"\\"), "text/\"", "shardingKey=%00&idempotencyKey=%22&property==")
	f.Fuzz(func(t *testing.T, body []byte, contentType, rawQuery string) {
		query, _ := url.ParseQuery(rawQuery)
		b := NewBatch(Limits{})
		defer b.Release()
		if b.DecodeRaw(body, contentType, query) != nil {
			return
		}
		var view message.View
		if err := view.Parse(b.Drafts[0].Append(nil)); err != nil {
			t.Fatal(err)
		}
		encoded := view.AppendJSON(nil, &message.Place{Broker: "b", Topic: "t"}, 0)
		if !json.Valid(encoded) || !utf8.Valid(encoded) || !bytes.HasSuffix(body, view.Body) || len(body)-len(view.Body) > len(byteOrderMark) {
			t.Fatalf("%q came back as %q", body, encoded)
		}
	})
}

func compareWithEncodingJSON(t *testing.T, d *Draft) {
	var want struct {
		Body                                         json.RawMessage
		BodyBase64, Tag, ShardingKey, IdempotencyKey string
		Keys                                         []string
		Properties                                   map[string]json.RawMessage
		DelayMs                                      float64
	}
	if err := json.Unmarshal(d.Source, &want); err != nil {
		t.Fatalf("%q: %v", d.Source, err)
	}
	if decoded, err := base64.StdEncoding.DecodeString(want.BodyBase64); err == nil && d.Form == message.Bytes && !bytes.Equal(decoded, d.Body) ||
		d.Form == message.JSON && !bytes.Equal(d.Body, want.Body) || string(d.Tag) != want.Tag || d.DelayMs != int64(want.DelayMs) ||
		string(d.ShardingKey) != want.ShardingKey || string(d.IdempotencyKey) != want.IdempotencyKey {
		t.Fatalf("%q gave %+v", d.Source, d)
	}
	// A repeated member whose value is null erases the first in encoding/json, and is absent here.
	if bytes.Contains(d.Source, []byte("null")) {
		return
	}
	var properties []string
	for _, name := range slices.Sorted(maps.Keys(want.Properties)) {
		value := string(want.Properties[name])
		_ = json.Unmarshal(want.Properties[name], &value)
		properties = append(properties, name, value)
	}
	if !slices.Equal(items(d.Keys), want.Keys) || !slices.Equal(items(d.Properties), properties) {
		t.Fatalf("%q gave %q and %q", d.Source, items(d.Keys), items(d.Properties))
	}
}

func BenchmarkDecodeBatch(b *testing.B) {
	for name, body := range map[string]string{
		"string": `"` + strings.Repeat("x", 1022) + `"`,
		"object": `[` + strings.Repeat(`{"id":12345,"sku":"AB-1234","price":19.99,"gift":false},`, 18) + `0]`,
	} {
		data := []byte(`[` + strings.Repeat(`{"body":`+body+`},`, 99) + `{"body":` + body + `}]`)
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(data)))
			b.ReportAllocs()
			for b.Loop() {
				batch := NewBatch(Limits{})
				if err := batch.DecodeBatch(data); err != nil {
					b.Fatal(err)
				}
				batch.Release()
			}
		})
	}
}
