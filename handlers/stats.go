package handlers

import (
	"net/http"
	"strings"

	"github.com/cometmq/cometmq/handlers/frame"
	"github.com/cometmq/cometmq/handlers/place"
	"github.com/cometmq/cometmq/openapi/wire"
	"github.com/cometmq/cometmq/service/catalog"
	"github.com/cometmq/cometmq/service/stats"
)

// Stats serves traffic and lag over time, and the summaries for lists of topics and groups.
type Stats struct {
	Broker   string
	View     func() *catalog.View
	Bounds   stats.Bounds
	Recorder *stats.Recorder
	Sampler  *stats.Sampler
}

func (h *Stats) routes() []frame.Route {
	history := func(path string, code int, need frame.Need, handle func(*frame.Call) error) frame.Route {
		return frame.Route{
			Method: http.MethodGet, Path: path, Code: code, Query: []string{"window"},
			Lane: frame.LaneAdmin, Need: need, Place: place.All(place.Fold(stats.AddHistory)), Handle: handle,
		}
	}
	listQuery := []string{"search", "sort", "all", "max", "cursor"}
	return []frame.Route{
		{
			Method: http.MethodGet, Path: "/v1/brokers/{broker}/stats", Code: 315, Query: []string{"topic", "group"},
			Lane: frame.LaneAdmin, Need: frame.NeedAdmin, Place: place.Named(), Handle: h.sums,
		},
		history("/v1/stats/history", 9510, frame.NeedAdmin, h.history),
		history("/v1/topics/{topic}/history", 9511, frame.NeedRead, h.topicHistory),
		history("/v1/groups/{group}/history", 9512, frame.NeedGroup, h.groupHistory),
		{
			Method: http.MethodGet, Path: "/v1/stats/topics", Code: 9513, Query: listQuery,
			Lane: frame.LaneAdmin, Need: frame.NeedAccount, Place: summaryPlace(mergeTopicSummaries), Handle: h.topics,
		},
		{
			Method: http.MethodGet, Path: "/v1/stats/groups", Code: 9514, Query: listQuery,
			Lane: frame.LaneAdmin, Need: frame.NeedAccount, Place: summaryPlace(mergeGroupSummaries), Handle: h.groups,
		},
	}
}

// @ID			getBrokerStats
// @Summary		Count a broker's traffic over the last minute, hour and day
// @Description	For the whole broker, or for one topic or one group on it.
// @Tags		Stats
// @Param		topic	query		string	false	"Only this topic"
// @Param		group	query		string	false	"Only this group"
// @Success		200		{object}	wire.BrokerStats
// @Router		/v1/brokers/{broker}/stats [get]
func (h *Stats) sums(c *frame.Call) error {
	topic, group := c.Query.String("topic"), c.Query.String("group")
	if err := c.Query.Err(); err != nil {
		return err
	}
	subject, err := h.subject(topic, group)
	if err != nil {
		return err
	}
	sums := h.Recorder.Sums(subject)
	sums.Broker = h.Broker
	return c.Reply(sums)
}

// @ID			getHistory
// @Summary		Get all traffic and lag over time
// @Description	A minute comes in steps of 5 s, an hour in minutes and a day in quarter hours. Brokers keep the history in memory, from their start.
// @Tags		Stats
// @Param		window	query		string	false	"How far back"	Enums(minute, hour, day)	default(hour)
// @Success		200		{object}	wire.History
// @Router		/v1/stats/history [get]
func (h *Stats) history(c *frame.Call) error { return h.replyHistory(c) }

// @ID			getTopicHistory
// @Summary		Get a topic's traffic and lag over time
// @Description	The lag is the sum over its groups.
// @Tags		Stats
// @Param		window	query		string	false	"How far back"	Enums(minute, hour, day)	default(hour)
// @Success		200		{object}	wire.History
// @Router		/v1/topics/{topic}/history [get]
func (h *Stats) topicHistory(c *frame.Call) error { return h.replyHistory(c) }

