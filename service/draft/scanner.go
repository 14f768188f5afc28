package draft

import (
	"fmt"
	"unicode/utf8"

	"github.com/cometmq/cometmq/service/suggest"

	"github.com/cometmq/cometmq/openapi/wire"
)

// scanner checks JSON as it passes over it. It accepts what encoding/json does, less invalid
// UTF-8, which would spoil every reply that held the body. The first fault ends the scan.
type scanner struct {
	data []byte
	at   int
	err  *wire.Error
}

func (s *scanner) fail(err *wire.Error) {
	if s.err == nil {
		s.err = err
	}
	s.at = len(s.data)
}

func (s *scanner) expected(what string) {
	if s.err != nil {
		return
	}
	found := "the end of the request"
	if s.at < len(s.data) {
		r, _ := utf8.DecodeRune(s.data[s.at:])
		found = fmt.Sprintf("%q", r)
	}
	s.fail(wire.CodeMalformedRequest.Errorf("the request is not valid JSON: expected %s but found %s at %s", what, found, suggest.Position(s.data, min(s.at, len(s.data)))))
}

// peek skips white space and returns the next byte, or 0 at the end.
func (s *scanner) peek() (c byte) {
	s.at, c = nextToken(s.data, s.at)
	return c
}

func (s *scanner) atEnd() bool { return s.peek() == 0 && s.at == len(s.data) }

func (s *scanner) take(c byte) bool {
	if s.peek() != c {
		return false
	}
	s.at++
	return true
}

// more takes what follows an item: a comma, or else the closing bracket.
func (s *scanner) more(closing byte) bool {
	if s.take(',') {
		return true
	}
	if !s.take(closing) {
		s.expected(fmt.Sprintf("',' or '%c'", closing))
	}
	return false
}

// name takes a member's name and its colon.
func (s *scanner) name() (raw []byte, escaped bool) {
	if s.peek() != '"' {
		s.expected("a name in double quotes")
		return nil, false
	}
	raw, escaped = s.quoted()
	if !s.take(':') {
		s.expected("':'")
	}
	return raw, escaped
}

// value passes over any value that nests at most limit deep. Most of a send's time is spent here,
// so it keeps its place in a local variable and leaves only what is rare to the other methods.
func (s *scanner) value(limit int) {
	data, at := s.data, s.at
	// closers has the bracket that closes each open array and object.
	closers := make([]byte, 0, 32)
	for isName := false; ; {
		var c byte
		switch at, c = nextToken(data, at); {
		case c == '"':
			if end := shortString(data, at); end > 0 {
				at = end
			} else {
				s.at = at
				s.quoted()
				at = s.at
			}
		case isName:
			s.expectedAt(at, "a name in double quotes")
			return
		case c == '{' || c == '[':
			if len(closers) == limit {
				s.fail(illegal("the JSON nests more than %d deep (maxJsonDepth)", limit))
				return
			}
			var first byte
			if at, first = nextToken(data, at+1); first != c+2 {
				closers, isName = append(closers, c+2), c == '{'
				continue
			}
			at++
		default:
			s.at = at
			s.scalar(c)
			at = s.at
		}
		if isName {
			if at, c = nextToken(data, at); c != ':' {
				s.expectedAt(at, "':'")
				return
			}
			at, isName = at+1, false
			continue
		}
		for ; ; closers = closers[:len(closers)-1] {
			if len(closers) == 0 {
				s.at = at
				return
			}
			closer := closers[len(closers)-1]
			if at, c = nextToken(data, at); c != ',' && c != closer {
				s.expectedAt(at, fmt.Sprintf("',' or '%c'", closer))
				return
			}
			if at++; c == ',' {
				isName = closer == '}'
				break
			}
		}
	}
}

func (s *scanner) expectedAt(at int, what string) {
	s.at = at
	s.expected(what)
}

// nextToken skips white space and returns the next byte and its place, or 0 at the end.
func nextToken(data []byte, at int) (int, byte) {
	for ; at < len(data); at++ {
		if c := data[at]; c > ' ' || c != ' ' && c != '\n' && c != '\r' && c != '\t' {
			return at, c
		}
	}
	return at, 0
}

func (s *scanner) scalar(first byte) {
	switch first {
	case 't':
		s.literal("true")
	case 'f':
		s.literal("false")
	case 'n':
		s.literal("null")
	default:
		s.number()
	}
}

func (s *scanner) literal(word string) {
	if end := s.at + len(word); end <= len(s.data) && string(s.data[s.at:end]) == word {
		s.at = end
	} else {
		s.expected("a value")
	}
}

func (s *scanner) number() {
	s.skipOne('-', '-')
	if !s.skipOne('0', '0') && !s.digits() {
		s.expected("a value")
		return
	}
	if s.skipOne('.', '.') && !s.digits() {
		s.expected("a digit")
	}
	if s.skipOne('e', 'E') {
		if s.skipOne('+', '-'); !s.digits() {
			s.expected("a digit")
		}
	}
}

func (s *scanner) skipOne(a, b byte) bool {
	if s.at == len(s.data) || s.data[s.at] != a && s.data[s.at] != b {
		return false
	}
	s.at++
	return true
}

func (s *scanner) digits() bool {
	start, end := s.at, s.at
	for end < len(s.data) && s.data[end]-'0' < 10 {
		end++
	}
	s.at = end
	return end > start
}
