package e2e

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/cometmq/cometmq/cmd/cometmq/e2e/harness"
	cometmq "github.com/cometmq/cometmq/openapi/sdk/go"
	"github.com/cometmq/cometmq/openapi/wire"
)

func sdkClient(t *testing.T, urls ...string) *cometmq.Client {
	t.Helper()
	client, err := cometmq.New(cometmq.Config{URLs: urls})
	if err != nil {
		t.Fatal(err)
	}
	return client
}

// sdkConsume consumes "orders" until the handler calls stop.
func sdkConsume(t *testing.T, site *harness.Site, options cometmq.ConsumerOptions, handle func(m *cometmq.Delivery, stop func()) error) {
	t.Helper()
	ctx, stop := context.WithTimeout(t.Context(), harness.Patience)
	defer stop()
	options.OnError = func(err error) { t.Log(err) }
	err := sdkClient(t, site.URL).Consume(ctx, "billing", "orders", options, func(_ context.Context, m *cometmq.Delivery) error { return handle(m, stop) })
	if err != nil || !errors.Is(ctx.Err(), context.Canceled) {
		t.Fatalf("the consumer ended with %v, %v", err, ctx.Err())
	}
}

func sdkSendAll(t *testing.T, producer *cometmq.Producer, messages []cometmq.Message) (failures []error) {
	t.Helper()
	var sends []*cometmq.PendingSend
	for _, m := range messages {
		pending, err := producer.Enqueue(t.Context(), m)
		if err != nil {
			t.Fatal(err)
		}
		sends = append(sends, pending)
	}
	for _, pending := range sends {
		if _, err := pending.Wait(t.Context()); err != nil {
			failures = append(failures, err)
		}
	}
	return failures
}

func TestTheGoSDKKeepsBodiesExactAndInOrder(t *testing.T) {
	harness.Each(t, func(t *testing.T, site *harness.Site) {
		want := []string{"9007199254740993", "\x00\xff", "", "null", `"<é>"`}
		bodies := []any{int64(1<<53 + 1), []byte{0, 255}, []byte{}, nil, "<é>"}
		for i := range 30 {
			want, bodies = append(want, fmt.Sprint(i)), append(bodies, i)
		}
		var messages []cometmq.Message
		for _, body := range bodies {
			messages = append(messages, cometmq.Message{Body: body, ShardingKey: "one"})
		}
		messages = slices.Insert(messages, 10, cometmq.Message{Body: "refused", Tag: "a||b"})
		failures := sdkSendAll(t, sdkClient(t, site.URL).Producer("orders", cometmq.ProducerOptions{MaxBatch: 7}), messages)
		if refusal, ok := errors.AsType[*cometmq.APIError](errors.Join(failures...)); len(failures) != 1 || !ok || refusal.Status != 400 {
			t.Fatalf("the bad message alone should fail, not %v", failures)
		}

		site.With("Content-Type", "text/plain").Post("/v1/topics/orders/messages/raw?shardingKey=one", `say "hi"`).OK()
		want = append(want, `say "hi"`)

		var got []string
		sdkConsume(t, site, cometmq.ConsumerOptions{Lease: time.Hour}, func(m *cometmq.Delivery, stop func()) error {
			if got = append(got, string(m.Body)); len(got) == len(want) {
				stop()
			}
			return nil
		})
		if !slices.Equal(got, want) {
			t.Fatalf("got %q, want %q", got, want)
		}
		site.Get("/v1/groups/billing/lag").Has("lag", 0)
	})
}

func TestTheGoSDKRepeatsALostAnswerOnAnotherURLAndStoresOnce(t *testing.T) {
	harness.Each(t, func(t *testing.T, site *harness.Site) {
		losesTheAnswer := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			_, _ = site.With("Idempotency-Key", r.Header.Get("Idempotency-Key")).Try(r.Method, r.URL.Path, body)
			panic(http.ErrAbortHandler)
		}))
		defer losesTheAnswer.Close()
		client := sdkClient(t, "http://"+harness.Address(t), losesTheAnswer.URL, site.URL)
		result, err := client.Producer("orders", cometmq.ProducerOptions{}).Send(t.Context(), cometmq.Message{Body: 1})
		if err != nil || result.Duplicate == nil {
			t.Fatalf("got %+v, %v", result, err)
		}
		if stored := site.Get("/v1/topics/orders/messages").OK(); stored.Len("messages") != 1 {
			t.Fatal(stored)
		}
	})
}

