import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { BufferFullError, Client } from "cometmq";
import { patienceMs, Server } from "./server.js";

const server = new Server(["serve"], { maxMessageSize: "64KiB", maxBatchMessages: 100 });
before(() => server.start());
after(() => server.remove());

const connect = (options) => new Client({ urls: server.url, timeoutMs: patienceMs, ...options });

async function stored(topic) {
  const { messages } = await connect().api.findMessages({ topic, max: 1000 });
  return messages.map(({ body }) => body).sort((a, b) => a - b);
}

/** What fetch throws when nothing listens. */
const refused = () => new TypeError("fetch failed", { cause: Object.assign(new Error("refused"), { code: "ECONNREFUSED" }) });

test("sends share batches and keep their order", async () => {
  const sizes = [];
  const fetch = async (request) => {
    sizes.push((await request.clone().json()).length);
    return globalThis.fetch(request);
  };
  const producer = connect({ fetch }).producer("batched", { maxBatch: 100 });
  const sends = Array.from({ length: 250 }, (_, body) => producer.send({ body, shardingKey: "one" }));
  await producer.flush();
  assert.deepEqual(sizes, [100, 100, 50]);
  assert.deepEqual((await Promise.all(sends)).map(({ queueOffset }) => queueOffset), [...Array(250).keys()]);
});

test("a lost answer is repeated at the next URL and stored once", async () => {
  const asked = [];
  const fetch = async (request) => {
    asked.push(new URL(request.url).pathname.split("/")[1]);
    const { method, headers } = request;
    const response = await globalThis.fetch(request.url.replace(/\/(first|second)/, ""), { method, headers, body: await request.text() });
    if (asked.length === 1) throw new TypeError("the connection was reset");
    return response;
  };
  const producer = connect({ urls: `${server.url}/first,${server.url}/second`, fetch }).producer("lost", { timeoutMs: patienceMs });
  const results = await Promise.all([1, 2].map((body) => producer.send({ body })));
  assert.deepEqual(asked, ["first", "second"]);
  assert.ok(results.every(({ duplicate }) => duplicate));
  assert.deepEqual(await stored("lost"), [1, 2]);
});

test("a killed server's place is taken by the next URL", async (t) => {
  const doomed = new Server();
  t.after(() => doomed.remove());
  await doomed.start();
  const producer = connect({ urls: [doomed.url, server.url] }).producer("failover", { timeoutMs: patienceMs });
  await producer.send({ body: 1 });
  await doomed.kill();
  await producer.send({ body: 2 });
  assert.deepEqual(await stored("failover"), [2]);
});

test("a bad message fails alone", async () => {
  const producer = connect().producer("mixed");
  const messages = [{ body: 1 }, { body: 0, delay: 5 }, { body: 2 }, { body: "x".repeat(100_000) }, { body: NaN }, {}, { body: 3 }];
  const results = await Promise.allSettled(messages.map((message) => producer.send(message)));
  const outcomes = results.map(({ reason }) => reason?.status ?? reason?.name ?? "sent");
  assert.deepEqual(outcomes, ["sent", 400, "sent", 413, "TypeError", "TypeError", "sent"]);
  assert.deepEqual(await stored("mixed"), [1, 2, 3]);
});

test("a batch that is too large for the server goes in parts", async () => {
  const producer = connect().producer("parts");
  const results = await Promise.all(Array.from({ length: 250 }, (_, body) => producer.send({ body, shardingKey: "one" })));
  assert.deepEqual(results.map(({ queueOffset }) => queueOffset), [...Array(250).keys()]);
});

test("giving up says whether the message may have been stored", async (t) => {
  const never = connect({ fetch: () => Promise.reject(refused()) }).producer("unsent", { timeoutMs: 0 });
  await assert.rejects(never.send({ body: 1 }), { name: "TransportError", sent: false });

  let attempts = 0;
  t.mock.method(performance, "now", () => (attempts < 2 ? 0 : 1000));
  const fetch = () => Promise.reject(attempts++ === 0 ? new TypeError("the connection was reset") : refused());
  await assert.rejects(connect({ fetch }).producer("unsent", { timeoutMs: 1000 }).send({ body: 1 }), { name: "OutcomeUnknownError" });
  assert.equal(attempts, 2);
});

test("what may have been stored is not sent again under a new key", async () => {
  let attempts = 0;
  const fetch = async (request) => {
    if (++attempts === 2) return Response.json({ status: 400, code: "MESSAGE_ILLEGAL", detail: "a limit was lowered", index: 0 }, { status: 400 });
    const response = await globalThis.fetch(request);
    if (attempts === 1) throw new TypeError("the connection was reset");
    return response;
  };
  const producer = connect({ fetch }).producer("doubted", { timeoutMs: patienceMs });
  const results = await Promise.allSettled([1, 2].map((body) => producer.send({ body })));
  assert.deepEqual(results.map(({ reason }) => reason?.name), Array(2).fill("OutcomeUnknownError"));
  assert.deepEqual(await stored("doubted"), [1, 2]);
});

/** A producer whose server takes everything, once it is let go. */
function stalled(options) {
  let letGo;
  const going = new Promise((resolve) => (letGo = resolve));
  const fetch = async (request) => (await going, Response.json({ results: (await request.json()).map(() => ({})) }));
  return { producer: connect({ fetch }).producer("stalled", options), letGo };
}

test("the buffer is bounded in messages and in size, and has room again once it has drained", async () => {
  for (const [body, room] of [[1, 100_000], ["x".repeat(4 << 20), 16]]) {
    const { producer, letGo } = stalled({ maxBatch: 10_000 });
    const taken = Array.from({ length: room }, () => producer.send({ body }));
    const refusal = producer.send({ body });
    letGo();
    await assert.rejects(refusal, BufferFullError);
    await Promise.all(taken);
    await producer.send({ body });
  }
});

test("ready holds a fast source to four batches", async () => {
  const { producer, letGo } = stalled({ maxBatch: 10 });
  let taken = 0;
  let done = 0;
  const source = (async () => {
    for (; taken < 200; taken++) {
      await producer.ready();
      producer.send({ body: taken }).then(() => done++);
    }
    await producer.flush();
  })();
  await new Promise(setImmediate);
  assert.equal(taken, 40);
  letGo();
  await source;
  assert.equal(done, 200);
});
