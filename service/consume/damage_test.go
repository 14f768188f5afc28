package consume_test

import (
	"bytes"
	"errors"
	"path"
	"testing"

	"github.com/cometmq/cometmq/openapi/wire"
	"github.com/cometmq/cometmq/service/pull"
	"github.com/cometmq/cometmq/store"
	"github.com/cometmq/cometmq/store/storetest"
	"github.com/cometmq/cometmq/store/vfs"
)

// damage flips a bit of a text in the commit log, at the first place where it is still whole.
func (r *rig) damage(text string) {
	r.t.Helper()
	dir := path.Join(storetest.Dir, "commitlog")
	entries, err := r.Disk.List(dir)
	r.must(err)
	for _, entry := range entries {
		name := path.Join(dir, entry)
		content, _ := vfs.ReadFile(r.Disk, name) // a spare segment may have been renamed meanwhile
		if at := bytes.Index(content, []byte(text)); at >= 0 {
			file, err := r.Disk.Open(name)
			r.must(err)
			_, err = file.WriteAt([]byte{content[at] ^ 1}, int64(at))
			r.must(errors.Join(err, file.Close()))
			return
		}
	}
	r.t.Fatalf("the log lacks %q", text)
}

func TestADamagedMessageIsNeverDeliveredAndHoldsUpNoOther(t *testing.T) {
	r := newRig(t, 1)
	r.setGroup(group, `{"retryMaxTimes":1}`)
	r.send("1 2-to-be-damaged 3")
	r.damage("to-be-damaged")
	r.ack(r.expect("1 3"))
	r.same("pending", r.pending()[0].QueueOffset, 1)

	r.same("a pull up to it", r.pulled(pull.Request{}), "FOUND 1 ->1")
	_, err := r.pull.Append(background, nil, &pull.Request{Topic: topic, Offset: 1, Max: 1})
	r.same("a pull at it", errors.Is(err, store.ErrDamaged), true)

	r.pass(lease)
	_, err = r.tryReceive(background, request(group, 10))
	r.same("its last attempt", errors.Is(err, store.ErrDamaged), true)
	r.pass(lease)
	r.same("counted", r.expectLag(0, 0, 0, 0).Subscriptions[0].ExpiredUnread, 1)
}

func TestADamagedDeadLetterHoldsUpNoOther(t *testing.T) {
	r := newRig(t, 1)
	r.send("1 2-to-be-damaged 3")
	r.nack(r.expect("1 2-to-be-damaged 3"), wire.NackRequest{Dead: true})
	r.damage("to-be-damaged") // the original
	r.damage("to-be-damaged") // the dead letter
	r.same("listed", len(r.deadLetters(group)), 2)
	r.same("redriven", r.count(r.consume.Redrive(background, everyLetter(group))), 2)
	r.expect("1 3")
	r.same("discarded", r.count(r.consume.Discard(background, everyLetter(group))), 1)
}
