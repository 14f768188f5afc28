// Compiled, never run, against the installed package.
import { ApiError, Client, type Schemas } from "cometmq";

export async function use(client: Client): Promise<unknown[]> {
  const topic: Schemas["Topic"] = await client.api.getTopic({ topic: "orders" });
  const bytes: Uint8Array = await client.api.getMessageBody({ id: "id" });
  const nothing: undefined = await client.api.deleteTopic({ topic: "orders" });
  const consumer = client.consume({ group: "billing", topic: "orders", ordered: true }, (delivery) => delivery.json<{ id: bigint }>().id);

  // @ts-expect-error: a path parameter is missing
  await client.api.getTopic({});
  // @ts-expect-error: the field is delayMs
  await client.producer("orders").send({ body: 1, delay: 5 });
  // @ts-expect-error: no such state
  await client.api.listTransactions({ state: "gone" });
  // @ts-expect-error: no such code
  const mistyped = (error: ApiError) => error.code === "TOPIC_MISSING";

  return [topic, bytes, nothing, consumer, mistyped, ApiError];
}
