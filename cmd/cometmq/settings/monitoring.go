package settings

import (
	"slices"
	"time"
)

var monitoring = Area{Title: "Monitoring", Scope: All}

// The reporters that metricsReporters may name.
const (
	ReporterCSV = "csv"
	ReporterLog = "log"
)

// Metrics, their reporters, and the guard against slow groups.
var (
	MetricsMaxTopics = monitoring.Int(Def{Key: "metricsMaxTopics", Scope: Broker, Live: true,
		Help: "How many topics get metrics of their own: the busiest. The totals count all."}, 100, 0, 100_000)

	MetricsMaxSubscriptions = monitoring.Int(Def{Key: "metricsMaxSubscriptions", Scope: Broker, Live: true,
		Help: "How many pairs of group and topic get metrics of their own: those with the most lag and dead letters."}, 200, 0, 100_000)

	MetricsReporters = monitoring.List(Def{Key: "metricsReporters",
		Help: "Where the metrics are also written on an interval: any of `csv` and `log`."}, func(name string) error {
		if !slices.Contains([]string{ReporterCSV, ReporterLog}, name) {
			return wants("a list of csv and log")
		}
		return nil
	})

	MetricsReportInterval = monitoring.Millis(Def{Key: "metricsReportIntervalMs",
		Help: "The time between reports."}, time.Minute, 100*time.Millisecond, Day)

	MetricsCSVDir = monitoring.Text(Def{Key: "metricsCsvDir", DefaultText: "`metrics` in the data directory",
		Help: "The directory of the `csv` reporter. Give each process its own."}, "")

	MetricsCSVKeepDays = monitoring.Int(Def{Key: "metricsCsvKeepDays",
		Help: "How many daily files the `csv` reporter keeps. 0 keeps all."}, 7, 0, 3650)

	PauseSlowGroups = monitoring.Bool(Def{Key: "disableConsumeIfConsumerReadSlowly", Scope: Broker, Live: true,
		Help: "Pause a group that reads too far behind, until an operator turns its `consumeEnable` on again."}, false)

	SlowGroupBytes = monitoring.Bytes(Def{Key: "consumerFallbehindThreshold", Scope: Broker, Live: true,
		Help: "How far behind the end of the commit log a group may read before `disableConsumeIfConsumerReadSlowly` pauses it."}, 16*GiB, 1, 1024*TiB)

	SlowGroupCheckInterval = monitoring.Millis(Def{Key: "consumerFallbehindCheckIntervalMs", Scope: Broker,
		Help: "The time between looks for groups past `consumerFallbehindThreshold`."}, 3*time.Minute, 100*time.Millisecond, Day)
)
