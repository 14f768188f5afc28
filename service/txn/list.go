package txn

import (
	"errors"
	"fmt"

	"github.com/cometmq/cometmq/openapi/wire"
	"github.com/cometmq/cometmq/service/held"
	"github.com/cometmq/cometmq/service/message"
)

// Query narrows the list of undecided transactions. An empty field narrows nothing.
type Query struct {
	Topic, Group, State string
	Cursor              string
	// May says whether the caller may read a topic.
	May func(topic string) bool
}

// List fills a page with prepared and parked transactions, oldest first.
func (s *Service) List(q Query, page *message.Page) ([]byte, error) {
	const positionSize = 8
	from, err := message.CursorPosition(q.Cursor, positionSize)
	if err != nil {
		return nil, err
	}
	var ids []message.ID
	view, most := s.catalog.View(), page.Max
	err = s.undecided.Scan(from, nil, func(key, value []byte) bool {
		id := message.IDFromKey(key)
		topic := view.TopicByID(id.Topic)
		if topic != nil && (q.Topic == "" || q.Topic == topic.Name) && (q.Group == "" || q.Group == string(value[1:])) &&
			(q.State == "" || q.State == held.State(value[0]).String()) && q.May(topic.Name) {
			ids = append(ids, id)
		}
		return len(ids) <= most
	})
	if err != nil {
		return nil, err
	}
	for i, id := range ids {
		fits := i < most
		if fits {
			if fits, err = s.add(page, id, nil); err != nil {
				return nil, err
			}
		}
		if !fits {
			return page.Close(undecidedKey(id)[:positionSize]), nil
		}
	}
	return page.Close(nil), nil
}

// add puts a transaction on a page as a wire.Transaction, unless it has been decided by now.
// It is shown as it was handed out, if that is given, else as it is.
func (s *Service) add(page *message.Page, id message.ID, as *check) (fits bool, err error) {
	fits = true
	var malformed error
	err = s.keep.Read(id, func(it *held.Item, view *message.View) {
		topic := s.catalog.View().TopicByID(id.Topic)
		if topic == nil || !isUndecided(it) {
			return
		}
		if as == nil {
			as = &check{state: it.State}
			as.half, malformed = halfOf(it)
		}
		members := fmt.Appendf(nil, `,"state":%q,"checks":%d`, as.state, as.half.checks)
		if as.state == held.Prepared {
			members = wire.Time(as.half.nextCheckMs).AppendJSON(append(members, `,"nextCheckAt":`...))
		}
		fits = page.Add(view, it.Place(s.opts.Broker, topic.Name, id), members)
	})
	if err = errors.Join(err, malformed); err != nil && !errors.Is(err, held.ErrNotFound) {
		return false, fmt.Errorf("reading transaction %s: %w", id.Text(s.opts.Broker), err)
	}
	return fits, nil
}
