package cli

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"
	"time"
)

func TestATimeIsAWordATimeOrHowLongAgo(t *testing.T) {
	for text, want := range map[string]string{
		"LATEST":                   "latest",
		"2026-01-31 11:00:00+0200": "2026-01-31T09:00:00.000Z",
		"1769850000000":            "2026-01-31T09:00:00.000Z",
		"1970-01-01T00:00:00Z":     "1970-01-01T00:00:00.000Z",
		"7":                        "has no unit",
		"1769850000":               "epoch seconds",
		"2026-01-31":               "no time zone",
		"earliest":                 "not a time",
	} {
		m := moment{words: []string{"latest"}}
		if err := m.Set(text); err == nil && m.text != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %q, %v; want %s", text, m.text, err, want)
		}
	}
	for text, ago := range map[string]time.Duration{"7d": 7 * 24 * time.Hour, "-1h30m": 90 * time.Minute} {
		var m moment
		before := time.Now().Truncate(time.Millisecond)
		if err := m.Set(text); err != nil || m.at.Add(ago).Before(before) || m.at.Add(ago).After(time.Now()) {
			t.Errorf("%s gave %q, %v", text, m.text, err)
		}
	}
}

func FuzzLineBody(f *testing.F) {
	for _, seed := range []string{`{"id":1}`, `{"id":1`, "[", "text", "\xff"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, line []byte) {
		body, err := lineBody(line, "auto")
		var kept []byte
		switch body := body.(type) {
		case json.RawMessage:
			kept = body
		case string:
			kept = []byte(body)
		case []byte:
			kept = body
		}
		if err == nil && !bytes.Equal(kept, line) || err != nil && !bytes.ContainsAny(line, "[{") {
			t.Errorf("%q gave %q, %v", line, kept, err)
		}
	})
}
