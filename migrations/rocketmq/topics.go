package rocketmq

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/cometmq/cometmq/openapi/wire"
	"github.com/cometmq/cometmq/service/catalog"
)

type topicConfig struct {
	ReadQueueNums   int               `json:"readQueueNums"`
	WriteQueueNums  int               `json:"writeQueueNums"`
	Perm            int               `json:"perm"`
	Order           bool              `json:"order"`
	TopicFilterType string            `json:"topicFilterType"`
	TopicSysFlag    int               `json:"topicSysFlag"`
	Attributes      map[string]string `json:"attributes"`
}

var ownTopics = []string{
	catalog.TemplateTopic, "SCHEDULE_TOPIC_XXXX", "TRANS_CHECK_MAX_TIME_TOPIC", "SELF_TEST_TOPIC",
	"OFFSET_MOVED_EVENT", "BenchmarkTest", "DefaultHeartBeatSyncerTopic", "CHECKPOINT_TOPIC",
}

const replyTopicSuffix = "_REPLY_TOPIC"

func (r *reader) readTopics() error {
	var table map[string]json.RawMessage
	if err := load(r, topicsFile, "topicConfigTable", &table); err != nil {
		return err
	}
	for name, raw := range sorted(table) {
		config := topicConfig{ReadQueueNums: 16, WriteQueueNums: 16, Perm: wire.PermRead | wire.PermWrite, TopicFilterType: "SINGLE_TAG"}
		err := decodeItem(raw, &config)
		_, ofGroup := wire.SystemTopicGroup(name)
		switch {
		case ofGroup:
			r.skip("topic", name, "a group's own topic, which comes with the group")
		case isOwnTopic(name, config, table):
			r.skip("topic", name, "RocketMQ's own")
		case config.Perm&wire.PermInherit != 0 && config.ReadQueueNums == 1 && config.WriteQueueNums == 1:
			r.skip("topic", name, "taken for the topic named after the broker, by its one queue and inherit permission; create it if it is yours")
		case err != nil:
			r.skip("topic", name, "%v", err)
		default:
			r.planTopic(name, config)
		}
	}
	return nil
}

// isOwnTopic knows the topics that a broker makes for itself. Those named after the cluster are
// told by their shape.
func isOwnTopic(name string, config topicConfig, table map[string]json.RawMessage) bool {
	cluster, isReply := strings.CutSuffix(name, replyTopicSuffix)
	namedAfterCluster := config.Perm&wire.PermInherit != 0 && (name == "DefaultCluster" || table[name+replyTopicSuffix] != nil)
	return slices.Contains(ownTopics, name) || strings.HasPrefix(strings.ToLower(name), "rmq_sys_") ||
		namedAfterCluster || isReply && (cluster == "DefaultCluster" || table[cluster] != nil && config.WriteQueueNums == 1)
}

func (r *reader) planTopic(name string, c topicConfig) {
	if err := wire.CheckName("topic", name); err != nil {
		r.skip("topic", name, "%v", err)
		return
	}
	if min(c.ReadQueueNums, c.WriteQueueNums) < 0 || max(c.ReadQueueNums, c.WriteQueueNums) > catalog.DefaultMaxQueues {
		r.skip("topic", name, "it has %d read and %d write queues, and the usual limit is %d", c.ReadQueueNums, c.WriteQueueNums, catalog.DefaultMaxQueues)
		return
	}
	if c.ReadQueueNums == 0 {
		c.ReadQueueNums, c.Perm = 1, c.Perm&^wire.PermRead
		r.note("topic", name, "it has no read queues, so it gets one and loses the read permission")
	}
	if c.WriteQueueNums == 0 {
		c.WriteQueueNums, c.Perm = 1, c.Perm&^wire.PermWrite
		r.note("topic", name, "it has no write queues, so it gets one and loses the write permission")
	}
	for key, value := range sorted(c.Attributes) {
		switch key + "=" + value {
		case "message.type=FIFO":
			c.Order = true
		case "message.type=NORMAL", "message.type=DELAY", "message.type=TRANSACTION", "message.type=MIXED",
			"message.type=UNSPECIFIED", "queue.type=SimpleCQ", "cleanup.policy=DELETE":
		default:
			r.note("topic", name, "the attribute %s=%s is left out", key, value)
		}
	}
	r.topics[name] = true
	r.Topics = append(r.Topics, Topic{name, wire.TopicChange{
		ReadQueueNums: &c.ReadQueueNums, WriteQueueNums: &c.WriteQueueNums, Perm: &c.Perm, Order: &c.Order,
		TopicFilterType: &c.TopicFilterType, TopicSysFlag: &c.TopicSysFlag,
	}})
}
