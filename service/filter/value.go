package filter

import (
	"cmp"
	"math/big"
	"strconv"
	"strings"
)

// truth is SQL's three-valued logic, ordered so that AND is min and OR is max.
type truth int8

const (
	no truth = iota - 1
	unknown
	yes
)

func truthOf(b bool) truth {
	if b {
		return yes
	}
	return no
}

func (t truth) not() truth { return -t }

// number is exact over all of int64, and a float beyond.
type number struct {
	isWhole bool
	whole   int64
	float   float64
}

// parseNumber takes decimal notation only: "NaN", "Inf" and "0x10" are no numbers.
func parseNumber(text string) (number, bool) {
	if strings.Trim(text, "0123456789+-.eE") != "" || strings.ContainsAny(text, "xX_") {
		return number{}, false
	}
	if !strings.ContainsAny(text, ".eE") {
		if whole, err := strconv.ParseInt(text, 10, 64); err == nil {
			return number{isWhole: true, whole: whole}, true
		}
	}
	float, err := strconv.ParseFloat(text, 64)
	return number{float: float}, err == nil
}

func (n number) negated() number {
	if n.isWhole && n.whole != 0 && n.whole == -n.whole {
		return number{float: -float64(n.whole)}
	}
	return number{isWhole: n.isWhole, whole: -n.whole, float: -n.float}
}

func (n number) compare(other number) int {
	switch {
	case n.isWhole && other.isWhole:
		return cmp.Compare(n.whole, other.whole)
	case !n.isWhole && !other.isWhole:
		return cmp.Compare(n.float, other.float)
	case !n.isWhole:
		return -other.compare(n)
	case -1<<53 <= n.whole && n.whole <= 1<<53:
		return cmp.Compare(float64(n.whole), other.float)
	}
	return new(big.Float).SetInt64(n.whole).Cmp(big.NewFloat(other.float))
}

type (
	condition func(Message) truth
	// A source gives false when the value is missing, or is not of its type.
	textSource   func(Message) (string, bool)
	numberSource func(Message) (number, bool)
)

func property(name string) textSource {
	if name == "TAGS" {
		return func(m Message) (string, bool) { tag := m.Tag(); return tag, tag != "" }
	}
	return func(m Message) (string, bool) { return m.Property(name) }
}

func (source textSource) asNumber() numberSource {
	return func(m Message) (number, bool) {
		if text, ok := source(m); ok {
			return parseNumber(text)
		}
		return number{}, false
	}
}

// test is unknown for a missing text.
func (source textSource) test(holds func(string) bool) condition {
	return func(m Message) truth {
		if text, ok := source(m); ok {
			return truthOf(holds(text))
		}
		return unknown
	}
}

func (c condition) not() condition { return func(m Message) truth { return c(m).not() } }

func allOf(terms ...condition) condition {
	return func(m Message) truth {
		result := yes
		for _, term := range terms {
			if result = min(result, term(m)); result == no {
				break
			}
		}
		return result
	}
}

func anyOf(terms ...condition) condition {
	return func(m Message) truth {
		result := no
		for _, term := range terms {
			if result = max(result, term(m)); result == yes {
				break
			}
		}
		return result
	}
}

// relate is unknown when either side is.
func relate[T any, S ~func(Message) (T, bool)](left, right S, holds func(a, b T) bool) condition {
	return func(m Message) truth {
		a, hasLeft := left(m)
		b, hasRight := right(m)
		if !hasLeft || !hasRight {
			return unknown
		}
		return truthOf(holds(a, b))
	}
}
