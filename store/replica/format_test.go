package replica

import (
	"bytes"
	"encoding/hex"
	"errors"
	"testing"

	pb "go.etcd.io/raft/v3/raftpb"

	"github.com/cometmq/cometmq/store/commitlog"
	"github.com/cometmq/cometmq/store/internal/fault"
	"github.com/cometmq/cometmq/store/vfs"
)

var (
	sampleState   = state{replicaID: 2, raftID: 0x1111, groupID: 0x2222, term: 3, vote: 0x4444, commit: 1, joined: 5, installing: 6, wiping: true}
	sampleMembers = membership{Version: 4, Members: []member{
		{ID: 1, RaftID: 17, URL: "http://a:1", Voter: true}, {ID: 2, RaftID: 18, URL: "http://b:1", Promote: true, Added: true},
	}}
)

func TestGoldenBytes(t *testing.T) {
	for name, c := range map[string]struct{ got, want string }{
		"state": {hex.EncodeToString(sampleState.encode()), "434f4d4554524550" + "0200000000000000" + "1111000000000000" + "2222000000000000" +
			"0300000000000000" + "4444000000000000" + "0100000000000000" + "0500000000000000" + "0600000000000000" + "01" + "33df78bd"},
		"command": {hex.EncodeToString(appendCommand(nil, 20, 0x0102, []byte("hi"))), "1402010000000000006869"},
		"members": {string(sampleMembers.entryData()), "\x10\x02\x22\xa0\x01" + `{"version":4,"members":[{"id":1,"raftId":17,"url":"http://a:1","voter":true},` +
			`{"id":2,"raftId":18,"url":"http://b:1","voter":false,"promote":true,"added":true}]}`},
	} {
		if c.got != c.want {
			t.Errorf("%s:\n got %q\nwant %q", name, c.got, c.want)
		}
	}
}

func TestTheStateSurvivesAFlippedBitAndATornSave(t *testing.T) {
	disk := vfs.NewMem()
	check(t, disk.MkdirAll(testDir))
	file, err := openStateFile(disk, testDir)
	check(t, errors.Join(err, file.save(sampleState)))
	content, err := vfs.ReadFile(disk, file.path)
	check(t, err)

	next := sampleState
	next.term++
	for _, at := range []int{0, 30, stateBytes - 1, stateCopyAt, stateCopyAt + 30} {
		for cut, saved := 0, false; !saved; cut++ {
			flipped := bytes.Clone(content)
			flipped[at] ^= 1
			disk = vfs.NewMem()
			check(t, errors.Join(disk.MkdirAll(testDir), vfs.ReplaceFile(disk, file.path, flipped)))
			disk.CutPowerAfter(cut)
			opened, err := openStateFile(disk, testDir)
			saved = err == nil && opened.save(next) == nil
			for seed := range uint64(20) {
				opened, err = openStateFile(disk.Crash(seed), testDir)
				check(t, err)
				if got := opened.get(); got != next && (saved || got != sampleState) {
					t.Fatalf("bit at %d, cut %d, seed %d: %+v", at, cut, seed, got)
				}
			}
		}
	}
}

func FuzzState(f *testing.F) {
	f.Add(sampleState.encode())
	f.Fuzz(func(t *testing.T, b []byte) {
		if parsed, ok := parseState(b); ok && !bytes.HasPrefix(b, parsed.encode()[:stateBytes-5]) {
			t.Errorf("%x gave %+v", b, parsed)
		}
	})
}

func FuzzMembersEntry(f *testing.F) {
	f.Add(sampleMembers.entryData())
	f.Fuzz(func(t *testing.T, b []byte) {
		parsed, err := parseMembersEntry(b)
		if err == nil && len(parsed.Members) > 0 && len(membership{}.stepsTo(parsed)) != len(parsed.Members) {
			t.Errorf("%q gave %+v", b, parsed)
		}
	})
}

func FuzzEnvelope(f *testing.F) {
	seed, err := envelope{groupID: 1, fromID: 2, fromURL: "u", messages: []*pb.Message{{Entries: []*pb.Entry{{Data: []byte("x")}}}}}.encode()
	check(f, err)
	f.Add(seed[:len(seed)-4])
	f.Fuzz(func(t *testing.T, body []byte) {
		parsed, err := parseEnvelope(order.AppendUint32(bytes.Clone(body), fault.Sum(body)))
		if err != nil {
			return
		}
		encoded, err := parsed.encode()
		check(t, err)
		if again, err := parseEnvelope(encoded); err != nil || len(again.messages) != len(parsed.messages) || again.fromURL != parsed.fromURL {
			t.Errorf("%x does not survive a round trip: %v", body, err)
		}
	})
}

func FuzzImport(f *testing.F) {
	f.Add(appendExported(order.AppendUint64(nil, 1), commitlog.Entry{Index: 1, Term: 1, Data: []byte("data")}))
	f.Fuzz(func(t *testing.T, export []byte) {
		err := Import(Options{FS: vfs.NewMem(), Dir: testDir, SegmentBytes: 4096}, Point{}, bytes.NewReader(export))
		if err != nil && !errors.Is(err, ErrDamaged) {
			t.Errorf("%x: %v", export, err)
		}
	})
}
