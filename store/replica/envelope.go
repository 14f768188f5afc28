package replica

import (
	"errors"

	pb "go.etcd.io/raft/v3/raftpb"
	"google.golang.org/protobuf/proto"

	"github.com/cometmq/cometmq/store/internal/fault"
)

const envelopeHeaderBytes = 8 + 8 + 8

var errBadEnvelope = errors.New("a batch of Raft messages is malformed")

// envelope is a batch of Raft messages from one replica to another.
type envelope struct {
	groupID uint64
	fromID  int
	// commit is the sender's commit index. A heartbeat tells a follower only of what it already has.
	commit   uint64
	fromURL  string
	messages []*pb.Message
}

// encode gives the three numbers, then the URL and each message behind its length, then a checksum.
func (e envelope) encode() ([]byte, error) {
	size := envelopeHeaderBytes + 4 + len(e.fromURL) + 4
	for _, m := range e.messages {
		size += 4 + proto.Size(m)
	}
	b := make([]byte, 0, size)
	for _, field := range [...]uint64{e.groupID, uint64(e.fromID), e.commit} {
		b = order.AppendUint64(b, field)
	}
	b = append(order.AppendUint32(b, uint32(len(e.fromURL))), e.fromURL...)
	for _, m := range e.messages {
		at := len(b)
		var err error
		if b, err = (proto.MarshalOptions{}).MarshalAppend(order.AppendUint32(b, 0), m); err != nil {
			return nil, err
		}
		order.PutUint32(b[at:], uint32(len(b)-at-4))
	}
	return order.AppendUint32(b, fault.Sum(b)), nil
}

func parseEnvelope(b []byte) (envelope, error) {
	end := len(b) - 4
	if end < envelopeHeaderBytes || order.Uint32(b[end:]) != fault.Sum(b[:end]) {
		return envelope{}, errBadEnvelope
	}
	e := envelope{groupID: order.Uint64(b), fromID: int(order.Uint64(b[8:])), commit: order.Uint64(b[16:])}
	url, rest, ok := cutSized(b[envelopeHeaderBytes:end])
	e.fromURL = string(url)
	for ok && len(rest) > 0 {
		var encoded []byte
		m := new(pb.Message)
		encoded, rest, ok = cutSized(rest)
		ok = ok && proto.Unmarshal(encoded, m) == nil
		e.messages = append(e.messages, m)
	}
	if !ok {
		return envelope{}, errBadEnvelope
	}
	return e, nil
}

func cutSized(b []byte) (part, rest []byte, ok bool) {
	if len(b) < 4 || uint64(order.Uint32(b)) > uint64(len(b)-4) {
		return nil, nil, false
	}
	end := 4 + int(order.Uint32(b))
	return b[4:end], b[end:], true
}
