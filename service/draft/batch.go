package draft

import (
	"bytes"
	"sync"

	"github.com/cometmq/cometmq/openapi/wire"
	"github.com/cometmq/cometmq/service/message"
)

// maxPooledBytes keeps a rare huge request from pinning its buffers.
const maxPooledBytes = 1 << 20

// Batch holds the drafts of one request, and the buffers behind them.
type Batch struct {
	Drafts []Draft

	scanner
	limits      Limits
	transaction bool
	// texts holds unescaped strings and decoded bodies; lists holds keys and properties.
	texts      []byte
	lists      message.List
	properties []property
}

var batches = sync.Pool{New: func() any { return new(Batch) }}

// NewBatch returns an empty batch. A limit of zero means its default.
func NewBatch(limits Limits) *Batch {
	b := batches.Get().(*Batch)
	b.limits = limits.orDefaults()
	return b
}

// Release ends the use of the batch and its drafts.
func (b *Batch) Release() {
	if cap(b.texts)+cap(b.lists)+256*cap(b.Drafts)+48*cap(b.properties) > maxPooledBytes {
		return
	}
	b.Reset()
	batches.Put(b)
}

// Reset empties the batch, so that it can decode again.
func (b *Batch) Reset() {
	clear(b.Drafts)
	clear(b.properties[:cap(b.properties)])
	*b = Batch{Drafts: b.Drafts[:0], texts: b.texts[:0], lists: b.lists[:0], properties: b.properties[:0], limits: b.limits}
}

// DecodeOne reads a wire.SendRequest.
func (b *Batch) DecodeOne(data []byte) error {
	b.scanner = scanner{data: data}
	switch {
	case b.atEnd():
		return wire.CodeMalformedRequest.Errorf(`the request is empty; send a message such as {"body":"hello"}`)
	case b.peek() == '[':
		return wire.CodeMalformedRequest.Errorf("the request is an array; send one message, or send several to /messages/batch")
	}
	b.message()
	return b.finish()
}

// DecodeTransaction reads a wire.TransactionRequest.
func (b *Batch) DecodeTransaction(data []byte) error {
	b.transaction = true
	if err := b.DecodeOne(data); err != nil {
		return err
	}
	group := b.Drafts[0].ProducerGroup
	if len(group) == 0 {
		return wire.Invalid("producerGroup is required: it names the producers to ask if the transaction stays undecided")
	}
	return wire.CheckName("producer group", string(group))
}

// DecodeBatch reads a wire.BatchRequest or a bare array of messages.
func (b *Batch) DecodeBatch(data []byte) error {
	b.scanner = scanner{data: data}
	switch {
	case b.peek() == '[':
		b.array()
	case b.take('{'):
		for more := !b.take('}'); more; more = b.more('}') {
			switch name := b.unescape(b.name()); {
			case string(name) != "messages":
				b.fail(wire.Invalid(`unknown field %.60q; did you mean "messages"? A batch is {"messages":[...]} or an array; one message per line needs Content-Type: application/x-ndjson`, name))
			case len(b.Drafts) > 0:
				b.fail(wire.Invalid(`the field "messages" appears twice`))
			case b.peek() != '[':
				b.wrongType("messages", "an array")
			default:
				b.array()
			}
		}
	default:
		b.expected(`{"messages":[...]} or an array`)
	}
	return b.finish()
}

// DecodeLines reads one message per line, ignoring blank lines and a byte order mark before each,
// which joined files leave behind.
func (b *Batch) DecodeLines(data []byte) error {
	b.scanner = scanner{data: data}
	for !b.atEnd() {
		switch {
		case bytes.HasPrefix(b.data[b.at:], byteOrderMark):
			b.at += len(byteOrderMark)
		case b.data[b.at] == '[' && len(b.Drafts) == 0:
			return wire.CodeMalformedRequest.Errorf("the body is a JSON array, but its Content-Type says one message per line; send it as application/json")
		default:
			b.item()
		}
	}
	return b.finish()
}

var byteOrderMark = []byte("\ufeff")

func (b *Batch) array() {
	b.at++
	for more := !b.take(']'); more; more = b.more(']') {
		b.item()
	}
}

func (b *Batch) item() {
	index := len(b.Drafts)
	if index == b.limits.BatchMessages {
		b.fail(wire.CodeRequestTooLarge.Errorf("the batch has more than %d messages (maxBatchMessages); send it in parts", index))
		return
	}
	if b.message(); b.err != nil {
		b.err = b.err.AtIndex(index)
	}
}

func (b *Batch) finish() error {
	if !b.atEnd() {
		b.expected("nothing more")
	}
	switch {
	case b.err != nil:
		return b.err
	case len(b.Drafts) == 0:
		return wire.Invalid("the batch has no messages; send at least one")
	}
	return nil
}

// MayHaveKeys is false only if no message in a request names a sharding key, an idempotency key
// or a queue. It is far quicker than decoding.
func MayHaveKeys(data []byte) bool {
	// Each search starts at a byte that is rare in JSON; the last finds names spelt with escapes.
	for _, sign := range [...]string{`Key"`, `Id"`, `\u00`} {
		for rest := data; ; {
			i := bytes.Index(rest, []byte(sign))
			if i < 0 {
				break
			}
			if namesKey(rest[:i], rest[i:]) {
				return true
			}
			rest = rest[i+1:]
		}
	}
	return false
}

func namesKey(before, from []byte) bool {
	if from[0] == '\\' {
		// The names are ASCII letters, from 0x41 to 0x7a.
		return len(from) > 4 && '4' <= from[4] && from[4] <= '7'
	}
	return bytes.HasSuffix(before, []byte(`"sharding`)) || bytes.HasSuffix(before, []byte(`"idempotency`)) || bytes.HasSuffix(before, []byte(`"queue`))
}
