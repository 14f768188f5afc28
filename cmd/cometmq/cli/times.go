package cli

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/cometmq/cometmq/cmd/cometmq/settings"
	"github.com/cometmq/cometmq/openapi/wire"
)

// duration is a flag that takes the settings' units, of which Go's own lacks days.
type duration time.Duration

func durationFlag(flags *pflag.FlagSet, name string, fallback time.Duration, usage string) *time.Duration {
	flags.Var((*duration)(&fallback), name, usage)
	return &fallback
}

func (d *duration) Type() string { return "duration" }

func (d *duration) String() string {
	if *d == 0 {
		return "0" // Help then shows no default.
	}
	return time.Duration(*d).String()
}

func (d *duration) Set(text string) error {
	span, ok := settings.ParseDuration(strings.TrimSpace(text))
	if !ok {
		return errors.New("give a duration with the unit ms, s, m, h or d, as in 90s")
	}
	*d = duration(span)
	return nil
}

// moment is a flag that takes a time as the API does, how long ago, or one of words.
type moment struct {
	words []string
	// text is as the API takes it, or empty.
	text string
	at   *time.Time
}

func momentFlag(flags *pflag.FlagSet, name, usage string, words ...string) *moment {
	m := &moment{words: words}
	flags.Var(m, name, usage+": "+m.choices())
	return m
}

func (m *moment) choices() string {
	return strings.Join(append(m.words, "an RFC 3339 time, or how long ago, as in 90m or 7d"), ", ")
}

func (m *moment) Type() string { return "time" }

func (m *moment) String() string { return m.text }

func (m *moment) Set(text string) error {
	for _, word := range m.words {
		if strings.EqualFold(word, text) {
			m.text = word
			return nil
		}
	}
	at, err := wire.ParseTime(text)
	if ago, ok := settings.ParseDuration(strings.TrimPrefix(text, "-")); ok && text != "0" {
		at, err = wire.TimeOf(time.Now().Add(-ago)), nil
	} else if err == nil && at.Std().Year() == 1970 && !strings.Contains(text, "-") {
		// The API would take 7 for a millisecond in 1970, and a reset would replay everything.
		return fmt.Errorf("%s has no unit; give %s", text, m.choices())
	}
	if err != nil {
		return fmt.Errorf("%w; or give %s", err, strings.Join(append(m.words, "how long ago, as in 90m"), ", "))
	}
	m.text, m.at = at.String(), new(at.Std())
	return nil
}
