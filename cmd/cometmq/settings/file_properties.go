package settings

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/magiconair/properties"
)

var (
	// A Windows path written with single backslashes, which Java's rules would swallow.
	windowsPath = regexp.MustCompile(`^([\w.]+)\s*[=:]\s*("?(?:[A-Za-z]:|\.{1,2})\\[^\\].*)$`)
	quoted      = regexp.MustCompile(`^(?:"([^"]*)"|'([^']*)')(?:\s+#.*)?$`)
	// Java drops a backslash that escapes nothing, which would change a path or a secret unnoticed.
	loneBackslash = regexp.MustCompile(`(?:^|[^\\])(?:\\\\)*\\(?:[^\PLu]|\d)`)
	endComment    = regexp.MustCompile(`(?:^|\s)#.*$`)
)

// parseProperties reads Java's format, one logical line at a time so that each has its number.
func parseProperties(text string) ([]assignment, error) {
	var assignments []assignment
	lines := strings.Split(text, "\n")
	for i := 0; i < len(lines); i++ {
		number, line := i+1, strings.TrimSpace(lines[i])
		if line == "" || line[0] == '#' || line[0] == '!' {
			continue
		}
		if match := windowsPath.FindStringSubmatch(line); match != nil {
			assignments = append(assignments, assignment{match[1], bareValue(match[1], match[2]), number})
			continue
		}
		var logical strings.Builder
		for ; continues(line) && i+1 < len(lines); line = strings.TrimSpace(lines[i]) {
			logical.WriteString(line[:len(line)-1])
			i++
		}
		logical.WriteString(line)
		loader := properties.Loader{Encoding: properties.UTF8, DisableExpansion: true}
		parsed, err := loader.LoadBytes([]byte(logical.String() + "\n"))
		if err != nil {
			// The library's message may quote the value.
			return nil, fmt.Errorf(`line %d: expected key=value, with each backslash written as \\`, number)
		}
		for key, value := range parsed.Map() {
			if lookup(key) != nil && loneBackslash.MatchString(bareValue(key, logical.String())) {
				return nil, fmt.Errorf(`line %d: %s has a lone backslash; write each as \\`, number, key)
			}
			assignments = append(assignments, assignment{key, bareValue(key, value), number})
		}
	}
	return assignments, nil
}

func continues(line string) bool {
	return (len(line)-len(strings.TrimRight(line, `\`)))%2 == 1
}

// bareValue drops quotes and a closing comment. A secret keeps its #, which may be part of it.
func bareValue(key, value string) string {
	if match := quoted.FindStringSubmatch(value); match != nil {
		return match[1] + match[2]
	}
	if e := lookup(key); e != nil && e.Secret {
		return value
	}
	return endComment.ReplaceAllString(value, "")
}
