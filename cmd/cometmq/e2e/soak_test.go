//go:build soak && linux

package e2e

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/cometmq/cometmq/cmd/cometmq/e2e/harness"
	"github.com/cometmq/cometmq/service/record"
	"github.com/cometmq/cometmq/store/checkpoint"
	"github.com/cometmq/cometmq/store/vfs"
)

var (
	soakTime = flag.Duration("soak.time", 10*time.Minute, "how long the soak runs")
	soakRate = flag.Int("soak.rate", 1000, "messages per second")
)

const (
	soakBatch   = 50
	soakSamples = 200
	// soakWindows is how many times retention turns over.
	soakWindows = 15
)

// soakTraffic sends a batch with keys, timers and an idempotency key, and one transaction. Now and
// then it sends a message that will be a dead letter. A sharding key has two messages at most, or
// the retries would hold up more of them than the ordered group can work off.
func soakTraffic(c *harness.Client, round int) bool {
	messages := make([]string, soakBatch)
	for i := range messages {
		delay := ""
		if i%10 == 0 {
			delay = fmt.Sprintf(`,"delayMs":%d`, 1000*(1+round%20))
		}
		messages[i] = fmt.Sprintf(`{"body":%q,"keys":["k%d-%d"],"shardingKey":"s%d"%s}`, strings.Repeat("x", 500), round, i, (round*soakBatch+i)/2, delay)
	}
	var result struct{ ID string }
	if round%10 == 0 && !storageCall(c, "/v1/topics/doomed/messages", `{"body":1}`, &result) {
		return false
	}
	return storageCall(c.With("Idempotency-Key", fmt.Sprint(round)), "/v1/topics/orders/messages/batch", "["+strings.Join(messages, ",")+"]", &result) &&
		storageCall(c, "/v1/topics/orders/transactions", fmt.Sprintf(`{"body":1,"producerGroup":"shop","shardingKey":"t%d"}`, round), &result) &&
		storageCall(c, "/v1/transactions/"+result.ID+"/commit", nil, &result)
}

// soakConsume acks what it receives, but nacks one message of each page. It counts first deliveries.
func soakConsume(c *harness.Client, group, topic string) (received int) {
	var page struct {
		Messages []struct {
			Receipt string
			Attempt int
		}
	}
	base := "/v1/groups/" + group + "/topics/" + topic
	storageCall(c, base+"/receive?max=100&waitMs=500", nil, &page)
	var receipts []string
	for i, m := range page.Messages {
		if m.Attempt == 1 {
			received++
		}
		if i == 0 && m.Attempt == 1 {
			storageCall(c, base+"/nack", map[string]any{"receipts": []string{m.Receipt}, "delayMs": 2000}, &struct{}{})
		} else {
			receipts = append(receipts, m.Receipt)
		}
	}
	if len(receipts) > 0 && !storageCall(c, base+"/ack", map[string]any{"receipts": receipts}, &struct{}{}) {
		return 0
	}
	return received
}

// soakRows adds each table's rows, and the bytes of all, as of the newest mark. The size of tables.db
// cannot show whether rows are deleted: it is a high-water mark that rises a mebibyte at a time.
func soakRows(t *testing.T, dir string, sample map[string]float64) {
	marks := checkpoint.Series{FS: vfs.OS, Dir: filepath.Join(dir, "commitlog", "base"), Prefix: "mark-"}
	indexes, err := marks.List()
	if err == nil && len(indexes) > 0 {
		err = checkpoint.Read(vfs.OS, marks.Path(slices.Max(indexes)), func(section string, data []byte) error {
			if section != "rows" {
				return nil
			}
			sample["row bytes"] += float64(len(data))
			r := record.NewReader(data)
			for r.Left() > 0 {
				key, _ := r.Bytes(), r.Bytes()
				table, _, _ := bytes.Cut(key, []byte{0})
				sample["rows of "+string(table)]++
			}
			return r.Done()
		})
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		t.Fatal(err)
	}
}

func soakSample(t *testing.T, server *harness.Process) map[string]float64 {
	// The server lets garbage pile up to many times its live heap, which would hide a leak.
	server.Get("/debug/pprof/heap?gc=1").OK()
	sample, metrics := map[string]float64{}, server.Get("/metrics").OK().Body
	for name, metric := range map[string]string{"heap": "go_memstats_heap_alloc_bytes", "goroutines": "go_goroutines", "open files": "process_open_fds"} {
		line := regexp.MustCompile(`(?m)^` + metric + ` (\S+)$`).FindSubmatch(metrics)
		if line == nil {
			t.Fatalf("/metrics has no %s", metric)
		}
		sample[name], _ = strconv.ParseFloat(string(line[1]), 64)
	}
	// Files come and go during the walk.
	_ = filepath.WalkDir(server.Dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			if info, err := entry.Info(); err == nil {
				sample["disk"] += float64(info.Size())
				sample["files"]++
				if filepath.Base(path) == "tables.db" {
					sample["tables.db"] = float64(info.Size())
				}
			}
		}
		return nil
	})
	soakRows(t, server.Dir, sample)
	return sample
}

