import type { Schemas } from "./schemas.js";

/** The server answered with a problem. Tell one from another by `code`. */
export class ApiError extends Error {
  override readonly name = "ApiError";
  readonly status: number;
  readonly code: Schemas["ProblemCode"];
  /** Whether the same request may succeed later. */
  readonly retriable: boolean;

  constructor(
    readonly problem: Schemas["Problem"],
    /** Finds the request in the server's log. */
    readonly requestId: string | undefined,
    /** The wait that the server asked for, or 0. */
    readonly retryAfterMs: number,
  ) {
    super(problem.detail);
    this.status = problem.status;
    this.code = problem.code;
    this.retriable = problem.retriable;
  }
}

/** No answer came from CometMQ: the connection failed or timed out, or a proxy answered in its place. */
export class TransportError extends Error {
  override readonly name = "TransportError";
  /** False if the request certainly never left. */
  readonly sent: boolean;
  /** Whether the same request may succeed later. */
  readonly retriable: boolean;

  constructor(message: string, { sent, retriable, ...options }: ErrorOptions & { sent: boolean; retriable: boolean }) {
    super(message, options);
    this.sent = sent;
    this.retriable = retriable;
  }
}

/** A send that the producer gave up on, which may have been stored all the same. `cause` is its last error. */
export class OutcomeUnknownError extends Error {
  override readonly name = "OutcomeUnknownError";

  constructor(cause: unknown) {
    super(`the message may or may not have been stored: ${textOf(cause)}`, { cause });
  }
}

/** A send that was refused because the producer holds too much. Nothing was stored. */
export class BufferFullError extends Error {
  override readonly name = "BufferFullError";

  constructor() {
    super("the producer holds too many unsent messages; await ready() before each send");
  }
}

export function isRetriable(error: unknown): boolean {
  return (error instanceof ApiError || error instanceof TransportError) && error.retriable;
}

/** Whether a failed request certainly had no effect. */
export function changedNothing(error: unknown): boolean {
  if (error instanceof ApiError) return error.status !== 500 && error.status !== 504;
  return error instanceof TransportError && !error.sent;
}

/** Anything can be thrown, and not everything can be made a string. */
export function textOf(thrown: unknown): string {
  try {
    return String(thrown instanceof Error ? thrown.message : thrown);
  } catch {
    return "an error with no text";
  }
}
