package draft

import (
	"encoding/binary"
	"math/bits"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/cometmq/cometmq/service/suggest"

	"github.com/cometmq/cometmq/openapi/wire"
)

const (
	ones     = 0x0101010101010101
	highBits = 0x8080808080808080
)

// special sets the high bit of the first byte of a word that is a quote, a backslash, a control
// character or not ASCII. Bits after that one mean nothing.
func special(word uint64) uint64 {
	// Flipping bit 1 makes the quote a space, and keeps the control characters below it.
	return (((word ^ ones*0x02) - ones*0x21) | ((word ^ ones*'\\') - ones) | word) & highBits
}

// plainRun counts the bytes at the start of data that stand for themselves in a string.
func plainRun(data []byte) int {
	rest := data
	for len(rest) >= 8 {
		if found := special(binary.LittleEndian.Uint64(rest)); found != 0 {
			return len(data) - len(rest) + bits.TrailingZeros64(found)/8
		}
		rest = rest[8:]
		for len(rest) >= 32 && special(binary.LittleEndian.Uint64(rest))|special(binary.LittleEndian.Uint64(rest[8:]))|
			special(binary.LittleEndian.Uint64(rest[16:]))|special(binary.LittleEndian.Uint64(rest[24:])) == 0 {
			rest = rest[32:]
		}
	}
	for len(rest) > 0 && rest[0] >= ' ' && rest[0] < utf8.RuneSelf && rest[0] != '"' && rest[0] != '\\' {
		rest = rest[1:]
	}
	return len(data) - len(rest)
}

// shortString gives the end of the string that opens at a place, if it is plain and short, or else 0.
func shortString(data []byte, at int) int {
	for end := at + 1; end < at+32 && end+8 <= len(data); end += 8 {
		if found := special(binary.LittleEndian.Uint64(data[end:])); found != 0 {
			if end += bits.TrailingZeros64(found) / 8; data[end] == '"' {
				return end + 1
			}
			break
		}
	}
	return 0
}

// quoted takes the string at whose quote the scanner stands, and returns what is between the quotes.
func (s *scanner) quoted() (raw []byte, escaped bool) {
	start := s.at + 1
	for s.at = start; s.err == nil; {
		if s.at += plainRun(s.data[s.at:]); s.at == len(s.data) {
			s.expected(`a closing '"'`)
			break
		}
		switch c := s.data[s.at]; {
		case c == '"':
			s.at++
			return s.data[start : s.at-1 : s.at-1], escaped
		case c == '\\':
			s.escape()
			escaped = true
		case c < ' ':
			s.expected(`an escape such as \n`)
		default:
			s.multiByte()
		}
	}
	return nil, false
}

func (s *scanner) multiByte() {
	for s.at < len(s.data) && s.data[s.at] >= utf8.RuneSelf {
		_, size := utf8.DecodeRune(s.data[s.at:])
		if size == 1 {
			s.fail(wire.CodeMalformedRequest.Errorf("the request is not valid UTF-8 at %s; save it as UTF-8, or send bytes as bodyBase64", suggest.Position(s.data, s.at)))
			return
		}
		s.at += size
	}
}

var unescaped = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

func (s *scanner) escape() {
	switch {
	case s.at+1 < len(s.data) && unescaped[s.data[s.at+1]] != 0:
		s.at += 2
	case codeUnit(s.data[s.at:]) >= 0:
		s.at += len(`\u0000`)
	default:
		s.at++
		s.expected(`an escape such as \\, \n or \u00e9`)
	}
}

// codeUnit reads a \u escape, or gives -1.
func codeUnit(data []byte) (r rune) {
	if len(data) < 6 || data[0] != '\\' || data[1] != 'u' {
		return -1
	}
	for _, c := range data[2:6] {
		switch lower := c | 0x20; {
		case c-'0' < 10:
			r = r<<4 | rune(c-'0')
		case lower-'a' < 6:
			r = r<<4 | rune(lower-'a'+10)
		default:
			return -1
		}
	}
	return r
}

// appendUnescaped appends the text of what quoted returned. Half a surrogate pair becomes U+FFFD.
func appendUnescaped(dst, raw []byte) []byte {
	for len(raw) > 0 {
		switch {
		case raw[0] != '\\':
			dst, raw = append(dst, raw[0]), raw[1:]
		case raw[1] != 'u':
			dst, raw = append(dst, unescaped[raw[1]]), raw[2:]
		default:
			r := codeUnit(raw)
			if raw = raw[6:]; utf16.IsSurrogate(r) {
				if r = utf16.DecodeRune(r, codeUnit(raw)); r != utf8.RuneError {
					raw = raw[6:]
				}
			}
			dst = utf8.AppendRune(dst, r)
		}
	}
	return dst
}
