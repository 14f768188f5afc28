package handlers

import (
	"encoding/json"

	"github.com/cometmq/cometmq/handlers/place"
	"github.com/cometmq/cometmq/openapi/wire"
	"github.com/cometmq/cometmq/service/consume"
	"github.com/cometmq/cometmq/service/message"
)

// splitReceipts gives each broker its own receipts, with the body's other members as they are.
// Receipts that name no known broker go with the first part, to be refused there.
func splitReceipts(r *place.Request) ([]place.Part, error) {
	members := map[string]json.RawMessage{}
	receipts, ok := plainReceipts(r.Body)
	if !ok {
		receipts = nil
		ok = json.Unmarshal(r.Body, &members) == nil && json.Unmarshal(members["receipts"], &receipts) == nil
	}
	if !ok || len(receipts) > consume.MaxReceipts {
		return place.Whole(""), nil
	}
	var parts []place.Part
	var strays []int
	partOf := map[string]int{}
	for i, receipt := range receipts {
		broker, ok := message.BrokerOf(receipt)
		n, seen := partOf[broker]
		if !seen && (!ok || !r.Knows(broker)) {
			strays = append(strays, i)
			continue
		}
		if !seen {
			n, partOf[broker] = len(parts), len(parts)
			parts = append(parts, place.Part{Broker: broker})
		}
		parts[n].Indexes = append(parts[n].Indexes, i)
	}
	switch len(parts) {
	case 0:
		return place.Whole(""), nil
	case 1:
		return place.Whole(parts[0].Broker), nil
	}
	parts[0].Indexes = append(parts[0].Indexes, strays...)
	for n := range parts {
		own := make([]string, len(parts[n].Indexes))
		for i, index := range parts[n].Indexes {
			own[i] = receipts[index]
		}
		var err error
		if members["receipts"], err = json.Marshal(own); err != nil {
			return nil, err
		}
		if parts[n].Body, err = json.Marshal(members); err != nil {
			return nil, err
		}
	}
	return parts, nil
}

// mergeReceipts puts the results back in order. The receipts of a broker that failed get its
// error's code, unless no broker succeeded.
func mergeReceipts(_ *place.Request, answers []place.Answer) (any, error) {
	var total int
	worst, succeeded := answers[0], false
	for _, answer := range answers {
		total, succeeded = total+len(answer.Part.Indexes), succeeded || answer.OK()
		if answer.Unknown() {
			worst = answer
		}
	}
	if !succeeded {
		return nil, worst.Err()
	}
	results := make([]wire.ReceiptResult, total)
	for _, answer := range answers {
		own, err := partResults(answer)
		if err != nil {
			return nil, err
		}
		for i, index := range answer.Part.Indexes {
			results[index] = own[i]
		}
	}
	return json.RawMessage(appendResults(nil, results)), nil
}

func partResults(answer place.Answer) ([]wire.ReceiptResult, error) {
	var own wire.ReceiptResults
	var asked wire.AckRequest
	var err error
	if answer.OK() {
		err = json.Unmarshal(answer.Body, &own)
	} else {
		err = json.Unmarshal(answer.Part.Body, &asked)
		code := wire.CodeOf(answer.Err())
		for _, receipt := range asked.Receipts {
			own.Results = append(own.Results, wire.ReceiptResult{Receipt: receipt, Code: code})
		}
	}
	if err != nil || len(own.Results) != len(answer.Part.Indexes) {
		return nil, wire.CodeOutcomeUnknown.Errorf("the answer of broker %s does not fit the request; repeat it", answer.Broker)
	}
	return own.Results, nil
}
