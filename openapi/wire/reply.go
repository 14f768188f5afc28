package wire

// Reply is the answer to a request. Where it was stored is absent unless storeReplyMessageEnable is on.
type Reply struct {
	MessageContent
	// The id of the request.
	RequestMessageID string `json:"requestMessageId" example:"AQhicm9rZXItYQcCBQ"`
	// The id of the stored reply.
	ID    string `json:"id,omitempty"`
	Topic string `json:"topic,omitempty" example:"DefaultCluster_REPLY_TOPIC"`
	// The broker that stored the reply.
	Broker string `json:"broker,omitempty"`
	// The queue that the reply was stored in.
	QueueID *int `json:"queueId,omitempty"`
	// The stored reply's place in its queue.
	QueueOffset *int64 `json:"queueOffset,omitempty" format:"int64"`
	StoredAt    Time   `json:"storedAt,omitempty"`
} //@name Reply

// ReplyResult says that a reply was handed to the asker.
type ReplyResult struct {
	// The id of the request.
	RequestMessageID string `json:"requestMessageId" example:"AQhicm9rZXItYQcCBQ"`
	// The id of the stored reply, if storeReplyMessageEnable is on.
	ID string `json:"id,omitempty"`
} //@name ReplyResult