// soakJudge holds the last quarter of the samples against the second. A leak that is all of a
// figure more than doubles it between the two.
func soakJudge(t *testing.T, samples []map[string]float64) {
	peaks := map[string]float64{}
	for _, sample := range samples {
		for name, value := range sample {
			peaks[name] = max(peaks[name], value)
		}
	}
	median := func(name string, quarter int) float64 {
		var values []float64
		for _, sample := range samples[len(samples)*(quarter-1)/4 : len(samples)*quarter/4] {
			values = append(values, sample[name])
		}
		return slices.Sorted(slices.Values(values))[len(values)/2]
	}
	// After a stall the sender makes up for lost rounds, and what is stored follows it.
	busier := max(1, median("sent in a window", 4)/median("sent in a window", 2))
	if busier > 1.5 {
		t.Errorf("the last quarter had %.1f times the traffic of the second, which could hide a leak: use a quieter machine", busier)
	}
	for _, name := range slices.Sorted(maps.Keys(peaks)) {
		early, late := median(name, 2), median(name, 4)
		t.Logf("%-28s median of the second quarter %10.0f, of the last %10.0f; peak %10.0f", name, early, late, peaks[name])
		limit := early*1.2 + 2
		switch {
		case strings.HasPrefix(name, "rows of "):
			limit = limit*busier + soakBatch // A table that is all but empty may have a batch under way.
		case name == "disk" || name == "row bytes" || name == "sent in a window":
			limit *= busier
		case name == "tables.db":
			// Partly full pages, a commit's copies of them and its undo row come to four or five times the rows.
			limit = 6*peaks["row bytes"] + 1<<20
		}
		if late > limit {
			t.Errorf("%s has grown to %.0f, above %.0f", name, late, limit)
		}
	}
	for _, table := range []string{"idempotency", "timers", "held", "keyBacklog", "deadLetters"} {
		if peaks["rows of "+table] == 0 {
			t.Errorf("the load never put a row in %s", table)
		}
	}
}

func TestSoakStaysFlatWhileRetentionTurnsOver(t *testing.T) {
	retention := *soakTime / soakWindows
	server := harness.NewProcess(t, "serve").Set("mappedFileSizeCommitLog=4MiB", "fileReservedTime="+retention.String(),
		fmt.Sprint("deadLetterRetentionMs=", 2*retention.Milliseconds())).Start()
	server.Put("/v1/topics/orders", fmt.Sprintf(`{"idempotencyWindowMs":%d}`, retention.Milliseconds())).OK()
	server.Put("/v1/groups/billing/topics/orders", `{}`).OK()
	server.Put("/v1/groups/shipping/topics/orders", `{"ordered":true}`).OK()
	server.Put("/v1/groups/strict", `{"retryMaxTimes":0}`).OK()
	server.Put("/v1/topics/doomed", `{}`).OK()
	server.Put("/v1/groups/strict/topics/doomed", `{}`).OK()
	server.Put("/v1/groups/absent/topics/orders", `{}`).OK()
	server.Post("/v1/topics/orders/messages", `{"body":"outlives every segment","keys":["old"],"delayMs":86400000}`).OK()

	ctx, stop := context.WithTimeout(t.Context(), *soakTime)
	var workers sync.WaitGroup
	defer workers.Wait()
	defer stop()
	var sent atomic.Int64
	workers.Go(func() {
		// Rounds that a stall has delayed are made up for, or the disk would follow the machine's load.
		start, period := time.Now(), time.Second*soakBatch/time.Duration(*soakRate)
		for round := 0; ctx.Err() == nil; round++ {
			if time.Sleep(time.Until(start.Add(time.Duration(round) * period))); soakTraffic(server.Client, round) {
				sent.Add(soakBatch + 1)
			}
		}
	})
	received := map[string]*atomic.Int64{"billing": {}, "shipping": {}}
	for group, count := range received {
		workers.Go(func() {
			for ctx.Err() == nil {
				count.Add(int64(soakConsume(server.Client, group, "orders")))
			}
		})
	}
	workers.Go(func() {
		for ctx.Err() == nil {
			soakConsume(server.Client, "strict", "doomed")
		}
	})
	var samples []map[string]float64
	sentBefore := []int64{0}
	for tick := time.Tick(*soakTime / soakSamples); ctx.Err() == nil; <-tick {
		sample := soakSample(t, server)
		sample["sent in a window"] = float64(sent.Load() - sentBefore[max(0, len(sentBefore)-soakSamples/soakWindows)])
		samples, sentBefore = append(samples, sample), append(sentBefore, sent.Load())
	}

	for group, count := range received {
		// A tenth of the messages are delayed.
		if t.Logf("%s received %d of %d", group, count.Load(), sent.Load()); count.Load() <= sent.Load()*9/10 {
			t.Errorf("%s did not keep up", group)
		}
	}
	soakJudge(t, samples)
	server.Get("/v1/topics/orders/scheduled?key=old").OK().Has("messages.0.body", "outlives every segment")
	if server.Get("/v1/topics/orders/queues/0/offsets/min").OK().Int("offset") == 0 {
		t.Error("retention never ran")
	}
}
