package handlers

import (
	"strings"

	"github.com/cometmq/cometmq/openapi/wire"
	"github.com/cometmq/cometmq/service/consume"
	"github.com/cometmq/cometmq/service/message"
)

// isTokenByte has the bytes that need no escape in JSON and may be in a receipt.
var isTokenByte = func() (set [256]bool) {
	for _, b := range []byte("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_") {
		set[b] = true
	}
	return set
}()

// plainReceipts reads the usual body of an ack without reflection, which would be a fifth of the
// cost of consuming. Whatever it declines is left to the strict decoder.
func plainReceipts(body []byte) (receipts []string, ok bool) {
	rest := string(body)
	take := func(token string) (found bool) {
		for len(rest) > 0 && (rest[0] == ' ' || rest[0] == '\n') {
			rest = rest[1:]
		}
		rest, found = strings.CutPrefix(rest, token)
		return found
	}
	if !take("{") || !take(`"receipts"`) || !take(":") || !take("[") {
		return nil, false
	}
	receipts = make([]string, 0, min(len(rest)/32+1, consume.MaxReceipts))
	for more := true; more; more = take(",") {
		if !take(`"`) || len(receipts) == consume.MaxReceipts {
			return nil, false
		}
		end := 0
		for end < len(rest) && isTokenByte[rest[end]] {
			end++
		}
		if end == len(rest) || rest[end] != '"' {
			return nil, false
		}
		receipts, rest = append(receipts, rest[:end]), rest[end+1:]
	}
	return receipts, take("]") && take("}") && take("") && rest == ""
}

// appendResults appends a wire.ReceiptResults, without reflection.
func appendResults(dst []byte, results []wire.ReceiptResult) []byte {
	dst = append(dst, `{"results":[`...)
	for i := range results {
		r := &results[i]
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = message.AppendString(append(dst, `{"receipt":`...), r.Receipt)
		if r.OK {
			dst = append(dst, `,"ok":true`...)
		} else {
			dst = message.AppendString(append(dst, `,"ok":false,"code":`...), string(r.Code))
		}
		if r.LeaseExpiresAt != 0 {
			dst = r.LeaseExpiresAt.AppendJSON(append(dst, `,"leaseExpiresAt":`...))
		}
		dst = append(dst, '}')
	}
	return append(dst, "]}"...)
}
