// Package jsonbody reads request bodies strictly, and says in plain words what is wrong with one.
package jsonbody

import (
	"bytes"
	"encoding/binary"
	"mime"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/cometmq/cometmq/service/suggest"

	"golang.org/x/text/encoding/charmap"

	"github.com/cometmq/cometmq/openapi/wire"
)

// ToUTF8 returns JSON text as valid UTF-8 without a byte order mark, as a part of data where it
// already is. UTF-16 and UTF-32 are known by their mark or their zero bytes. The charset of
// contentType counts only for text that is not valid UTF-8, since many clients declare
// ISO-8859-1 whatever they send.
func ToUTF8(data []byte, contentType string) ([]byte, error) {
	switch {
	case len(data) < 2:
	case hasPrefix(data, "\xef\xbb\xbf"):
		data = data[3:]
	case hasPrefix(data, "\x1f\x8b"):
		return nil, malformed("the body is gzip data; send it with the header Content-Encoding: gzip")
	case hasPrefix(data, "\xff\xfe\x00\x00"), len(data) >= 4 && hasPrefix(data[1:], "\x00\x00\x00"):
		return fromUTF32(data, binary.LittleEndian)
	case hasPrefix(data, "\x00\x00"):
		return fromUTF32(data, binary.BigEndian)
	case hasPrefix(data, "\xff\xfe"), data[1] == 0:
		return fromUTF16(data, binary.LittleEndian)
	case hasPrefix(data, "\xfe\xff"), data[0] == 0:
		return fromUTF16(data, binary.BigEndian)
	}
	if utf8.Valid(data) {
		return data, nil
	}
	_, parameters, _ := mime.ParseMediaType(contentType)
	switch strings.ToLower(parameters["charset"]) {
	case "iso-8859-1", "latin1", "windows-1252", "cp1252":
		return charmap.Windows1252.NewDecoder().Bytes(data)
	case "iso-8859-15":
		return charmap.ISO8859_15.NewDecoder().Bytes(data)
	}
	at := 0
	for {
		r, size := utf8.DecodeRune(data[at:])
		if r == utf8.RuneError && size == 1 {
			return nil, malformed("the body is not UTF-8: byte 0x%02x at %s; save it as UTF-8, or send it with charset=windows-1252 if that is what it is", data[at], suggest.Position(data, at))
		}
		at += size
	}
}

func hasPrefix(data []byte, prefix string) bool {
	return len(data) >= len(prefix) && string(data[:len(prefix)]) == prefix
}

func fromUTF16(data []byte, order binary.ByteOrder) ([]byte, error) {
	if len(data)%2 != 0 {
		return nil, malformed("the body starts like UTF-16 but has an odd number of bytes; send it as UTF-8, with curl use --data-binary")
	}
	text := make([]byte, 0, len(data)/2)
	for at := 0; at < len(data); at += 2 {
		r := rune(order.Uint16(data[at:]))
		if utf16.IsSurrogate(r) {
			var low rune
			if at += 2; at < len(data) {
				low = rune(order.Uint16(data[at:]))
			}
			if r = utf16.DecodeRune(r, low); r == utf8.RuneError {
				return nil, malformed("the body is UTF-16 with half a surrogate pair at byte %d", at-2)
			}
		}
		text = utf8.AppendRune(text, r)
	}
	return bytes.TrimPrefix(text, []byte("\ufeff")), nil
}

func fromUTF32(data []byte, order binary.ByteOrder) ([]byte, error) {
	text := make([]byte, 0, len(data)/4)
	for at := 0; at < len(data); at += 4 {
		if at+4 > len(data) || !utf8.ValidRune(rune(order.Uint32(data[at:]))) {
			return nil, malformed("the body starts like UTF-32 but is not valid at byte %d; send it as UTF-8", at)
		}
		text = utf8.AppendRune(text, rune(order.Uint32(data[at:])))
	}
	return bytes.TrimPrefix(text, []byte("\ufeff")), nil
}

func malformed(format string, args ...any) error {
	return wire.CodeMalformedRequest.Errorf(format, args...)
}
