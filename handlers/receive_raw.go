package handlers

import (
	"maps"
	"net/http"
	"slices"
	"strconv"

	"github.com/cometmq/cometmq/handlers/frame"
	"github.com/cometmq/cometmq/openapi/wire"
	"github.com/cometmq/cometmq/service/consume"
)

// @ID			receiveRaw
// @Summary		Receive one message as its bare body
// @Description	For shell scripts. The message's fields are in the headers X-Receipt, X-Message-Id, X-Topic, X-Broker, X-Queue-Id, X-Queue-Offset, X-Stored-At, X-Attempt, X-Lease-Expires-At, X-Tag, X-Sharding-Key, X-Reply-To, and X-Key and X-Property (name=value), which repeat. In users' text, % and all but printable ASCII are percent-encoded.
// @Tags		Receiving
// @Produce		*/*
// @Param		leaseMs		query		int		false	"How long the message stays hidden: 30,000 unless given, from 100 to 12 hours"	format(int64)
// @Param		tag			query		string	false	"Tags with || between them, or * for all"
// @Param		sql			query		string	false	"A SQL92 condition over properties and TAGS"
// @Param		startFrom	query		string	false	"Where a new subscription starts: earliest, latest or a time"
// @Param		ordered		query		bool	false	"One message per sharding key at a time, in send order"
// @Param		consumer	query		string	false	"The caller's name, for the pending list and traces"
// @Param		autoAck		query		bool	false	"Ack on delivery: at most once"
// @Success		200			{file}		binary
// @Header		200			{string}	X-Receipt		"Acks, nacks or extends this delivery"
// @Header		200			{string}	X-Message-Id	"The message's id"
// @Header		200			{integer}	X-Attempt		"Counts the deliveries, from 1"
// @Success		204			"There is no message"
// @Router		/v1/groups/{group}/topics/{topic}/receive/raw [post]
func (h *Receives) receiveRaw(c *frame.Call) error {
	req := leaseRequest(c, h.Consume.Limits())
	messageFormat(c)
	var header http.Header
	var body []byte
	var mediaType string
	return h.poll(c, req, func(d *consume.Delivery) {
		header, body, mediaType = deliveryHeader(d), slices.Clone(d.Body), d.MediaType()
	}, func(got bool) error {
		if !got || header == nil {
			return c.NoContent()
		}
		maps.Copy(c.W.Header(), header)
		return c.ReplyBytes(mediaType, body)
	})
}

func deliveryHeader(d *consume.Delivery) http.Header {
	origin := d.OriginAt(&d.Place)
	header := http.Header{
		"X-Receipt":          {d.Receipt()},
		"X-Message-Id":       {origin.ID.Text(d.Place.Broker)},
		"X-Topic":            {d.Place.Topic},
		"X-Broker":           {d.Place.Broker},
		"X-Queue-Id":         {strconv.Itoa(d.Place.Queue.ID)},
		"X-Queue-Offset":     {strconv.FormatInt(d.Place.Offset, 10)},
		"X-Stored-At":        {wire.Time(origin.StoredAtMs).String()},
		"X-Attempt":          {strconv.Itoa(d.Attempt)},
		"X-Lease-Expires-At": {wire.Time(d.LeaseExpiresAtMs).String()},
	}
	for name, text := range map[string][]byte{"X-Tag": d.Content.Tag, "X-Sharding-Key": d.ShardingKey, "X-Reply-To": d.ReplyTo} {
		if len(text) > 0 {
			header.Set(name, headerText(text, 0))
		}
	}
	var name, value []byte
	for rest := d.Keys; len(rest) > 0; {
		value, rest = rest.Next()
		header.Add("X-Key", headerText(value, 0))
	}
	for rest := d.Properties; len(rest) > 0; {
		name, rest = rest.Next()
		value, rest = rest.Next()
		header.Add("X-Property", headerText(name, '=')+"="+headerText(value, 0))
	}
	return header
}

// headerText percent-encodes what a header cannot carry, the percent sign, and one more byte.
func headerText(text []byte, also byte) string {
	const hex = "0123456789ABCDEF"
	encoded := make([]byte, 0, len(text))
	for i, b := range text {
		if b < ' ' || b > '~' || b == '%' || b == also || b == ' ' && (i == 0 || i == len(text)-1) {
			encoded = append(encoded, '%', hex[b>>4], hex[b&15])
		} else {
			encoded = append(encoded, b)
		}
	}
	return string(encoded)
}
