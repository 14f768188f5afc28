package handlers

import (
	"math"
	"net/http"
	"slices"

	"github.com/cometmq/cometmq/handlers/frame"
	"github.com/cometmq/cometmq/handlers/place"
	"github.com/cometmq/cometmq/openapi/wire"
	"github.com/cometmq/cometmq/service/catalog"
	"github.com/cometmq/cometmq/service/inspect"
	"github.com/cometmq/cometmq/service/stats"
)

// LiveTopicsPath, with a group's name, is where brokers ask the one that knows the clients.
const LiveTopicsPath = "/v1/peer/live-topics/"

// Inspect shows an operator a broker's queues and the groups' places in them.
type Inspect struct {
	View     func() *catalog.View
	Service  *inspect.Service
	Recorder *stats.Recorder
}

func (h *Inspect) routes() []frame.Route {
	const queue = "/v1/topics/{topic}/queues/{queueId}"
	return []frame.Route{
		{
			Method: http.MethodGet, Path: "/v1/topics/{topic}/stats", Code: 202,
			Lane: frame.LaneAdmin, Need: frame.NeedRead, Place: place.All(place.Fold(addTopicStats)), Handle: h.topicStats,
		},
		{
			Method: http.MethodGet, Path: queue + "/earliest-time", Code: 32, Query: []string{"broker"},
			Lane: frame.LaneAdmin, Need: frame.NeedRead, Place: place.Named(), Handle: h.earliestTime,
		},
		{
			Method: http.MethodGet, Path: queue + "/entries", Code: 321, Query: []string{"broker", "offset", "max"},
			Lane: frame.LaneAdmin, Need: frame.NeedAdmin, Place: place.Named(), Handle: h.entries,
		},
		{
			Method: http.MethodGet, Path: "/v1/groups/{group}/topics/{topic}/time-span", Code: 303,
			Lane: frame.LaneAdmin, Need: frame.NeedConsume, Place: place.All(place.Fold(addTimeSpans)), Handle: h.timeSpans,
		},
		{
			Method: http.MethodGet, Path: "/v1/topics/{topic}/correction-offsets", Code: 308, Query: []string{"compareGroup", "excludeGroup"},
			Lane: frame.LaneAdmin, Need: frame.NeedAdmin, Place: place.All(place.Fold(addCorrectionOffsets)), Handle: h.correctionOffsets,
		},
		{
			Method: http.MethodPost, Path: "/v1/groups/{group}/clone-offsets", Code: 314,
			Lane: frame.LaneAdmin, Need: frame.NeedAdmin, Place: place.All(place.Fold(addClonedOffsets)), Handle: h.cloneOffsets,
		},
		{
			Method: http.MethodGet, Path: LiveTopicsPath + "{group}", Code: 9530,
			Lane: frame.LaneNone, Need: frame.NeedPeer, Place: place.Here(), Handle: h.liveTopics,
		},
		{
			Method: http.MethodGet, Path: "/v1/brokers/{broker}/offsets", Code: 43, Query: []string{"max", "cursor"},
			Lane: frame.LaneAdmin, Need: frame.NeedAdmin, Place: place.Named(), Handle: h.offsets,
		},
		{
			Method: http.MethodGet, Path: "/v1/brokers/{broker}/lag", Code: 317, Query: []string{"max", "cursor"},
			Lane: frame.LaneAdmin, Need: frame.NeedAdmin, Place: place.Named(), Handle: h.groupLags,
		},
	}
}

// @ID			getTopicStats
// @Summary		Get the offsets and times of a topic's queues
// @Tags		Topics
// @Success		200	{object}	wire.TopicStats
// @Router		/v1/topics/{topic}/stats [get]
func (h *Inspect) topicStats(c *frame.Call) error {
	topic, err := h.View().FindTopic(c.Topic)
	if err != nil {
		return err
	}
	result, err := h.Service.TopicStats(topic)
	traffic := h.Recorder.LastMinute(stats.Subject{Topic: topic.ID})
	result.InPerSecond, result.OutPerSecond = traffic.InPerSecond, traffic.OutPerSecond
	return c.Result(result, err)
}

func addTopicStats(sum *wire.TopicStats, next wire.TopicStats) {
	sum.Messages += next.Messages
	sum.InPerSecond = stats.AddRates(sum.InPerSecond, next.InPerSecond)
	sum.OutPerSecond = stats.AddRates(sum.OutPerSecond, next.OutPerSecond)
	sum.Queues = append(sum.Queues, next.Queues...)
}

// @ID			getEarliestTime
// @Summary		Get the time of a queue's oldest message
// @Tags		Offsets
// @Success		200	{object}	wire.EarliestTime
// @Router		/v1/topics/{topic}/queues/{queueId}/earliest-time [get]
func (h *Inspect) earliestTime(c *frame.Call) error {
	queueID, err := c.IntParam("queueId")
	if err != nil {
		return err
	}
	return c.Result(h.Service.EarliestTime(c.Topic, queueID))
}

