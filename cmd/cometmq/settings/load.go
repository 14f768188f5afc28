package settings

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"unicode"

	"github.com/spf13/pflag"
)

// Input is everything that settings are read from.
type Input struct {
	File  string   // a path, or empty
	Env   []string // NAME=value, as os.Environ gives them
	Flags []string // key=value, the last one winning
}

// Load reads the settings of a process. The warnings name what it passed over.
func Load(scope Scope, in Input) (v *Values, warnings []string, err error) {
	cells, warnings, err := resolve(scope, in)
	if err == nil {
		err = check(scope, cells)
	}
	if err != nil {
		return nil, warnings, err
	}
	v = newValues(scope, cells)
	v.input = in
	return v, warnings, nil
}

// LoadUnchecked is Load without the rules over several settings, for a command that sees only
// a part of a server's input.
func LoadUnchecked(scope Scope, in Input) (*Values, error) {
	cells, _, err := resolve(scope, in)
	return newValues(scope, cells), err
}

// BindFlags adds -c, --set and the settings' own flags: those named, or else all in scope. Once
// they are parsed, the function returned gives what they said, with the environment.
func BindFlags(scope Scope, flags *pflag.FlagSet, only ...string) func() Input {
	file := flags.StringP("config", "c", "", "read settings from `FILE`: YAML, or RocketMQ's .conf or .properties")
	sets := flags.StringArray("set", nil, "give any setting as `key=value`; repeatable")
	var flagged []*entry
	for _, e := range inScope(scope) {
		if e.Flag == "" || len(only) > 0 && !slices.Contains(only, e.Flag) {
			continue
		}
		flagged = append(flagged, e)
		usage := strings.ReplaceAll(e.Help, "`", "") + " (setting " + e.Key + ")"
		switch fallback := e.fallback(scope).(type) {
		case bool:
			flags.Bool(e.Flag, fallback, usage)
		case int:
			flags.Int(e.Flag, fallback, usage)
		default:
			flags.String(e.Flag, e.format(fallback), usage)
		}
	}
	return func() Input {
		in := Input{File: *file, Env: os.Environ(), Flags: slices.Clone(*sets)}
		for _, e := range flagged {
			if flag := flags.Lookup(e.Flag); flag.Changed {
				in.Flags = append(in.Flags, e.Key+"="+flag.Value.String())
			}
		}
		return in
	}
}

// resolver lays the sources over the defaults, weakest first.
type resolver struct {
	cells    []cell
	warnings []string
}

func resolve(scope Scope, in Input) ([]cell, []string, error) {
	r := resolver{cells: make([]cell, len(registry))}
	for _, e := range registry {
		r.cells[e.index] = cell{e.fallback(scope), fromDefault}
	}
	err := r.file(in.File)
	if err == nil {
		err = r.env(in.Env)
	}
	if err == nil {
		err = r.flags(in.Flags)
	}
	applyListenPort(r.cells)
	return r.cells, r.warnings, err
}

func (r *resolver) set(e *entry, text string, source Source) error {
	value, err := e.read(text)
	if err == nil {
		r.cells[e.index] = cell{value, source}
	}
	return err
}

func (r *resolver) warn(format string, args ...any) {
	r.warnings = append(r.warnings, fmt.Sprintf(format, args...))
}

func (r *resolver) file(path string) error {
	if path == "" {
		return nil
	}
	assignments, err := readFile(path)
	if err != nil {
		return err
	}
	if len(assignments) == 0 {
		r.warn("%s holds no settings", path)
	}
	return r.assign(path, assignments)
}

func (r *resolver) assign(path string, assignments []assignment) error {
	var meaningless []string
	seenAt := map[string]int{}
	for _, a := range assignments {
		e := lookup(a.key)
		switch {
		case e != nil:
			if line, again := seenAt[a.key]; again {
				r.warn("%s line %d: %s replaces the value from line %d", path, a.line, a.key, line)
			}
			seenAt[a.key] = a.line
			if err := r.set(e, a.text, fromFile); err != nil {
				return fmt.Errorf("%s line %d: %w", path, a.line, err)
			}
		case replaced[a.key] != "" || nearest(a.key) != "":
			r.warn("%s line %d: ignored, as %s", path, a.line, unknown(a.key))
		default:
			meaningless = append(meaningless, fmt.Sprintf("%s (line %d)", printable(a.key), a.line))
		}
	}
	if len(meaningless) > 0 {
		r.warn("%s: ignored, as they have no meaning in CometMQ: %s", path, strings.Join(meaningless, ", "))
	}
	return nil
}

// env warns only of near misses: the command line and orchestrators use the prefix too.
func (r *resolver) env(environ []string) error {
	byName := make(map[string]*entry, len(registry))
	names := make([]string, 0, len(registry))
	byFlag := map[string]string{}
	for _, e := range registry {
		name := envName(e.Key)
		byName[name] = e
		names = append(names, strings.TrimPrefix(name, envPrefix))
		if e.Flag != "" {
			byFlag[strings.ToUpper(e.Flag)] = strings.TrimPrefix(name, envPrefix)
		}
	}
	for _, variable := range environ {
		name, text, _ := strings.Cut(variable, "=")
		bare, ours := strings.CutPrefix(name, envPrefix)
		if !ours || text == "" {
			continue
		}
		if e := byName[name]; e != nil {
			if err := r.set(e, text, fromEnv); err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
		} else if near := cmp.Or(byFlag[bare], closest(bare, names)); near != "" {
			r.warn("%s is not a setting; did you mean %s?", printable(name), envPrefix+near)
		}
	}
	return nil
}

func (r *resolver) flags(pairs []string) error {
	for _, pair := range pairs {
		key, text, found := strings.Cut(pair, "=")
		e := lookup(strings.TrimSpace(key))
		switch {
		case !found:
			return errors.New("--set takes key=value, as in --set flushDiskType=SYNC_FLUSH")
		case e == nil:
			return fmt.Errorf("--set: %s", unknown(key))
		}
		if err := r.set(e, text, fromFlag); err != nil {
			return err
		}
	}
	return nil
}

// read parses text, and names the setting and the value in an error.
func (e *entry) read(text string) (any, error) {
	text = strings.TrimSpace(text)
	value, err := e.parse(text)
	if strings.ContainsFunc(text, unicode.IsControl) {
		err = wants("one line, with no control characters")
	}
	switch {
	case err == nil:
		return value, nil
	case e.Secret:
		return nil, fmt.Errorf("%s has a bad value: %w", e.Key, err)
	default:
		return nil, fmt.Errorf("%s cannot be %.80q: %w", e.Key, hidePasswords(text), err)
	}
}
