// Package reply sends a message and holds the sender until a consumer answers it. The request is an
// ordinary message; the wait is in memory, since it ends with the asker's connection.
package reply

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/cometmq/cometmq/openapi/wire"
	"github.com/cometmq/cometmq/service/catalog"
	"github.com/cometmq/cometmq/service/draft"
	"github.com/cometmq/cometmq/service/message"
	"github.com/cometmq/cometmq/service/produce"
)

const tokenBytes = 16

// Options configure the service.
type Options struct {
	Broker string
	// Topic is where replies are stored while Store says so.
	Topic string
	Store func() bool
}

// Service joins askers and their replies.
type Service struct {
	opts    Options
	catalog *catalog.Service
	sends   *produce.Service

	mu sync.Mutex
	// askers maps a replyTo to those who wait for it: several, if a request was repeated.
	askers map[string][]*asker
	// answering has each replyTo whose reply is being stored.
	answering map[string]bool
}

type asker struct {
	topic string
	// sent is closed once requestID is set, or the send has failed.
	sent      chan struct{}
	requestID string
	answer    chan answer
}

type answer struct {
	content message.Content
	// stored is nil if the reply was not stored.
	stored *produce.Stored
}

// New makes the service.
func New(c *catalog.Service, sends *produce.Service, opts Options) *Service {
	return &Service{opts: opts, catalog: c, sends: sends, askers: map[string][]*asker{}, answering: map[string]bool{}}
}

// Ask sends a request's one message and returns the JSON of a wire.Reply.
func (s *Service) Ask(ctx context.Context, req *produce.Request, timeout time.Duration, f message.Format) ([]byte, error) {
	expiry := time.NewTimer(timeout)
	defer expiry.Stop()
	d := &req.Drafts[0]
	d.ReplyTo = s.newToken(req)
	replyTo := string(d.ReplyTo)
	a := &asker{topic: req.Topic, sent: make(chan struct{}), answer: make(chan answer, 1)}
	s.mu.Lock()
	s.askers[replyTo] = append(s.askers[replyTo], a)
	s.mu.Unlock()
	defer s.leave(replyTo, a)

	stored, err := s.sends.Send(ctx, req)
	if err == nil {
		a.requestID = stored.Results[0].ID.Text(s.opts.Broker)
	}
	if close(a.sent); err != nil {
		return nil, err
	}
	why := fmt.Sprintf("within %d ms", timeout.Milliseconds())
	select {
	case got := <-a.answer:
		return got.appendJSON(nil, a.requestID, f), nil
	case <-expiry.C:
	case <-ctx.Done():
		why = "before the wait was cut short"
	}
	problem := wire.CodeReplyTimeout.Errorf("request %s is stored, but got no reply %s; a consumer may still handle it", a.requestID, why)
	problem.ID = a.requestID
	return nil, problem
}

// newToken gives a repeated request the replyTo of the first, so that after a lost connection or
// a failover the asker can take up the wait again. No other account gets that token.
func (s *Service) newToken(req *produce.Request) []byte {
	var secret [sha256.Size]byte
	if d := &req.Drafts[0]; len(d.IdempotencyKey) > 0 {
		secret = sha256.Sum256(fmt.Appendf(nil, "%s %s %d %s", req.Topic, req.Sender, d.Digest(), d.IdempotencyKey))
	} else {
		_, _ = rand.Read(secret[:tokenBytes]) // it never fails
	}
	return message.AppendToken(nil, message.TokenReplyTo, s.opts.Broker, secret[:tokenBytes])
}

func (s *Service) leave(replyTo string, a *asker) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.askers[replyTo] = slices.DeleteFunc(s.askers[replyTo], func(other *asker) bool { return other == a })
	if len(s.askers[replyTo]) == 0 {
		delete(s.askers, replyTo)
	}
}

