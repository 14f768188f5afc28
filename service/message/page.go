package message

import "github.com/cometmq/cometmq/openapi/wire"

// Page builds the JSON of a wire.MessageList, or of a list like it.
type Page struct {
	// Max and MaxBytes bound the page. The first message always fits.
	Max, MaxBytes int
	Format        Format

	json  []byte
	count int
}

// Add appends a message with further members, each after a comma, and reports whether it fitted.
func (p *Page) Add(v *View, at *Place, members []byte) bool {
	if p.count >= p.Max {
		return false
	}
	before := len(p.json)
	if p.count == 0 {
		p.json = append(p.json, `{"messages":[`...)
	} else {
		p.json = append(p.json, ',')
	}
	p.json = append(append(v.AppendOpenJSON(p.json, at, p.Format), members...), '}')
	if p.count > 0 && len(p.json) > p.MaxBytes {
		p.json, p.Max = p.json[:before], p.count
		return false
	}
	p.count++
	return true
}

// Len counts the messages added.
func (p *Page) Len() int { return p.count }

// Close returns the JSON. next is the position from which the list goes on, or empty at its end.
func (p *Page) Close(next []byte) []byte {
	if p.count == 0 {
		p.json = append(p.json, `{"messages":[`...)
	}
	p.json = append(p.json, ']')
	if len(next) > 0 {
		p.json = AppendString(append(p.json, `,"nextCursor":`...), wire.EncodeCursor(string(next)))
	}
	return append(p.json, '}')
}

// CursorPosition undoes Close's cursor, whose position has size bytes. No cursor gives nil.
func CursorPosition(cursor string, size int) ([]byte, error) {
	position, err := wire.DecodeCursor(cursor)
	switch {
	case err != nil || cursor == "":
		return nil, err
	case len(position) != size:
		return nil, wire.Invalid("cursor %.60q is not from this list; pass the nextCursor of the previous page unchanged", cursor)
	}
	return []byte(position), nil
}
