package cli

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"
	"unicode"
	"unicode/utf8"
)

// note goes to standard error, apart from what a script reads.
func (r *run) note(format string, args ...any) {
	_, _ = fmt.Fprintln(r.errOut, printable(fmt.Sprintf(format, args...)))
}

// printJSON prints one line.
func (r *run) printJSON(v any) error {
	encoder := json.NewEncoder(r.out)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(v)
}

// say prints a sentence for people, or v under --json.
func (r *run) say(v any, format string, args ...any) error {
	if r.asJSON {
		return r.printJSON(v)
	}
	_, err := fmt.Fprintln(r.out, printable(fmt.Sprintf(format, args...)))
	return err
}

type row []any

// printTable prints rows under a heading, whose columns are parted by commas.
func (r *run) printTable(heading string, rows []row) error {
	w := tabwriter.NewWriter(r.out, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(w, strings.ReplaceAll(heading, ",", "\t"))
	for _, cells := range rows {
		texts := make([]string, len(cells))
		for i, value := range cells {
			if texts[i] = printable(cell(value)); texts[i] == "" {
				texts[i] = "-"
			}
		}
		_, _ = fmt.Fprintln(w, strings.Join(texts, "\t"))
	}
	return w.Flush()
}

// printList prints a table, or under --json an object with the list as field.
func printList[T any](r *run, field string, items []answer[T], heading string, cells func(T) row) error {
	if r.asJSON {
		return r.printJSON(map[string]any{field: items})
	}
	rows := make([]row, len(items))
	for i, item := range items {
		rows[i] = cells(item.value)
	}
	return r.printTable(heading, rows)
}

// printOne prints a table of one row, or under --json the answer.
func printOne[T any](r *run, item answer[T], heading string, cells func(T) row) error {
	if r.asJSON {
		return r.printJSON(item)
	}
	return r.printTable(heading, []row{cells(item.value)})
}

func cell(value any) string {
	switch v := value.(type) {
	case *string:
		return valueOf(v)
	case []string:
		return strings.Join(v, ",")
	case bool:
		if v {
			return "yes"
		}
		return "no"
	case time.Time:
		return v.Local().Format("2006-01-02 15:04:05")
	}
	return fmt.Sprint(value)
}

func valueOf[T any](pointer *T) (value T) {
	if pointer != nil {
		value = *pointer
	}
	return value
}

// printable escapes what could move a terminal's cursor or break a table's row.
func printable(text string) string {
	var b strings.Builder
	for len(text) > 0 {
		c, size := utf8.DecodeRuneInString(text)
		if unicode.IsControl(c) || unicode.Is(unicode.Bidi_Control, c) || c == utf8.RuneError && size == 1 {
			b.WriteString(strings.Trim(strconv.QuoteToASCII(text[:size]), `"`))
		} else {
			b.WriteString(text[:size])
		}
		text = text[size:]
	}
	return b.String()
}

// counted gives "1 topic" or "2 topics".
func counted[N int | int64](count N, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return fmt.Sprint(count, " ", noun)
}
