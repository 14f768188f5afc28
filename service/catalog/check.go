package catalog

import (
	"cmp"
	"encoding/base64"
	"math"
	"net/url"
	"strings"

	"github.com/cometmq/cometmq/openapi/wire"
)

// MaxWebhookConcurrency is the most calls that a webhook may have in flight from one broker.
const MaxWebhookConcurrency = 256

const (
	maxSpanMs           = 366 * 24 * 3_600_000
	maxBackoffSteps     = 100
	maxWebhookURLBytes  = 2048
	webhookSecretPrefix = "whsec_"
)

// check refuses a request that is wrong whatever the catalog holds.
func (s *Service) check(req *request) error {
	switch req.Action {
	case putTopic:
		return cmp.Or(checkOwnTopic(req.Topic), s.checkTopicChange(req.Topic, req.TopicChange))
	case ensureTopic:
		return wire.CheckName("topic", req.Topic)
	case deleteTopic:
		if req.Topic == TemplateTopic {
			return wire.Invalid("%s is the template for new topics and cannot be deleted; set its perm to 6 to stop topics being created on first use", TemplateTopic)
		}
		return checkOwnTopic(req.Topic)
	case putGroup, deleteGroup:
		return cmp.Or(wire.CheckName("group", req.Group), s.checkGroupChange(req.Group, req.GroupChange))
	case putSubscription, ensureSubscription, deleteSubscription, ensureSource:
		if req.Topic == TemplateTopic {
			return wire.Invalid("%s is the template for new topics and holds no messages", TemplateTopic)
		}
		return cmp.Or(wire.CheckName("group", req.Group), wire.CheckTopicName(req.Topic), s.checkSubscriptionChange(req))
	case setDrained, removeBroker:
		return wire.CheckName("broker", req.Broker)
	case putEntry:
		if req.Entry == nil {
			return wire.Invalid("the catalog change names no entry")
		}
		return nil
	}
	return wire.Invalid("the catalog's broker does not know the change %.60q; upgrade it first", req.Action)
}

func checkOwnTopic(name string) error {
	if group, ok := wire.SystemTopicGroup(name); ok {
		return wire.Invalid("%.140q is a system topic; it is made, changed and deleted with group %.140q", name, group)
	}
	return wire.CheckName("topic", name)
}

func (s *Service) checkTopicChange(name string, c wire.TopicChange) error {
	if c.System != nil && *c.System != (name == TemplateTopic) {
		return wire.Invalid("system cannot be changed; leave it out")
	}
	if c.Brokers != nil {
		for _, broker := range *c.Brokers {
			if err := wire.CheckName("broker", broker); err != nil {
				return err
			}
		}
	}
	return cmp.Or(
		matchesPath("name", c.Name, name),
		within("readQueueNums", c.ReadQueueNums, 1, s.opts.MaxQueues),
		within("writeQueueNums", c.WriteQueueNums, 1, s.opts.MaxQueues),
		within("perm", c.Perm, 0, wire.PermPriority|wire.PermRead|wire.PermWrite|wire.PermInherit),
		within("idempotencyWindowMs", c.IdempotencyWindowMs, 0, maxSpanMs),
		within("topicSysFlag", c.TopicSysFlag, 0, math.MaxInt32),
		either("topicFilterType", c.TopicFilterType, "SINGLE_TAG", "MULTI_TAG"),
	)
}

func (s *Service) checkGroupChange(name string, c wire.GroupChange) error {
	if c.RetryBackoffMs != nil {
		if n := len(*c.RetryBackoffMs); n > maxBackoffSteps {
			return wire.Invalid("retryBackoffMs has %d waits; the limit is %d, and the last one repeats", n, maxBackoffSteps)
		}
		for _, ms := range *c.RetryBackoffMs {
			if err := within("each wait in retryBackoffMs", &ms, 0, maxSpanMs); err != nil {
				return err
			}
		}
	}
	return cmp.Or(
		matchesPath("name", c.Name, name),
		within("retryQueueNums", c.RetryQueueNums, 0, s.opts.MaxQueues),
		within("retryMaxTimes", c.RetryMaxTimes, 0, math.MaxInt32),
		within("brokerId", c.BrokerID, 0, math.MaxInt32),
		within("whichBrokerWhenConsumeSlowly", c.WhichBrokerWhenConsumeSlowly, 0, math.MaxInt32),
	)
}

func (s *Service) checkSubscriptionChange(req *request) error {
	c := req.SubscriptionChange
	_, _, startErr := parseStart(c)
	return cmp.Or(
		matchesPath("group", c.Group, req.Group),
		matchesPath("topic", c.Topic, req.Topic),
		s.checkFilter(c),
		startErr,
		either("onExhausted", c.OnExhausted, wire.OnExhaustedDeadLetter, wire.OnExhaustedBlock),
		s.checkWebhook(c.Webhook),
	)
}

func (s *Service) checkFilter(c wire.SubscriptionChange) error {
	tag, sql, _ := filterOf(c)
	if tag != "" && sql != "" {
		return wire.Invalid("give tag or sql, not both; sql can test the tag as TAGS")
	}
	if _, err := s.opts.FilterLimits.Compile(tag, sql); err != nil {
		return wire.CodeSubscriptionParseFailed.Errorf("%w", err)
	}
	return nil
}

func (s *Service) checkWebhook(c *wire.WebhookChange) error {
	if c == nil {
		return nil
	}
	if c.Secret != nil {
		encoded, prefixed := strings.CutPrefix(*c.Secret, webhookSecretPrefix)
		if key, err := base64.StdEncoding.DecodeString(encoded); !prefixed || err != nil || len(key) < 24 || len(key) > 64 {
			return wire.Invalid("webhook.secret must be whsec_ and the base64 of 24 to 64 bytes; leave it out to get a random one")
		}
	}
	err := cmp.Or(
		within("webhook.concurrency", c.Concurrency, 1, MaxWebhookConcurrency),
		within("webhook.timeoutMs", c.TimeoutMs, 100, 300_000),
	)
	if err != nil || c.URL == nil || *c.URL == "" {
		return err
	}
	u, err := url.Parse(*c.URL)
	switch {
	case err != nil || len(*c.URL) > maxWebhookURLBytes || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "":
		return wire.Invalid("webhook.url must be an http or https URL of at most %d bytes", maxWebhookURLBytes)
	case u.User != nil:
		return wire.Invalid("webhook.url must hold no credentials, since the group's members can read it; check the signature instead")
	case s.opts.CheckWebhook == nil:
		return wire.CodeNoPermission.Errorf("this broker allows no webhooks")
	}
	return s.opts.CheckWebhook(u)
}

func within[N int | int64](field string, given *N, least, most N) error {
	if given != nil && (*given < least || *given > most) {
		return wire.Invalid("%s must be from %d to %d, not %d", field, least, most, *given)
	}
	return nil
}

func either(field string, given *string, one, other string) error {
	if given != nil && *given != one && *given != other {
		return wire.Invalid("%s must be %s or %s, not %.60q", field, one, other, *given)
	}
	return nil
}

func matchesPath(field string, given *string, inPath string) error {
	if given != nil && *given != inPath {
		return wire.Invalid("%s is %.140q in the body but %.140q in the path; nothing can be renamed", field, *given, inPath)
	}
	return nil
}
