package settings

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/cometmq/cometmq/service/yamlerror"
)

// parseYAML reads a flat mapping. Values are taken as written, so 010 and no stay what they are.
func parseYAML(text string) ([]assignment, error) {
	var assignments []assignment
	decoder := yaml.NewDecoder(strings.NewReader(text))
	for {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return assignments, nil
		} else if err != nil {
			return nil, fmt.Errorf("is not valid YAML: %s", yamlerror.Explain(text, err))
		}
		if len(document.Content) == 0 || document.Content[0].Tag == "!!null" {
			continue
		}
		root := document.Content[0]
		if root.Kind != yaml.MappingNode {
			return nil, fmt.Errorf("line %d: expected key: value (a file of key=value lines must end in .conf or .properties)", root.Line)
		}
		for i := 0; i+1 < len(root.Content); i += 2 {
			key, node := root.Content[i], root.Content[i+1]
			e := lookup(key.Value)
			if e == nil && node.Kind == yaml.MappingNode && holdsSetting(node) {
				return nil, fmt.Errorf("line %d: settings go at the top level, not under %s", key.Line, printable(key.Value))
			}
			value, flat := yamlValue(node)
			if e != nil && !flat {
				return nil, fmt.Errorf("line %d: %s must be one value or a list of values", key.Line, key.Value)
			}
			if node.Tag == "!!null" {
				value = ""
			}
			assignments = append(assignments, assignment{key.Value, value, key.Line})
		}
	}
}

func holdsSetting(mapping *yaml.Node) bool {
	for i := 0; i < len(mapping.Content); i += 2 {
		if lookup(mapping.Content[i].Value) != nil {
			return true
		}
	}
	return false
}

// yamlValue spells a list as a,b and a mapping as k=a,l=b.
func yamlValue(node *yaml.Node) (text string, flat bool) {
	if node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	if node.Kind == yaml.ScalarNode {
		return node.Value, true
	}
	var joined strings.Builder
	for i, item := range node.Content {
		switch {
		case item.Kind != yaml.ScalarNode:
			return "", false
		case node.Kind == yaml.MappingNode && i%2 == 1:
			joined.WriteByte('=')
		case i > 0:
			joined.WriteByte(',')
		}
		joined.WriteString(item.Value)
	}
	return joined.String(), true
}
