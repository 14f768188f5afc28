package handlers

import (
	"cmp"
	"strconv"

	"github.com/cometmq/cometmq/handlers/frame"

	"github.com/cometmq/cometmq/handlers/place"
	"github.com/cometmq/cometmq/openapi/wire"
	"github.com/cometmq/cometmq/service/stats"
)

// summaryPlace asks each broker for all its rows, since a row's rank depends on its sum over the brokers.
func summaryPlace(merge place.MergeFunc) place.Rule { return place.All(merge).Asking("all", "true") }

func mergeTopicSummaries(r *place.Request, answers []place.Answer) (any, error) {
	lists, err := place.Decode[wire.TopicSummaryList](answers)
	if err != nil {
		return nil, err
	}
	var rows []wire.TopicSummary
	for _, list := range lists {
		rows = append(rows, list.Topics...)
	}
	return selectTopics(rows, askedSelection(r))
}

func mergeGroupSummaries(r *place.Request, answers []place.Answer) (any, error) {
	lists, err := place.Decode[wire.GroupSummaryList](answers)
	if err != nil {
		return nil, err
	}
	var rows []wire.GroupSummary
	for _, list := range lists {
		rows = append(rows, list.Groups...)
	}
	return selectGroups(rows, askedSelection(r))
}

// askedSelection reads parameters that the brokers have already found valid.
func askedSelection(r *place.Request) stats.Selection {
	size, _ := strconv.Atoi(r.Query.Get("max"))
	all, _ := strconv.ParseBool(r.Query.Get("all"))
	page := wire.PageRequest{Max: cmp.Or(size, frame.DefaultPageSize), Cursor: r.Query.Get("cursor")}
	return stats.Selection{PageRequest: page, Sort: r.Query.Get("sort"), All: all}
}
