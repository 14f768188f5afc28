package cometmq

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"time"

	"github.com/cometmq/cometmq/openapi/sdk/go/api"
)

// Message is a message to send.
type Message struct {
	// Body is sent as bytes if it is a []byte, and else as JSON.
	Body       any
	Tag        string
	Keys       []string
	Properties map[string]string
	// Messages with the same ShardingKey go to the same queue, in the order of their sends.
	ShardingKey string
	// Delay counts from when the broker takes the message.
	Delay     time.Duration
	DeliverAt time.Time
	// IdempotencyKey guards against repeats by your program. The producer's own repeats need none.
	IdempotencyKey string
}

func (m Message) encode() ([]byte, error) {
	request := api.SendRequest{
		Tag: optional(m.Tag), Keys: m.Keys, Properties: m.Properties, ShardingKey: optional(m.ShardingKey),
		DeliverAt: optional(m.DeliverAt), IdempotencyKey: optional(m.IdempotencyKey),
		DelayMs: delayMs(m.Delay),
	}
	var err error
	if data, ok := m.Body.([]byte); ok {
		request.BodyBase64 = new(base64.StdEncoding.EncodeToString(data))
	} else if request.Body, err = marshal(m.Body); err != nil {
		return nil, err
	}
	return marshal(request)
}

// delayMs rounds up, so that nothing comes early.
func delayMs(delay time.Duration) *int64 {
	return optional((delay + time.Millisecond - 1).Milliseconds())
}

// marshal leaves < > and & as they are, since the broker keeps a body's text.
func marshal(v any) ([]byte, error) {
	var buffer bytes.Buffer
	encoder := json.NewEncoder(&buffer)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(v)
	return bytes.TrimSpace(buffer.Bytes()), err
}

func optional[T comparable](v T) *T {
	var zero T
	if v == zero {
		return nil
	}
	return &v
}
