"""Sends three orders and consumes them. COMETMQ_URL names the server."""

import os

import cometmq

client = cometmq.Client(os.environ.get("COMETMQ_URL", "http://127.0.0.1:9876"), credentials=os.environ.get("COMETMQ_CREDENTIALS"))

producer = cometmq.Producer(client, "example-orders")
for sent in [producer.send({"id": n}, sharding_key="customer-7") for n in (1, 2, 9007199254740993)]:
    sent.result()

consumer = cometmq.Consumer(client, "example-billing", "example-orders", ordered=True)


def bill(delivery: cometmq.Delivery) -> None:
    order = delivery.json()
    print("billed order", order["id"])
    if order["id"] > 2:
        consumer.stop()


consumer.run(bill)
