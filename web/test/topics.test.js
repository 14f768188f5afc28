import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { apiOf, flows, longMs, Server, until } from "./fixture.js";

const server = new Server();
const flow = flows(server);
const api = apiOf(server);
const send = (topic, message) => api("POST", `/topics/${topic}/messages`, message);

flow("create, edit and delete a topic", async (tab) => {
  await tab.open("/topics");
  await tab.press("Create topic");
  await tab.fill({ Name: "no spaces" });
  await tab.press("Create");
  await tab.sees("no spaces", tab.dialog.getByRole("alert"));
  await tab.fill({ Name: "a.b|c", Queues: "5000" });
  await tab.press("Create");
  await tab.sees(/^(read|write)QueueNums /, tab.dialog.getByRole("alert"));
  await tab.confirm("Create", { Name: "a.b|c", Queues: "3" });
  await tab.figure("Queue count", "3");

  await tab.press("Edit");
  await tab.dialog.getByLabel("Access").selectOption("Read only");
  await tab.confirm("Save", { "Idempotency window": "2h" });
  const { perm, idempotencyWindowMs, writeQueueNums } = await api("GET", "/topics/a.b%7Cc");
  assert.deepEqual([perm, idempotencyWindowMs, writeQueueNums], [4, 7_200_000, 3]);

  await tab.press("Delete");
  await tab.fill({ "Type a.b|c to confirm": "c" });
  assert.equal(await tab.dialog.locator("input:invalid").count(), 1);
  await tab.confirm("Delete", { "Type a.b|c to confirm": "a.b|c" });
  await assert.rejects(api("GET", "/topics/a.b%7Cc"), /TOPIC_NOT_EXIST/);
});

flow("creating a topic never changes one that exists", async (tab) => {
  await api("PUT", "/topics/taken", {});
  await tab.open("/topics");
  await tab.press("Create topic");
  await tab.fill({ Name: "taken" });
  await tab.press("Create");
  await tab.sees("exists already");
});

flow("search and sort are kept in the URL", async (tab) => {
  await send("sort-a", { body: 1 });
  await api("POST", "/topics/sort-b/messages/batch", [{ body: 1 }, { body: 2 }]);
  const names = tab.page.locator("tbody a");
  await tab.open("/topics");
  await tab.page.getByLabel("Search topics").fill("SORT-");
  await tab.lists(names, ["sort-a", "sort-b"]);
  await tab.follow("Messages");
  await tab.lists(names, ["sort-b", "sort-a"]);
  await tab.page.reload();
  await tab.lists(names, ["sort-b", "sort-a"]);
});

flow("a topic shows its queues, route, rates and consumers", async (tab) => {
  await send("shown", { body: 1, tag: "paid" });
  await api("PUT", "/groups/readers/topics/shown", { tag: "paid" });
  await tab.open("/topics/shown/queues");
  await tab.lists(tab.card("Queues").locator("td:first-child"), [0, 1, 2, 3].map((id) => `broker-a / ${id}`));
  await tab.sees(server.url, tab.card("Route"));
  await tab.follow("Rates");
  await tab.page.getByRole("figure", { name: "Messages per second" }).locator("canvas").waitFor();
  await tab.follow("Consumers");
  await tab.lists(tab.row("readers").locator("td:nth-child(3)"), ["1"]);
  await tab.sees("paid", tab.row("readers"));
});