func TestTheGoSDKSendsThroughACrashExactlyOnce(t *testing.T) {
	harness.EachCrash(t, func(t *testing.T, site *harness.Site) {
		producer := sdkClient(t, site.URL).Producer("orders", cometmq.ProducerOptions{Timeout: 3 * harness.Patience})
		sending, stop := context.WithCancel(t.Context())
		var sender sync.WaitGroup
		defer sender.Wait()
		defer stop()
		var want []string
		send := func() {
			if _, err := producer.Send(context.Background(), cometmq.Message{Body: len(want), ShardingKey: "one"}); err != nil {
				t.Error(err)
			}
			want = append(want, fmt.Sprint(len(want)))
		}
		send()
		sender.Go(func() {
			for sending.Err() == nil && len(want) < 900 {
				send()
			}
		})
		site.Crash()
		stop()
		sender.Wait()
		send()
		got := site.Get("/v1/topics/orders/messages?max=1000").OK().Texts("messages", "body")
		if slices.Reverse(got); !slices.Equal(got, want) {
			t.Fatalf("sent 0 to %d, and found %v", len(want)-1, got)
		}
	})
}

func TestTheGoSDKNacksOnErrorAndPanic(t *testing.T) {
	harness.Each(t, func(t *testing.T, site *harness.Site) {
		site.Put("/v1/groups/billing", `{"retryBackoffMs":[1]}`).OK()
		site.Post("/v1/topics/orders/messages", `{"body":1}`).OK()
		sdkConsume(t, site, cometmq.ConsumerOptions{Lease: time.Hour}, func(m *cometmq.Delivery, stop func()) error {
			switch m.Attempt {
			case 1:
				return errors.New("not yet")
			case 2:
				panic("a bug")
			case 3:
				site.Put("/v1/groups/billing", `{"retryBackoffMs":[3600000]}`).OK()
				return &cometmq.Nack{Reason: "soon", Delay: time.Millisecond}
			}
			stop()
			return fmt.Errorf("billing: %w", &cometmq.Nack{Reason: "hopeless", Dead: true})
		})
		site.Get("/v1/groups/billing/dead-letters").Has("messages.0.attempts", 4).Has("messages.0.reason", "billing: hopeless")
	})
}

func TestTheGoSDKKeepsLeasesAndFinishesHandlersAfterAStop(t *testing.T) {
	harness.Each(t, func(t *testing.T, site *harness.Site) {
		site.Post("/v1/topics/orders/messages/batch", `[{"body":1},{"body":2},{"body":3}]`).OK()
		var together sync.WaitGroup
		together.Add(3)
		sdkConsume(t, site, cometmq.ConsumerOptions{Concurrency: 3, Lease: 3 * time.Second}, func(m *cometmq.Delivery, stop func()) error {
			together.Done()
			together.Wait()
			stop()
			for deadline := time.Now().Add(harness.Patience); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
				for _, pending := range harness.As[wire.PendingList](site.Get("/v1/groups/billing/topics/orders/pending")).Messages {
					if pending.ID == m.ID && int64(pending.LeaseExpiresAt) > m.LeaseExpiresAt.UnixMilli() {
						return nil
					}
				}
			}
			return errors.New("the lease was never extended")
		})
		site.Get("/v1/groups/billing/lag").Has("lag", 0)
	})
}

func TestTheGoSDKWaitsOutAPauseButNotAnUnreadableTopic(t *testing.T) {
	t.Parallel()
	site := harness.Serve(t)
	site.Put("/v1/groups/billing", `{"consumeEnable":false}`).OK()
	site.Post("/v1/topics/orders/messages", `{"body":1}`).OK()
	refusals := 0
	options := cometmq.ConsumerOptions{Lease: time.Hour, OnError: func(error) {
		if refusals++; refusals == 3 {
			site.Put("/v1/groups/billing", `{"consumeEnable":true}`).OK()
		}
	}}
	consume := func() error {
		ctx, stop := context.WithTimeout(t.Context(), harness.Patience)
		defer stop()
		return sdkClient(t, site.URL).Consume(ctx, "billing", "orders", options, func(context.Context, *cometmq.Delivery) error { stop(); return nil })
	}
	if err := consume(); err != nil {
		t.Fatal(err)
	}
	site.Get("/v1/groups/billing/lag").Has("lag", 0)
	site.Put("/v1/topics/orders", `{"perm":2}`).OK()
	if refusal, ok := errors.AsType[*cometmq.APIError](consume()); !ok || refusal.Status != http.StatusForbidden {
		t.Fatalf("the consumer ended with %v", refusal)
	}
}

func TestTheGoSDKSplitsABatchThatIsTooLargeForTheServer(t *testing.T) {
	t.Parallel()
	site := harness.Serve(t, "maxBatchMessages=3")
	var messages []cometmq.Message
	var want []string
	for i := range 40 {
		messages, want = append(messages, cometmq.Message{Body: i, ShardingKey: "one"}), append(want, fmt.Sprint(i))
	}
	failures := sdkSendAll(t, sdkClient(t, site.URL).Producer("orders", cometmq.ProducerOptions{}), messages)
	got := site.Get("/v1/topics/orders/messages?max=100").OK().Texts("messages", "body")
	if slices.Reverse(got); len(failures) > 0 || !slices.Equal(got, want) {
		t.Fatalf("stored %v, with the failures %v", got, failures)
	}
}

