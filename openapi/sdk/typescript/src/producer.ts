import { type Api, checkSegment } from "./api.js";
import { randomKey, toBase64 } from "./bytes.js";
import { ApiError, BufferFullError, changedNothing, OutcomeUnknownError } from "./errors.js";
import { stringifyJson } from "./json.js";
import { retry } from "./retry.js";
import type { Schemas } from "./schemas.js";

export interface ProducerOptions {
  /** The most messages in one request. Default: 500. */
  maxBatch?: number;
  /** How long a batch is repeated before its sends fail. Keep it below the topic's idempotency window. Default: 60,000. */
  timeoutMs?: number;
}

/** A message to send. A Uint8Array body goes as bytes, any other as JSON. */
export interface Message extends Pick<Schemas["SendRequest"], "tag" | "keys" | "properties" | "shardingKey" | "delayMs" | "idempotencyKey"> {
  body: unknown;
  deliverAt?: string | Date;
}

interface Send {
  json: string;
  resolve(result: Schemas["SendResult"]): void;
  reject(error: unknown): void;
}

// Sizes are in characters of JSON.
const maxBatchSize = 1 << 20;
const maxHeldSize = 64 << 20;
const maxHeldMessages = 100_000;

/** Sends to one topic. It has one request out at a time, which keeps messages in order, and gathers what comes meanwhile into the next. */
export class Producer {
  readonly #api: Api;
  readonly #topic: string;
  readonly #maxBatch: number;
  readonly #timeoutMs: number;
  /** The sends that are not settled, the batch that is out first. */
  readonly #held: Send[] = [];
  #heldSize = 0;
  #settled = 0;
  readonly #waiters: (() => void)[] = [];

  constructor(api: Api, topic: string, { maxBatch = 500, timeoutMs = 60_000 }: ProducerOptions) {
    checkSegment("topic", topic);
    if (!Number.isInteger(maxBatch) || maxBatch < 1) throw new RangeError("maxBatch must be an integer from 1");
    this.#api = api;
    this.#topic = topic;
    this.#maxBatch = maxBatch;
    this.#timeoutMs = timeoutMs;
  }

  /** Resolves once the message is stored. Repeats never store it twice. */
  send(message: Message): Promise<Schemas["SendResult"]> {
    return new Promise((resolve, reject) => {
      if (this.#held.length >= maxHeldMessages || this.#heldSize >= maxHeldSize) throw new BufferFullError();
      const json = encode(message);
      this.#heldSize += json.length;
      // Sends in the same turn of the event loop share the first batch.
      if (this.#held.push({ json, resolve, reject }) === 1) queueMicrotask(() => void this.#drain());
    });
  }

  /** Waits while four batches' worth are unsettled. A fast source awaits it before each send. */
  async ready(): Promise<void> {
    const most = Math.min(4 * this.#maxBatch, maxHeldMessages / 2);
    while (this.#held.length >= most || this.#heldSize >= maxHeldSize / 2) await this.#endOfBatch();
  }

  /** Waits until every send so far has succeeded or failed. Their errors are in their promises. */
  async flush(): Promise<void> {
    const sends = this.#settled + this.#held.length;
    while (this.#settled < sends) await this.#endOfBatch();
  }

  #endOfBatch(): Promise<void> {
    return new Promise((resolve) => this.#waiters.push(resolve));
  }

  async #drain(): Promise<void> {
    while (this.#held.length > 0) {
      const batch = this.#nextBatch();
      await this.#deliver(batch, performance.now() + this.#timeoutMs);
      for (const { json } of this.#held.splice(0, batch.length)) this.#heldSize -= json.length;
      this.#settled += batch.length;
      for (const wake of this.#waiters.splice(0)) wake();
    }
  }

  #nextBatch(): Send[] {
    const batch = this.#held.slice(0, this.#maxBatch);
    let size = 0;
    return batch.filter(({ json }, index) => (size += json.length) <= maxBatchSize || index === 0);
  }

  /** Settles each send. One that the broker blames fails alone. */
  async #deliver(batch: Send[], deadline: number): Promise<void> {
    while (batch.length > 0) {
      try {
        const results = await this.#post(batch, deadline);
        return results.forEach((result, index) => batch[index]?.resolve(result));
      } catch (error) {
        const problem = error instanceof ApiError ? error.problem : undefined;
        const blamed = batch[problem?.index ?? -1];
        if (problem?.code === "REQUEST_TOO_LARGE" && batch.length > 1) {
          await this.#deliver(batch.slice(0, batch.length >> 1), deadline);
          batch = batch.slice(batch.length >> 1);
        } else if (blamed) {
          blamed.reject(error);
          batch = batch.filter((send) => send !== blamed);
        } else {
          return batch.forEach((send) => send.reject(error));
        }
      }
    }
  }

  async #post(batch: Send[], deadline: number): Promise<Schemas["SendResult"][]> {
    const body = new TextEncoder().encode(`[${batch.map(({ json }) => json).join(",")}]`);
    let key = "";
    let maybeStored = false;
    const attempt = async () => {
      // A key pins the batch to one broker. While nothing can have been stored, a new one goes round a dead broker.
      if (!maybeStored) key = randomKey();
      const headers = { "Content-Type": "application/json", "Idempotency-Key": key };
      try {
        const { results } = await this.#api.sendBatch({ topic: this.#topic, headers, body: body as never });
        if (results?.length !== batch.length) throw new Error("the answer is not the batch's results");
        return results;
      } catch (error) {
        maybeStored ||= !changedNothing(error);
        throw error;
      }
    };
    try {
      return await retry(attempt, deadline);
    } catch (error) {
      // A later refusal says nothing of the attempt that went unanswered.
      throw maybeStored ? new OutcomeUnknownError(error) : error;
    }
  }
}

function encode({ body, ...fields }: Message): string {
  if (body === undefined) throw new TypeError("a message needs a body; null is one");
  if (body instanceof Uint8Array) return stringifyJson({ ...fields, bodyBase64: toBase64(body) });
  if (body instanceof ArrayBuffer || ArrayBuffer.isView(body)) throw new TypeError("give a binary body as a Uint8Array");
  return stringifyJson({ ...fields, body });
}
