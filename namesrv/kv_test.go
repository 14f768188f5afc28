package namesrv

import (
	"strings"
	"testing"

	"github.com/cometmq/cometmq/openapi/wire"
	"github.com/cometmq/cometmq/store/vfs"
)

func openKV(t *testing.T, disk vfs.FS) *KV {
	t.Helper()
	kv, err := OpenKV(disk, "/data/namesrv")
	if err != nil {
		t.Fatal(err)
	}
	return kv
}

func TestKVKeepsEachAnsweredChangeThroughPowerLoss(t *testing.T) {
	steps := []struct {
		change func(*KV) error
		after  string
	}{
		{func(kv *KV) error { return kv.Put("ns", "a", "1") }, "a=1 "},
		{func(kv *KV) error { return kv.Put("ns", "b", "2") }, "a=1 b=2 "},
		{func(kv *KV) error { return kv.Delete("ns", "a") }, "b=2 "},
	}
	for cut, finished := 0, false; !finished; cut++ {
		disk := vfs.NewMem()
		kv := openKV(t, disk)
		disk.CutPowerAfter(cut)
		var answered, attempted string
		for _, step := range steps {
			if attempted = step.after; step.change(kv) != nil {
				break
			}
			answered = step.after
		}
		finished = !disk.PowerLost()
		for seed := range uint64(8) {
			var found string
			for _, entry := range openKV(t, disk.Crash(seed)).List("ns") {
				found += entry.Key + "=" + entry.Value + " "
			}
			if found != answered && found != attempted {
				t.Fatalf("cut %d, seed %d: found %q, want %q or %q", cut, seed, found, answered, attempted)
			}
		}
	}
}

func TestKVRefusesWhatItCannotKeep(t *testing.T) {
	kv := openKV(t, vfs.NewMem())
	expect(t, "bad UTF-8", wire.CodeOf(kv.Put("ns", "\xff", "v")), wire.CodeInvalidParameter)
	expect(t, "long value", wire.CodeOf(kv.Put("ns", "k", strings.Repeat("v", maxKVValueBytes+1))), wire.CodeRequestTooLarge)
	expect(t, "entries", kv.List("ns"), []wire.KVEntry{})
}

func TestDamagedKVFileIsNamed(t *testing.T) {
	disk := vfs.NewMem()
	expect(t, "put", openKV(t, disk).Put("ns", "k", "v"), nil)
	expect(t, "overwrite", disk.WriteFile("/data/namesrv/"+KVFileName, []byte(`{"configTab`)), nil)
	if _, err := OpenKV(disk, "/data/namesrv"); err == nil || !strings.Contains(err.Error(), KVFileName) {
		t.Fatalf("got %v, want an error that names the file", err)
	}
}
