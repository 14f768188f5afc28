package push

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/cometmq/cometmq/service/catalog"

	"github.com/cometmq/cometmq/openapi/wire"
	"github.com/cometmq/cometmq/service/consume"
)

const (
	// dialTimeout leaves time for a host's other addresses.
	dialTimeout = 5 * time.Second
	// answerBytes of an answer are read, so that its connection can be used again.
	answerBytes = 64 << 10
)

// parcel is a leased message on its way to a webhook.
type parcel struct {
	id, receipt string
	body        []byte
}

// pack makes the body: a wire.Message with its group and attempt.
func pack(d *consume.Delivery, group string) parcel {
	body := d.AppendOpenJSON(make([]byte, 0, len(d.Body)+320), &d.Place, 0)
	body = fmt.Appendf(body, `,"group":%q,"attempt":%d}`, group, d.Attempt)
	return parcel{d.OriginAt(&d.Place).ID.Text(d.Place.Broker), d.Receipt(), body}
}

func newClient(opts Options) *http.Client {
	return &http.Client{
		// No proxy is set, since the allow-list could not see through one.
		Transport: &http.Transport{
			DialContext: func(ctx context.Context, _, hostPort string) (net.Conn, error) {
				return opts.Allowed.dial(ctx, opts.Resolve, hostPort)
			},
			ForceAttemptHTTP2:      true,
			DisableCompression:     true,
			MaxIdleConnsPerHost:    catalog.MaxWebhookConcurrency,
			IdleConnTimeout:        30 * time.Second,
			TLSHandshakeTimeout:    30 * time.Second,
			MaxResponseHeaderBytes: answerBytes,
		},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

// sign gives the webhook-signature header of the Standard Webhooks specification.
func sign(secret, id, timestamp string, body []byte) (string, error) {
	key, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(secret, "whsec_"))
	if err != nil {
		return "", errors.New("the webhook's secret is not base64")
	}
	mac := hmac.New(sha256.New, key)
	mac.Write([]byte(id + "." + timestamp + "."))
	mac.Write(body)
	return "v1," + base64.StdEncoding.EncodeToString(mac.Sum(nil)), nil
}

// post returns nil for a 2xx. Its errors are shown to the group, so they hold neither the URL nor the answer's body.
func (w *Webhooks) post(ctx context.Context, hook *wire.Webhook, p parcel) error {
	timeout := time.Duration(hook.TimeoutMs) * time.Millisecond
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	timestamp := strconv.FormatInt(time.Now().Unix(), 10)
	signature, err := sign(hook.Secret, p.id, timestamp, p.body)
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, hook.URL, bytes.NewReader(p.body))
	if err != nil {
		return errors.New("the webhook's URL is not valid")
	}
	request.Header = http.Header{
		"Content-Type":      {"application/json"},
		"User-Agent":        {"CometMQ"},
		"Webhook-Id":        {p.id},
		"Webhook-Timestamp": {timestamp},
		"Webhook-Signature": {signature},
		// A key with no value is not sent. It lets net/http try again when a kept connection turns
		// out to be closed, rather than cost the message an attempt.
		"Idempotency-Key": nil,
	}
	response, err := w.client.Do(request)
	if err != nil {
		if errors.Is(ctx.Err(), context.DeadlineExceeded) {
			return fmt.Errorf("the webhook did not answer within %s", timeout)
		}
		if withURL, ok := errors.AsType[*url.Error](err); ok {
			err = withURL.Err
		}
		return fmt.Errorf("calling the webhook: %w", err)
	}
	_, _ = io.CopyN(io.Discard, response.Body, answerBytes) // the status is the verdict
	_ = response.Body.Close()
	switch response.StatusCode / 100 {
	case 2:
		return nil
	case 3:
		return fmt.Errorf("the webhook answered %d, and redirects are not followed", response.StatusCode)
	}
	return fmt.Errorf("the webhook answered %d", response.StatusCode)
}
