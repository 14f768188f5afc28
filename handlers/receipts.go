package handlers

import (
	"net/http"

	"github.com/cometmq/cometmq/handlers/frame"
	"github.com/cometmq/cometmq/handlers/place"
	"github.com/cometmq/cometmq/openapi/wire"
	"github.com/cometmq/cometmq/service/consume"
	"github.com/cometmq/cometmq/service/message"
)

// Receipts settles received messages.
type Receipts struct {
	Consume *consume.Service
}

func (h *Receipts) routes() []frame.Route {
	byReceipts := place.Split(splitReceipts, mergeReceipts)
	return []frame.Route{
		{
			Method: http.MethodPost, Path: subscriptionPath + "/ack", Code: 200051,
			Lane: frame.LaneConsumer, Need: frame.NeedConsume, Place: byReceipts, Handle: h.ack,
		},
		{
			Method: http.MethodPost, Path: subscriptionPath + "/ack/{receipt}", Code: 200051,
			Lane: frame.LaneConsumer, Need: frame.NeedConsume, Place: place.ByID("receipt", message.BrokerOf), Handle: h.ackOne,
		},
		{
			Method: http.MethodPost, Path: subscriptionPath + "/nack", Code: 9201,
			Lane: frame.LaneConsumer, Need: frame.NeedConsume, Place: byReceipts, Handle: h.nack,
		},
		{
			Method: http.MethodPost, Path: subscriptionPath + "/extend", Code: 200053,
			Lane: frame.LaneConsumer, Need: frame.NeedConsume, Place: byReceipts, Handle: h.extend,
		},
	}
}

// answerResults answers with what a service returned: answerResults(c)(service.Do()).
func answerResults(c *frame.Call) func([]wire.ReceiptResult, error) error {
	return func(results []wire.ReceiptResult, err error) error {
		if err != nil {
			return err
		}
		reply := replyBuffers.Get().(*[]byte)
		defer recycleReply(reply)
		*reply = append(appendResults((*reply)[:0], results), '\n')
		return c.ReplyJSON(*reply)
	}
}

// @ID			ack
// @Summary		Finish received messages
// @Description	Acking twice is ok. A late ack is ok until the message is handed out again, and then fails with RECEIPT_EXPIRED. Check each result: a failed one does not fail the request.
// @Tags		Receiving
// @Param		request	body		wire.AckRequest	true	"The receipts"
// @Success		200		{object}	wire.ReceiptResults
// @Router		/v1/groups/{group}/topics/{topic}/ack [post]
func (h *Receipts) ack(c *frame.Call) error {
	receipts, plain := plainReceipts(c.Body())
	if !plain {
		var req wire.AckRequest
		if err := c.Decode(&req); err != nil {
			return err
		}
		receipts = req.Receipts
	}
	c.Park()
	return answerResults(c)(h.Consume.Ack(c.Context(), c.Group, c.Topic, receipts))
}

// @ID			ackOne
// @Summary		Finish one received message
// @Description	For shell scripts: a receipt that fails is a 409.
// @Tags		Receiving
// @Param		receipt	path		string	true	"The receipt of the delivery"
// @Success		200		{object}	wire.ReceiptResults
// @Router		/v1/groups/{group}/topics/{topic}/ack/{receipt} [post]
func (h *Receipts) ackOne(c *frame.Call) error {
	if err := c.RefuseFields(); err != nil {
		return err
	}
	c.Park()
	receipt := c.Param("receipt")
	results, err := h.Consume.Ack(c.Context(), c.Group, c.Topic, []string{receipt})
	switch {
	case err != nil || results[0].OK:
		return answerResults(c)(results, err)
	case results[0].Code == wire.CodeReceiptInvalid:
		return wire.CodeReceiptInvalid.Errorf("%.80q is not a receipt of group %q on topic %q; pass the receipt of a received message, not its id", receipt, c.Group, c.Topic)
	}
	return wire.CodeReceiptExpired.Errorf("the message was handed out again, or a reset voided its lease; ack the newer delivery, and extend leases that need longer")
}

// @ID			nack
// @Summary		Hand received messages back
// @Description	They return after delayMs, else after the group's back-off, and become dead letters once retryMaxTimes retries have failed.
// @Tags		Receiving
// @Param		request	body		wire.NackRequest	true	"The receipts, and what is to happen"
// @Success		200		{object}	wire.ReceiptResults
// @Router		/v1/groups/{group}/topics/{topic}/nack [post]
func (h *Receipts) nack(c *frame.Call) error {
	var req wire.NackRequest
	if err := c.Decode(&req); err != nil {
		return err
	}
	c.Park()
	return answerResults(c)(h.Consume.Nack(c.Context(), c.Group, c.Topic, req))
}

// @ID			extend
// @Summary		Renew the leases of received messages
// @Description	The receipts stay the same. A lapsed lease can be renewed until its message is handed out again.
// @Tags		Receiving
// @Param		request	body		wire.ExtendRequest	true	"The receipts and the new lease"
// @Success		200		{object}	wire.ReceiptResults
// @Router		/v1/groups/{group}/topics/{topic}/extend [post]
func (h *Receipts) extend(c *frame.Call) error {
	var req wire.ExtendRequest
	if err := c.Decode(&req); err != nil {
		return err
	}
	c.Park()
	return answerResults(c)(h.Consume.Extend(c.Context(), c.Group, c.Topic, req))
}