// @ID			listQueueEntries
// @Summary		List the raw entries of a consume queue
// @Description	An entry says where a message lies in the commit log. No message is read.
// @Tags		Offsets
// @Param		offset	query		integer	false	"The first entry; left out or expired, the oldest"	format(int64)
// @Success		200		{object}	wire.QueueEntryList
// @Router		/v1/topics/{topic}/queues/{queueId}/entries [get]
func (h *Inspect) entries(c *frame.Call) error {
	queueID, err := c.IntParam("queueId")
	if err != nil {
		return err
	}
	from, most := c.Query.Int64("offset", 0, 0, math.MaxInt64), c.Query.Max(frame.DefaultPageSize)
	if err := c.Query.Err(); err != nil {
		return err
	}
	return c.Result(h.Service.Entries(c.Topic, queueID, from, most))
}

// @ID			listTimeSpans
// @Summary		Get how far behind in time a group is in each queue
// @Tags		Offsets
// @Success		200	{object}	wire.TimeSpanList
// @Router		/v1/groups/{group}/topics/{topic}/time-span [get]
func (h *Inspect) timeSpans(c *frame.Call) error {
	return c.Result(h.Service.TimeSpans(c.Group, c.Topic))
}

func addTimeSpans(sum *wire.TimeSpanList, next wire.TimeSpanList) {
	sum.Queues = append(sum.Queues, next.Queues...)
}

// @ID			listCorrectionOffsets
// @Summary		Get the lowest committed offset in each queue of a topic
// @Description	Offsets that retention has passed do not count. Nothing is changed, for the excluded groups either.
// @Tags		Offsets
// @Param		compareGroup	query		string		false	"A group to compare with the result"
// @Param		excludeGroup	query		[]string	false	"A group to leave out; repeatable"	collectionFormat(multi)
// @Success		200				{object}	wire.CorrectionOffsetList
// @Router		/v1/topics/{topic}/correction-offsets [get]
func (h *Inspect) correctionOffsets(c *frame.Call) error {
	compared, excluded := c.Query.String("compareGroup"), c.Query.Strings("excludeGroup")
	if err := c.Query.Err(); err != nil {
		return err
	}
	return c.Result(h.Service.CorrectionOffsets(c.Topic, compared, excluded))
}

func addCorrectionOffsets(sum *wire.CorrectionOffsetList, next wire.CorrectionOffsetList) {
	sum.Queues = append(sum.Queues, next.Queues...)
}

// @ID			cloneOffsets
// @Summary		Overwrite a group's offsets with another group's
// @Description	Each copy acts as a commit, so it voids this group's leases in that queue. Subscriptions, retries and dead letters are not copied.
// @Tags		Offsets
// @Param		request	body		wire.CloneOffsetsRequest	true	"What to copy"
// @Success		200		{object}	wire.CloneOffsetsResult
// @Router		/v1/groups/{group}/clone-offsets [post]
func (h *Inspect) cloneOffsets(c *frame.Call) error {
	var request wire.CloneOffsetsRequest
	if err := c.Decode(&request); err != nil {
		return err
	}
	c.Park()
	return c.Result(h.Service.CloneOffsets(c.Context(), c.Group, request))
}

func (h *Inspect) liveTopics(c *frame.Call) error {
	return c.Result(h.Service.LiveTopics(c.Context(), c.Group))
}

func addClonedOffsets(sum *wire.CloneOffsetsResult, next wire.CloneOffsetsResult) {
	sum.Offsets = append(sum.Offsets, next.Offsets...)
	sum.SkippedTopics = append(sum.SkippedTopics, next.SkippedTopics...)
	slices.Sort(sum.SkippedTopics)
	sum.SkippedTopics = slices.Compact(sum.SkippedTopics)
}

// @ID			listBrokerOffsets
// @Summary		List every committed offset on a broker
// @Tags		Brokers
// @Success		200	{object}	wire.GroupOffsetList
// @Router		/v1/brokers/{broker}/offsets [get]
func (h *Inspect) offsets(c *frame.Call) error {
	page := c.Query.Page()
	if err := c.Query.Err(); err != nil {
		return err
	}
	return c.Result(h.Service.Offsets(page))
}

// @ID			listBrokerLag
// @Summary		List every group's lag on a broker
// @Tags		Brokers
// @Success		200	{object}	wire.GroupLagList
// @Router		/v1/brokers/{broker}/lag [get]
func (h *Inspect) groupLags(c *frame.Call) error {
	page := c.Query.Page()
	if err := c.Query.Err(); err != nil {
		return err
	}
	return c.Result(h.Service.GroupLags(page))
}
