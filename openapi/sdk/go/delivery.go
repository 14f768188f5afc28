package cometmq

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"time"

	"github.com/cometmq/cometmq/openapi/sdk/go/api"
)

// Delivery is a message that a consumer has been handed.
type Delivery struct {
	api.ReceivedMessage
	// Body is the exact bytes; for a JSON body, its text.
	Body []byte
}

// newDelivery takes a message that was received with bodyEncoding=base64.
func newDelivery(message api.ReceivedMessage) (*Delivery, error) {
	if message.BodyBase64 == nil {
		return nil, errors.New("the message came without its bytes")
	}
	body, err := base64.StdEncoding.DecodeString(*message.BodyBase64)
	return &Delivery{ReceivedMessage: message, Body: body}, err
}

// Decode reads the body as JSON into v. A number that lands in an `any` is a json.Number, so none is rounded.
func (d *Delivery) Decode(v any) error {
	decoder := json.NewDecoder(bytes.NewReader(d.Body))
	decoder.UseNumber()
	if err := decoder.Decode(v); err != nil {
		return err
	}
	if len(bytes.TrimSpace(d.Body[decoder.InputOffset():])) > 0 {
		return errors.New("the body goes on after its JSON value")
	}
	return nil
}

// Nack is returned by a handler, bare or wrapped, to say what becomes of the message.
type Nack struct {
	Reason string
	// Delay is the wait before the next attempt. Zero leaves it to the group's back-off.
	Delay time.Duration
	// Dead makes it a dead letter, with no more attempts.
	Dead bool
}

func (n *Nack) Error() string { return n.Reason }
