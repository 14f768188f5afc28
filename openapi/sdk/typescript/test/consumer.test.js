import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { Client, Nack, RawJson } from "cometmq";
import { patienceMs, Server, until } from "./server.js";

const server = new Server();
before(() => server.start());
after(() => server.remove());

const longLeaseMs = 3_600_000;
const connect = (options) => new Client({ urls: server.url, timeoutMs: patienceMs, ...options });
const lagOf = (group) => connect().api.getGroupLag({ group });

/** Sends the bodies to a topic, and consumes it as a group of the same name. */
async function consume(t, name, bodies, handler, { fetch, ...options } = {}) {
  const producer = connect().producer(name);
  await Promise.all(bodies.map((body) => producer.send({ body, shardingKey: "one" })));
  const consumer = connect({ fetch }).consume({ group: name, topic: name, leaseMs: longLeaseMs, ...options }, handler);
  t.after(() => consumer.stop());
  return consumer;
}

/** A promise that the test opens, at the latest when it ends. */
function gate(t) {
  let open;
  const opened = new Promise((resolve) => (open = resolve));
  t.after(() => open());
  return Object.assign(opened, { open });
}

test("bytes and large integers arrive intact", async (t) => {
  const bytes = Uint8Array.from({ length: 256 }, (_, index) => index);
  const got = [];
  const consumer = await consume(t, "intact", [bytes, { id: 9007199254740993n }, new RawJson("1.10"), null], (delivery) => got.push(delivery));
  await until(() => got.length === 4);
  await consumer.stop();
  assert.deepEqual([got[0].body, got[1].json(), got[2].text(), got[3].json()], [bytes, { id: 9007199254740993n }, "1.10", null]);
  assert.equal((await lagOf("intact")).lag, 0);
});

test("it leases no more than it can run, and stop waits for the acks", async (t) => {
  const finish = gate(t);
  let started = 0;
  const consumer = await consume(t, "bounded", [1, 2, 3, 4, 5], () => (started++, finish), { concurrency: 3 });
  await until(() => started === 3);
  assert.equal((await lagOf("bounded")).inFlight, 3);
  const stopped = consumer.stop();
  finish.open();
  await stopped;
  const { lag, inFlight } = await lagOf("bounded");
  assert.deepEqual({ started, lag, inFlight }, { started: 3, lag: 2, inFlight: 0 });
});

test("an error retries and is reported, and a Nack can choose the wait or give up", async (t) => {
  const { api } = connect();
  await api.putGroup({ group: "failing", body: { retryBackoffMs: [1, 1, longLeaseMs] } });
  const thrown = [new Error(`x${"😀".repeat(5000)}`), Object.create(null), new Nack("soon", { delayMs: 1 }), new Nack("no such customer", { dead: true })];
  const heard = [];
  await consume(t, "failing", [1], ({ attempt }) => Promise.reject(thrown[attempt - 1]), { onError: ({ cause }) => heard.push(cause) });
  const letter = await until(async () => (await api.listDeadLetters({ group: "failing" })).messages[0]);
  assert.deepEqual([heard, letter.reason], [thrown, "no such customer"]);
});

test("a lease is extended while its handler runs, also after a stop", async (t) => {
  const finish = gate(t);
  let held;
  const consumer = await consume(t, "slow", [1], (delivery) => ((held = delivery), finish), { leaseMs: 1500, name: "worker-1" });
  await until(() => held);
  const stopped = consumer.stop();
  await until(async () => {
    const [pending] = (await connect().api.listPending({ group: "slow", topic: "slow" })).messages;
    return pending.leaseExpiresAt > held.message.leaseExpiresAt && pending.consumer === "worker-1";
  });
  finish.open();
  await stopped;
  assert.equal((await lagOf("slow")).lag, 0);
});

test("an ack that one broker of several did not answer is repeated", async (t) => {
  let acks = 0;
  const fetch = async (request) => {
    if (!request.url.endsWith("/ack") || acks++ > 0) return globalThis.fetch(request);
    const { receipts } = await request.json();
    return Response.json({ results: receipts.map((receipt) => ({ receipt, ok: false, code: "MASTER_NOT_AVAILABLE" })) });
  };
  const consumer = await consume(t, "partly", [1], () => {}, { fetch });
  await until(() => acks > 0);
  await consumer.stop();
  assert.equal((await lagOf("partly")).lag, 0);
});

test("a handler hears that its lease is lost", async (t) => {
  const finish = gate(t);
  let held;
  await consume(t, "voided", [1], (delivery) => ((held ??= delivery), finish), { leaseMs: 300, onError() {} });
  await until(() => held);
  await connect().api.resetOffsets({ group: "voided", topic: "voided", body: { to: "earliest" } });
  await until(async () => (await connect().api.receive({ group: "voided", topic: "voided", leaseMs: longLeaseMs })).messages.length);
  await until(() => held.signal.aborted);
  assert.match(held.signal.reason.message, /lease was lost/);
});

test("it outlives failed requests and a pause", async (t) => {
  const { api } = connect();
  await api.putGroup({ group: "patient", body: { consumeEnable: false } });
  const failedOnce = new Set();
  const fetch = (request) => {
    const step = new URL(request.url).pathname;
    if (failedOnce.has(step)) return globalThis.fetch(request);
    failedOnce.add(step);
    return Promise.reject(new TypeError("the connection was reset"));
  };
  const errors = [];
  await consume(t, "patient", [1], () => {}, { fetch, onError: (error) => errors.push(error) });
  await until(() => errors.filter(({ status }) => status === 403).length >= 3);
  await api.putGroup({ group: "patient", body: { consumeEnable: true } });
  await until(() => [...failedOnce].some((step) => step.endsWith("/ack")));
  await until(async () => (await lagOf("patient")).lag === 0);
});

test("an error that repeating cannot mend ends it", async () => {
  const consumer = connect().consume({ group: "broken", topic: "broken", sql: "a >" }, () => {});
  await assert.rejects(consumer.done, { code: "SUBSCRIPTION_PARSE_FAILED" });
  assert.throws(() => connect().consume({ group: "g", topic: "t", concurrency: 0 }, () => {}), RangeError);
});

test("a signal ends an idle long poll", async (t) => {
  const stop = new AbortController();
  let poll;
  const consumer = await consume(t, "idle", [], () => {}, { signal: stop.signal, fetch: (request) => fetch((poll = request)) });
  await until(() => connect().api.getSubscription({ group: "idle", topic: "idle" }));
  stop.abort();
  await consumer.done;
  assert.ok(poll.signal.aborted);
});
