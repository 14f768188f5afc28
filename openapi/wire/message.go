package wire

import "encoding/json"

// MessageContent is what a sender gives and a reader gets back.
type MessageContent struct {
	// Any JSON value, null included. It is never re-encoded. A message has either this or bodyBase64.
	Body json.RawMessage `json:"body,omitempty" extensions:"x-nullable"`
	// The body as bytes, in base64.
	BodyBase64 *string `json:"bodyBase64,omitempty" example:"AAEC"`
	// What subscriptions filter by: any text without ||.
	Tag string `json:"tag,omitempty" example:"paid"`
	// Strings to look the message up by.
	Keys []string `json:"keys,omitempty" example:"order-1"`
	// What SQL filters read. In a send, numbers and booleans are taken as their text.
	Properties map[string]string `json:"properties,omitempty"`
	// Messages with the same key go to the same queue.
	ShardingKey string `json:"shardingKey,omitempty" example:"customer-7"`
	// A repeat with this key within the topic's window stores nothing and returns the first result.
	IdempotencyKey string `json:"idempotencyKey,omitempty" example:"order-1-paid"`
} //@name MessageContent

// SendRequest is a message to send.
type SendRequest struct {
	MessageContent
	// The queue to send to, in place of a shardingKey.
	QueueID *int `json:"queueId,omitempty"`
	// Deliver after this long.
	DelayMs int64 `json:"delayMs,omitempty" format:"int64"`
	// Deliver at this time; a past time means now.
	DeliverAt Time `json:"deliverAt,omitempty"`
	// Deliver after the delay of this level, from 1 (1 s) to 18 (2 h). 0 means now.
	DelayLevel int `json:"delayLevel,omitempty"`
} //@name SendRequest

// BatchRequest is several messages for one topic.
type BatchRequest struct {
	Messages []SendRequest `json:"messages" validate:"required"`
} //@name BatchRequest

// MessagePlace says which message this is and where it is stored.
type MessagePlace struct {
	// Stays the same through delay, retry and dead letter.
	ID      string `json:"id" example:"AQhicm9rZXItYQcCBQ"`
	Topic   string `json:"topic" example:"orders"`
	Broker  string `json:"broker" example:"broker-a"`
	QueueID int    `json:"queueId" example:"2"`
	// Absent while the message is delayed or its transaction undecided.
	QueueOffset *int64 `json:"queueOffset,omitempty" format:"int64" example:"5"`
	// When the broker took the message.
	StoredAt Time `json:"storedAt"`
	// When a delayed message is, or was, due.
	DeliverAt Time `json:"deliverAt,omitempty"`
} //@name MessagePlace

// SendResult says where a message was stored.
type SendResult struct {
	MessagePlace
	// The idempotency key was seen before: nothing was stored, and this is the first result.
	Duplicate bool `json:"duplicate,omitempty"`
} //@name SendResult

// BatchResult has a result for each message of a batch, in order.
type BatchResult struct {
	Results []SendResult `json:"results"`
} //@name BatchResult

// BatchOutcome tells what became of one message of a batch that failed on some of its brokers.
type BatchOutcome struct {
	// Only a notStored message can be sent again without an idempotency key and without a duplicate.
	Outcome string `json:"outcome" validate:"required" enums:"stored,notStored,unknown" example:"stored"`
	// The id of a stored message.
	ID string `json:"id,omitempty"`
} //@name BatchOutcome

// Message is a message as it is read back.
type Message struct {
	MessagePlace
	MessageContent
	// When the message entered its queue, if that was after storedAt.
	QueuedAt Time `json:"queuedAt,omitempty"`
	// The Content-Type of a raw send.
	ContentType string `json:"contentType,omitempty" example:"text/plain"`
	// Set on a request: answer it with POST /v1/replies/{replyTo}.
	ReplyTo string `json:"replyTo,omitempty"`
	// Set on a message that was sent in a transaction.
	ProducerGroup string `json:"producerGroup,omitempty"`
	// In a retry or dead-letter topic: the topic from which the message was consumed.
	OriginTopic string `json:"originTopic,omitempty"`
	// The message's queue in originTopic.
	OriginQueueID *int `json:"originQueueId,omitempty"`
	// The message's offset in originTopic.
	OriginQueueOffset *int64 `json:"originQueueOffset,omitempty" format:"int64"`
	// In a retry or dead-letter topic: the deliveries that failed.
	Attempts int `json:"attempts,omitempty"`
	// Why the last delivery failed.
	Reason string `json:"reason,omitempty"`
} //@name Message

// MessageDetail is a message and what has become of it.
type MessageDetail struct {
	Message
	// Only an available message is in a queue.
	State string `json:"state" enums:"scheduled,cancelled,prepared,parked,rolledBack,available" example:"available"`
} //@name MessageDetail

// MessageList is a page of messages.
type MessageList struct {
	Messages []Message `json:"messages"`
	Page
	Partial
} //@name MessageList
