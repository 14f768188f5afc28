package settings

import (
	"errors"
	"time"

	"github.com/cometmq/cometmq/store"
	"github.com/cometmq/cometmq/store/commitlog"
)

// AsyncFlush is the FlushDiskType that answers before the fsync.
const AsyncFlush = "ASYNC_FLUSH"

var storage = Area{Title: "Storage", Scope: Broker}

// The settings of the data directory.
var (
	FlushDiskType = storage.Enum(Def{Key: "flushDiskType",
		Help: "SYNC_FLUSH answers after the fsync. ASYNC_FLUSH, for a broker without replicas, answers before it: a killed process loses nothing, and power loss costs the last 500 ms."},
		"SYNC_FLUSH", AsyncFlush)
	MappedFileSizeCommitLog = storage.Bytes(Def{Key: "mappedFileSizeCommitLog",
		Help: "The size of a commit log segment. Retention frees whole segments."},
		commitlog.DefaultSegmentBytes, 64<<10, 1<<30)
	fileReservedTime = storage.Hours(Def{Key: "fileReservedTime", Live: true,
		Help: "How long messages are kept, read or not."},
		store.DefaultRetention, time.Second, 100*366*24*time.Hour)
	fileReservedBytes = storage.Bytes(Def{Key: "fileReservedBytes", Live: true,
		Help: "Past this size of the commit log the oldest messages expire, whatever their age. 0 sets no cap."},
		0, 0, 1<<60)
	diskReservedBytes = storage.Bytes(Def{Key: "diskReservedBytes", Live: true,
		Help: "With less free space than this, sends get 507, and the rest is left for acks and checkpoints. At most a quarter of the volume is reserved."},
		store.DefaultReserveBytes, 1<<20, 1<<60)
	osPageCacheBusyTimeOutMills = storage.Millis(Def{Key: "osPageCacheBusyTimeOutMills", Live: true,
		Help: "Once a write has waited this long for the disk, sends get 429."},
		store.DefaultBusyAfter, 10*time.Millisecond, time.Hour)
	checkpointBytes = storage.Bytes(Def{Key: "checkpointBytes", Live: true,
		Help: "A checkpoint is taken after this much log. It bounds the replay after a crash."},
		store.DefaultCheckpointBytes, 16<<10, 1<<40)
	checkpointIntervalMs = storage.Millis(Def{Key: "checkpointIntervalMs", Live: true,
		Help: "A checkpoint is also taken this often while anything changes. It renews the JSON files in config/."},
		store.DefaultCheckpointPeriod, 100*time.Millisecond, 24*time.Hour)
)

var _ = addCheck(func(v *Values) error {
	if limit := fileReservedBytes.Get(v); limit != 0 && limit < 4*MappedFileSizeCommitLog.Get(v) {
		return errors.New("fileReservedBytes must be 0, or at least four times mappedFileSizeCommitLog")
	}
	return nil
})

// StorePolicy is the storage settings that may change while the broker runs.
func StorePolicy(v *Values) store.Policy {
	return store.Policy{
		Retention:        fileReservedTime.Get(v),
		RetentionBytes:   fileReservedBytes.Get(v),
		ReserveBytes:     diskReservedBytes.Get(v),
		BusyAfter:        osPageCacheBusyTimeOutMills.Get(v),
		CheckpointBytes:  checkpointBytes.Get(v),
		CheckpointPeriod: checkpointIntervalMs.Get(v),
	}
}
