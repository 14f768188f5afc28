package wire

import (
	"errors"
	"fmt"
)

// Error is an RFC 9457 problem, the body of every answer with a status of 400 or more.
type Error struct {
	// A fixed phrase for the code.
	Title string `json:"title" validate:"required" example:"Topic does not exist"`
	// The HTTP status.
	Status int `json:"status" validate:"required" example:"404"`
	// What was wrong and what to do about it.
	Detail string `json:"detail" validate:"required" example:"topic \"orders\" does not exist; create it with PUT /v1/topics/orders"`
	// The stable name of the error, for programs.
	Code Code `json:"code" validate:"required" example:"TOPIC_NOT_EXIST"`
	// RocketMQ's response code for the same condition.
	ResponseCode int `json:"responseCode" validate:"required" example:"17"`
	// Whether the same request may succeed later. After a 504, repeat it with the same idempotency key.
	Retriable bool `json:"retriable" validate:"required" example:"false"`
	// Set on the 403 of a paused group, which passes when the group is resumed.
	GroupPaused bool `json:"groupPaused,omitempty"`
	// The id of the message concerned, such as a request that got no reply.
	ID string `json:"id,omitempty"`
	// The index of the message that made a batch fail.
	Index *int `json:"index,omitempty"`
	// What became of each message of a batch that failed on some of its brokers.
	Results []BatchOutcome `json:"results,omitempty"`

	cause error
} //@name Problem

// Error returns the detail.
func (e *Error) Error() string { return e.Detail }

// Unwrap returns the error that a %w verb put into the detail, if any.
func (e *Error) Unwrap() error { return e.cause }

// AtIndex returns a copy of e that blames one message of a batch.
func (e *Error) AtIndex(index int) *Error {
	blamed := *e
	blamed.Index = &index
	blamed.Detail = fmt.Sprintf("message %d: %s", index, e.Detail)
	return &blamed
}

// Errorf makes an error of this code. The text says what was wrong and what to do;
// quote users' text with %q.
func (c Code) Errorf(format string, args ...any) *Error {
	kind, known := codeKinds[c]
	if !known {
		kind = codeKinds[CodeSystemError]
	}
	detail := fmt.Errorf(format, args...)
	return &Error{
		Title:        kind.title,
		Status:       kind.status,
		Detail:       detail.Error(),
		Code:         c,
		ResponseCode: kind.responseCode,
		Retriable:    kind.status == 429 || kind.status >= 503 && c != CodeReplyTimeout,
		cause:        errors.Unwrap(detail),
	}
}

// Invalid is short for CodeInvalidParameter.Errorf, the usual 400.
func Invalid(format string, args ...any) *Error {
	return CodeInvalidParameter.Errorf(format, args...)
}

// CodeOf returns the code of the Error in err's chain, or "" if there is none.
func CodeOf(err error) Code {
	if problem, ok := errors.AsType[*Error](err); ok {
		return problem.Code
	}
	return ""
}
