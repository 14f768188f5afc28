package draft

import (
	"encoding/base64"
	"math"
	"slices"
	"strconv"

	"github.com/cometmq/cometmq/openapi/wire"
	"github.com/cometmq/cometmq/service/message"
	"github.com/cometmq/cometmq/service/suggest"
)

const (
	fieldBody = iota
	fieldBodyBase64
	fieldTag
	fieldKeys
	fieldProperties
	fieldShardingKey
	fieldIdempotencyKey
	fieldQueueID
	fieldDelayMs
	fieldDeliverAt
	fieldDelayLevel
	// Only a transaction has the rest.
	fieldProducerGroup
	fieldCheckAfterMs
)

var fieldNames = []string{
	"body", "bodyBase64", "tag", "keys", "properties", "shardingKey", "idempotencyKey", "queueId",
	"delayMs", "deliverAt", "delayLevel", "producerGroup", "checkAfterMs",
}

// message reads one object into a new draft.
func (b *Batch) message() {
	if !b.take('{') {
		b.expected(`a message such as {"body":"hello"}`)
		return
	}
	start := b.at - 1
	if len(b.Drafts) == cap(b.Drafts) {
		// append grows a long slice by only a quarter, and would copy each draft five times.
		b.Drafts = slices.Grow(b.Drafts, len(b.Drafts))
	}
	b.Drafts = append(b.Drafts, Blank())
	d := &b.Drafts[len(b.Drafts)-1]
	d.Index = len(b.Drafts) - 1
	var seen uint
	for more := !b.take('}'); more; more = b.more('}') {
		field := b.field()
		switch {
		case b.err != nil:
		case seen&(1<<field) != 0:
			b.fail(wire.Invalid("the field %q appears twice", fieldNames[field]))
		case field != fieldBody && b.peek() == 'n':
			b.literal("null")
		default:
			seen |= 1 << field
			b.fieldValue(d, field)
		}
	}
	if b.err != nil {
		return
	}
	d.Source = b.data[start:b.at]
	switch seen & (1<<fieldBody | 1<<fieldBodyBase64) {
	case 0:
		b.fail(illegal("the message has no body; give body (any JSON value) or bodyBase64"))
	case 1<<fieldBody | 1<<fieldBodyBase64:
		b.fail(illegal("give either body or bodyBase64, not both"))
	default:
		if err := d.check(&b.limits); err != nil {
			b.fail(err)
		}
	}
}

func (b *Batch) field() int {
	name := b.unescape(b.name())
	known := fieldNames
	if !b.transaction {
		known = known[:fieldProducerGroup]
	}
	for field, candidate := range known {
		if string(name) == candidate {
			return field
		}
	}
	if b.err != nil {
		return 0
	}
	switch nearest, likely := suggest.Nearest(string(name), known); {
	case likely:
		b.fail(wire.Invalid("unknown field %.60q; did you mean %q?", name, nearest))
	case string(name) == "messages":
		b.fail(wire.Invalid(`unknown field "messages"; the nearest known one is %q, and a batch goes to /messages/batch`, nearest))
	default:
		b.fail(wire.Invalid(`unknown field %.60q; the nearest known one is %q. Your own data goes inside "body"`, name, nearest))
	}
	return 0
}

func (b *Batch) fieldValue(d *Draft, field int) {
	name := fieldNames[field]
	switch field {
	case fieldBody:
		d.Body = b.span()
	case fieldBodyBase64:
		d.Form, d.Body = message.Bytes, b.base64()
	case fieldTag:
		d.Tag = b.text(name)
	case fieldKeys:
		d.Keys = b.keys()
	case fieldProperties:
		d.Properties = b.propertyList()
	case fieldShardingKey:
		d.ShardingKey = b.text(name)
	case fieldIdempotencyKey:
		d.IdempotencyKey = b.text(name)
	case fieldQueueID:
		d.QueueID = int(min(b.count(name), math.MaxInt32))
	case fieldDelayMs:
		d.DelayMs = b.count(name)
	case fieldDeliverAt:
		d.DeliverAtMs = b.time(name)
	case fieldDelayLevel:
		d.DelayLevel = int(min(b.count(name), math.MaxInt32))
	case fieldProducerGroup:
		d.ProducerGroup = b.text(name)
	case fieldCheckAfterMs:
		d.CheckAfterMs = b.count(name)
	}
}

