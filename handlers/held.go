package handlers

import (
	"github.com/cometmq/cometmq/handlers/frame"
	"github.com/cometmq/cometmq/service/lookup"
	"github.com/cometmq/cometmq/service/message"
)

// maySettle reports whether the caller may cancel, decide or be asked about a delayed or half
// message. Each of those tells of the message, so one who may not read the topic has only its own.
func maySettle(c *frame.Call, topic, sender string) bool {
	return c.MayPublish(topic) && (sender == c.Account() || c.MayRead(topic))
}

// idToSettle parks the call and resolves the path's {id}. One that the caller may not settle gets
// the same error as one that names nothing.
func idToSettle(c *frame.Call, messages *lookup.Service) (message.ID, error) {
	c.Park()
	text, topic := c.Param("id"), ""
	id, err := messages.Resolve(text, func(name string) bool {
		topic = name
		return c.MayPublish(name)
	})
	// An id that is not held is refused for its form alone, with no look at its queue.
	if err != nil || !id.IsHeld() || c.MayRead(topic) {
		return id, err
	}
	sender, err := messages.Sender(c.Context(), id)
	if err == nil && !maySettle(c, topic, sender) {
		err = message.NotFound(text)
	}
	return id, err
}
