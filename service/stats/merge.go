package stats

import (
	"cmp"
	"math"
	"slices"

	"github.com/cometmq/cometmq/openapi/wire"
)

// AddRates keeps a sum of rates at their two decimal places.
func AddRates(a, b float64) float64 { return math.Round((a+b)*100) / 100 }

// AddHistory adds another broker's history to sum, step by step. The brokers' clocks may stand
// in different steps, so a broker's last lag also counts in the steps that it has not reached.
func AddHistory(sum *wire.History, next wire.History) {
	points := slices.Concat(sum.Points, next.Points)
	slices.SortFunc(points, func(a, b wire.HistoryPoint) int { return cmp.Compare(a.At, b.At) })
	points = slices.CompactFunc(points, func(a, b wire.HistoryPoint) bool { return a.At == b.At })
	for i := range points {
		a, b := pointAt(sum.Points, points[i].At), pointAt(next.Points, points[i].At)
		a.MessagesIn += b.MessagesIn
		a.BytesIn += b.BytesIn
		a.MessagesOut += b.MessagesOut
		a.InPerSecond = AddRates(a.InPerSecond, b.InPerSecond)
		a.OutPerSecond = AddRates(a.OutPerSecond, b.OutPerSecond)
		a.Lag += b.Lag
		points[i] = a
	}
	sum.Points = points
}

func pointAt(points []wire.HistoryPoint, at wire.Time) wire.HistoryPoint {
	i, found := slices.BinarySearchFunc(points, at, func(p wire.HistoryPoint, t wire.Time) int { return cmp.Compare(p.At, t) })
	switch {
	case found:
		return points[i]
	case i > 0:
		return wire.HistoryPoint{At: at, Lag: points[i-1].Lag}
	}
	return wire.HistoryPoint{At: at}
}