// span takes any value and returns its text.
func (b *Batch) span() []byte {
	b.peek()
	start := b.at
	b.value(b.limits.Nesting)
	return b.data[start:b.at:b.at]
}

func (b *Batch) wrongType(name, want string) {
	if found := b.span(); b.err == nil {
		b.fail(wire.Invalid("%s must be %s, not %.40s", name, want, found))
	}
}

func (b *Batch) unescape(raw []byte, escaped bool) []byte {
	if !escaped {
		return raw
	}
	start := len(b.texts)
	b.texts = appendUnescaped(b.texts, raw)
	return slices.Clip(b.texts[start:])
}

func (b *Batch) text(name string) []byte {
	if b.peek() != '"' {
		b.wrongType(name, "a string")
		return nil
	}
	return b.unescape(b.quoted())
}

// count takes a whole number from 0 up. Languages that have only floats may write it as 1000.0 or 1e3.
func (b *Batch) count(name string) int64 {
	text := b.span()
	if b.err != nil {
		return 0
	}
	n, err := strconv.ParseFloat(string(text), 64)
	if err != nil || n < 0 || n != math.Trunc(n) || n > 1<<53 {
		b.fail(wire.Invalid("%s must be a whole number from 0 up, not %.40s", name, text))
		return 0
	}
	return int64(n)
}

func (b *Batch) time(name string) int64 {
	var text []byte
	if b.peek() == '"' {
		text = b.text(name)
	} else {
		text = b.span()
	}
	if b.err != nil {
		return 0
	}
	t, err := wire.ParseTime(string(text))
	if err != nil {
		b.fail(wire.Invalid("%s: %w", name, err))
	}
	return t.Ms()
}

var base64Forms = []*base64.Encoding{base64.StdEncoding, base64.RawStdEncoding, base64.URLEncoding, base64.RawURLEncoding}

func (b *Batch) base64() []byte {
	text := b.text("bodyBase64")
	start := len(b.texts)
	b.texts = slices.Grow(b.texts, len(text)*3/4+3)
	for _, form := range base64Forms {
		if decoded, err := form.AppendDecode(b.texts, text); err == nil {
			b.texts = decoded
			return slices.Clip(decoded[start:])
		}
	}
	b.fail(illegal("bodyBase64 is not base64; for text or JSON, use body"))
	return nil
}

func (b *Batch) keys() message.List {
	if !b.take('[') {
		b.wrongType("keys", "an array of strings")
		return nil
	}
	start := len(b.lists)
	for more := !b.take(']'); more; more = b.more(']') {
		if b.lists = b.lists.Add(b.text("each of keys")); len(b.lists)-start > 2*b.limits.PropertyBytes {
			b.fail(tooManyProperties(&b.limits))
		}
	}
	return slices.Clip(b.lists[start:])
}

func (b *Batch) propertyList() message.List {
	if !b.take('{') {
		b.wrongType("properties", "an object")
		return nil
	}
	b.properties = b.properties[:0]
	for more := !b.take('}'); more; more = b.more('}') {
		p := property{name: b.unescape(b.name())}
		switch b.peek() {
		case 'n':
			b.literal("null")
			continue
		case '{', '[':
			b.wrongType("property "+strconv.Quote(string(p.name[:min(len(p.name), 60)])), "a string, number or boolean")
		case '"':
			p.value = b.unescape(b.quoted())
		default:
			p.value = b.span()
		}
		if b.properties = append(b.properties, p); len(b.properties) > b.limits.PropertyBytes {
			b.fail(tooManyProperties(&b.limits))
		}
	}
	return b.packProperties()
}

func (b *Batch) packProperties() message.List {
	start := len(b.lists)
	b.lists = appendProperties(b.lists, b.properties)
	return slices.Clip(b.lists[start:])
}
