package produce

import (
	"encoding/binary"

	"github.com/cometmq/cometmq/service/delay"
	"github.com/cometmq/cometmq/service/message"
	"github.com/cometmq/cometmq/service/record"
	"github.com/cometmq/cometmq/store"
)

const (
	// kindSend is a header and its items. Its result is a *Stored or a *refusal.
	kindSend = record.Produce + iota
	// kindClaim is a header and, for each claim, its key, index and digest. Its result is nil or a *refusal.
	kindClaim
	// kindExpire is the most idempotency keys to forget.
	kindExpire
)

type header struct {
	topic    store.TopicID
	windowMs int64
	batchKey []byte
	count    int
}

func (h *header) write(w *record.Writer) {
	w.Uint(uint64(h.topic))
	w.Int(h.windowMs)
	w.Bytes(h.batchKey)
	w.Uint(uint64(h.count))
}

func readHeader(r *record.Reader) header {
	return header{topic: store.TopicID(r.Uint()), windowMs: r.Int(), batchKey: r.Bytes(), count: r.Count()}
}

// An item's first field says which of its optional parts follow its queue.
const (
	hasPlan = 1 << iota
	hasCheck
	hasKey
	hasSender
	allParts = 1<<iota - 1
)

// item is one message of a send.
type item struct {
	queueID      int
	plan         delay.Plan
	isHalf       bool
	checkAfterMs int64
	isKeyed      bool
	index        int
	digest       uint64
	// sender is set only for a message that is held.
	sender string

	// The rest is filled in by Apply.
	from, size int
	record     *keyRecord
}

func (it *item) isHeld() bool { return it.isHalf || !it.plan.IsNow() }

func (it *item) write(w *record.Writer, content *message.Content) {
	parts := len(*w)
	w.Uint(0)
	w.Uint(uint64(it.queueID))
	if !it.plan.IsNow() {
		(*w)[parts] |= hasPlan
		it.plan.Write(w)
	}
	if it.isHalf {
		(*w)[parts] |= hasCheck
		w.Int(it.checkAfterMs)
	}
	if it.isKeyed {
		(*w)[parts] |= hasKey
		w.Uint(uint64(it.index))
		writeDigest(w, it.digest)
	}
	if it.sender != "" {
		(*w)[parts] |= hasSender
		w.Text(it.sender)
	}
	head := content.AppendHead(make([]byte, 0, 256))
	w.Uint(uint64(len(head) + len(content.Body)))
	*w = append(append(*w, head...), content.Body...)
}

func (it *item) read(r *record.Reader) {
	parts := r.Uint()
	if parts > allParts {
		r.Fail()
	}
	*it = item{queueID: int(uint32(r.Uint())), isHalf: parts&hasCheck != 0, isKeyed: parts&hasKey != 0}
	if parts&hasPlan != 0 {
		it.plan = delay.ReadPlan(r)
	}
	if it.isHalf {
		it.checkAfterMs = r.Int()
	}
	if it.isKeyed {
		it.index, it.digest = int(r.Uint()), readDigest(r)
	}
	if parts&hasSender != 0 {
		it.sender = r.Text()
	}
	it.size = len(r.Bytes())
	it.from = r.Offset() - it.size
}

// A digest is random, so as a varint it would be longer and slower.
func writeDigest(w *record.Writer, digest uint64) {
	*w = binary.LittleEndian.AppendUint64(append(*w, 8), digest)
}

func readDigest(r *record.Reader) uint64 {
	if data := r.Bytes(); len(data) == 8 {
		return binary.LittleEndian.Uint64(data)
	}
	r.Fail()
	return 0
}
