package handlers

import (
	"net/http"
	"net/url"
	"slices"

	"github.com/cometmq/cometmq/handlers/frame"
	"github.com/cometmq/cometmq/service/draft"
	"github.com/cometmq/cometmq/service/produce"
)

// Sends takes messages for topics.
type Sends struct {
	Produce *produce.Service
	// Limits is asked at each send. The frame's limit on nesting replaces its own.
	Limits func() draft.Limits
}

var sendQuery = []string{"broker"}

func (h *Sends) routes() []frame.Route {
	return []frame.Route{
		{
			Method: http.MethodPost, Path: "/v1/topics/{topic}/messages", Code: 10, Query: sendQuery,
			Lane: frame.LaneSend, Need: frame.NeedPublish, Place: sendOne.rule(), Handle: h.one,
		},
		{
			Method: http.MethodPost, Path: "/v1/topics/{topic}/messages/raw", Code: 310, Query: slices.Concat(draft.RawParameters, sendQuery),
			Lane: frame.LaneSend, Need: frame.NeedPublish, Place: sendRaw.rule(), Handle: h.raw,
		},
		{
			Method: http.MethodPost, Path: "/v1/topics/{topic}/messages/batch", Code: 320, Query: sendQuery,
			Lane: frame.LaneSend, Need: frame.NeedPublish, Place: sendBatch.rule(), Handle: h.batch,
		},
		{
			Method: http.MethodPost, Path: "/v1/topics/{topic}/transactions", Code: 9100, Query: sendQuery,
			Lane: frame.LaneSend, Need: frame.NeedPublish, Place: sendTransaction.rule(), Handle: h.transaction,
		},
	}
}

// @ID			sendMessage
// @Summary		Send a message
// @Description	A 200 means that the message is kept. A missing topic is created if autoCreateTopicEnable is on.
// @Tags		Messages
// @Param		request			body		wire.SendRequest	true	"The message"
// @Param		Idempotency-Key	header		string				false	"The idempotencyKey, if the message has none"
// @Success		200				{object}	wire.SendResult
// @Router		/v1/topics/{topic}/messages [post]
func (h *Sends) one(c *frame.Call) error { return h.send(c, sendOne, nil) }

// @ID			sendRawMessage
// @Summary		Send the request's body as a message
// @Description	It comes back with its contentType: JSON types as a body value, text and form types as a body string if they are valid UTF-8, and all else as bodyBase64.
// @Tags		Messages
// @Accept		octet-stream
// @Param		request			body		string		true	"The message's body, of any Content-Type"
// @Param		tag				query		string		false	"What subscriptions filter by"
// @Param		key				query		[]string	false	"A string to look the message up by; it may repeat"	collectionFormat(multi)
// @Param		property		query		[]string	false	"A property as name=value; it may repeat"			collectionFormat(multi)
// @Param		shardingKey		query		string		false	"Messages with the same key go to the same queue"
// @Param		queueId			query		int			false	"The queue, in place of a shardingKey"
// @Param		delayMs			query		int			false	"Deliver after this long"	format(int64)
// @Param		deliverAt		query		string		false	"Deliver at this time: RFC 3339 or epoch milliseconds"
// @Param		delayLevel		query		int			false	"Deliver after the delay of this level"
// @Param		idempotencyKey	query		string		false	"A repeat with this key stores nothing and returns the first result"
// @Param		Idempotency-Key	header		string		false	"The idempotencyKey, if the query has none"
// @Success		200				{object}	wire.SendResult
// @Router		/v1/topics/{topic}/messages/raw [post]
func (h *Sends) raw(c *frame.Call) error { return h.send(c, sendRaw, nil) }

// @ID			sendBatch
// @Summary		Send several messages
// @Description	The body may also be a bare array, or one message per line with the type application/x-ndjson. One bad message refuses all. A batch is atomic on a broker; if keys spread it over several and one fails, the 504's results say what became of each message.
// @Tags		Messages
// @Param		request			body		wire.BatchRequest	true	"The messages"
// @Param		Idempotency-Key	header		string				false	"An idempotency key for each index whose message has none"
// @Success		200				{object}	wire.BatchResult
// @Router		/v1/topics/{topic}/messages/batch [post]
func (h *Sends) batch(c *frame.Call) error { return h.send(c, sendBatch, nil) }

// @ID			beginTransaction
// @Summary		Store a message unseen until it is committed
// @Description	The result's id names the transaction. The message takes its place in the queue at commit; a delay counts from this call.
// @Tags		Transactions
// @Param		request			body		wire.TransactionRequest	true	"The message and its producer group"
// @Param		Idempotency-Key	header		string					false	"The idempotencyKey, if the message has none"
// @Success		200				{object}	wire.SendResult
// @Router		/v1/topics/{topic}/transactions [post]
func (h *Sends) transaction(c *frame.Call) error { return h.send(c, sendTransaction, nil) }

// send decodes a request and stores it, or hands it to instead.
func (h *Sends) send(c *frame.Call, form sendForm, instead func(produce.Request) error) error {
	batch := h.newBatch(c)
	defer batch.Release()
	body, query := c.Body(), url.Values(nil)
	if form == sendRaw {
		query = c.Query.Values()
	}
	batchKey, err := form.decodeSent(batch, body, c.R.Header, query)
	if err != nil {
		return err
	}
	req := produce.Request{
		Topic: c.Topic, Drafts: batch.Drafts, Sender: c.Account(), IsBatch: form == sendBatch, BatchKey: batchKey,
		Broker: c.Query.String("broker"), Waiting: c,
	}
	isClaim, err := readPlacement(c.R, &req)
	if err == nil {
		err = c.Query.Err()
	}
	switch {
	case err != nil:
		return err
	case isClaim:
		if err := h.Produce.Claim(c.Context(), &req); err != nil {
			return err
		}
		return c.NoContent()
	case instead != nil:
		return instead(req)
	}
	stored, err := h.Produce.Send(c.Context(), &req)
	if err != nil {
		return err
	}
	buffer := replyBuffers.Get().(*[]byte)
	defer recycleReply(buffer)
	if form == sendBatch {
		*buffer = stored.AppendBatchJSON((*buffer)[:0])
	} else {
		*buffer = stored.AppendJSON((*buffer)[:0])
	}
	*buffer = append(*buffer, '\n')
	return c.ReplyJSON(*buffer)
}

func (h *Sends) newBatch(c *frame.Call) *draft.Batch {
	limits := h.Limits()
	limits.Nesting = c.Limits().JSONDepth
	return draft.NewBatch(limits)
}