// @ID			getGroupHistory
// @Summary		Get a group's deliveries and lag over time
// @Description	It covers all the group's topics, so the caller must be allowed to read them all.
// @Tags		Stats
// @Param		window	query		string	false	"How far back"	Enums(minute, hour, day)	default(hour)
// @Success		200		{object}	wire.History
// @Router		/v1/groups/{group}/history [get]
func (h *Stats) groupHistory(c *frame.Call) error {
	if !h.Sampler.ReadsAllOf(c.Group, c.MayRead) {
		return wire.CodeNoPermission.Errorf("the history of group %s needs SUB on each topic that the group consumes", c.Group)
	}
	return h.replyHistory(c)
}

func (h *Stats) replyHistory(c *frame.Call) error {
	window := c.Query.OneOf("window", wire.WindowMinute, wire.WindowHour, wire.WindowDay)
	if err := c.Query.Err(); err != nil {
		return err
	}
	subject, err := h.subject(c.Topic, c.Group)
	if err != nil {
		return err
	}
	h.Sampler.Sample()
	return c.Reply(h.Recorder.History(subject, window))
}

func (h *Stats) subject(topicName, groupName string) (stats.Subject, error) {
	switch {
	case topicName != "" && groupName != "":
		return stats.Subject{}, wire.Invalid("give topic or group, not both")
	case topicName != "":
		topic, err := h.View().FindTopic(topicName)
		if err != nil {
			return stats.Subject{}, err
		}
		return stats.Subject{Topic: topic.ID}, nil
	case groupName != "":
		group, err := h.View().FindGroup(groupName)
		if err != nil {
			return stats.Subject{}, err
		}
		return stats.Subject{Group: group.ID}, nil
	}
	return stats.Subject{}, nil
}

// @ID			listTopicSummaries
// @Summary		List topics with their size, rates and lag
// @Description	It holds the topics that the caller may read, without the system topics. Lag is sampled: with thousands of groups it can be some seconds old.
// @Tags		Stats
// @Param		search	query		string	false	"Only names that contain this, in any letter case"
// @Param		sort	query		string	false	"A figure goes from the highest down"	Enums(name, inPerSecond, lag, messages, outPerSecond)	default(name)
// @Param		all		query		bool	false	"Every row in one answer, whatever max and cursor say"
// @Success		200		{object}	wire.TopicSummaryList
// @Router		/v1/stats/topics [get]
func (h *Stats) topics(c *frame.Call) error {
	keep, selection, err := summaryQuery(c, stats.TopicTable.Sorts(), c.MayRead)
	if err != nil {
		return err
	}
	return c.Result(selectTopics(h.Sampler.Topics(h.Bounds, keep), selection))
}

// @ID			listGroupSummaries
// @Summary		List groups with their lag and rate
// @Description	It holds the groups that the caller may use. Lag is sampled: with thousands of groups it can be some seconds old.
// @Tags		Stats
// @Param		search	query		string	false	"Only names that contain this, in any letter case"
// @Param		sort	query		string	false	"A figure goes from the highest down"	Enums(name, deadLetters, inFlight, lag, oldestAgeMs, outPerSecond, retrying)	default(name)
// @Param		all		query		bool	false	"Every row in one answer, whatever max and cursor say"
// @Success		200		{object}	wire.GroupSummaryList
// @Router		/v1/stats/groups [get]
func (h *Stats) groups(c *frame.Call) error {
	keep, selection, err := summaryQuery(c, stats.GroupTable.Sorts(), c.MayConsume)
	if err != nil {
		return err
	}
	return c.Result(selectGroups(h.Sampler.Groups(keep, c.MayRead), selection))
}

func summaryQuery(c *frame.Call, sorts []string, allowed func(string) bool) (keep func(name string) bool, s stats.Selection, err error) {
	search := strings.ToLower(c.Query.String("search"))
	s = stats.Selection{PageRequest: c.Query.Page(), Sort: c.Query.OneOf("sort", sorts...), All: c.Query.Bool("all")}
	keep = func(name string) bool { return strings.Contains(strings.ToLower(name), search) && allowed(name) }
	return keep, s, c.Query.Err()
}

func selectTopics(rows []wire.TopicSummary, s stats.Selection) (list wire.TopicSummaryList, err error) {
	list.Topics, list.Total, list.Page, err = stats.TopicTable.Select(rows, s)
	return list, err
}

func selectGroups(rows []wire.GroupSummary, s stats.Selection) (list wire.GroupSummaryList, err error) {
	list.Groups, list.Total, list.Page, err = stats.GroupTable.Select(rows, s)
	return list, err
}
