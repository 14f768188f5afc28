package handlers

import (
	"slices"

	"github.com/cometmq/cometmq/handlers/frame"
	"github.com/cometmq/cometmq/openapi/wire"
	"github.com/cometmq/cometmq/service/catalog"
)

// pageByName cuts the requested page from a list that is sorted by name.
func pageByName[T any](c *frame.Call, sorted []T, name func(T) string) ([]T, wire.Page, error) {
	request := c.Query.Page()
	if err := c.Query.Err(); err != nil {
		return nil, wire.Page{}, err
	}
	after, err := wire.DecodeCursor(request.Cursor)
	if err != nil {
		return nil, wire.Page{}, err
	}
	sorted = slices.DeleteFunc(sorted, func(item T) bool { return name(item) <= after })
	if len(sorted) <= request.Max {
		return sorted, wire.Page{}, nil
	}
	return sorted[:request.Max], wire.Page{NextCursor: wire.EncodeCursor(name(sorted[request.Max-1]))}, nil
}

var catalogListQuery = []string{"search", "max", "cursor"}

func catalogQuery(c *frame.Call, visible func(name string) bool) (catalog.Query, error) {
	q := catalog.Query{PageRequest: c.Query.Page(), Search: c.Query.String("search"), Visible: visible}
	return q, c.Query.Err()
}
