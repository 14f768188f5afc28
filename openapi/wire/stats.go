package wire

// The windows of a History.
const (
	WindowMinute = "minute"
	WindowHour   = "hour"
	WindowDay    = "day"
)

// Traffic counts messages over a span of time.
type Traffic struct {
	// Messages that entered a queue. A delayed or half message counts when it becomes readable.
	MessagesIn int64 `json:"messagesIn" format:"int64" example:"1200"`
	// The stored size of those messages.
	BytesIn int64 `json:"bytesIn" format:"int64" example:"1290000"`
	// Deliveries by receive, pull, stream or webhook, each group's and each retry's counted.
	MessagesOut  int64   `json:"messagesOut" format:"int64" example:"1140"`
	InPerSecond  float64 `json:"inPerSecond" format:"double" example:"20"`
	OutPerSecond float64 `json:"outPerSecond" format:"double" example:"19"`
} //@name Traffic

// BrokerStats is the traffic of a broker, or of one topic or group on it.
type BrokerStats struct {
	Broker string `json:"broker" example:"broker-a"`
	// When this replica began to count. A window reaches back no further.
	Since  Time    `json:"since"`
	Minute Traffic `json:"minute"`
	Hour   Traffic `json:"hour"`
	Day    Traffic `json:"day"`
} //@name BrokerStats

// HistoryPoint is one step of a History.
type HistoryPoint struct {
	// The start of the step.
	At Time `json:"at"`
	Traffic
	// Unfinished messages at the last look in or before this step.
	Lag int64 `json:"lag" format:"int64" example:"60"`
} //@name HistoryPoint

// History is traffic and lag over time.
type History struct {
	Window string `json:"window" enums:"minute,hour,day" example:"hour"`
	StepMs int64  `json:"stepMs" format:"int64" example:"60000"`
	// Oldest first, from when the brokers began to count. The last step is still running.
	Points []HistoryPoint `json:"points"`
	Partial
} //@name History

// TopicSummary is a topic's row in a list.
type TopicSummary struct {
	Name string `json:"name" example:"orders"`
	// Messages that its queues hold, read or not.
	Messages int64 `json:"messages" format:"int64" example:"52000"`
	// The sum of its groups' lag.
	Lag int64 `json:"lag" format:"int64" example:"60"`
	// Over the last minute.
	InPerSecond float64 `json:"inPerSecond" format:"double" example:"20"`
	// Over the last minute.
	OutPerSecond float64 `json:"outPerSecond" format:"double" example:"19"`
} //@name TopicSummary

// TopicSummaryList is a page of topics.
type TopicSummaryList struct {
	Topics []TopicSummary `json:"topics"`
	// How many match, on all pages.
	Total int `json:"total" example:"1"`
	Page
	Partial
} //@name TopicSummaryList

// GroupSummary is a group's row in a list. The figures mean what they do in its lag.
type GroupSummary struct {
	Name        string `json:"name" example:"billing"`
	Lag         int64  `json:"lag" format:"int64" example:"60"`
	InFlight    int64  `json:"inFlight" format:"int64" example:"8"`
	Retrying    int64  `json:"retrying" format:"int64" example:"2"`
	DeadLetters int64  `json:"deadLetters" format:"int64" example:"0"`
	OldestAgeMs int64  `json:"oldestAgeMs" format:"int64" example:"3100"`
	// Over the last minute.
	OutPerSecond float64 `json:"outPerSecond" format:"double" example:"19"`
} //@name GroupSummary

// GroupSummaryList is a page of groups.
type GroupSummaryList struct {
	Groups []GroupSummary `json:"groups"`
	// How many match, on all pages.
	Total int `json:"total" example:"1"`
	Page
	Partial
} //@name GroupSummaryList
