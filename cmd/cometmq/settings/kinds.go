package settings

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	kindBool   = "boolean"
	kindInt    = "integer"
	kindBytes  = "bytes"
	kindMillis = "milliseconds"
	kindHours  = "hours"
	kindEnum   = "enum"
	kindText   = "text"
	kindList   = "list"
)

// Units for defaults and bounds.
const (
	KiB = 1 << 10
	MiB = 1 << 20
	GiB = 1 << 30
	TiB = 1 << 40

	Day = 24 * time.Hour
)

// Bool declares a switch.
func (a Area) Bool(d Def, fallback bool) Setting[bool] {
	const accepts = "true or false"
	parse := func(text string) (bool, error) {
		switch strings.ToLower(text) {
		case "true", "yes", "on", "1":
			return true, nil
		case "false", "no", "off", "0":
			return false, nil
		}
		return false, wants(accepts)
	}
	return declare(a, d, kindBool, fallback, accepts, parse, strconv.FormatBool)
}

// Int declares a whole number from least to most.
func (a Area) Int(d Def, fallback, least, most int) Setting[int] {
	accepts := fmt.Sprintf("%d to %d", least, most)
	parse := func(text string) (int, error) {
		n, err := strconv.Atoi(text)
		if err != nil || n < least || n > most {
			return 0, wants("a whole number from " + accepts)
		}
		return n, nil
	}
	return declare(a, d, kindInt, fallback, accepts, parse, strconv.Itoa)
}

// Bytes declares a size, written as a number of bytes or with a unit, as in 4MiB.
func (a Area) Bytes(d Def, fallback, least, most int64) Setting[int64] {
	accepts := formatBytes(least) + " to " + formatBytes(most)
	parse := func(text string) (int64, error) {
		n, ok := parseBytes(text)
		if !ok || n < least || n > most {
			return 0, wants("a size from " + accepts + ", in bytes or with the unit KiB, MiB, GiB or TiB")
		}
		return n, nil
	}
	return declare(a, d, kindBytes, fallback, accepts, parse, formatBytes)
}

// Millis declares a duration, written as a number of milliseconds or with a unit, as in 30s.
func (a Area) Millis(d Def, fallback, least, most time.Duration) Setting[time.Duration] {
	return a.duration(d, kindMillis, time.Millisecond, fallback, least, most)
}

// Hours declares a duration whose bare number counts hours. Units work too, as in 90m.
func (a Area) Hours(d Def, fallback, least, most time.Duration) Setting[time.Duration] {
	return a.duration(d, kindHours, time.Hour, fallback, least, most)
}

func (a Area) duration(d Def, kind string, unit, fallback, least, most time.Duration) Setting[time.Duration] {
	accepts := SpellDuration(least) + " to " + SpellDuration(most)
	parse := func(text string) (time.Duration, error) {
		span, ok := parseDuration(text, unit)
		if !ok || span < least || span > most {
			return 0, wants("a duration from " + accepts + ", in " + kind + " or with the unit ms, s, m, h or d")
		}
		return span, nil
	}
	format := func(span time.Duration) string {
		if span%unit == 0 {
			return strconv.FormatInt(int64(span/unit), 10)
		}
		return SpellDuration(span)
	}
	return declare(a, d, kind, fallback, accepts, parse, format)
}

// Enum declares one word out of choices, in any letter case. The first choice is the default.
func (a Area) Enum(d Def, choices ...string) Setting[string] {
	accepts := strings.Join(choices, ", ")
	parse := func(text string) (string, error) {
		i := slices.IndexFunc(choices, func(choice string) bool { return strings.EqualFold(choice, text) })
		if i < 0 {
			return "", wants("one of " + accepts)
		}
		return choices[i], nil
	}
	return declare(a, d, kindEnum, choices[0], accepts, parse, same)
}

// Text declares free text. Each of rules may refuse a value that is not empty.
func (a Area) Text(d Def, fallback string, rules ...func(string) error) Setting[string] {
	parse := func(text string) (string, error) {
		if text == "" {
			if fallback != "" {
				return "", errors.New("give it a value, or leave it out")
			}
			return "", nil
		}
		return text, obey(rules, text)
	}
	return declare(a, d, kindText, fallback, "", parse, same)
}

// List declares items separated by commas or semicolons, none by default. Each of rules may refuse an item.
func (a Area) List(d Def, rules ...func(string) error) Setting[[]string] {
	parse := func(text string) ([]string, error) {
		items := splitList(text)
		for _, item := range items {
			if err := obey(rules, item); err != nil {
				return nil, err
			}
		}
		return items, nil
	}
	return declare(a, d, kindList, nil, "", parse, joinList)
}

func obey(rules []func(string) error, text string) error {
	for _, rule := range rules {
		if err := rule(text); err != nil {
			return err
		}
	}
	return nil
}

func wants(what string) error { return errors.New("it must be " + what) }

func same(text string) string { return text }

func joinList(items []string) string { return strings.Join(items, ",") }

func splitList(text string) []string {
	var items []string
	for _, item := range strings.FieldsFunc(text, func(r rune) bool { return r == ',' || r == ';' }) {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}

type unit struct {
	name string
	size int64
}

var (
	byteUnits = []unit{{"TiB", TiB}, {"GiB", GiB}, {"MiB", MiB}, {"KiB", KiB}}
	timeUnits = []unit{
		{"d", int64(Day)}, {"h", int64(time.Hour)}, {"m", int64(time.Minute)},
		{"s", int64(time.Second)}, {"ms", int64(time.Millisecond)},
	}
)

// parseBytes leaves out KB and MB, which mean two things each.
func parseBytes(text string) (int64, bool) { return parseScaled(text, 1, byteUnits) }

func formatBytes(n int64) string { return formatScaled(n, byteUnits) }

func parseDuration(text string, bare time.Duration) (time.Duration, bool) {
	if n, ok := parseScaled(text, int64(bare), timeUnits); ok {
		return time.Duration(n), true
	}
	span, err := time.ParseDuration(text)
	return span, err == nil && span%time.Millisecond == 0
}

// ParseDuration reads a duration of zero or more with its unit, as a setting may be written.
func ParseDuration(text string) (time.Duration, bool) {
	span, ok := parseDuration(text, time.Millisecond)
	return span, ok && (span == 0 || span > 0 && strings.TrimLeft(text, "0123456789") != "")
}

// SpellDuration writes a duration as ParseDuration reads it, in the largest unit that fits.
func SpellDuration(span time.Duration) string { return formatScaled(int64(span), timeUnits) }

// parseScaled reads digits and an optional unit.
func parseScaled(text string, bare int64, units []unit) (int64, bool) {
	suffix := strings.TrimLeft(text, "0123456789")
	n, err := strconv.ParseInt(strings.TrimSuffix(text, suffix), 10, 64)
	size := bare
	if suffix = strings.TrimSpace(suffix); suffix != "" {
		i := slices.IndexFunc(units, func(u unit) bool { return strings.EqualFold(u.name, suffix) })
		if i < 0 {
			return 0, false
		}
		size = units[i].size
	}
	if err != nil || n > math.MaxInt64/size {
		return 0, false
	}
	return n * size, true
}

// formatScaled uses the largest unit that divides n.
func formatScaled(n int64, units []unit) string {
	for _, u := range units {
		if n != 0 && n%u.size == 0 {
			return strconv.FormatInt(n/u.size, 10) + u.name
		}
	}
	return strconv.FormatInt(n, 10)
}
