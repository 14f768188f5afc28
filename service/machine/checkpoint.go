package machine

import (
	"encoding/json"
	"fmt"
)

// ReadJSON decodes one of the files that Restore is given. A missing file gives the zero value.
func ReadJSON[T any](files map[string][]byte, name string) (T, error) {
	var state T
	data, found := files[name]
	if !found {
		return state, nil
	}
	if err := json.Unmarshal(data, &state); err != nil {
		return state, fmt.Errorf("reading %s: %w", name, err)
	}
	return state, nil
}
