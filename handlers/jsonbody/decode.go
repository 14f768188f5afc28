package jsonbody

import (
	"bytes"
	"encoding/json"
	"errors"
	"reflect"
	"unicode/utf8"

	"github.com/cometmq/cometmq/service/suggest"

	"github.com/cometmq/cometmq/openapi/wire"
)

// Decode reads UTF-8 text into what v points to and checks its validate tags. It refuses an
// unknown, wrongly cased or repeated field, and nesting deeper than maxDepth. Empty text is {}.
func Decode(text []byte, v any, maxDepth int) error {
	if len(bytes.TrimSpace(text)) > 0 {
		if err := checkDepth(text, maxDepth); err != nil {
			return err
		}
		err := json.Unmarshal(text, v)
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			return syntaxError(text, syntax)
		}
		// The walk knows the path to a bad value, which encoding/json tells only in part.
		check := walker{text: text, blame: err != nil}
		if located := check.value(reflect.TypeOf(v)); located != nil {
			return located
		}
		if err != nil {
			return wire.Invalid("the body cannot be read: %v", err)
		}
	}
	return validate(v)
}

func checkDepth(text []byte, maxDepth int) error {
	depth := 0
	for at := 0; at < len(text); at++ {
		switch text[at] {
		case '"':
			at = endOfString(text, at) - 1
		case '{', '[':
			if depth++; depth > maxDepth {
				return malformed("the JSON is nested more than %d deep at %s", maxDepth, suggest.Position(text, at))
			}
		case '}', ']':
			depth--
		}
	}
	return nil
}

// CheckValueCount refuses text with more than limit values. Decoded, each takes many times
// the two or three bytes that it may take in the text.
func CheckValueCount(text []byte, limit int) error {
	for at, values := 0, 1; at < len(text); at++ {
		switch text[at] {
		case '"':
			at = endOfString(text, at) - 1
		case ',':
			if values++; values > limit {
				return wire.CodeRequestTooLarge.Errorf("the body holds more than %d JSON values; send it in smaller requests", limit)
			}
		}
	}
	return nil
}

// endOfString returns the offset after the string that opens at start, or the end of the text.
func endOfString(text []byte, start int) int {
	for at := start + 1; ; at++ {
		next := bytes.IndexByte(text[at:], '"')
		if next < 0 {
			return len(text)
		}
		at += next
		escapes := 0
		for text[at-1-escapes] == '\\' {
			escapes++
		}
		if escapes%2 == 0 {
			return at + 1
		}
	}
}

func syntaxError(text []byte, err *json.SyntaxError) error {
	at := min(max(int(err.Offset)-1, 0), len(text)-1)
	found, _ := utf8.DecodeRune(text[at:])
	before := bytes.TrimSpace(text[:at])
	hint := ""
	switch {
	case found == '\'' || bytes.HasSuffix(before, []byte("{")) && found != '{' && found < utf8.RuneSelf:
		hint = "; names and strings need double quotes, which a Windows shell strips unless they are escaped"
	case found == '“' || found == '”':
		hint = "; replace the curly quotes with straight ones"
	case (found == '}' || found == ']') && bytes.HasSuffix(before, []byte(",")):
		hint = "; remove the comma before it"
	case found == '/' || found == '#':
		hint = "; JSON has no comments"
	}
	return malformed("the body is not valid JSON: %v at %s%s", err, suggest.Position(text, at), hint)
}
