package wire

import (
	"encoding/json"
)

// The types of client event.
const (
	EventMembersChanged  = "membersChanged"
	EventOffsetsReset    = "offsetsReset"
	EventConsumerStatus  = "consumerStatus"
	EventRunningInfo     = "runningInfo"
	EventConsumeDirectly = "consumeDirectly"
)

// ClientEvent is a notice or a question for a client. It is listed until it is answered.
type ClientEvent struct {
	ID   string `json:"id" example:"n42"`
	Type string `json:"type" enums:"membersChanged,offsetsReset,consumerStatus,runningInfo,consumeDirectly"`
	// RocketMQ's request code for the type: 40, 220, 223, 307 or 309.
	RequestCode int    `json:"requestCode" example:"40"`
	Group       string `json:"group" example:"billing"`
	Topic       string `json:"topic,omitempty" example:"orders"`
	// For consumeDirectly, the message to fetch and handle.
	MessageID string `json:"messageId,omitempty"`
	At        Time   `json:"at"`
} //@name ClientEvent

// ClientEventList is a client's unanswered events, oldest first.
type ClientEventList struct {
	Events []ClientEvent `json:"events"`
} //@name ClientEventList

// EventAnswer answers an event. For a notice it may be empty.
type EventAnswer struct {
	// Any JSON value, which the asker gets as it is.
	Result json.RawMessage `json:"result,omitempty"`
	// Why the client could not do what was asked.
	Error string `json:"error,omitempty" example:"the handler failed"`
} //@name EventAnswer

// EventAnswerResult says that an event's answer was taken.
type EventAnswerResult struct {
	EventID string `json:"eventId" example:"n42"`
} //@name EventAnswerResult

// ClientAnswer is what a client said to a question.
type ClientAnswer struct {
	ClientID string `json:"clientId" example:"billing-1"`
	// False when the time ran out first.
	Answered bool `json:"answered"`
	EventAnswer
} //@name ClientAnswer

// ClientAnswerList has an entry for each client that was asked.
type ClientAnswerList struct {
	Answers []ClientAnswer `json:"answers"`
} //@name ClientAnswerList

// ConsumeDirectlyRequest names the message that a client is to handle.
type ConsumeDirectlyRequest struct {
	MessageID string `json:"messageId" validate:"required" example:"AQhicm9rZXItYQEAAA"`
} //@name ConsumeDirectlyRequest
