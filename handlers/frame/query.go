package frame

import (
	"math"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/cometmq/cometmq/openapi/wire"
	"github.com/cometmq/cometmq/service/suggest"
)

// DefaultPageSize is the max of a list that is asked for none.
const DefaultPageSize = 32

const maxQueryPairs = 4096

// Query holds a request's query parameters. An empty value counts as absent. The getters
// remember the first bad value: read all that you need, then check Err once.
type Query struct {
	pairs  []queryPair
	limits *Limits
	err    error
}

type queryPair struct {
	name, value string
	// bare is set for a name without an equals sign.
	bare bool
}

func (q *Query) parse(raw string, known []string) error {
	if raw == "" {
		return nil
	}
	count := strings.Count(raw, "&") + 1
	if count > maxQueryPairs {
		return wire.Invalid("the query has %d parameters; the limit is %d", count, maxQueryPairs)
	}
	q.pairs = make([]queryPair, 0, count)
	for part := range strings.SplitSeq(raw, "&") {
		if part == "" {
			continue
		}
		rawName, rawValue, assigned := strings.Cut(part, "=")
		name, err := url.QueryUnescape(rawName)
		if err != nil || !slices.Contains(known, name) {
			return unknownParameter(rawName, known)
		}
		value, err := url.QueryUnescape(rawValue)
		if err != nil {
			return wire.Invalid("query parameter %s has a %% that is not followed by two hex digits; write a per cent sign as %%25", name)
		}
		if !utf8.ValidString(value) {
			return wire.Invalid("query parameter %s is not UTF-8; percent-encode its UTF-8 bytes", name)
		}
		q.pairs = append(q.pairs, queryPair{name, value, !assigned})
	}
	return nil
}

func unknownParameter(name string, known []string) error {
	if len(known) == 0 {
		return wire.Invalid("unknown query parameter %.60q; this route takes none", name)
	}
	nearest, _ := suggest.Nearest(name, known)
	return wire.Invalid("unknown query parameter %.60q; the nearest is %q (known: %s)", name, nearest, strings.Join(known, ", "))
}

// Err returns the first bad value that a getter met.
func (q *Query) Err() error { return q.err }

func (q *Query) fail(format string, args ...any) {
	if q.err == nil {
		q.err = wire.Invalid("query parameter "+format, args...)
	}
}

// Has reports whether the parameter has a value.
func (q *Query) Has(name string) bool {
	return slices.ContainsFunc(q.pairs, func(p queryPair) bool { return p.name == name && p.value != "" })
}

// Values returns all the parameters, for passing them on.
func (q *Query) Values() url.Values {
	values := make(url.Values, len(q.pairs))
	for _, pair := range q.pairs {
		values.Add(pair.name, pair.value)
	}
	return values
}

// String returns a parameter that may be given once, or "".
func (q *Query) String(name string) string {
	found := ""
	for _, pair := range q.pairs {
		if pair.name != name || pair.value == "" {
			continue
		}
		if found != "" && found != pair.value {
			q.fail("%s is given more than once, with different values; give it once", name)
		}
		found = pair.value
	}
	return found
}

// Strings returns each value of a parameter that may repeat.
func (q *Query) Strings(name string) []string {
	var values []string
	for _, pair := range q.pairs {
		if pair.name == name && pair.value != "" {
			values = append(values, pair.value)
		}
	}
	return values
}

// Required is String for a parameter that must be given.
func (q *Query) Required(name string) string {
	value := q.String(name)
	if value == "" {
		q.fail("%s is required", name)
	}
	return value
}

// OneOf returns a parameter that must be one of the choices, or "" if it is absent.
func (q *Query) OneOf(name string, choices ...string) string {
	value := q.String(name)
	if value != "" && !slices.Contains(choices, value) {
		q.fail("%s must be one of %s, not %.60q", name, strings.Join(choices, ", "), value)
		return ""
	}
	return value
}

// Int64 returns a whole number from lowest to highest, or absent if there is none.
func (q *Query) Int64(name string, absent, lowest, highest int64) int64 {
	text := q.String(name)
	if text == "" {
		return absent
	}
	number, err := strconv.ParseInt(strings.TrimSpace(text), 10, 64)
	switch {
	case err == nil && lowest <= number && number <= highest:
		return number
	case highest == math.MaxInt64:
		q.fail("%s must be a whole number from %d, not %.40q", name, lowest, text)
	default:
		q.fail("%s must be a whole number from %d to %d, not %.40q", name, lowest, highest, text)
	}
	return absent
}

// Int is Int64 for an int.
func (q *Query) Int(name string, absent, lowest, highest int) int {
	return int(q.Int64(name, int64(absent), int64(lowest), int64(highest)))
}

// Bool returns true or false, and false if the parameter is absent.
func (q *Query) Bool(name string) bool {
	if slices.Contains(q.pairs, queryPair{name: name, bare: true}) {
		// Guessing would be costly either way, with names like dryRun and force.
		q.fail("%s needs a value; write %[1]s=true or %[1]s=false", name)
	}
	text := q.String(name)
	if text == "" {
		return false
	}
	value, err := strconv.ParseBool(text)
	if err != nil {
		q.fail("%s must be true or false, not %.40q", name, text)
	}
	return value
}

// Time returns a time, or zero if the parameter is absent.
func (q *Query) Time(name string) wire.Time {
	text := q.String(name)
	if text == "" {
		return 0
	}
	parsed, err := wire.ParseTime(text)
	if err != nil {
		q.fail("%s: %v", name, err)
	}
	return parsed
}

// Max returns max, or absent if there is none.
func (q *Query) Max(absent int) int {
	return q.Int("max", min(absent, q.limits.PageSize), 1, q.limits.PageSize)
}

// Page returns max and cursor.
func (q *Query) Page() wire.PageRequest {
	return wire.PageRequest{Max: q.Max(DefaultPageSize), Cursor: q.String("cursor")}
}

// WaitMs returns waitMs, 0 by default.
func (q *Query) WaitMs() int64 { return q.Int64("waitMs", 0, 0, int64(q.limits.WaitMs)) }
