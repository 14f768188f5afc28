package wire

// FilterCheckRequest is a filter to compile: a tag list or an SQL92 condition.
type FilterCheckRequest struct {
	// A tag filter, such as "a || b".
	Tag string `json:"tag,omitempty"`
	SQL string `json:"sql,omitempty" example:"amount > 100 AND TAGS = 'paid'"`
} //@name FilterCheckRequest

// FilterCheckResult says that a filter compiles. One that does not is a 400.
type FilterCheckResult struct {
	Valid bool `json:"valid" example:"true"`
} //@name FilterCheckResult
