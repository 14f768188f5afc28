package settings

import "time"

var replication = Area{Title: "Replication", Scope: Broker}

// ElectionTimeout sets the pace of failover.
var ElectionTimeout = replication.Millis(Def{Key: "electionTimeoutMs",
	Help: "A master that is silent for between one and two times this long is replaced. Heartbeats go out ten times as often. Give all replicas the same."},
	time.Second, 100*time.Millisecond, time.Minute)
