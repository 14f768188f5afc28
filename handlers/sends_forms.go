package handlers

import (
	"net/http"
	"net/url"
	"strings"

	"github.com/cometmq/cometmq/handlers/jsonbody"
	"github.com/cometmq/cometmq/openapi/wire"
	"github.com/cometmq/cometmq/service/draft"
)

// sendForm is one of the ways of writing a send.
type sendForm uint8

const (
	sendOne sendForm = iota
	sendRaw
	sendBatch
	sendTransaction
)

const idempotencyHeader = "Idempotency-Key"

// decodeSent is decode for a body as the client sent it. The decoder takes only UTF-8, so it
// tries that first and spares nearly every send a pass over its bytes.
func (f sendForm) decodeSent(batch *draft.Batch, body []byte, header http.Header, query url.Values) (batchKey string, err error) {
	contentType := firstValue(header, "Content-Type")
	if f == sendRaw {
		return f.decode(batch, body, header, query)
	}
	if !strings.Contains(contentType, ";") {
		if batchKey, err = f.decode(batch, body, header, query); wire.CodeOf(err) != wire.CodeMalformedRequest {
			return batchKey, err
		}
		batch.Reset()
	}
	if body, err = jsonbody.ToUTF8(body, contentType); err != nil {
		return "", err
	}
	return f.decode(batch, body, header, query)
}

// decode reads a send with its headers. Only a batch has a key of its own.
func (f sendForm) decode(batch *draft.Batch, body []byte, header http.Header, query url.Values) (batchKey string, err error) {
	switch contentType := firstValue(header, "Content-Type"); {
	case f == sendOne:
		err = batch.DecodeOne(body)
	case f == sendTransaction:
		err = batch.DecodeTransaction(body)
	case f == sendRaw:
		err = batch.DecodeRaw(body, contentType, query)
	case isOnePerLine(contentType):
		err = batch.DecodeLines(body)
	default:
		err = batch.DecodeBatch(body)
	}
	if err != nil {
		return "", err
	}
	batch.Trace(firstValue(header, "Traceparent"))
	key := firstValue(header, idempotencyHeader)
	if err := draft.CheckHeaderKey(key); err != nil || f == sendBatch {
		return key, err
	}
	if d := &batch.Drafts[0]; len(d.IdempotencyKey) == 0 && key != "" {
		d.IdempotencyKey = []byte(key)
	}
	return "", nil
}

func isOnePerLine(contentType string) bool {
	contentType = strings.ToLower(contentType)
	return strings.Contains(contentType, "ndjson") || strings.Contains(contentType, "jsonl")
}

// firstValue is Header.Get for a name that is already canonical.
func firstValue(header http.Header, name string) string {
	if values := header[name]; len(values) > 0 {
		return values[0]
	}
	return ""
}