flow("large integers survive sending, viewing, downloading and resending", async (tab) => {
  const body = '{"id":9007199254740993,"total":19.90}';
  await api("PUT", "/topics/exact", {});
  await tab.open("/topics/exact/send");
  await tab.fill({ Body: "{oops" });
  await tab.press("Send");
  await tab.sees("not JSON");
  await tab.fill({ Body: body, Tag: "paid", Keys: "k1, k2", Properties: "region=eu=west" });
  await tab.press("Send");
  await tab.card("Send a message").getByRole("link").click();

  const shown = tab.card("Body").locator("pre");
  await tab.lists(shown, ['{\n  "id": 9007199254740993,\n  "total": 19.90\n}']);
  await tab.sees("eu=west", tab.card("Properties"));
  await tab.press("Text");
  await tab.lists(shown, [body]);
  await tab.press("Hex");
  await tab.sees("7b 22 69 64 22 3a 39");
  const [download] = await Promise.all([tab.page.waitForEvent("download"), tab.press("Download")]);
  assert.equal(await readFile(await download.path(), "utf8"), body);

  await tab.press("Resend");
  await tab.confirm("Resend", { Topic: "copies" });
  const copies = await (await fetch(`${server.url}/v1/topics/copies/messages?key=k2`)).text();
  assert.ok(copies.includes(`"body":${body}`) && copies.includes('"region":"eu=west"'), copies);
});

flow("a file is sent, shown and resent as bytes", async (tab) => {
  await api("PUT", "/topics/bytes", {});
  await tab.open("/topics/bytes/send");
  await tab.press("File");
  await tab.page.locator("input[type=file]").setInputFiles({ name: "a.bin", mimeType: "application/octet-stream", buffer: Buffer.of(0, 255, 128) });
  await tab.press("Send");
  await tab.card("Send a message").getByRole("link").click();
  await tab.sees("00 ff 80", tab.card("Body"));
  await tab.press("Resend");
  await tab.confirm("Resend");
  assert.deepEqual((await api("GET", "/topics/bytes/messages")).messages.map(({ bodyBase64 }) => bodyBase64), ["AP+A", "AP+A"]);
});

flow("browse newest first, in pages, and by key, id and time", async (tab) => {
  const numbers = [...Array(60).keys()];
  const { results } = await api("POST", "/topics/many/messages/batch", numbers.map((body) => ({ body, keys: [`k${body}`], queueId: 0 })));
  const bodies = tab.page.locator(".preview");
  await tab.open("/topics/many");
  await tab.lists(bodies, numbers.slice(10).reverse().map(String));
  await tab.follow("Next");
  await tab.lists(bodies, numbers.slice(0, 10).reverse().map(String));

  await tab.fill({ "Key or message id": "k42" });
  await tab.press("Find");
  await tab.lists(bodies, ["42"]);

  const inKolkata = (shiftMs) => new Date(Date.parse(results[0].storedAt) + 5.5 * longMs + shiftMs).toISOString().slice(0, 16);
  await tab.fill({ To: inKolkata(-120_000) });
  await tab.press("Find");
  await tab.sees("No message matches");
  await tab.fill({ From: inKolkata(0), To: inKolkata(120_000) });
  await tab.press("Find");
  await tab.lists(bodies, ["42"]);

  await tab.fill({ "Key or message id": results[7].id });
  await tab.press("Find");
  await tab.lists(tab.card("Body").locator("pre"), ["7"]);
});

flow("the live tail consumes nothing", async (tab) => {
  await api("PUT", "/topics/tailed", {});
  await api("PUT", "/groups/untouched/topics/tailed", {});
  await tab.open("/topics/tailed");
  await tab.press("Live tail");
  await tab.sees("Waiting for messages");
  await send("tailed", { body: 1, queueId: 0 });
  await tab.lists(tab.page.locator(".preview"), ["1"]);
  await send("tailed", { body: 2, queueId: 0 });
  await tab.lists(tab.page.locator(".preview"), ["2", "1"]);
  const { lag, inFlight } = await api("GET", "/groups/untouched/lag");
  assert.deepEqual([lag, inFlight], [2, 0]);
  assert.deepEqual((await api("GET", "/topics/tailed/groups")).groups.map(({ name }) => name), ["untouched"]);
});

