import type { Api } from "./api.js";
import { Nack } from "./delivery.js";
import { textOf } from "./errors.js";
import { backoffMs, retry, sleep } from "./retry.js";
import type { Schemas } from "./schemas.js";

interface LeaseOptions {
  group: string;
  topic: string;
  leaseMs: number;
  onError: (error: unknown) => void;
}

type Result = Schemas["ReceiptResult"];

const maxReasonLength = 250;
/** A late ack still counts until the message is handed out again, so it is worth a long try. */
const settleMs = 60_000;

const refusedForGood = ({ code }: Result) => code === "RECEIPT_EXPIRED" || code === "RECEIPT_INVALID";
/** The receipt's broker did not answer, though another in the same request did. */
const unanswered = (result: Result) => !result.ok && !refusedForGood(result);

/** Extends the leases that a consumer holds, until each is acked or nacked. */
export class Leases {
  readonly #api: Api;
  readonly #options: LeaseOptions;
  readonly #held = new Map<string, AbortController>();
  #gathering: { receipts: string[]; sent: Promise<void> } | undefined;

  constructor(api: Api, options: LeaseOptions) {
    this.#api = api;
    this.#options = options;
  }

  /** Extends what is held, until the signal aborts. */
  async keep(signal: AbortSignal): Promise<void> {
    const periodMs = this.#options.leaseMs / 3;
    for (let extended = true; !signal.aborted; extended = await this.#extend(signal)) {
      await sleep(extended ? periodMs : Math.min(periodMs, 1000), signal);
    }
  }

  /** Returns a signal that aborts if the lease is lost. */
  hold(receipt: string): AbortSignal {
    const lost = new AbortController();
    this.#held.set(receipt, lost);
    return lost.signal;
  }

  /** Acks of handlers that end together share a request. */
  ack(receipt: string): Promise<void> {
    this.#held.delete(receipt);
    this.#gathering ??= { receipts: [], sent: sleep(0).then(() => this.#sendAcks()) };
    this.#gathering.receipts.push(receipt);
    return this.#gathering.sent;
  }

  nack(receipt: string, error: unknown): Promise<void> {
    this.#held.delete(receipt);
    const { group, topic } = this.#options;
    // The round trip mends a surrogate pair that the cut has split.
    const reason = new TextDecoder().decode(new TextEncoder().encode(textOf(error).slice(0, maxReasonLength)));
    const choice = error instanceof Nack ? { delayMs: error.delayMs, dead: error.dead } : {};
    return this.#settle([receipt], (receipts) => this.#api.nack({ group, topic, body: { ...choice, receipts, reason } }));
  }

  #sendAcks(): Promise<void> {
    const { group, topic } = this.#options;
    const gathered = this.#gathering?.receipts ?? [];
    this.#gathering = undefined;
    return this.#settle(gathered, (receipts) => this.#api.ack({ group, topic, body: { receipts } }));
  }

  async #settle(receipts: string[], request: (receipts: string[]) => Promise<Schemas["ReceiptResults"]>): Promise<void> {
    const report = (why: string, cause?: unknown) => this.#options.onError(new Error(`a message may be delivered again: ${why}`, { cause }));
    const deadline = performance.now() + settleMs;
    try {
      for (let failures = 0; receipts.length > 0; failures++) {
        const { results } = await retry(() => request(receipts), deadline);
        const again = performance.now() < deadline ? results.filter(unanswered) : [];
        for (const result of results) if (result.code && !again.includes(result)) report(result.code);
        receipts = again.map(({ receipt }) => receipt);
        if (receipts.length > 0) await sleep(backoffMs(failures));
      }
    } catch (error) {
      report(textOf(error), error);
    }
  }

  /** Returns false if it should be tried again soon. */
  async #extend(signal: AbortSignal): Promise<boolean> {
    if (this.#held.size === 0) return true;
    const { group, topic, leaseMs, onError } = this.#options;
    try {
      const { results } = await this.#api.extend({ group, topic, body: { receipts: [...this.#held.keys()], leaseMs }, signal });
      for (const { receipt, code } of results.filter(refusedForGood)) {
        this.#held.get(receipt)?.abort(new Error(`the lease was lost: ${code}`));
        this.#held.delete(receipt);
      }
      return !results.some(unanswered);
    } catch (error) {
      if (!signal.aborted) onError(error);
      return false;
    }
  }
}
