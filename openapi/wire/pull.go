package wire

// The statuses of a pull.
const (
	PullFound         = "FOUND"
	PullNoNewMessage  = "NO_NEW_MSG"
	PullNoMatch       = "NO_MATCHED_MSG"
	PullOffsetIllegal = "OFFSET_ILLEGAL"
)

// PullResult is a stretch of one queue.
type PullResult struct {
	Messages []Message `json:"messages"`
	Status   string    `json:"status" enums:"FOUND,NO_NEW_MSG,NO_MATCHED_MSG,OFFSET_ILLEGAL" example:"FOUND"`
	// Where to pull next, whatever the status.
	NextOffset int64 `json:"nextOffset" format:"int64" example:"32"`
	// The queue's first offset.
	MinOffset int64 `json:"minOffset" format:"int64" example:"0"`
	// The offset that the next message will get.
	MaxOffset int64 `json:"maxOffset" format:"int64" example:"500"`
	// The replica to name as brokerId in the next pull; 0 is the master.
	SuggestWhichBrokerID int64 `json:"suggestWhichBrokerId" format:"int64" example:"0"`
} //@name PullResult

// Offset is a position in a queue.
type Offset struct {
	Offset int64 `json:"offset" format:"int64" example:"32"`
} //@name Offset

// CommitOffsetRequest sets a group's position in a queue.
type CommitOffsetRequest struct {
	// The next offset to read.
	Offset *int64 `json:"offset" validate:"required,min=0" format:"int64" example:"32"`
} //@name CommitOffsetRequest

// SendBackRequest reports that a pulled message failed.
type SendBackRequest struct {
	// The message's offset in the queue.
	Offset *int64 `json:"offset" validate:"required,min=0" format:"int64" example:"5"`
	// The wait before it appears in the group's retry topic, in place of the group's back-off.
	DelayMs *int64 `json:"delayMs,omitempty" format:"int64" minimum:"0" example:"5000"`
	// Make a dead letter of it now.
	Dead bool `json:"dead,omitempty"`
	// Shown on the retry and the dead letter. The first 1,024 bytes are kept.
	Reason string `json:"reason,omitempty" example:"the card was declined"`
} //@name SendBackRequest

// What can become of a message that is sent back.
const (
	SentBackRetrying   = "retrying"
	SentBackDeadLetter = "deadLetter"
	SentBackDropped    = "dropped"
)

// SendBackResult says what became of a message that was sent back.
type SendBackResult struct {
	ID      string `json:"id" example:"AQhicm9rZXItYQcCBQ"`
	Outcome string `json:"outcome" enums:"retrying,deadLetter,dropped" example:"retrying"`
	// The deliveries that have failed, this one included.
	Attempts int `json:"attempts" example:"1"`
	// When a retrying message appears in the group's retry topic.
	RetryAt Time `json:"retryAt,omitempty"`
} //@name SendBackResult