flow("a scheduled message is listed and cancelled", async (tab) => {
  const { id } = await send("later", { body: "reminder", delayMs: longMs });
  await tab.open("/topics/later/scheduled");
  await tab.press("Cancel", tab.row("reminder"));
  await tab.confirm("Cancel delivery");
  await tab.sees("Nothing is scheduled");
  await tab.open(`/messages/${id}`);
  await tab.sees("Cancelled");
});

flow("the trace is a timeline", async (tab) => {
  const { id } = await send("traced", { body: 1 });
  const receive = () => until(async () => (await api("POST", `/groups/tracer/topics/traced/receive?leaseMs=${longMs}&consumer=worker-1`)).messages[0]?.receipt);
  await api("POST", "/groups/tracer/topics/traced/nack", { receipts: [await receive()], delayMs: 1, reason: "card declined" });
  await api("POST", "/groups/tracer/topics/traced/ack", { receipts: [await receive()] });
  await tab.open(`/messages/${id}`);
  await tab.lists(tab.page.getByRole("list", { name: "Timeline" }).locator("strong"), ["Stored", "Delivered", "Nacked", "Delivered", "Acked"]);
  for (const text of ["card declined", "worker-1", "Finished"]) await tab.sees(text, tab.card("Trace"));
});

flow("users' text is never markup", async (tab) => {
  const script = "<script>window.ran=1</script><img src=x onerror=window.ran=1>";
  const query = new URLSearchParams({ tag: script, key: script, property: `<b>name</b>=${script}` });
  const { id } = await api("POST", `/topics/markup/messages/raw?${query}`, script, { "Content-Type": "text/html" });
  const { messages } = await api("POST", `/groups/markup/topics/markup/receive?leaseMs=${longMs}`);
  await api("POST", "/groups/markup/topics/markup/nack", { receipts: [messages[0].receipt], dead: true, reason: script });

  const marked = { body: script, tag: script, keys: [script], shardingKey: script };
  const { id: held } = await send("marked", { ...marked, idempotencyKey: script });
  await send("marked", { ...marked, delayMs: longMs });
  await api("POST", "/topics/marked/transactions", { ...marked, producerGroup: "markup", checkAfterMs: longMs });
  await api("POST", `/groups/marked/topics/marked/receive?${new URLSearchParams({ leaseMs: longMs, consumer: script, tag: script })}`);
  const heartbeat = () => api("PUT", "/clients/marked", { agent: script, groups: [{ name: "marked", subscriptions: [{ topic: "marked" }] }] });

  const placesIn = {
    "/topics/markup": 3,
    "/groups/markup/dead-letters": 2,
    "/topics/marked/scheduled": 3,
    "/topics/marked/consumers": 1,
    "/groups/marked": 1,
    "/groups/marked/pending": 1,
    "/groups/marked/clients": 2,
    "/transactions": 1,
    [`/topics/${encodeURIComponent(script)}`]: 1,
    [`/messages/${held}`]: 6,
    [`/messages/${id}`]: 5,
  };
  for (const [view, places] of Object.entries(placesIn)) {
    await heartbeat();
    await tab.open(view);
    await until(async () => (await tab.page.locator("main").textContent()).split(script).length > places);
    assert.equal(await tab.page.locator("main script, main img, main b").count(), 0);
    assert.equal(await tab.page.evaluate(() => window.ran), undefined);
  }

  await tab.press("Resend");
  await tab.confirm("Resend");
  assert.deepEqual((await api("GET", "/topics/markup/messages")).messages.map(({ contentType, body }) => [contentType, body]), Array(2).fill(["text/html", script]));

  // Following a link to the body saves a file and leaves the page as it is.
  const follow = (href) => Object.assign(document.createElement("a"), { href }).click();
  const [download] = await Promise.all([tab.page.waitForEvent("download"), tab.page.evaluate(follow, `/v1/messages/${id}/body`)]);
  assert.equal(await readFile(await download.path(), "utf8"), script);
  await tab.card("Body").waitFor();
});
