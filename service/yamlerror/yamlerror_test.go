package yamlerror

import (
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

func TestTheCauseIsNamedAndNoValueIsQuoted(t *testing.T) {
	for text, want := range map[string]string{
		"a:\n\t- hunter2":             "line 2 is indented with a tab",
		"a: 1\nb:\u00a0hunter2\nc: 1": "line 2 has a no-break space",
		"{\n// hunter2\n\"a\": 1}":    "line 2 has a // comment",
		"```yaml\na: hunter2\n```":    "line 1 is a Markdown fence",
		"a: *hunter2":                 "needs quotes",
		"a: hunter2":                  "the value on line 1 has the wrong type",
	} {
		err := yaml.Unmarshal([]byte(text), new(map[string]int))
		if err == nil {
			t.Fatalf("%q was read", text)
		}
		if got := Explain(text, err); !strings.Contains(got, want) || strings.Contains(got, "hunter2") {
			t.Errorf("%q gave %q, want %q", text, got, want)
		}
	}
}
