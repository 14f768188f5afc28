// Package settings is the one registry of settings. Flags, environment variables, files, -p, the
// settings API and docs/settings.md are all read from it.
//
// A file per area declares its settings as package variables:
//
//	var storage = Area{Title: "Storage", Scope: Broker}
//	var FileReservedTime = storage.Hours(Def{Key: "fileReservedTime", Live: true, Help: "..."}, 72*time.Hour, time.Hour, year)
//
// and the wiring reads them with FileReservedTime.Get(values).
package settings

import (
	"slices"
	"strings"
	"unicode"
)

// Scope says which processes a setting means something to.
type Scope uint8

// The scopes. `cometmq serve` runs both parts, so its scope is All.
const (
	Broker Scope = 1 << iota
	Namesrv
	All = Broker | Namesrv
)

// Area is a group of settings, and a section of the docs page.
type Area struct {
	Title string
	Scope Scope
}

// Def describes a setting apart from its type.
type Def struct {
	// Key is the name in files, --set and the API: RocketMQ's, where it has one.
	Key string
	// Help is one or two sentences of Markdown.
	Help string
	// Scope overrides the area's.
	Scope Scope
	// Flag is the name of a flag of its own, if it has one.
	Flag string
	// Live puts it on the API's allow-list and lets HUP change it. Whoever uses it must then
	// follow it, with Func or Watch. Only numbers, booleans and enums can be live.
	Live bool
	// Secret keeps its value out of every output.
	Secret bool
	// DefaultText stands for a default that depends on the machine or the process.
	DefaultText string
}

// Setting is the handle through which a value of type T is read.
type Setting[T any] struct{ *entry }

// entry is a setting with its type erased.
type entry struct {
	Def
	area     string
	index    int
	kind     string // the type, as the API names it
	accepts  string // the values allowed, in words
	fallback func(Scope) any
	parse    func(string) (any, error)
	format   func(any) string
}

var (
	registry []*entry
	checks   []func(*Values) error
)

// custom declares a setting of any type. format must give text that parse accepts, and neither
// may quote the value of a secret in an error.
func custom[T any](a Area, d Def, fallback T, accepts string, parse func(string) (T, error), format func(T) string) Setting[T] {
	return declare(a, d, kindText, fallback, accepts, parse, format)
}

func declare[T any](a Area, d Def, kind string, fallback T, accepts string, parse func(string) (T, error), format func(T) string) Setting[T] {
	if lookup(d.Key) != nil {
		panic("settings: " + d.Key + " is declared twice")
	}
	if d.Live && (d.Secret || kind == kindText || kind == kindList) {
		panic("settings: " + d.Key + " could hold a path, address, command or secret, so it cannot be Live")
	}
	if d.Scope == 0 {
		d.Scope = a.Scope
	}
	e := &entry{
		Def: d, area: a.Title, index: len(registry), kind: kind, accepts: accepts,
		fallback: func(Scope) any { return fallback },
		parse:    func(text string) (any, error) { return parse(text) },
		format:   func(v any) string { return format(v.(T)) },
	}
	registry = append(registry, e)
	return Setting[T]{e}
}

// addCheck adds a rule over several settings. It must hold at start and after every change.
// Call it as `var _ = addCheck(...)`.
func addCheck(rule func(*Values) error) bool {
	checks = append(checks, rule)
	return true
}

// Get returns the current value. It takes no lock and does not allocate.
func (s Setting[T]) Get(v *Values) T { return v.cell(s.entry).value.(T) }

// Func returns a function that gives the current value, for options that follow a live setting.
func (s Setting[T]) Func(v *Values) func() T { return func() T { return s.Get(v) } }

// Watch calls apply with the value now and after each change of it. apply must not block.
func (s Setting[T]) Watch(v *Values, apply func(T)) {
	last := s.format(s.Get(v))
	apply(s.Get(v))
	v.OnChange(func() {
		if now := s.format(s.Get(v)); now != last {
			last = now
			apply(s.Get(v))
		}
	})
}

func lookup(key string) *entry {
	i := slices.IndexFunc(registry, func(e *entry) bool { return e.Key == key })
	if i < 0 {
		return nil
	}
	return registry[i]
}

const envPrefix = "COMETMQ_"

// envName turns flushDiskType into COMETMQ_FLUSH_DISK_TYPE, and tlsCAFile into COMETMQ_TLS_CA_FILE.
func envName(key string) string {
	var name strings.Builder
	name.WriteString(envPrefix)
	runes := []rune(key)
	for i, r := range runes {
		if i > 0 && unicode.IsUpper(r) {
			wordFollows := i+1 < len(runes) && unicode.IsLower(runes[i+1])
			if !unicode.IsUpper(runes[i-1]) || wordFollows {
				name.WriteByte('_')
			}
		}
		name.WriteRune(unicode.ToUpper(r))
	}
	return name.String()
}
