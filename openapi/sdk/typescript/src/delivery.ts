import { fromBase64 } from "./bytes.js";
import { parseJson } from "./json.js";
import type { Schemas } from "./schemas.js";

/** A received message, as its handler sees it. */
export class Delivery {
  readonly id: string;
  readonly tag: string | undefined;
  readonly keys: string[];
  readonly properties: Record<string, string>;
  /** From 1. */
  readonly attempt: number;
  /** The exact bytes; for a JSON body, its text. */
  readonly body: Uint8Array<ArrayBuffer>;

  constructor(
    /** Every field that the server gave. */
    readonly message: Schemas["ReceivedMessage"],
    /** Aborts if the lease is lost, after which another consumer may have the message. */
    readonly signal: AbortSignal,
  ) {
    this.id = message.id;
    this.tag = message.tag;
    this.keys = message.keys ?? [];
    this.properties = message.properties ?? {};
    this.attempt = message.attempt;
    this.body = fromBase64(message.bodyBase64 ?? "");
  }

  /** The body as UTF-8. */
  text(): string {
    return new TextDecoder().decode(this.body);
  }

  /** The body as a JSON value, with a bigint for each integer beyond 2^53. */
  json<T = unknown>(): T {
    return parseJson(this.text()) as T;
  }
}

/** Thrown by a handler to say what becomes of the message. Any other error retries after the group's back-off. */
export class Nack extends Error {
  override readonly name = "Nack";
  /** The wait before the next attempt, in place of the group's back-off. */
  readonly delayMs: number | undefined;
  /** Makes it a dead letter, with no more attempts. */
  readonly dead: boolean;

  constructor(reason: string, { delayMs, dead = false }: { delayMs?: number; dead?: boolean } = {}) {
    super(reason);
    this.delayMs = delayMs;
    this.dead = dead;
  }
}
