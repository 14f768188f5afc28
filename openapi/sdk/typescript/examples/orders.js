// Sends three orders and consumes them. COMETMQ_URL names the server.
import { Client } from "cometmq";

const client = new Client({ urls: process.env.COMETMQ_URL, credentials: process.env.COMETMQ_CREDENTIALS });

const producer = client.producer("example-orders");
await Promise.all([1, 2, 9007199254740993n].map((id) => producer.send({ body: { id }, shardingKey: "customer-7" })));

const consumer = client.consume({ group: "example-billing", topic: "example-orders", ordered: true }, (delivery) => {
  const { id } = delivery.json();
  console.log(`billed order ${id}`);
  if (id > 2) consumer.stop();
});
await consumer.done;