// Answer hands a reply to whoever waits for it. may says whether the caller may read the request's topic.
func (s *Service) Answer(ctx context.Context, replyTo string, d *draft.Draft, may func(topic string) bool) (wire.ReplyResult, error) {
	if d.IsDelayed() || d.QueueID != draft.Absent || len(d.ShardingKey) > 0 {
		return wire.ReplyResult{}, wire.CodeMessageIllegal.Errorf("a reply goes straight to its asker, so it takes no delay, queueId or shardingKey")
	}
	requestID := s.requestOf(ctx, replyTo, may)
	if requestID == "" || !s.beginAnswer(replyTo) {
		return wire.ReplyResult{}, wire.CodeConsumerNotOnline.Errorf("nobody waits for a reply to %.80q: the asker has been answered, has timed out or has gone", replyTo)
	}
	defer s.endAnswer(replyTo)
	stored, err := s.storeReply(ctx, replyTo, *d)
	if err != nil {
		return wire.ReplyResult{}, err
	}
	// The draft's bytes end with this call, and the asker's may outlast it.
	var view message.View
	if err := view.Parse(d.Append(nil)); err != nil {
		return wire.ReplyResult{}, err
	}
	s.mu.Lock()
	for _, a := range s.askers[replyTo] {
		a.answer <- answer{view.Content, stored}
	}
	delete(s.askers, replyTo)
	s.mu.Unlock()

	result := wire.ReplyResult{RequestMessageID: requestID}
	if stored != nil {
		result.ID = stored.Results[0].ID.Text(s.opts.Broker)
	}
	return result, nil
}

// beginAnswer reports whether a reply is the first for askers who still wait. If so, call endAnswer.
func (s *Service) beginAnswer(replyTo string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.answering[replyTo] || len(s.askers[replyTo]) == 0 {
		return false
	}
	s.answering[replyTo] = true
	return true
}

func (s *Service) endAnswer(replyTo string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.answering, replyTo)
}

// requestOf gives the id of the request whose asker waits, or "". A quick consumer may have got
// the request before its asker has heard that it is stored.
func (s *Service) requestOf(ctx context.Context, replyTo string, may func(topic string) bool) string {
	s.mu.Lock()
	askers := slices.Clone(s.askers[replyTo])
	s.mu.Unlock()
	for _, a := range askers {
		select {
		case <-a.sent:
			if a.requestID != "" && may(a.topic) {
				return a.requestID
			}
		case <-ctx.Done():
		}
	}
	return ""
}

// storeReply stores a reply if that is wanted. Replies flow even while the reply topic cannot be made or
// takes no sends here; they are then not stored.
func (s *Service) storeReply(ctx context.Context, replyTo string, d draft.Draft) (*produce.Stored, error) {
	if !s.opts.Store() {
		return nil, nil
	}
	topic := s.catalog.View().Topic(s.opts.Topic)
	if topic == nil {
		topic, _ = s.catalog.PutTopic(ctx, s.opts.Topic, wire.TopicChange{ReadQueueNums: new(1), WriteQueueNums: new(1)}, false)
	}
	if topic == nil || topic.CheckSend() != nil || !topic.On(s.opts.Broker) {
		return nil, nil
	}
	d.ReplyTo, d.IdempotencyKey = []byte(replyTo), nil
	return s.sends.Send(ctx, &produce.Request{Topic: topic.Name, Drafts: []draft.Draft{d}})
}

func (a *answer) appendJSON(dst []byte, requestID string, f message.Format) []byte {
	if a.stored == nil {
		dst = append(dst, '{')
	} else {
		result := &a.stored.Results[0]
		at := a.stored.Place(result)
		dst = append(message.AppendOpenResult(dst, &at, &message.Origin{ID: result.ID, StoredAtMs: result.StoredAtMs}), ',')
	}
	dst = message.AppendString(append(dst, `"requestMessageId":`...), requestID)
	return append(a.content.AppendMembers(dst, f), '}')
}
