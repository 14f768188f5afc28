package handlers

import (
	"sync"

	"github.com/cometmq/cometmq/handlers/frame"
	"github.com/cometmq/cometmq/service/message"
)

func messageFormat(c *frame.Call) message.Format {
	if c.Query.OneOf("bodyEncoding", "base64") != "" {
		return message.Base64
	}
	return 0
}

// messagePage reads max, cursor and bodyEncoding.
func messagePage(c *frame.Call, maxBytes int64) (page *message.Page, cursor string) {
	asked := c.Query.Page()
	return &message.Page{Max: asked.Max, MaxBytes: int(maxBytes), Format: messageFormat(c)}, asked.Cursor
}

// answerEncoded answers with the JSON that a service returned: answerEncoded(c)(service.Do()).
func answerEncoded(c *frame.Call) func([]byte, error) error {
	return func(encoded []byte, err error) error {
		if err != nil {
			return err
		}
		return c.ReplyJSON(append(encoded, '\n'))
	}
}

// replyBuffers hold the answers that are encoded without reflection.
var replyBuffers = sync.Pool{New: func() any { return new([]byte) }}

func recycleReply(buffer *[]byte) {
	const largestKept = 2 << 20
	if cap(*buffer) <= largestKept {
		replyBuffers.Put(buffer)
	}
}
