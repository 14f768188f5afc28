package suggest

import (
	"bytes"
	"fmt"
	"unicode/utf8"
)

// Position names a byte of a text as an editor would.
func Position(text []byte, at int) string {
	lineStart := bytes.LastIndexByte(text[:at], '\n') + 1
	return fmt.Sprintf("line %d, column %d", bytes.Count(text[:at], []byte("\n"))+1, utf8.RuneCount(text[lineStart:at])+1)
}
