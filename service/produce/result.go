package produce

import (
	"slices"

	"github.com/cometmq/cometmq/service/message"
	"github.com/cometmq/cometmq/store"
)

// Result says where one message was stored.
type Result struct {
	ID      message.ID
	QueueID int
	// Offset is message.NoOffset for a delayed or half message.
	Offset      int64
	StoredAtMs  int64
	DeliverAtMs int64
	Duplicate   bool
}

// Stored has a result for each draft of a request, in order.
type Stored struct {
	Broker, Topic string
	Results       []Result

	// only spares a single send a second allocation.
	only [1]Result
}

func newStored(count int) *Stored {
	s := new(Stored)
	if s.Results = s.only[:]; count != 1 {
		s.Results = make([]Result, count)
	}
	return s
}

// Place is where a result's message is.
func (s *Stored) Place(r *Result) message.Place {
	return message.Place{
		Broker: s.Broker, Topic: s.Topic, Queue: store.Queue{Topic: r.ID.Topic, ID: r.QueueID}, Offset: r.Offset, StoredAtMs: r.StoredAtMs,
	}
}

// AppendJSON appends the first result as a wire.SendResult.
func (s *Stored) AppendJSON(dst []byte) []byte { return s.appendResult(dst, &s.Results[0]) }

// AppendBatchJSON appends all results as a wire.BatchResult.
func (s *Stored) AppendBatchJSON(dst []byte) []byte {
	dst = append(dst, `{"results":[`...)
	for i := range s.Results {
		start := len(dst)
		if dst = append(s.appendResult(dst, &s.Results[i]), ','); i == 0 {
			// The others are as long as the first, give or take some digits.
			dst = slices.Grow(dst, (len(s.Results)-1)*(len(dst)-start+8))
		}
	}
	return append(dst[:len(dst)-1], "]}"...)
}

func (s *Stored) appendResult(dst []byte, r *Result) []byte {
	at := s.Place(r)
	dst = message.AppendOpenResult(dst, &at, &message.Origin{ID: r.ID, StoredAtMs: r.StoredAtMs, DeliverAtMs: r.DeliverAtMs})
	if r.Duplicate {
		dst = append(dst, `,"duplicate":true`...)
	}
	return append(dst, '}')
}
