package cli

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/cometmq/cometmq/migrations/rocketmq"
	cometmq "github.com/cometmq/cometmq/openapi/sdk/go"
)

const (
	// parallelPuts lets the server sync many changes at once.
	parallelPuts = 16
	// putPatience outlasts a failover.
	putPatience = time.Minute
)

// put is one imported item's request and what became of it.
type put struct {
	kind, name string
	body       any
	call       func(ctx context.Context, body io.Reader) (*http.Response, error)

	done    bool
	refusal *cometmq.APIError
}

// stagesOf orders the requests so that each stage needs only those before it.
func (r *run) stagesOf(plan *rocketmq.Plan) [][]*put {
	const jsonType = "application/json"
	var first, second, last []*put
	for _, t := range plan.Topics {
		first = append(first, &put{kind: "topic", name: t.Name, body: t.Change, call: func(ctx context.Context, body io.Reader) (*http.Response, error) {
			return r.client.PutTopicWithBody(ctx, t.Name, nil, jsonType, body)
		}})
	}
	for _, g := range plan.Groups {
		first = append(first, &put{kind: "group", name: g.Name, body: g.Change, call: func(ctx context.Context, body io.Reader) (*http.Response, error) {
			return r.client.PutGroupWithBody(ctx, g.Name, jsonType, body)
		}})
	}
	for _, s := range plan.Subscriptions {
		name := rocketmq.SubscriptionName(s.Group, s.Topic)
		second = append(second, &put{kind: "subscription", name: name, body: s.Change, call: func(ctx context.Context, body io.Reader) (*http.Response, error) {
			return r.client.PutSubscriptionWithBody(ctx, s.Group, s.Topic, jsonType, body)
		}})
	}
	ownKey, _, _ := strings.Cut(r.config.Credentials, ":")
	for _, a := range plan.Accounts {
		p := &put{kind: "account", name: a.Key, body: a.Change, call: func(ctx context.Context, body io.Reader) (*http.Response, error) {
			return r.client.PutAccountWithBody(ctx, a.Key, jsonType, body)
		}}
		// Replacing the account that is importing may lock it out, so nothing follows that.
		if a.Key == ownKey {
			last = append(last, p)
		} else {
			second = append(second, p)
		}
	}
	return [][]*put{first, second, last}
}

// putAll notes each item's outcome. It stops at a failure that the other items would meet too.
func (r *run) putAll(stages [][]*put) error {
	if err := r.checkServer(); err != nil {
		return err
	}
	for _, stage := range stages {
		puts, ctx := errgroup.WithContext(r.ctx)
		puts.SetLimit(parallelPuts)
		for _, p := range stage {
			puts.Go(func() error { return r.putPatiently(ctx, p) })
		}
		if err := puts.Wait(); err != nil {
			return err
		}
	}
	return nil
}

func (r *run) putPatiently(ctx context.Context, p *put) error {
	body, err := json.Marshal(p.body)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, putPatience)
	defer cancel()
	_, err = throughOutages(ctx, r, func() (answer[struct{}], error) { return read[struct{}](p.call(ctx, bytes.NewReader(body))) })
	switch refusal := lastingRefusal(err); {
	case refusal == nil || refusal.Code == "" || refusal.Status == http.StatusUnauthorized:
		p.done = err == nil
		return err
	case refusal.Status == http.StatusForbidden:
		return fmt.Errorf("%w; give an admin's --credentials", err)
	default:
		p.refusal = refusal
		return nil
	}
}
