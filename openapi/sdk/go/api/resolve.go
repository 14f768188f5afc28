package api

import (
	"fmt"
	"net/url"
	"strings"
)

// resolve gives an operation's URL. A URL drops an empty or dotted segment, which would turn the call
// into another route's: deleting a group's subscription to ".." would delete the group.
func resolve(server *url.URL, path string) (*url.URL, error) {
	for segment := range strings.SplitSeq(strings.TrimPrefix(path, "./"), "/") {
		if segment == "" || segment == "." || segment == ".." {
			return nil, fmt.Errorf("%q cannot be a name or an id", segment)
		}
	}
	return server.Parse(path)
}
