// Package draft turns the bodies of send requests into checked messages, without reflection and
// without copying or re-encoding a JSON body.
package draft

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"math/bits"
	"slices"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"

	"github.com/cometmq/cometmq/openapi/wire"
	"github.com/cometmq/cometmq/service/message"
)

// Absent is the value of a number that the sender left out.
const Absent = -1

// maxKeyBytes bounds a sharding key, an idempotency key and a content type.
const maxKeyBytes = 1024

// traceProperty keeps a request's traceparent header.
const traceProperty = "traceparent"

// Limits bound a send.
type Limits struct {
	BodyBytes int
	// PropertyBytes bounds the properties, tag and keys together.
	PropertyBytes int
	BatchMessages int
	Nesting       int
}

// DefaultLimits are those of a broker with no settings.
var DefaultLimits = Limits{BodyBytes: 4 << 20, PropertyBytes: 32 << 10, BatchMessages: 10_000, Nesting: 200}

// Draft is a message that has yet to be stored. Its slices share the request's body.
type Draft struct {
	message.Content
	QueueID int
	// At most one of DelayMs, DeliverAtMs and DelayLevel is above zero.
	DelayMs      int64
	DeliverAtMs  int64
	DelayLevel   int
	CheckAfterMs int64
	// Index is the message's place in the batch as the client sent it.
	Index int
	// Source is the JSON object from which the draft was read.
	Source []byte
}

// Blank returns a draft with nothing set.
func Blank() Draft { return Draft{QueueID: Absent, CheckAfterMs: Absent} }

// IsDelayed reports whether the sender named a delay, which may have passed.
func (d *Draft) IsDelayed() bool { return d.DelayMs > 0 || d.DeliverAtMs > 0 || d.DelayLevel > 0 }

// Digest tells a repeat from other content under the same idempotency key. It leaves out what
// differs between a client's attempts, and is part of the data format.
func (d *Draft) Digest() uint64 {
	c := d.Content
	c.IdempotencyKey, c.ReplyTo, c.Properties = nil, nil, nil
	head := c.AppendHead(make([]byte, 0, 256))
	for rest := d.Properties; len(rest) > 0; {
		var name, value []byte
		name, rest = rest.Next()
		if value, rest = rest.Next(); string(name) != traceProperty {
			head = message.List(head).Add(name).Add(value)
		}
	}
	for _, n := range [...]int64{int64(d.QueueID), d.DelayMs, d.DeliverAtMs, int64(d.DelayLevel), d.CheckAfterMs} {
		head = binary.AppendVarint(head, n)
	}
	if len(d.ReplyTo) > 0 {
		head = append(head, 1) // A request is no repeat of a plain send, which nobody would answer.
	}
	return xxhash.Sum64(d.Body) ^ bits.RotateLeft64(xxhash.Sum64(head), 1)
}

// check holds the rules that every way of sending shares.
func (d *Draft) check(limits *Limits) *wire.Error {
	switch {
	case len(d.Body) > limits.BodyBytes:
		return wire.CodeMessageTooLarge.Errorf("the body has %d bytes; the limit is %d (maxMessageSize)", len(d.Body), limits.BodyBytes)
	case len(d.Tag) > 0 && bytes.Contains(d.Tag, []byte("||")):
		return illegal("tag %.60q contains ||, which separates the tags of a filter; a message has one tag", d.Tag)
	case len(d.ShardingKey) > 0 && d.QueueID != Absent:
		return illegal("give either shardingKey or queueId, not both")
	case len(d.ShardingKey) > maxKeyBytes:
		return illegal("shardingKey has %d bytes; the limit is %d", len(d.ShardingKey), maxKeyBytes)
	case len(d.IdempotencyKey) > maxKeyBytes:
		return illegal("idempotencyKey has %d bytes; the limit is %d", len(d.IdempotencyKey), maxKeyBytes)
	case min(d.DelayMs, 1)+min(d.DeliverAtMs, 1)+min(int64(d.DelayLevel), 1) > 1:
		return illegal("give only one of delayMs, deliverAt and delayLevel")
	}
	if len(d.Tag)+len(d.Keys)+len(d.Properties) > limits.PropertyBytes {
		if size := len(d.Tag) + textBytes(d.Keys) + textBytes(d.Properties); size > limits.PropertyBytes {
			return tooManyProperties(limits)
		}
	}
	return nil
}

func tooManyProperties(limits *Limits) *wire.Error {
	return wire.CodeMessageTooLarge.Errorf("the properties, tag and keys have more than %d bytes together (maxPropertiesBytes); move data into the body", limits.PropertyBytes)
}

// textBytes counts an empty item as one byte, so that the limit also bounds their number.
func textBytes(l message.List) (size int) {
	for len(l) > 0 {
		var item []byte
		item, l = l.Next()
		size += max(len(item), 1)
	}
	return size
}

func illegal(format string, args ...any) *wire.Error {
	return wire.CodeMessageIllegal.Errorf(format, args...)
}

type property struct{ name, value []byte }

// appendProperties packs properties in order of name, so that a client's map order does not
// change a digest. The last of one name wins.
func appendProperties(dst message.List, all []property) message.List {
	slices.SortStableFunc(all, func(a, b property) int { return bytes.Compare(a.name, b.name) })
	for i, p := range all {
		if i+1 == len(all) || !bytes.Equal(p.name, all[i+1].name) {
			dst = dst.Add(p.name).Add(p.value)
		}
	}
	return dst
}

// CheckHeaderKey checks the value of an Idempotency-Key header.
func CheckHeaderKey(key string) error {
	if len(key) > maxKeyBytes || !utf8.ValidString(key) {
		return wire.Invalid("the Idempotency-Key header must be UTF-8 of at most %d bytes", maxKeyBytes)
	}
	return nil
}

// Trace keeps a traceparent header as a property of each draft that has none. As the Trace Context
// standard asks, a header that cannot be one is ignored.
func (b *Batch) Trace(traceparent string) {
	if traceparent == "" || len(traceparent) > 256 || !utf8.ValidString(traceparent) {
		return
	}
	name, value := []byte(traceProperty), []byte(traceparent)
	alone := message.List(nil).Add(name).Add(value)
	for i := range b.Drafts {
		d := &b.Drafts[i]
		if len(d.Properties) == 0 {
			d.Properties = alone
		} else if _, has := d.Properties.Lookup(traceProperty); !has {
			start := len(b.lists)
			b.lists = append(append(b.lists, d.Properties...), alone...)
			d.Properties = slices.Clip(b.lists[start:])
		}
	}
}

func (l Limits) orDefaults() Limits {
	return Limits{
		BodyBytes:     cmp.Or(l.BodyBytes, DefaultLimits.BodyBytes),
		PropertyBytes: cmp.Or(l.PropertyBytes, DefaultLimits.PropertyBytes),
		BatchMessages: cmp.Or(l.BatchMessages, DefaultLimits.BatchMessages),
		Nesting:       cmp.Or(l.Nesting, DefaultLimits.Nesting),
	}
}
