package inspect

import (
	"context"
	"fmt"
	"iter"
	"slices"

	"github.com/cometmq/cometmq/openapi/wire"
	"github.com/cometmq/cometmq/service/catalog"
)

// GroupLags gives a page of all groups' lag.
func (s *Service) GroupLags(page wire.PageRequest) (wire.GroupLagList, error) {
	groups, err := s.Catalog.View().ListGroups(catalog.Query{PageRequest: page})
	list := wire.GroupLagList{Groups: []wire.GroupLag{}, Page: groups.Page}
	for _, group := range groups.Groups {
		lag, err := s.Progress.Lag(group.Name, nil)
		if wire.CodeOf(err) == wire.CodeSubscriptionGroupNotExist {
			continue // deleted meanwhile
		} else if err != nil {
			return list, err
		}
		list.Groups = append(list.Groups, lag)
	}
	return list, err
}

// Offsets gives a page of all committed offsets.
func (s *Service) Offsets(page wire.PageRequest) (wire.GroupOffsetList, error) {
	list, view := wire.GroupOffsetList{Offsets: []wire.GroupOffset{}}, s.Catalog.View()
	after, err := wire.DecodeCursor(page.Cursor)
	if err != nil {
		return list, err
	}
	// A space sorts before every character of a name, so these keys sort as their parts do.
	key := func(o wire.GroupOffset) string { return fmt.Sprintf("%s %s %010d", o.Group, o.Topic, o.QueueID) }
	for group := range view.Groups() {
		if group.Name+"!" < after {
			continue
		}
		for _, topic := range topicsOf(view, group) {
			for offset := range s.offsetsIn(group, topic) {
				if key(offset) <= after {
					continue
				}
				if len(list.Offsets) == page.Max {
					list.NextCursor = wire.EncodeCursor(key(list.Offsets[page.Max-1]))
					return list, nil
				}
				list.Offsets = append(list.Offsets, offset)
			}
		}
	}
	return list, nil
}

// topicsOf lists, by name, the topics in which a group may have offsets.
func topicsOf(view *catalog.View, group *catalog.Group) []*catalog.Topic {
	names := slices.Collect(view.Sources(group.Name))
	names = append(names, view.TopicByID(group.RetryTopicID).Name, view.TopicByID(group.DeadLetterTopicID).Name)
	slices.Sort(names)
	var topics []*catalog.Topic
	for _, name := range slices.Compact(names) {
		if topic := view.Topic(name); topic != nil {
			topics = append(topics, topic)
		}
	}
	return topics
}

func (s *Service) offsetsIn(group *catalog.Group, topic *catalog.Topic) iter.Seq[wire.GroupOffset] {
	return func(yield func(wire.GroupOffset) bool) {
		for _, q := range s.queuesOf(topic) {
			offset, committed := s.Progress.Committed(group.ID, q)
			if committed && !yield(wire.GroupOffset{Group: group.Name, Topic: topic.Name, Broker: s.Broker, QueueID: q.ID, Offset: offset}) {
				return
			}
		}
	}
}

// CorrectionOffsets gives each queue's lowest unexpired offset among the groups not excluded.
// compareName may be empty.
func (s *Service) CorrectionOffsets(topicName, compareName string, excluded []string) (wire.CorrectionOffsetList, error) {
	list, view := wire.CorrectionOffsetList{Queues: []wire.CorrectionOffset{}}, s.Catalog.View()
	topic, err := view.FindTopic(topicName)
	var compared *catalog.Group
	if err == nil && compareName != "" {
		compared, err = view.FindGroup(compareName)
	}
	if err != nil {
		return list, err
	}
	groups := slices.DeleteFunc(slices.Collect(view.Groups()), func(g *catalog.Group) bool {
		return slices.Contains(excluded, g.Name) || !topic.System && !view.Consumes(g.Name, topic.Name)
	})
	for _, q := range s.queuesOf(topic) {
		first, _ := s.Store.Bounds(q)
		var offsets []int64
		for _, group := range groups {
			if offset, committed := s.Progress.Committed(group.ID, q); committed && offset >= first {
				offsets = append(offsets, offset)
			}
		}
		if len(offsets) == 0 {
			continue
		}
		lowest := wire.CorrectionOffset{Broker: s.Broker, QueueID: q.ID, Offset: slices.Min(offsets)}
		if compared != nil {
			offset, committed := s.Progress.Committed(compared.ID, q)
			lowest.CompareGroupBehind = committed && offset < lowest.Offset
		}
		list.Queues = append(list.Queues, lowest)
	}
	return list, nil
}

// CloneOffsets overwrites a group's offsets with another's, topic by topic.
func (s *Service) CloneOffsets(ctx context.Context, to string, request wire.CloneOffsetsRequest) (wire.CloneOffsetsResult, error) {
	result := wire.CloneOffsetsResult{Offsets: []wire.GroupOffset{}, SkippedTopics: []string{}}
	if to == request.FromGroup {
		return result, wire.Invalid("fromGroup names the group itself; name the group to copy from")
	}
	if err := s.Store.Barrier(ctx); err != nil {
		return result, err
	}
	source, topics, err := s.cloneSource(request)
	var live []string
	if err == nil && !request.Offline {
		live, err = s.LiveTopics(ctx, source.Name)
	}
	if err != nil {
		return result, err
	}
	for _, topic := range topics {
		if len(live) > 0 && !slices.Contains(live, topic.Name) {
			result.SkippedTopics = append(result.SkippedTopics, topic.Name)
			continue
		}
		copied, byQueue := len(result.Offsets), map[int]int64{}
		for offset := range s.offsetsIn(source, topic) {
			offset.Group, byQueue[offset.QueueID] = to, offset.Offset
			result.Offsets = append(result.Offsets, offset)
		}
		if len(byQueue) == 0 {
			continue
		}
		if err := s.Progress.Commit(ctx, to, topic.Name, byQueue); err != nil {
			if copied > 0 {
				err = wire.CodeOutcomeUnknown.Errorf("only some topics were copied, so repeat the request: %v", err)
			}
			return result, err
		}
	}
	return result, nil
}

func (s *Service) cloneSource(request wire.CloneOffsetsRequest) (*catalog.Group, []*catalog.Topic, error) {
	view := s.Catalog.View()
	source, err := view.FindGroup(request.FromGroup)
	if err != nil {
		return nil, nil, err
	}
	if request.Topic == "" {
		return source, slices.DeleteFunc(topicsOf(view, source), func(t *catalog.Topic) bool { return t.System }), nil
	}
	topic, err := view.FindTopic(request.Topic)
	return source, []*catalog.Topic{topic}, err
}
