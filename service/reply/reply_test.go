package reply_test

import (
	"context"
	"encoding/json"
	"errors"
	"testing"
	"time"

	"github.com/cometmq/cometmq/openapi/wire"
	"github.com/cometmq/cometmq/service/internal/sendtest"
	"github.com/cometmq/cometmq/service/lookup"
	"github.com/cometmq/cometmq/service/reply"
)

func anyTopic(string) bool { return true }

func TestARepeatedRequestTakesUpTheWait(t *testing.T) {
	for _, stores := range []bool{true, false} {
		r := sendtest.Open(t)
		s := reply.New(r.Catalog, r.Produce, reply.Options{Broker: sendtest.Broker, Topic: "replies", Store: func() bool { return stores }})
		const question = `[{"body":"ping","idempotencyKey":"k"}]`
		_, err := s.Ask(t.Context(), r.Request(question, ""), time.Millisecond, 0)
		request := r.List(r.Lookup.Search(lookup.Query{Topic: sendtest.Topic}, sendtest.Page(1))).Messages[0]
		if problem, _ := errors.AsType[*wire.Error](err); problem == nil || problem.Code != wire.CodeReplyTimeout || problem.ID != request.ID {
			t.Fatalf("got %v", err)
		}
		answer := &r.Request(`[{"body":1.10}]`, "").Drafts[0]
		_, err = s.Answer(t.Context(), request.ReplyTo, answer, anyTopic)
		r.Refused(err, wire.CodeConsumerNotOnline)

		repeat, answered := r.Request(question, ""), make(chan []byte)
		go func() {
			encoded, _ := s.Ask(context.Background(), repeat, time.Minute, 0)
			answered <- encoded
		}()
		for deadline := time.Now().Add(time.Minute); err != nil && time.Now().Before(deadline); time.Sleep(time.Millisecond) {
			_, err = s.Answer(t.Context(), request.ReplyTo, answer, func(string) bool { return false })
			r.Refused(err, wire.CodeConsumerNotOnline)
			_, err = s.Answer(t.Context(), request.ReplyTo, answer, anyTopic)
		}
		var got wire.Reply
		r.Must(errors.Join(err, json.Unmarshal(<-answered, &got)))
		if string(got.Body) != "1.10" || got.RequestMessageID != request.ID || (got.ID != "") != stores || (r.Catalog.View().Topic("replies") != nil) != stores {
			t.Errorf("storing %v, got %+v", stores, got)
		}
		r.WantQueued(`"ping"`)
	}
}

func TestOfTwoRepliesThatRaceOneIsRefused(t *testing.T) {
	r := sendtest.Open(t)
	r.Send(`[{"body":"makes the topic"}]`)
	var s *reply.Service
	var replyTo string
	answer := func(body string) error {
		_, err := s.Answer(t.Context(), replyTo, &r.Request(`[{"body":`+body+`}]`, "").Drafts[0], anyTopic)
		return err
	}
	// The second reply comes while the first is being stored.
	var raced bool
	var second error
	s = reply.New(r.Catalog, r.Produce, reply.Options{Broker: sendtest.Broker, Topic: "replies", Store: func() bool {
		if !raced {
			raced = true
			second = answer("2")
		}
		return true
	}})
	request, answered := r.Request(`[{"body":"ping"}]`, ""), make(chan []byte, 1)
	go func() {
		encoded, _ := s.Ask(t.Context(), request, time.Minute, 0)
		answered <- encoded
	}()
	for deadline := time.Now().Add(time.Minute); replyTo == "" && time.Now().Before(deadline); time.Sleep(time.Millisecond) {
		replyTo = r.List(r.Lookup.Search(lookup.Query{Topic: sendtest.Topic}, sendtest.Page(1))).Messages[0].ReplyTo
	}
	r.Must(answer("1"))
	r.Refused(second, wire.CodeConsumerNotOnline)
	var got wire.Reply
	if r.Must(json.Unmarshal(<-answered, &got)); string(got.Body) != "1" {
		t.Errorf("the asker got %s", got.Body)
	}
}
