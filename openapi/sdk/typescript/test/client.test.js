import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { after, before, test } from "node:test";
import { promisify } from "node:util";
import { ApiError, Client, TransportError } from "cometmq";
import { patienceMs, Server } from "./server.js";

const credentials = "admin:sécret:with-a-colon";
const server = new Server(["serve"], { adminAccount: credentials });
let api;
before(async () => {
  await server.start();
  ({ api } = new Client({ urls: `${server.url}/`, credentials, timeoutMs: patienceMs }));
});
after(() => server.remove());

test("operations take path and query parameters side by side", async () => {
  await api.putTopic({ topic: "a|b", body: { readQueueNums: 2, writeQueueNums: 2 } });
  const { id } = await api.sendMessage({ topic: "a|b", body: { body: { n: 9007199254740993n }, keys: ["k&1"] } });
  const { messages } = await api.findMessages({ topic: "a|b", key: "k&1" });
  assert.deepEqual(messages.map((message) => [message.id, message.body]), [[id, { n: 9007199254740993n }]]);
  assert.equal(await api.deleteTopic({ topic: "a|b" }), undefined);
});

test("bytes, text and streams come back in their own forms", async () => {
  const body = Uint8Array.of(0, 255, 13, 10);
  const { id } = await api.sendRawMessage({ topic: "raw", key: ["a", "b"], body });
  assert.deepEqual(await api.getMessageBody({ id }), body);
  assert.deepEqual((await api.getMessage({ id })).keys, ["a", "b"]);
  assert.match(await api.getMetrics(), /^# HELP/);

  let events = "";
  for await (const chunk of await api.stream({ group: "streamer", topic: "raw" })) {
    if ((events += Buffer.from(chunk)).includes(id)) break;
  }
  assert.match(events, /data: ?\{/);

  const backup = await api.getBackup({ broker: "broker-a" });
  assert.ok(backup instanceof ReadableStream);
  assert.ok((await new Response(backup).arrayBuffer()).byteLength > 0);
});

test("a problem is a typed error", async () => {
  const error = await api.getTopic({ topic: "missing" }).catch((error) => error);
  assert.ok(error instanceof ApiError);
  assert.deepEqual([error.status, error.code, error.retriable], [404, "TOPIC_NOT_EXIST", false]);
  assert.match(error.message, /missing/);
  assert.ok(error.requestId);
  await assert.rejects(new Client({ urls: server.url, timeoutMs: patienceMs }).api.listTopics(), { code: "UNAUTHENTICATED" });
});

const hang = (request) => new Promise((_, reject) => request.signal.addEventListener("abort", () => reject(request.signal.reason)));

test("a transport error says whether the request left, and whether to repeat it", async () => {
  const page = (status) => async () => new Response("<html>", { status });
  const untrusted = () => Promise.reject(new TypeError("fetch failed", { cause: Object.assign(new Error("self-signed"), { code: "DEPTH_ZERO_SELF_SIGNED_CERT" }) }));
  const cases = [[hang, /timed out/, true, true], [page(502), /a 502/, true, true], [page(404), /a 404/, true, false], [untrusted, /self-signed/, false, false]];
  for (const [fetch, message, sent, retriable] of cases) {
    const error = await new Client({ urls: server.url, timeoutMs: fetch === hang ? 10 : patienceMs, fetch }).api.listTopics().catch((error) => error);
    assert.ok(error instanceof TransportError);
    assert.match(error.message, message);
    assert.deepEqual([error.sent, error.retriable], [sent, retriable]);
  }
});

test("a request waits for as long as the server holds it by default", async (t) => {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const fetch = (request) => {
    queueMicrotask(() => t.mock.timers.runAll());
    return hang(request);
  };
  await assert.rejects(new Client({ urls: server.url, fetch }).api.sendRequest({ topic: "asked", body: { body: 1 } }), /timed out after 50000 ms/);
});

test("an operation that could not be sent goes to the next URL", async () => {
  const dead = await new Server().start();
  await dead.remove();
  const { api } = new Client({ urls: [dead.url, server.url], credentials, timeoutMs: patienceMs });
  assert.equal((await api.getIdentity()).account.key, "admin");
});

test("bad options and names are refused before any request", async () => {
  assert.throws(() => new Client({ urls: "localhost:9876" }), /no server URL/);
  assert.throws(() => new Client({ url: server.url }), /unknown option "url"/);
  assert.throws(() => new Client().producer(""), /topic cannot be/);
  assert.throws(() => new Client({ credentials: "admin" }), /KEY:SECRET/);
  await assert.rejects(api.deleteSubscription({ group: "streamer", topic: ".." }), /topic cannot be/);
  await assert.rejects(api.getTopic({}), /topic cannot be/);
});

test("the example runs", async () => {
  const env = { ...process.env, COMETMQ_URL: server.url, COMETMQ_CREDENTIALS: credentials };
  const { stdout } = await promisify(execFile)(process.execPath, ["node_modules/cometmq/examples/orders.js"], { env });
  assert.match(stdout, /^billed order 1\nbilled order 2\nbilled order 9007199254740993\n$/);
});
