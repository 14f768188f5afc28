package handlers

import (
	"cmp"
	"context"
	"net/http"
	"time"

	"github.com/cometmq/cometmq/handlers/frame"
	"github.com/cometmq/cometmq/handlers/place"
	"github.com/cometmq/cometmq/openapi/wire"
	"github.com/cometmq/cometmq/service/lookup"
	"github.com/cometmq/cometmq/service/message"
	"github.com/cometmq/cometmq/service/txn"
)

// Transactions serves the half messages that Sends has stored.
type Transactions struct {
	Txn    *txn.Service
	Lookup *lookup.Service
	// ReplyBytes bounds a page.
	ReplyBytes func() int64
}

func (h *Transactions) routes() []frame.Route {
	return []frame.Route{
		{
			Method: http.MethodPost, Path: "/v1/transactions/{id}/commit", Code: 37,
			Lane: frame.LaneTransaction, Need: frame.NeedAccount, Place: byMessageID, Handle: h.commit,
		},
		{
			Method: http.MethodPost, Path: "/v1/transactions/{id}/rollback", Code: 37,
			Lane: frame.LaneTransaction, Need: frame.NeedAccount, Place: byMessageID, Handle: h.rollback,
		},
		{
			Method: http.MethodPost, Path: "/v1/transactions/{id}/resume", Code: 323,
			Lane: frame.LaneTransaction, Need: frame.NeedAccount, Place: byMessageID, Handle: h.resume,
		},
		{
			Method: http.MethodPost, Path: "/v1/producer-groups/{producerGroup}/checks", Code: 39, Query: []string{"max", "waitMs", "bodyEncoding"},
			Lane: frame.LaneTransaction, Need: frame.NeedAccount, Place: place.Poll("messages"), Handle: h.checks,
		},
		{
			Method: http.MethodGet, Path: "/v1/transactions", Code: 9103, Query: []string{"topic", "producerGroup", "state", "max", "cursor", "bodyEncoding"},
			Lane: frame.LaneQuery, Need: frame.NeedAccount, Place: place.Paged("messages", "storedAt", place.Ascending), Handle: h.list,
		},
	}
}

// @ID			commitTransaction
// @Summary		Commit a transaction
// @Description	Its message enters the queue, or waits out its delay. Repeating is fine; after a rollback the answer is a 409. It needs PUB on the topic, and SUB too for another account's transaction.
// @Tags		Transactions
// @Success		200	{object}	wire.TransactionResult
// @Router		/v1/transactions/{id}/commit [post]
func (h *Transactions) commit(c *frame.Call) error { return h.change(c, h.Txn.Commit) }

// @ID			rollbackTransaction
// @Summary		Roll a transaction back
// @Description	Its message is never delivered. Repeating is fine; after a commit the answer is a 409. It needs PUB on the topic, and SUB too for another account's transaction.
// @Tags		Transactions
// @Success		200	{object}	wire.TransactionResult
// @Router		/v1/transactions/{id}/rollback [post]
func (h *Transactions) rollback(c *frame.Call) error { return h.change(c, h.Txn.Rollback) }

// @ID			resumeTransaction
// @Summary		Have an undecided transaction checked again
// @Description	It is due for a check at once, and its count of checks starts again. A decided one gives a 409. It needs PUB on the topic, and SUB too for another account's transaction.
// @Tags		Transactions
// @Success		200	{object}	wire.TransactionResult
// @Router		/v1/transactions/{id}/resume [post]
func (h *Transactions) resume(c *frame.Call) error { return h.change(c, h.Txn.Resume) }

func (h *Transactions) change(c *frame.Call, do func(context.Context, message.ID) (wire.TransactionResult, error)) error {
	if err := c.RefuseFields(); err != nil {
		return err
	}
	id, err := idToSettle(c, h.Lookup)
	if err != nil {
		return err
	}
	return c.Result(do(c.Context(), id))
}

// @ID			takeTransactionChecks
// @Summary		Take the undecided transactions of a producer group
// @Description	Any producer of the group may then commit or roll back each one. Only a check that is handed out counts toward parking. An account gets those that it may decide: its own, and all of the topics on which it has PUB and SUB.
// @Tags		Transactions
// @Param		producerGroup	path		string	true	"The producer group"
// @Success		200				{object}	wire.TransactionChecks
// @Router		/v1/producer-groups/{producerGroup}/checks [post]
func (h *Transactions) checks(c *frame.Call) error {
	page, _ := messagePage(c, h.ReplyBytes())
	poll := txn.Poll{
		Group: c.Param("producerGroup"), Wait: time.Duration(c.Query.WaitMs()) * time.Millisecond,
		May: func(topic, sender string) bool { return maySettle(c, topic, sender) },
	}
	if err := cmp.Or(c.Query.Err(), wire.CheckName("producer group", poll.Group), c.RefuseFields()); err != nil {
		return err
	}
	if !place.Probing(c.R) {
		return answerEncoded(c)(h.Txn.Checks(c.PollContext(), poll, page))
	}
	ready, err := h.Txn.AwaitCheck(c.PollContext(), poll)
	if err == nil {
		place.AnswerProbe(c.W, ready)
	}
	return err
}

// @ID			listTransactions
// @Summary		List undecided transactions
// @Description	Prepared and parked ones, oldest first. An account sees those of the topics that it may read.
// @Tags		Transactions
// @Param		topic			query		string	false	"Keep those of this topic"
// @Param		producerGroup	query		string	false	"Keep those of this producer group"
// @Param		state			query		string	false	"Keep those in this state"	Enums(prepared, parked)
// @Success		200				{object}	wire.TransactionList
// @Router		/v1/transactions [get]
func (h *Transactions) list(c *frame.Call) error {
	page, cursor := messagePage(c, h.ReplyBytes())
	q := txn.Query{
		Topic: c.Query.String("topic"), Group: c.Query.String("producerGroup"), State: c.Query.OneOf("state", "prepared", "parked"),
		Cursor: cursor, May: c.MayRead,
	}
	if err := c.Query.Err(); err != nil {
		return err
	}
	return answerEncoded(c)(h.Txn.List(q, page))
}
