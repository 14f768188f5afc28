// Package yamlerror explains why a YAML file that a person wrote cannot be read. It quotes no
// value, since one may be a secret.
package yamlerror

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"
)

// slips are what the decoder's messages do not name, and an editor may not show.
var slips = []struct {
	pattern *regexp.Regexp
	advice  string
}{
	{regexp.MustCompile(`(?m)^ *\t`), "is indented with a tab; use spaces"},
	{regexp.MustCompile(`(?m)(?:^[ -]*|:)\x{A0}`), "has a no-break space; use a plain one"},
	{regexp.MustCompile(`(?m)^[ \t]*//`), "has a // comment; use #"},
	{regexp.MustCompile("(?m)^```"), "is a Markdown fence; remove it"},
}

// Explain puts the decoder's error about text in plain words.
func Explain(text string, err error) string {
	if mismatch, ok := errors.AsType[*yaml.TypeError](err); ok {
		line, _, isShape := strings.Cut(mismatch.Errors[0], ": cannot unmarshal")
		if isShape {
			return "the value on " + line + " has the wrong type"
		}
		return line
	}
	// The decoder names an anchor, which is what an unquoted secret that starts with * looks like.
	if strings.Contains(err.Error(), "anchor") {
		return "a value that starts with * or & needs quotes"
	}
	explained := strings.TrimPrefix(err.Error(), "yaml: ")
	for _, slip := range slips {
		if at := slip.pattern.FindStringIndex(text); at != nil {
			explained += fmt.Sprintf(" (line %d %s)", 1+strings.Count(text[:at[0]], "\n"), slip.advice)
		}
	}
	return explained
}
