package cli

import (
	"bufio"
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"

	"github.com/cometmq/cometmq/openapi/sdk/go/api"
)

// asUTF8 drops a byte order mark, and converts the UTF-16 that PowerShell writes. Other bytes pass unchanged.
func asUTF8(input io.Reader) io.Reader {
	buffered := bufio.NewReader(input)
	switch start, _ := buffered.Peek(2); string(start) {
	case "\xff\xfe", "\xfe\xff":
		return unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM).NewDecoder().Reader(buffered)
	case "\xef\xbb":
		if mark, _ := buffered.Peek(3); string(mark) == "\ufeff" {
			_, _ = buffered.Discard(3)
		}
	}
	return buffered
}

// bodyOf gives input the type that --as names. auto is the first of json, text and bytes that fits.
func bodyOf(input []byte, as string) (any, error) {
	isText := utf8.Valid(input)
	switch {
	case (as == "auto" || as == "json") && isText && json.Valid(input):
		return json.RawMessage(input), nil
	case as == "json":
		return nil, errors.New("it is not valid JSON")
	case as != "bytes" && isText:
		return string(input), nil
	case as == "text":
		return nil, errors.New("it is not valid UTF-8")
	}
	return input, nil
}

// startsLikeJSON matches an object or an array of them, also in single or curly quotes, and the
// first line of either when it is indented.
var startsLikeJSON = regexp.MustCompile(`^\s*(?:\[\s*)?\{\s*["'“”‘’]|^\s*[\[{][\s{]*$`)

// lineBody is bodyOf for a line or an argument. auto does not pass broken JSON off as text or bytes.
func lineBody(line []byte, as string) (any, error) {
	body, err := bodyOf(line, as)
	if _, isJSON := body.(json.RawMessage); isJSON || as != "auto" || !startsLikeJSON.Match(line) {
		return body, err
	}
	if !utf8.Valid(line) {
		return nil, errors.New("it looks like JSON and is not UTF-8; save it as UTF-8, or give --as bytes")
	}
	return nil, fmt.Errorf("it looks like JSON and is not valid (%w); mend it, give --as text, or give --file for one value over several lines",
		json.Unmarshal(line, new(any)))
}

// fileBody is bodyOf for a whole file. JSON is found behind a byte order mark; anything else keeps every byte.
func fileBody(content []byte, as string) (any, error) {
	if as == "auto" || as == "json" || as == "text" {
		if text, err := io.ReadAll(asUTF8(bytes.NewReader(content))); err == nil && (as == "text" || json.Valid(text)) {
			return bodyOf(text, as)
		}
	}
	return bodyOf(content, as)
}

// bodyLine is a body as one would pipe it: a string's text, other JSON on one line, or the bytes.
func bodyLine(m api.Message) []byte {
	if m.BodyBase64 != nil {
		data, _ := base64.StdEncoding.DecodeString(*m.BodyBase64) // The broker wrote it.
		return data
	}
	var text string
	if bytes.HasPrefix(m.Body, []byte(`"`)) && json.Unmarshal(m.Body, &text) == nil {
		return []byte(text)
	}
	var line bytes.Buffer
	_ = json.Compact(&line, m.Body)
	return line.Bytes()
}

// printMessages prints a line for each: the body, or under --json the whole message.
func (r *run) printMessages(messages []answer[api.Message]) error {
	buffered := *r
	out := bufio.NewWriter(r.out)
	buffered.out = out
	toTerminal := isTerminal(r.out)
	for _, m := range messages {
		// A failed write sticks, and Flush returns it.
		switch {
		case r.asJSON:
			_ = buffered.printJSON(m)
		case toTerminal:
			_, _ = fmt.Fprintln(out, printable(string(bodyLine(m.value))))
		default:
			_, _ = out.Write(append(bodyLine(m.value), '\n'))
		}
	}
	return out.Flush()
}
