package wire

// QueueStats is the extent of one queue.
type QueueStats struct {
	Broker  string `json:"broker" example:"broker-a"`
	QueueID int    `json:"queueId" example:"2"`
	// The offset of the oldest message still kept.
	MinOffset int64 `json:"minOffset" format:"int64" example:"0"`
	// The offset that the next message will get.
	MaxOffset int64 `json:"maxOffset" format:"int64" example:"500"`
	// When the oldest message was stored. Absent if the queue is empty.
	OldestAt Time `json:"oldestAt,omitempty"`
	// When the newest message was stored. Absent if the queue is empty.
	NewestAt Time `json:"newestAt,omitempty"`
} //@name QueueStats

// TopicStats is the extent of a topic's queues.
type TopicStats struct {
	Topic string `json:"topic" example:"orders"`
	// Messages that the queues hold, read or not.
	Messages int64 `json:"messages" format:"int64" example:"2000"`
	// Over the last minute.
	InPerSecond float64 `json:"inPerSecond" format:"double" example:"20"`
	// Over the last minute.
	OutPerSecond float64      `json:"outPerSecond" format:"double" example:"19"`
	Queues       []QueueStats `json:"queues"`
	Partial
} //@name TopicStats

// EarliestTime is when a queue's oldest message was stored.
type EarliestTime struct {
	// Absent if the queue is empty.
	StoredAt Time `json:"storedAt,omitempty"`
} //@name EarliestTime

// QueueEntry is a message's entry in a consume queue.
type QueueEntry struct {
	Offset int64 `json:"offset" format:"int64" example:"17"`
	// Where the message lies in the commit log, in bytes from its beginning.
	Position  int64 `json:"position" format:"int64" example:"18432"`
	SizeBytes int64 `json:"sizeBytes" format:"int64" example:"1075"`
	// 0 for a message without a tag.
	TagHash  int64 `json:"tagHash" format:"int64" example:"2864434397"`
	StoredAt Time  `json:"storedAt"`
} //@name QueueEntry

// QueueEntryList is a stretch of a consume queue.
type QueueEntryList struct {
	Entries    []QueueEntry `json:"entries"`
	NextOffset int64        `json:"nextOffset" format:"int64" example:"18"`
	MinOffset  int64        `json:"minOffset" format:"int64" example:"0"`
	MaxOffset  int64        `json:"maxOffset" format:"int64" example:"500"`
} //@name QueueEntryList

// QueueTimeSpan is a group's place in time in one queue.
type QueueTimeSpan struct {
	QueueStats
	// When the message before the committed offset was stored. Absent if there is none.
	LastConsumedAt Time `json:"lastConsumedAt,omitempty"`
	// The age of the message at the committed offset; 0 if the group has caught up.
	OldestAgeMs int64 `json:"oldestAgeMs" format:"int64" example:"4200"`
} //@name QueueTimeSpan

// TimeSpanList is a group's place in time in each queue of a topic.
type TimeSpanList struct {
	Queues []QueueTimeSpan `json:"queues"`
	Partial
} //@name TimeSpanList

// CorrectionOffset is the lowest offset that any group has committed in a queue.
type CorrectionOffset struct {
	Broker  string `json:"broker" example:"broker-a"`
	QueueID int    `json:"queueId" example:"2"`
	Offset  int64  `json:"offset" format:"int64" example:"470"`
	// The group in compareGroup has committed a lower offset still.
	CompareGroupBehind bool `json:"compareGroupBehind" example:"false"`
} //@name CorrectionOffset

// CorrectionOffsetList holds the queues in which some group has an offset that has not expired.
type CorrectionOffsetList struct {
	Queues []CorrectionOffset `json:"queues"`
	Partial
} //@name CorrectionOffsetList

// GroupOffset is a group's committed offset in one queue.
type GroupOffset struct {
	Group   string `json:"group" example:"billing"`
	Topic   string `json:"topic" example:"orders"`
	Broker  string `json:"broker" example:"broker-a"`
	QueueID int    `json:"queueId" example:"2"`
	Offset  int64  `json:"offset" format:"int64" example:"470"`
} //@name GroupOffset

// GroupOffsetList is a page of a broker's committed offsets, by group, topic and queue.
type GroupOffsetList struct {
	Offsets []GroupOffset `json:"offsets"`
	Page
} //@name GroupOffsetList

// GroupLagList is a page of the lag of a broker's groups, by name.
type GroupLagList struct {
	Groups []GroupLag `json:"groups"`
	Page
} //@name GroupLagList

// CloneOffsetsRequest copies another group's committed offsets.
type CloneOffsetsRequest struct {
	// The group to copy from.
	FromGroup string `json:"fromGroup" validate:"required" example:"billing"`
	// Left out, every topic in which that group has offsets.
	Topic string `json:"topic,omitempty" example:"orders"`
	// Also copy a topic that the group's live pull clients no longer subscribe to.
	Offline bool `json:"offline,omitempty" example:"false"`
} //@name CloneOffsetsRequest

// CloneOffsetsResult says what was copied.
type CloneOffsetsResult struct {
	Offsets []GroupOffset `json:"offsets"`
	// Topics left alone because the live clients of the source subscribe only to others.
	SkippedTopics []string `json:"skippedTopics"`
} //@name CloneOffsetsResult

// CleanResult says what a clean-up dropped.
type CleanResult struct {
	// Queues that held messages and now hold none.
	Queues   int   `json:"queues" example:"4"`
	Messages int64 `json:"messages" format:"int64" example:"52000"`
} //@name CleanResult
