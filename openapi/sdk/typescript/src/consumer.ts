import type { Api, Params } from "./api.js";
import { Delivery } from "./delivery.js";
import { ApiError, isRetriable, textOf } from "./errors.js";
import { Leases } from "./leases.js";
import { backoffMs, sleep } from "./retry.js";
import type { Schemas } from "./schemas.js";

/** `tag`, `sql`, `startFrom` and `ordered` make the subscription if it is missing. */
export interface ConsumerOptions
  extends Pick<Params<"receive">, "group" | "topic" | "tag" | "sql" | "startFrom" | "ordered"> {
  /** Shows in the group's pending list and in traces. */
  name?: string;
  /** Handlers running at once, up to 1,000. Default: 1. */
  concurrency?: number;
  /** How soon a message comes back if this process dies. It is extended while the handler runs. Default: 30,000. */
  leaseMs?: number;
  /** Stops the consumer, as stop() does. */
  signal?: AbortSignal;
  /** Hears of handlers' errors, and of the faults that the loop outlives. Default: console.error. */
  onError?: (error: unknown) => void;
}

/** Returning acks the message; throwing nacks it, with the error's message as the reason. */
export type Handler = (delivery: Delivery) => unknown;

const pollMs = 15_000;
const maxConcurrency = 1000;

/** A receive loop. It leases only as many messages as it has free handlers for. */
export class Consumer {
  /** Settles once the loop and its handlers have ended. It rejects on an error that repeating cannot mend. */
  readonly done: Promise<void>;

  readonly #api: Api;
  readonly #handler: Handler;
  readonly #leases: Leases;
  readonly #onError: (error: unknown) => void;
  readonly #stopping = new AbortController();
  readonly #running = new Set<Promise<void>>();
  #onFree: (() => void) | undefined;

  constructor(api: Api, options: ConsumerOptions, handler: Handler) {
    const { concurrency = 1, leaseMs = 30_000, name, signal, onError = console.error, ...subscription } = options;
    if (!Number.isInteger(concurrency) || concurrency < 1 || concurrency > maxConcurrency) {
      throw new RangeError(`concurrency must be an integer from 1 to ${maxConcurrency}`);
    }
    this.#api = api;
    this.#handler = handler;
    this.#onError = onError;
    this.#leases = new Leases(api, { group: options.group, topic: options.topic, leaseMs, onError });

    const stop = () => this.#stopping.abort();
    if (signal?.aborted) stop();
    signal?.addEventListener("abort", stop);
    const finished = new AbortController();
    const keeping = this.#leases.keep(finished.signal);
    this.done = this.#run({ ...subscription, leaseMs, consumer: name }, concurrency).finally(async () => {
      await Promise.allSettled(this.#running);
      finished.abort();
      signal?.removeEventListener("abort", stop);
      await keeping;
    });
  }

  /** Takes no more messages, and waits for the running handlers and their acks. A handler must not await it. */
  stop(): Promise<void> {
    this.#stopping.abort();
    return this.done;
  }

  async #run(params: Params<"receive">, concurrency: number): Promise<void> {
    const { signal } = this.#stopping;
    let failures = 0;
    while (!signal.aborted) {
      const max = concurrency - this.#running.size;
      if (max === 0) {
        await new Promise<void>((resolve) => (this.#onFree = resolve));
        continue;
      }
      try {
        const { messages } = await this.#api.receive({ ...params, max, waitMs: pollMs, bodyEncoding: "base64", signal });
        failures = 0;
        for (const message of messages) this.#start(message);
      } catch (error) {
        if (signal.aborted) return;
        const paused = error instanceof ApiError && error.problem.groupPaused === true;
        if (!paused && !isRetriable(error)) throw error;
        this.#onError(error);
        await sleep(backoffMs(failures++, error), signal);
      }
    }
  }

  #start(message: Schemas["ReceivedMessage"]): void {
    const task = this.#handle(message).finally(() => {
      this.#running.delete(task);
      this.#onFree?.();
    });
    this.#running.add(task);
  }

  async #handle(message: Schemas["ReceivedMessage"]): Promise<void> {
    try {
      await this.#handler(new Delivery(message, this.#leases.hold(message.receipt)));
    } catch (error) {
      const nacked = this.#leases.nack(message.receipt, error);
      this.#onError(new Error(`the handler failed on message ${message.id}: ${textOf(error)}`, { cause: error }));
      return nacked;
    }
    return this.#leases.ack(message.receipt);
  }
}
