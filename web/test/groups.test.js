import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { apiOf, flows, longMs, Server, until } from "./fixture.js";

const server = new Server(["serve"], { webhookAllowList: "127.0.0.1", transactionCheckMax: 1, transactionCheckInterval: 1 });
const flow = flows(server);
const api = apiOf(server);

/** Fills a topic, and returns calls on the subscription of the group with the same name. */
async function backlog(name, size) {
  await api("POST", `/topics/${name}/messages/batch`, Array.from({ length: size }, (_, index) => ({ body: `item-${index}`, tag: "paid", queueId: 0 })));
  const path = `/groups/${name}/topics/${name}`;
  await api("PUT", path, {});
  return {
    receive: async (max) => (await api("POST", `${path}/receive?max=${max}&leaseMs=${longMs}&consumer=worker-1`)).messages.map(({ receipt }) => receipt),
    nack: (receipts, fields) => api("POST", `${path}/nack`, { receipts, ...fields }),
    ack: (receipts) => api("POST", `${path}/ack`, { receipts }),
  };
}

flow("a group shows its lag, queues, pending messages and clients", async (tab) => {
  const { receive, nack } = await backlog("busy", 5);
  const [first] = await receive(3);
  await nack([first], { delayMs: longMs, reason: "card declined" });
  await api("PUT", "/clients/puller-1", { groups: [{ name: "busy", subscriptions: [{ topic: "busy" }] }] });

  await tab.open("/groups?search=busy");
  await tab.follow("busy");
  for (const [label, value] of [["Lag", "5"], ["In flight", "2"], ["Retrying", "1"]]) await tab.figure(label, value);
  await tab.sees(/\d+m?s/, tab.page.getByRole("group", { name: "Oldest unfinished" }));
  await tab.lists(tab.page.getByRole("figure", { name: "Unfinished messages" }).locator(".u-value").last(), ["5"]);
  await tab.follow("Queues");
  await tab.lists(tab.page.locator("td:last-child"), ["5", "0", "0", "0"]);
  await tab.follow("Clients");
  await tab.sees("worker-1", tab.card("Holding messages"));
  await api("PUT", "/clients/puller-1", { groups: [{ name: "busy", subscriptions: [{ topic: "busy" }] }] });
  await tab.sees("puller-1", tab.card("Sending heartbeats"));

  await tab.follow("In flight and retrying");
  await tab.press("Ack", tab.row("card declined"));
  await tab.confirm("Ack");
  await tab.figure("Retrying", "0");
  await tab.lists(tab.page.locator("td:first-child"), ["In flight", "In flight"]);
  await tab.press("Give up", tab.row("worker-1").first());
  await tab.confirm("Give up");
  await tab.figure("Dead letters", "1");
});

flow("the pending list opens on the topic with retries", async (tab) => {
  const { receive, nack } = await backlog("stuck", 1);
  await nack(await receive(1), { delayMs: longMs, reason: "card declined" });
  await backlog("brisk", 3);
  await api("POST", `/groups/stuck/topics/brisk/receive?max=3&leaseMs=${longMs}`);
  await tab.open("/groups/stuck/pending");
  await tab.sees("card declined", tab.card("Messages of stuck"));
});

flow("create, subscribe, filter, pause, resume and delete a group", async (tab) => {
  await backlog("source", 2);
  await tab.open("/groups");
  await tab.press("Create group");
  await tab.confirm("Create", { Name: "made", Retries: "3", "Back-off": "1s, 1m30s" });
  assert.deepEqual((await api("GET", "/groups/made")).retryBackoffMs, [1000, 90_000]);
  await tab.press("Subscribe");
  await tab.confirm("Save", { Topic: "source", Filter: "paid" });
  await tab.figure("Lag", "2");
  await tab.press("Edit", tab.card("Subscriptions"));
  await tab.dialog.getByLabel("Filter by").selectOption("sql");
  await tab.confirm("Save", { Filter: "TAGS = 'shipped'" });
  await tab.sees("TAGS = 'shipped'", tab.card("Subscriptions"));

  await tab.press("Pause");
  await tab.confirm("Pause");
  await assert.rejects(api("POST", "/groups/made/topics/source/receive"), /paused/);
  await tab.press("Resume");
  await tab.confirm("Resume");
  await api("POST", "/groups/made/topics/source/receive");

  await tab.press("Unsubscribe");
  await tab.confirm("Unsubscribe");
  await assert.rejects(api("GET", "/groups/made/topics/source"), /SUBSCRIPTION_NOT_EXIST/);
  await tab.press("Delete");
  await tab.confirm("Delete", { "Type made to confirm": "made" });
  await assert.rejects(api("GET", "/groups/made"), /GROUP_NOT_EXIST/);
});

