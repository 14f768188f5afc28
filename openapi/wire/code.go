package wire

import (
	"maps"
	"slices"
)

// Code is the stable name of an error. Where RocketMQ has a name for the condition, it is that name.
type Code string //@name ProblemCode

// The error codes, in order of HTTP status.
const (
	CodeInvalidParameter          Code = "INVALID_PARAMETER"
	CodeMalformedRequest          Code = "MALFORMED_REQUEST"
	CodeMessageIllegal            Code = "MESSAGE_ILLEGAL"
	CodeSubscriptionParseFailed   Code = "SUBSCRIPTION_PARSE_FAILED"
	CodeUnauthenticated           Code = "UNAUTHENTICATED"
	CodeNoPermission              Code = "NO_PERMISSION"
	CodePathNotFound              Code = "PATH_NOT_FOUND"
	CodeQueryNotFound             Code = "QUERY_NOT_FOUND"
	CodeTopicNotExist             Code = "TOPIC_NOT_EXIST"
	CodeQueueNotExist             Code = "QUEUE_NOT_EXIST"
	CodeSubscriptionGroupNotExist Code = "SUBSCRIPTION_GROUP_NOT_EXIST"
	CodeSubscriptionNotExist      Code = "SUBSCRIPTION_NOT_EXIST"
	CodeMessageNotFound           Code = "MESSAGE_NOT_FOUND"
	CodeBrokerNotExist            Code = "BROKER_NOT_EXIST"
	CodeConsumerNotOnline         Code = "CONSUMER_NOT_ONLINE"
	CodeAccountNotExist           Code = "ACCOUNT_NOT_EXIST"
	CodeMethodNotAllowed          Code = "METHOD_NOT_ALLOWED"
	CodeRequestTimeout            Code = "REQUEST_TIMEOUT"
	CodeIllegalOperation          Code = "ILLEGAL_OPERATION"
	CodeIdempotencyConflict       Code = "IDEMPOTENCY_CONFLICT"
	CodeSubscriptionConflict      Code = "SUBSCRIPTION_CONFLICT"
	CodeReceiptInvalid            Code = "RECEIPT_INVALID"
	CodeReceiptExpired            Code = "RECEIPT_EXPIRED"
	CodeWrongBroker               Code = "WRONG_BROKER"
	CodeMessageTooLarge           Code = "MESSAGE_TOO_LARGE"
	CodeRequestTooLarge           Code = "REQUEST_TOO_LARGE"
	CodeUnsupportedEncoding       Code = "UNSUPPORTED_ENCODING"
	CodeSystemBusy                Code = "SYSTEM_BUSY"
	CodeSystemError               Code = "SYSTEM_ERROR"
	CodeDataDamaged               Code = "DATA_DAMAGED"
	CodeServiceNotAvailable       Code = "SERVICE_NOT_AVAILABLE"
	CodeMasterNotAvailable        Code = "MASTER_NOT_AVAILABLE"
	CodeNotMaster                 Code = "NOT_MASTER"
	CodeOutcomeUnknown            Code = "OUTCOME_UNKNOWN"
	CodeReplyTimeout              Code = "REPLY_TIMEOUT"
	CodeConsumerTimeout           Code = "CONSUMER_TIMEOUT"
	CodeDiskFull                  Code = "DISK_FULL"
)

type codeKind struct {
	status       int
	responseCode int
	title        string
}

var codeKinds = map[Code]codeKind{
	CodeInvalidParameter:          {400, 29, "Invalid parameter"},
	CodeMalformedRequest:          {400, 29, "Malformed request"},
	CodeMessageIllegal:            {400, 13, "Illegal message"},
	CodeSubscriptionParseFailed:   {400, 23, "Filter does not parse"},
	CodeUnauthenticated:           {401, 16, "Credentials are missing or wrong"},
	CodeNoPermission:              {403, 16, "No permission"},
	CodePathNotFound:              {404, 3, "No such path"},
	CodeQueryNotFound:             {404, 22, "Not found"},
	CodeTopicNotExist:             {404, 17, "Topic does not exist"},
	CodeQueueNotExist:             {404, 29, "Queue does not exist"},
	CodeSubscriptionGroupNotExist: {404, 26, "Group does not exist"},
	CodeSubscriptionNotExist:      {404, 24, "Subscription does not exist"},
	CodeMessageNotFound:           {404, 208, "Message not found"},
	CodeBrokerNotExist:            {404, 211, "Broker does not exist"},
	CodeConsumerNotOnline:         {404, 206, "Client is not online"},
	CodeAccountNotExist:           {404, 22, "Account does not exist"},
	CodeMethodNotAllowed:          {405, 3, "Method not allowed"},
	CodeRequestTimeout:            {408, 1, "Request arrived too slowly"},
	CodeIllegalOperation:          {409, 604, "Conflicts with the current state"},
	CodeIdempotencyConflict:       {409, 604, "Idempotency key was used for other content"},
	CodeSubscriptionConflict:      {409, 25, "Differs from the stored subscription"},
	CodeReceiptInvalid:            {409, 29, "Invalid receipt"},
	CodeReceiptExpired:            {409, 604, "Receipt has expired"},
	CodeWrongBroker:               {409, 604, "Belongs on another broker"},
	CodeMessageTooLarge:           {413, 13, "Message is too large"},
	CodeRequestTooLarge:           {413, 13, "Request is too large"},
	CodeUnsupportedEncoding:       {415, 29, "Unsupported encoding"},
	CodeSystemBusy:                {429, 2, "Busy"},
	CodeSystemError:               {500, 1, "Internal error"},
	CodeDataDamaged:               {500, 1, "Stored data is damaged"},
	CodeServiceNotAvailable:       {503, 14, "Service not available"},
	CodeMasterNotAvailable:        {503, 2004, "Broker has no master"},
	CodeNotMaster:                 {503, 2007, "Replica is not the master"},
	CodeOutcomeUnknown:            {504, 10, "Outcome unknown"},
	CodeReplyTimeout:              {504, 210, "No reply in time"},
	CodeConsumerTimeout:           {504, 207, "Client did not answer in time"},
	CodeDiskFull:                  {507, 14, "Disk is short of space"},
}

// Codes returns every error code, sorted by name.
func Codes() []Code { return slices.Sorted(maps.Keys(codeKinds)) }