func TestTheGoSDKLetsNoNameReachAnotherRoute(t *testing.T) {
	t.Parallel()
	site := harness.Serve(t)
	site.Put("/v1/topics/orders", `{}`).OK()
	site.Put("/v1/groups/billing", `{}`).OK()
	client := sdkClient(t, site.URL)
	ctx, stop := context.WithTimeout(t.Context(), harness.Patience)
	defer stop()
	_, ofGroup := client.DeleteSubscriptionWithResponse(ctx, "billing", "..")
	_, ofTopic := client.DeleteSubscriptionWithResponse(ctx, "..", "orders")
	_, ofSend := client.Producer("", cometmq.ProducerOptions{}).Send(ctx, cometmq.Message{Body: 1})
	ofConsume := client.Consume(ctx, ".", "orders", cometmq.ConsumerOptions{}, nil)
	for i, err := range []error{ofGroup, ofTopic, ofSend, ofConsume} {
		if err == nil || !strings.Contains(err.Error(), "cannot be a name") || errors.Is(err, cometmq.ErrOutcomeUnknown) {
			t.Errorf("call %d gave %v", i, err)
		}
	}
	site.Get("/v1/topics/orders").OK()
	site.Get("/v1/groups/billing").OK()
}

func TestTheGoSDKKnowsThatAnUntrustedServerGotNothing(t *testing.T) {
	t.Parallel()
	untrusted := httptest.NewUnstartedServer(http.NotFoundHandler())
	untrusted.Config.ErrorLog = log.New(io.Discard, "", 0)
	untrusted.StartTLS()
	defer untrusted.Close()
	_, err := sdkClient(t, untrusted.URL).Producer("orders", cometmq.ProducerOptions{}).Send(t.Context(), cometmq.Message{Body: 1})
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); !ok || errors.Is(err, cometmq.ErrOutcomeUnknown) {
		t.Fatal(err)
	}
}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

func TestTheGoSDKEndsAHandlerOnlyForALostLease(t *testing.T) {
	t.Parallel()
	site := harness.Serve(t)
	site.Post("/v1/topics/orders/messages", `{"body":1}`).OK()
	var extends atomic.Int32
	failsTheFirstExtend := roundTripper(func(r *http.Request) (*http.Response, error) {
		if strings.HasSuffix(r.URL.Path, "/extend") {
			switch extends.Add(1) {
			case 1:
				return &http.Response{StatusCode: http.StatusInternalServerError, Body: http.NoBody}, nil
			case 2:
				_, _ = site.Try(http.MethodPost, "/v1/groups/billing/topics/orders/reset", `{"to":"earliest"}`)
			}
		}
		return http.DefaultTransport.RoundTrip(r)
	})
	client, err := cometmq.New(cometmq.Config{URLs: []string{site.URL}, HTTPClient: &http.Client{Transport: failsTheFirstExtend}})
	if err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithTimeout(t.Context(), harness.Patience)
	defer stop()
	var cause error
	var heard []string
	options := cometmq.ConsumerOptions{Lease: 300 * time.Millisecond, OnError: func(err error) { heard = append(heard, err.Error()) }}
	err = client.Consume(ctx, "billing", "orders", options, func(leased context.Context, _ *cometmq.Delivery) error {
		select {
		case <-leased.Done():
		case <-ctx.Done():
		}
		cause = context.Cause(leased)
		stop()
		return errors.New("interrupted")
	})
	if err != nil || cause == nil || !strings.Contains(cause.Error(), "RECEIPT_EXPIRED") {
		t.Fatalf("the consumer ended with %v, and the handler with %v", err, cause)
	}
	for _, fault := range []string{"extending a lease", "interrupted", "may be delivered again"} {
		if !strings.Contains(strings.Join(heard, "\n"), fault) {
			t.Errorf("OnError never heard %q, only %q", fault, heard)
		}
	}
}

// CI also builds the example outside the checkout, and names that copy in E2E_GO_EXAMPLE.
func TestTheGoSDKsExample(t *testing.T) {
	t.Parallel()
	example := exec.CommandContext(t.Context(), "go", "run", "github.com/cometmq/cometmq/openapi/sdk/go/example")
	if built := os.Getenv("E2E_GO_EXAMPLE"); built != "" {
		example = exec.CommandContext(t.Context(), built)
	}
	site := harness.Serve(t, "adminAccount=root:the-root-secret")
	example.Env = append(os.Environ(), "COMETMQ_URL="+site.URL, "COMETMQ_CREDENTIALS=root:the-root-secret")
	output, err := example.CombinedOutput()
	if err != nil || !bytes.HasSuffix(output, []byte("billed order 1\nbilled order 2\nbilled order 9007199254740993\n")) {
		t.Fatalf("%v\n%s", err, output)
	}
}
