package wire

// LockRequest asks for queue locks, or gives them up.
type LockRequest struct {
	ClientID string         `json:"clientId" validate:"required" example:"billing-1"`
	Queues   []MessageQueue `json:"queues" validate:"required,min=1,max=10000,dive"`
} //@name LockRequest

// LockResult lists the queues that were locked, or unlocked.
type LockResult struct {
	Queues []MessageQueue `json:"queues"`
	// When the locks lapse unless they are asked for again. Absent after an unlock.
	ExpiresAt Time `json:"expiresAt,omitempty"`
	Partial
} //@name LockResult
