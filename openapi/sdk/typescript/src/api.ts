import { routes } from "./generated/routes.js";
import type { operations } from "./generated/schema.js";
import type { Call, Route, Transport } from "./transport.js";

type Name = keyof typeof routes;
type Members<T> = [NonNullable<T>] extends [never] ? unknown : NonNullable<T>;
type Content<T> = T extends { content: infer C } ? C[keyof C] : never;
type JsonFirst<T> = T extends { content: { "application/json": infer B } } ? B : Content<T>;

type Body<Operation> = Operation extends { requestBody: infer B }
  ? { body: JsonFirst<B> }
  : Operation extends { requestBody?: infer B }
    ? { body?: JsonFirst<NonNullable<B>> }
    : unknown;

/** An operation's path and query parameters side by side, with its `body`. */
export type Params<N extends Name> = Members<operations[N]["parameters"]["path"]> &
  Members<operations[N]["parameters"]["query"]> &
  Body<operations[N]> & { headers?: Record<string, string>; signal?: AbortSignal };

/** What an operation resolves to: undefined for a 204. */
export type Result<N extends Name> = (typeof routes)[N][2] extends "stream"
  ? ReadableStream<Uint8Array>
  : | (operations[N]["responses"] extends { 200: infer R } ? Content<R> : never)
    | (operations[N]["responses"] extends { 204: unknown } ? undefined : never);

/** A method for each operation of the API, named by its operationId. */
export type Api = {
  readonly [N in keyof typeof routes]: object extends Params<N>
    ? (params?: Params<N>) => Promise<Result<N>>
    : (params: Params<N>) => Promise<Result<N>>;
};

export function bindApi(transport: Transport): Api {
  const methods = Object.entries(routes).map(([name, route]) => [
    name,
    async (params: Partial<Call> = {}) => transport.call(route, sortParams(route, params)),
  ]);
  return Object.fromEntries(methods) as Api;
}

/** A URL drops an empty or dotted segment, which would turn the call into another route's. */
export function checkSegment(name: string, value: string | number | undefined): void {
  if (/^\.{0,2}$/.test(String(value ?? ""))) throw new TypeError(`${name} cannot be "${value}"`);
}

function sortParams([, template]: Route, { body, headers, signal, ...rest }: Partial<Call>): Call {
  const query: Record<string, unknown> = rest;
  const path: Record<string, unknown> = {};
  for (const [, name = ""] of template.matchAll(/\{(\w+)\}/g)) {
    checkSegment(name, query[name] as string | number | undefined);
    path[name] = query[name];
    delete query[name];
  }
  return { path, query, body, headers, signal };
}
