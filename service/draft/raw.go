package draft

import (
	"bytes"
	"math"
	"net/url"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/cometmq/cometmq/openapi/wire"
	"github.com/cometmq/cometmq/service/message"
)

// RawParameters are the query parameters that DecodeRaw reads.
var RawParameters = []string{
	"tag", "key", "property", "shardingKey", "idempotencyKey", "queueId", "delayMs", "deliverAt", "delayLevel",
}

// DecodeRaw makes a draft of a bare body, whose other fields are in the query.
func (b *Batch) DecodeRaw(body []byte, contentType string, query url.Values) error {
	if len(contentType) > maxKeyBytes || !utf8.ValidString(contentType) {
		return wire.Invalid("the Content-Type header must be UTF-8 of at most %d bytes", maxKeyBytes)
	}
	b.Drafts = append(b.Drafts, Blank())
	d := &b.Drafts[0]
	d.ContentType = []byte(contentType)
	if err := b.rawBody(d, body, contentType); err != nil {
		return err
	}
	if len(query) > 0 {
		if err := b.rawFields(d, query); err != nil {
			return err
		}
	}
	if err := d.check(&b.limits); err != nil {
		return err
	}
	return nil
}

func (b *Batch) rawBody(d *Draft, body []byte, contentType string) error {
	mediaType, _, _ := strings.Cut(contentType, ";")
	mediaType = strings.ToLower(strings.TrimSpace(mediaType))
	d.Form, d.Body = message.Bytes, body
	switch {
	case mediaType == "application/json", mediaType == "text/json", strings.HasSuffix(mediaType, "+json"):
		d.Form, d.Body = message.JSON, bytes.TrimPrefix(body, byteOrderMark)
		b.scanner = scanner{data: d.Body}
		b.span()
		if err := b.finish(); err != nil {
			return wire.CodeOf(err).Errorf("%w; its Content-Type is %.60s, so mend it or send it as another type", err, mediaType)
		}
	case strings.HasPrefix(mediaType, "text/"), mediaType == "application/x-www-form-urlencoded":
		if utf8.Valid(body) {
			d.Form = message.Text
		}
	}
	return nil
}

func (b *Batch) rawFields(d *Draft, query url.Values) error {
	for _, name := range RawParameters {
		values := query[name]
		if len(values) > 1 && name != "key" && name != "property" {
			return wire.Invalid("the query parameter %s appears twice", name)
		}
		for _, value := range values {
			if !utf8.ValidString(value) {
				return wire.Invalid("the query parameter %s is not valid UTF-8", name)
			}
			if value == "" {
				continue
			}
			if err := b.rawField(d, name, value); err != nil {
				return err
			}
		}
	}
	d.Properties = b.packProperties()
	return nil
}

func (b *Batch) rawField(d *Draft, name, value string) error {
	switch name {
	case "tag":
		d.Tag = []byte(value)
	case "key":
		d.Keys = d.Keys.Add([]byte(value))
	case "property":
		k, v, ok := bytes.Cut([]byte(value), []byte("="))
		if !ok {
			return wire.Invalid("property %.60q has no value; write property=name=value", value)
		}
		b.properties = append(b.properties, property{k, v})
	case "shardingKey":
		d.ShardingKey = []byte(value)
	case "idempotencyKey":
		d.IdempotencyKey = []byte(value)
	case "deliverAt":
		t, err := wire.ParseTime(value)
		if err != nil {
			return wire.Invalid("%s: %w", name, err)
		}
		d.DeliverAtMs = t.Ms()
	default:
		n, err := strconv.ParseUint(value, 10, 53)
		if err != nil {
			return wire.Invalid("%s must be a whole number from 0 up, not %.40q", name, value)
		}
		switch name {
		case "delayMs":
			d.DelayMs = int64(n)
		case "delayLevel":
			d.DelayLevel = int(min(n, math.MaxInt32))
		case "queueId":
			d.QueueID = int(min(n, math.MaxInt32))
		}
	}
	return nil
}