flow("a reset and a skip show their effect first", async (tab) => {
  const { receive, ack } = await backlog("rewound", 5);
  await ack(await receive(3));
  await tab.open("/groups/rewound");
  await tab.press("Reset");
  await tab.fill({ Time: "20001-01-01T00:00" });
  await tab.sees("Give a date and time");
  await tab.fill({ Time: "2001-01-01T00:00" });
  await tab.sees("3 messages will be replayed");
  assert.equal((await api("GET", "/groups/rewound/lag")).lag, 2);
  await tab.confirm("Reset");
  await tab.figure("Lag", "5");

  await tab.press("Skip backlog");
  await tab.sees("5 messages will be skipped");
  await tab.press("Cancel");
  assert.equal((await api("GET", "/groups/rewound/lag")).lag, 5);
  await tab.press("Skip backlog");
  await tab.confirm("Skip backlog");
  await tab.figure("Lag", "0");
});

flow("dead letters are flagged, then redriven or discarded, one or all", async (tab) => {
  const { receive, nack } = await backlog("failing", 4);
  await nack(await receive(4), { dead: true, reason: "no such customer" });
  await tab.open("/");
  await tab.follow("failing has 4 dead letters", tab.card("Needs attention"));
  await tab.sees("no such customer", tab.row("item-0"));

  await tab.press("Redrive", tab.row("item-0"));
  await tab.confirm("Redrive");
  await tab.lists(tab.page.locator(".preview"), ['"item-1"', '"item-2"', '"item-3"']);
  await tab.press("Discard", tab.row("item-1"));
  await tab.confirm("Discard");
  await tab.figure("Dead letters", "2");
  await tab.press("Redrive all");
  await tab.confirm("Redrive");
  await tab.figure("Lag", "3");

  await nack(await receive(3), { dead: true });
  await tab.press("Discard all");
  await tab.confirm("Discard");
  await tab.sees("No dead letters");
  const { lag, deadLetters } = await api("GET", "/groups/failing/lag");
  assert.deepEqual([lag, deadLetters], [0, 0]);
});

flow("a webhook is set, and its health shown", async (tab, t) => {
  let status = 500;
  const receiver = createServer((_request, response) => response.writeHead(status).end()).listen(0, "127.0.0.1");
  t.after(() => receiver.close().closeAllConnections());
  await once(receiver, "listening");
  await backlog("hooked", 1);
  await api("PUT", "/groups/hooked", { retryBackoffMs: [longMs] });

  await tab.open("/groups/hooked");
  await tab.press("Edit", tab.card("Subscriptions"));
  await tab.fill({ "Webhook URL": `http://127.0.0.1:${receiver.address().port}/hook` });
  await tab.press("Save");
  await tab.sees(/^whsec_/);
  await tab.confirm("Done");
  await tab.sees("Failing", tab.card("Webhooks"));
  await tab.open("/");
  await tab.card("Needs attention").getByRole("link", { name: "hooked has a failing webhook" }).click();

  status = 200;
  await until(async () => {
    await api("POST", "/topics/hooked/messages", { body: 1 });
    return (await api("GET", "/groups/hooked/lag")).subscriptions[0].webhook.healthy;
  });
  await tab.sees("Healthy", tab.card("Webhooks"));
});

flow("transactions are committed, rolled back and checked again", async (tab) => {
  const begin = (body, checkAfterMs) => api("POST", "/topics/payments/transactions", { body, producerGroup: "checkout", checkAfterMs });
  const stateOf = async ({ id }) => (await api("GET", `/messages/${id}`)).state;
  const [kept, dropped, stuck] = [await begin("kept", longMs), await begin("dropped", longMs), await begin("stuck", 1)];
  await until(async () => {
    await api("POST", "/producer-groups/checkout/checks");
    return (await stateOf(stuck)) === "parked";
  });

  await tab.open("/transactions?state=parked");
  await tab.lists(tab.page.locator(".preview"), ['"stuck"']);
  await tab.press("Check again");
  await tab.confirm("Check again");
  await tab.sees("Nothing is parked");
  await tab.press("All");
  await tab.press("Commit", tab.row("kept"));
  await tab.confirm("Commit");
  await tab.press("Roll back", tab.row("dropped"));
  await tab.confirm("Roll back");
  assert.deepEqual(await Promise.all([kept, dropped, stuck].map(stateOf)), ["available", "rolledBack", "prepared"]);
});
