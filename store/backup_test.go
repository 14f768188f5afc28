package store_test

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/cometmq/cometmq/store"
	"github.com/cometmq/cometmq/store/storetest"
	"github.com/cometmq/cometmq/store/vfs"
)

// backup returns an archive. meanwhile runs between its start and the first byte.
func (s *site) backup(meanwhile func()) []byte {
	s.t.Helper()
	b, err := s.Store.BeginBackup(s.t.Context(), "broker-a")
	s.check(err)
	defer b.Close()
	b.NameServerFiles = map[string][]byte{"kvConfig.json": []byte("{}")}
	meanwhile()
	var archive bytes.Buffer
	_, err = b.WriteTo(&archive)
	s.check(err)
	return archive.Bytes()
}

func (s *site) restore(archive []byte) error {
	_, err := store.Restore(storetest.Options(s.Disk, s.Clock), bytes.NewReader(archive))
	return err
}

func TestABackupIsTheStateAtItsStartWhateverFollows(t *testing.T) {
	for _, trimmed := range []bool{false, true} {
		s := open(t)
		if s.send(20); trimmed {
			history(s)
		}
		want := s.state()
		archive := s.backup(func() {
			s.send(50)
			s.Trim()
		})
		s.check(s.Store.Close())
		s.Disk = vfs.NewMem()
		s.check(s.restore(archive))
		s.Disk = s.Disk.Crash(0)
		s.check(s.Start())
		s.wantState(want)
		if kv, err := vfs.ReadFile(s.Disk, storetest.Dir+"/namesrv/kvConfig.json"); string(kv) != "{}" {
			t.Fatalf("the name server's file holds %q, %v", kv, err)
		}
		s.send(5)
		s.Trim()
		want = s.state()
		s.Rebuild()
		s.wantState(want)
	}
}

func TestFilesThatABackupHeldGoWhenItEndsThoughNothingChanges(t *testing.T) {
	s := open(t, automatic)
	s.send(50)
	s.backup(func() {
		if s.Trim(); s.Store.Status().FirstPosition != 0 {
			t.Fatal("the log was deleted under the backup")
		}
	})
	eventually(t, "the expired segments are gone", func() bool { return s.Store.Status().FirstPosition > 0 })
	if kept := s.files("config", "checkpoint-"); len(kept) != 2 {
		t.Fatalf("the checkpoints are %v", kept)
	}
}

func TestRestoreRefusesADamagedArchiveAndADirectoryInUse(t *testing.T) {
	s := open(t)
	history(s)
	archive := s.backup(func() {})
	if err := s.restore(archive); err == nil || !strings.Contains(err.Error(), "already holds") {
		t.Fatalf("restoring over a broker gave %v", err)
	}
	s.Disk = vfs.NewMem()
	for at := len(archive) - 1; at >= 0; at -= 1 + (len(archive)-at)/8 {
		flipped := slices.Clone(archive)
		flipped[at] ^= 1
		for _, damaged := range [][]byte{flipped, archive[:at]} {
			if _, err := store.CheckBackup(bytes.NewReader(damaged)); err == nil || s.restore(damaged) == nil {
				t.Fatalf("damage at %d of %d bytes passed", at, len(damaged))
			}
		}
	}
	// No refusal has left anything in the way.
	s.check(s.restore(archive))
}

func TestPowerLossDuringARestoreLeavesNothingThatPassesForWhole(t *testing.T) {
	s := open(t)
	s.send(10)
	s.Trim()
	s.send(10)
	want, archive := s.state(), s.backup(func() {})
	s.check(s.Store.Close())
	for cut, err := 0, vfs.ErrPowerLost; errors.Is(err, vfs.ErrPowerLost); cut++ {
		s.Disk = vfs.NewMem()
		s.Disk.CutPowerAfter(cut)
		err = s.restore(archive)
		s.Disk = s.Disk.Crash(uint64(cut))
		if startErr := s.Start(); startErr != nil && err == nil {
			t.Fatal(startErr)
		} else if startErr == nil && (err == nil || s.sent.Load() != 0) {
			s.wantState(want)
		}
		s.check(s.Store.Close())
	}
}

func FuzzRestore(f *testing.F) {
	f.Add(uint8(0), uint16(10), []byte("9"))
	f.Add(uint8(2), uint16(20), []byte{0xff})
	f.Add(uint8(3), uint16(3), []byte{0xff, 0xff, 0xff, 0x7f})
	f.Fuzz(func(t *testing.T, section uint8, at uint16, patch []byte) {
		s := open(t)
		s.send(2)
		s.Trim()
		s.send(2)
		s.check(s.Disk.WriteFile("archive", s.backup(func() {})))
		s.check(alterSection(s.Disk, "archive", int(section), int(at), patch))
		archive, err := vfs.ReadFile(s.Disk, "archive")
		s.check(errors.Join(err, s.Store.Close()))
		s.Disk = vfs.NewMem()
		err = s.restore(archive)
		if marked, _ := vfs.Exists(s.Disk, storetest.Dir+"/FORMAT"); marked != (err == nil) {
			t.Fatalf("the result was %v, and the marker is there: %v", err, marked)
		}
	})
}
