package stats

import "github.com/cometmq/cometmq/openapi/wire"

// window is how finely, and how far back, a series is kept.
type window struct {
	name   string
	stepMs int64
	steps  int64
}

const (
	minute = iota
	hour
	day
)

var windows = [...]window{
	minute: {wire.WindowMinute, 5_000, 12},
	hour:   {wire.WindowHour, 60_000, 60},
	day:    {wire.WindowDay, 900_000, 96},
}

// Counts are messages and bytes since some start.
type Counts struct{ MessagesIn, BytesIn, MessagesOut int64 }

func (c *Counts) add(more Counts) {
	c.MessagesIn += more.MessagesIn
	c.BytesIn += more.BytesIn
	c.MessagesOut += more.MessagesOut
}

// over gives the counts with their rates. A span under a second would make a wild rate.
func (c Counts) over(spanMs int64) wire.Traffic {
	perSecond := func(n int64) float64 { return float64(n*100_000/max(spanMs, 1000)) / 100 }
	return wire.Traffic{
		MessagesIn: c.MessagesIn, BytesIn: c.BytesIn, MessagesOut: c.MessagesOut,
		InPerSecond: perSecond(c.MessagesIn), OutPerSecond: perSecond(c.MessagesOut),
	}
}

type point struct {
	step int64 // epoch milliseconds divided by the window's step
	Counts
	lag int64
}

// series is the history of a broker, topic or group. Only steps in which something happened
// have a point, so a quiet topic costs next to nothing.
type series struct {
	total Counts
	lag   int64
	// Each window's points, oldest first. One point before the window may stay, for its lag.
	points [len(windows)][]point
}

func (s *series) record(nowMs int64, more Counts) {
	s.total.add(more)
	for i := range windows {
		p := s.pointAt(i, nowMs)
		p.add(more)
		p.lag = s.lag
	}
}

func (s *series) setLag(nowMs, lag int64) {
	if lag != s.lag {
		s.lag = lag
		s.record(nowMs, Counts{})
	}
}

// pointAt gives the newest point to a time that is a little behind it.
func (s *series) pointAt(w int, nowMs int64) *point {
	step, points := nowMs/windows[w].stepMs, s.points[w]
	if len(points) == 0 || points[len(points)-1].step < step {
		stale := 0
		for stale+1 < len(points) && points[stale+1].step <= step-windows[w].steps {
			stale++
		}
		points = append(points[:copy(points, points[stale:])], point{step: step})
		s.points[w] = points
	}
	return &points[len(points)-1]
}

// span gives a window's first and last step at a time, reaching back no further than sinceMs.
func (w window) span(sinceMs, nowMs int64) (first, last int64) {
	last = nowMs / w.stepMs
	return min(max(last-w.steps+1, sinceMs/w.stepMs), last), last
}

func (s *series) sum(w int, sinceMs, nowMs int64) wire.Traffic {
	first, _ := windows[w].span(sinceMs, nowMs)
	var sum Counts
	for _, p := range s.points[w] {
		if p.step >= first {
			sum.add(p.Counts)
		}
	}
	return sum.over(nowMs - max(first*windows[w].stepMs, sinceMs))
}

func (s *series) history(w int, sinceMs, nowMs int64) []wire.HistoryPoint {
	first, last := windows[w].span(sinceMs, nowMs)
	history, kept := make([]wire.HistoryPoint, 0, last-first+1), s.points[w]
	var lag int64
	for step := first; step <= last; step++ {
		var counts Counts
		for ; len(kept) > 0 && kept[0].step <= step; kept = kept[1:] {
			if lag = kept[0].lag; kept[0].step == step {
				counts = kept[0].Counts
			}
		}
		startMs := step * windows[w].stepMs
		spanMs := min(startMs+windows[w].stepMs, nowMs) - max(startMs, sinceMs)
		history = append(history, wire.HistoryPoint{At: wire.Time(startMs), Traffic: counts.over(spanMs), Lag: lag})
	}
	return history
}
