package wire

// KVValue is the value to keep under a key.
type KVValue struct {
	Value *string `json:"value" validate:"required" example:"broker-a:8;broker-b:8"`
} //@name KVValue

// KVEntry is a key and its value.
type KVEntry struct {
	Key   string `json:"key" example:"orders"`
	Value string `json:"value" example:"broker-a:8;broker-b:8"`
} //@name KVEntry

// KVList is a namespace's entries, by key.
type KVList struct {
	Entries []KVEntry `json:"entries"`
	Page
} //@name KVList
