package settings

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"
)

//go:embed page_intro.md
var pageIntro string

// Page is the text of docs/settings.md.
func Page() string {
	var page strings.Builder
	page.WriteString(pageIntro)
	for _, area := range areaTitles() {
		fmt.Fprintf(&page, "\n## %s\n\n| Setting | Default | Values | Process | Changes | Meaning |\n|---|---|---|---|---|---|\n", area)
		for _, e := range registry {
			if e.area == area {
				cells := []string{e.nameCell(), e.defaultCell(), e.valuesCell(), e.processCell(), e.changesCell(), e.Help}
				for _, text := range cells {
					fmt.Fprintf(&page, "| %s ", strings.ReplaceAll(text, "|", `\|`))
				}
				page.WriteString("|\n")
			}
		}
	}
	return page.String()
}

// areaTitles puts the process's own settings first and the rest in order of title.
func areaTitles() []string {
	var titles []string
	for _, e := range registry {
		if e.area != process.Title {
			titles = append(titles, e.area)
		}
	}
	slices.Sort(titles)
	return append([]string{process.Title}, slices.Compact(titles)...)
}

func (e *entry) nameCell() string {
	if e.Flag != "" {
		return "`" + e.Key + "`, `--" + e.Flag + "`"
	}
	return "`" + e.Key + "`"
}

func (e *entry) defaultCell() string {
	text := e.show(e.fallback(All))
	switch {
	case e.DefaultText != "":
		return e.DefaultText
	case text == "":
		return "none"
	}
	return "`" + text + "`"
}

func (e *entry) valuesCell() string {
	switch {
	case e.Secret:
		return "secret"
	case e.accepts == "":
		return e.kind
	case e.kind == kindMillis || e.kind == kindHours:
		return e.kind + ", " + e.accepts
	}
	return e.accepts
}

func (e *entry) processCell() string {
	return map[Scope]string{Broker: "broker", Namesrv: "name server", All: "both"}[e.Scope]
}

func (e *entry) changesCell() string {
	if e.Live {
		return "live"
	}
	return "restart"
}
