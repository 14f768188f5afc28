import createClient from "openapi-fetch";
import { toBase64 } from "./bytes.js";
import { ApiError, TransportError } from "./errors.js";
import type { paths } from "./generated/schema.js";
import { parseJson, stringifyJson } from "./json.js";
import type { Schemas } from "./schemas.js";

export interface ClientOptions {
  /** Name servers of one cluster, as a list or with commas. The client stays with one until it fails. Default: http://127.0.0.1:9876. */
  urls?: string | readonly string[];
  /** An account, as `KEY:SECRET`. */
  credentials?: string;
  /** How long one request may take, on top of the time that the server is asked to hold it. Default: 20,000. */
  timeoutMs?: number;
  /** Stands in for the global fetch, for a proxy or a private certificate authority. */
  fetch?: (request: Request) => Promise<Response>;
}

/** `heldMs` is how long the server holds the answer when the query does not say. */
export type Route = readonly [method: string, path: string, answer: "json" | "bytes" | "text" | "stream", heldMs?: number];

export interface Call {
  path: Record<string, unknown>;
  query: Record<string, unknown>;
  body?: unknown;
  headers?: Record<string, string>;
  signal?: AbortSignal;
}

type UntypedRequest = (method: string, path: string, init: object) => Promise<{ error?: unknown; response: Response }>;

/** Signs requests, turns problems into errors, and moves on from a server that fails. */
export class Transport {
  readonly #urls: string[];
  readonly #timeoutMs: number;
  readonly #request: UntypedRequest;
  #current = 0;

  constructor({ urls = "http://127.0.0.1:9876", credentials, timeoutMs = 20_000, fetch, ...unknown }: ClientOptions) {
    // A mistyped `urls` must not quietly mean this machine.
    const [stray] = Object.keys(unknown);
    if (stray) throw new TypeError(`unknown option "${stray}" (known: urls, credentials, timeoutMs, fetch)`);
    this.#urls = (typeof urls === "string" ? urls.split(",") : urls).map(checkUrl);
    if (this.#urls.length === 0) throw new TypeError("urls lists no server");
    if (credentials && !credentials.includes(":")) throw new TypeError("credentials are written KEY:SECRET");
    this.#timeoutMs = timeoutMs;
    const headers = credentials ? { Authorization: `Basic ${toBase64(new TextEncoder().encode(credentials))}` } : {};
    // The typed layer is Api, which has checked each call against the same paths.
    this.#request = createClient<paths>({ headers, fetch }).request as UntypedRequest;
  }

  /** Tries another server only for a request that was never sent, which is safe for any operation. */
  async call(route: Route, call: Call): Promise<unknown> {
    for (let left = this.#urls.length; ; left--) {
      const index = this.#current;
      try {
        return await this.#attempt(this.#urls[index] ?? "", route, call);
      } catch (error) {
        const unwell = error instanceof TransportError || (error instanceof ApiError && error.status === 503);
        // Calls that fail together move on by one URL, not by one each.
        if (unwell && this.#current === index) this.#current = (index + 1) % this.#urls.length;
        if (left === 1 || !(error instanceof TransportError) || error.sent) throw error;
      }
    }
  }

  async #attempt(baseUrl: string, [method, path, answer, heldMs = 0]: Route, call: Call): Promise<unknown> {
    const isBytes = call.body instanceof Uint8Array;
    const body = isBytes || call.body === undefined ? call.body : stringifyJson(call.body);
    const headers = new Headers(call.headers);
    if (isBytes && !headers.has("Content-Type")) headers.set("Content-Type", "application/octet-stream");

    const { waitMs, timeoutMs, seconds } = call.query;
    const limitMs = this.#timeoutMs + Number(waitMs ?? timeoutMs ?? (seconds ? Number(seconds) * 1000 : heldMs));
    const abort = new AbortController();
    const timer = setTimeout(() => abort.abort(new Error(`timed out after ${limitMs} ms`)), limitMs);
    const cancel = () => abort.abort(call.signal?.reason);
    call.signal?.addEventListener("abort", cancel);
    let streaming = false;
    try {
      call.signal?.throwIfAborted();
      const { error, response } = await this.#request(method, path, {
        baseUrl,
        params: { path: call.path, query: call.query },
        body,
        bodySerializer: (serialized: unknown) => serialized,
        headers,
        parseAs: "stream",
        signal: abort.signal,
      });
      if (!response.ok) throw refusal(baseUrl, error, response);
      if (response.status === 204) return undefined;
      streaming = answer === "stream";
      if (streaming) return response.body;
      if (answer === "bytes") return new Uint8Array(await response.arrayBuffer());
      const text = await response.text();
      return answer === "json" ? parseJson(text) : text;
    } catch (error) {
      call.signal?.throwIfAborted();
      throw error instanceof ApiError || error instanceof TransportError ? error : noAnswer(baseUrl, error);
    } finally {
      clearTimeout(timer);
      if (!streaming) call.signal?.removeEventListener("abort", cancel);
    }
  }
}

function checkUrl(url: string): string {
  if (!/^https?:\/\/[^/]/i.test(url.trim())) throw new TypeError(`"${url}" is no server URL; write it like http://127.0.0.1:9876`);
  const parsed = new URL(url);
  if (parsed.username) throw new TypeError("give the account as credentials, not in the URL");
  return parsed.origin + parsed.pathname.replace(/\/+$/, "");
}

function refusal(url: string, body: unknown, { status, headers }: Response): Error {
  if (typeof body !== "object" || body === null || !("code" in body && "detail" in body)) {
    return new TransportError(`${url} gave a ${status} that is not CometMQ's`, { sent: true, retriable: status === 429 || status > 501 });
  }
  return new ApiError(body as Schemas["Problem"], headers.get("X-Request-Id") ?? undefined, Number(headers.get("Retry-After")) * 1000 || 0);
}

/** Only Node.js gives the codes. A browser does not say why fetch failed, so there any request may have been sent. */
function noAnswer(url: string, cause: unknown): TransportError {
  let root = (cause instanceof Error ? cause : new Error(String(cause))) as Error & { code?: unknown; syscall?: unknown };
  while (root.cause instanceof Error) root = root.cause;
  const code = typeof root.code === "string" ? root.code : "";
  const untrusted = /CERT|^UNABLE_TO_VERIFY/.test(code);
  const unreached = root.syscall === "connect" || root.syscall === "getaddrinfo" || code === "ECONNREFUSED" || code === "UND_ERR_CONNECT_TIMEOUT";
  return new TransportError(`no answer from ${url}: ${root.message || code}`, { cause, sent: !untrusted && !unreached, retriable: !untrusted });
}
