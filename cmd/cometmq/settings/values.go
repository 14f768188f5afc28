package settings

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

// Source says where a value came from.
type Source string

// The sources, weakest first.
const (
	fromDefault Source = "default"
	fromFile    Source = "file"
	fromEnv     Source = "environment"
	fromFlag    Source = "flag"
	fromAPI     Source = "api"
)

type cell struct {
	value  any
	source Source
}

// Values holds one process's settings. It is safe for concurrent use.
type Values struct {
	scope   Scope
	current atomic.Pointer[[]cell] // by entry index; never changed once stored

	mu        sync.Mutex
	input     Input
	base      []cell            // all but the API's changes
	overrides map[string]string // the API's changes
	watchers  []func()
}

func newValues(scope Scope, cells []cell) *Values {
	v := &Values{scope: scope, base: cells}
	v.current.Store(&cells)
	return v
}

// Scope is the kind of process that the values are for.
func (v *Values) Scope() Scope { return v.scope }

func (v *Values) cell(e *entry) cell { return (*v.current.Load())[e.index] }

// OnChange calls notify after each change by HUP or the API, one call at a time. It must not block.
func (v *Values) OnChange(notify func()) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.watchers = append(v.watchers, notify)
}

// Vet says why the API may not make changes, or else returns them in their standard spelling.
func (v *Values) Vet(changes map[string]string) (map[string]string, error) {
	vetted := make(map[string]string, len(changes))
	for _, key := range slices.Sorted(maps.Keys(changes)) {
		e, err := v.liveEntry(key)
		if err != nil {
			return nil, err
		}
		value, err := e.read(changes[key])
		if err != nil {
			return nil, err
		}
		vetted[key] = e.format(value)
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	merged := maps.Clone(vetted)
	for key, text := range v.overrides {
		if _, changed := merged[key]; !changed {
			merged[key] = text
		}
	}
	return vetted, check(v.scope, overlay(v.base, merged))
}

// VetReset says why the API may not take back its change of key.
func (v *Values) VetReset(key string) error {
	if _, err := v.liveEntry(key); err != nil {
		return err
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	rest := maps.Clone(v.overrides)
	delete(rest, key)
	return check(v.scope, overlay(v.base, rest))
}

func (v *Values) liveEntry(key string) (*entry, error) {
	switch e := lookup(key); {
	case e == nil:
		return nil, errors.New(unknown(key))
	case e.Scope&v.scope == 0:
		return nil, fmt.Errorf("%s is not a setting of this kind of process", key)
	case !e.Live:
		return nil, fmt.Errorf("%s cannot be changed through the API; set it in the settings file, the environment or a flag", key)
	default:
		return e, nil
	}
}

// SetOverrides replaces all the API's changes. It passes over any that this version does not allow.
func (v *Values) SetOverrides(overrides map[string]string) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.overrides = maps.Clone(overrides)
	v.publish()
}

// Reloaded is the outcome of reading the settings file again.
type Reloaded struct {
	Changed     []string // keys now in force
	NeedRestart []string // keys that differ in the file and are not in force
	Overridden  []string // keys that differ in the file, where the API's change still wins
	Warnings    []string
}

// Reload reads the settings file again. After an error nothing has changed.
func (v *Values) Reload() (Reloaded, error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	fresh, warnings, err := resolve(v.scope, v.input)
	if err != nil {
		return Reloaded{}, err
	}
	outcome := Reloaded{Warnings: warnings}
	base := slices.Clone(v.base)
	for _, e := range inScope(v.scope) {
		differs := e.format(fresh[e.index].value) != e.format(base[e.index].value)
		_, overridden := v.overrides[e.Key]
		switch {
		case !differs:
			continue
		case !e.Live:
			outcome.NeedRestart = append(outcome.NeedRestart, e.Key)
			continue
		case overridden:
			outcome.Overridden = append(outcome.Overridden, e.Key)
		default:
			outcome.Changed = append(outcome.Changed, e.Key)
		}
		base[e.index] = fresh[e.index]
	}
	if err := check(v.scope, overlay(base, v.overrides)); err != nil {
		return Reloaded{}, err
	}
	v.base = base
	v.publish()
	return outcome, nil
}

func (v *Values) publish() {
	cells := overlay(v.base, v.overrides)
	v.current.Store(&cells)
	for _, notify := range v.watchers {
		notify()
	}
}

func overlay(base []cell, overrides map[string]string) []cell {
	cells := slices.Clone(base)
	for key, text := range overrides {
		if e := lookup(key); e != nil && e.Live {
			if value, err := e.parse(text); err == nil {
				cells[e.index] = cell{value, fromAPI}
			}
		}
	}
	return cells
}

func check(scope Scope, cells []cell) error {
	candidate := newValues(scope, cells)
	for _, rule := range checks {
		if err := rule(candidate); err != nil {
			return err
		}
	}
	return nil
}

// inScope lists the settings of a kind of process, by key.
func inScope(scope Scope) []*entry {
	entries := slices.DeleteFunc(slices.Clone(registry), func(e *entry) bool { return e.Scope&scope == 0 })
	slices.SortFunc(entries, func(a, b *entry) int { return strings.Compare(a.Key, b.Key) })
	return entries
}
