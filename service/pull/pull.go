// Package pull reads queues for consumers that keep their own positions. It changes nothing, so
// any replica can serve it.
package pull

import (
	"context"
	"strconv"
	"time"

	"github.com/cometmq/cometmq/openapi/wire"
	"github.com/cometmq/cometmq/service/catalog"
	"github.com/cometmq/cometmq/service/filter"
	"github.com/cometmq/cometmq/service/message"
	"github.com/cometmq/cometmq/store"
)

// Rules are the settings, which may change while the service runs.
type Rules struct {
	// LongPolling answers a waiting pull as soon as a message arrives. Without it a pull waits
	// ShortPoll at most, and then looks once more.
	LongPolling bool
	ShortPoll   time.Duration
	ReplyBytes  int
	// FarBehindBytes is how far behind the log's end a reader is pointed at another replica.
	// It is negative if none ever is.
	FarBehindBytes int64
	// UnknownGroups lets a pull name a group that its first commit will make.
	UnknownGroups bool
}

// Progress knows the queues and the groups' positions in them.
type Progress interface {
	FindQueue(topic string, queueID int) (store.Queue, error)
	Committed(groupID uint64, q store.Queue) (offset int64, ok bool)
}

// Options are what the service needs. Delivered may be nil.
type Options struct {
	Broker       string
	Store        *store.Store
	Catalog      *catalog.Service
	Progress     Progress
	FilterLimits filter.Limits
	Rules        func() Rules
	// Delivered is told of the messages of each pull. groupID is 0 if it named no group.
	Delivered func(groupID uint64, topic store.TopicID, n int)
}

// Service serves one broker's pulls.
type Service struct{ opts Options }

// New makes the service.
func New(opts Options) *Service { return &Service{opts} }

// Request is one pull.
type Request struct {
	Topic   string
	QueueID int
	// Offset is negative for the group's committed one, else the first.
	Offset int64
	Max    int
	WaitMs int64
	// With neither Tag nor SQL, the group's subscription filters, if there is one.
	Tag, SQL string
	Group    string
	Format   message.Format
}

// Append appends a wire.PullResult. If ctx ends, it answers with what it has.
func (s *Service) Append(ctx context.Context, dst []byte, req *Request) ([]byte, error) {
	r, err := s.begin(req)
	if err != nil {
		return dst, err
	}
	r.json = append(dst, `{"messages":[`...)
	if err := r.poll(ctx); err != nil {
		return dst, err
	}
	if r.count > 0 && s.opts.Delivered != nil {
		var groupID uint64
		// Only who may read all that a group consumes sees its traffic, so nothing else counts toward it.
		if r.group != nil && (req.Topic == wire.RetryTopicPrefix+req.Group || s.opts.Catalog.View().Consumes(req.Group, req.Topic)) {
			groupID = r.group.ID
		}
		s.opts.Delivered(groupID, r.at.Queue.Topic, r.count)
	}
	dst = append(append(r.json, `],"status":"`...), r.status()...)
	dst = strconv.AppendInt(append(dst, `","nextOffset":`...), r.next, 10)
	dst = strconv.AppendInt(append(dst, `,"minOffset":`...), r.first, 10)
	dst = strconv.AppendInt(append(dst, `,"maxOffset":`...), r.end, 10)
	dst = strconv.AppendInt(append(dst, `,"suggestWhichBrokerId":`...), r.suggestion(), 10)
	return append(dst, '}'), nil
}

// Bounds returns a queue's first offset and its next one.
func (s *Service) Bounds(topic string, queueID int) (first, next int64, err error) {
	q, err := s.opts.Progress.FindQueue(topic, queueID)
	if err != nil {
		return 0, 0, err
	}
	first, next = s.opts.Store.Bounds(q)
	return first, next, nil
}

// Search returns a queue's first offset that was stored at or after a time, or else its next one.
func (s *Service) Search(topic string, queueID int, at wire.Time) (int64, error) {
	q, err := s.opts.Progress.FindQueue(topic, queueID)
	if err != nil {
		return 0, err
	}
	return s.opts.Store.SearchTime(q, at.Ms())
}
