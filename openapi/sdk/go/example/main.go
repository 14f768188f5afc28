// Command example sends three orders and consumes them. COMETMQ_URL names the server.
package main

import (
	"cmp"
	"context"
	"fmt"
	"log"
	"os"

	cometmq "github.com/cometmq/cometmq/openapi/sdk/go"
)

type order struct {
	ID int64 `json:"id"`
}

func main() {
	client, err := cometmq.New(cometmq.Config{
		URLs:        []string{cmp.Or(os.Getenv("COMETMQ_URL"), cometmq.DefaultURL)},
		Credentials: os.Getenv("COMETMQ_CREDENTIALS"),
	})
	if err != nil {
		log.Fatal(err)
	}
	ctx, stop := context.WithCancel(context.Background())
	defer stop()

	producer := client.Producer("example-orders", cometmq.ProducerOptions{})
	for _, id := range []int64{1, 2, 9007199254740993} {
		if _, err := producer.Send(ctx, cometmq.Message{Body: order{ID: id}, ShardingKey: "customer-7"}); err != nil {
			log.Fatal(err)
		}
	}

	err = client.Consume(ctx, "example-billing", "example-orders", cometmq.ConsumerOptions{Ordered: true},
		func(_ context.Context, message *cometmq.Delivery) error {
			var o order
			if err := message.Decode(&o); err != nil {
				return &cometmq.Nack{Reason: err.Error(), Dead: true}
			}
			fmt.Println("billed order", o.ID)
			if o.ID > 2 {
				stop()
			}
			return nil
		})
	if err != nil {
		log.Fatal(err)
	}
}
