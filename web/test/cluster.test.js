import assert from "node:assert/strict";
import { after } from "node:test";
import { Cluster } from "./cluster.js";
import { apiOf, flows, until } from "./fixture.js";

const cluster = new Cluster();
const flow = flows(cluster.gateway, () => cluster.start(2));
const api = apiOf(cluster.gateway);
after(() => cluster.remove());

flow("a broker serves the console too", async (tab) => {
  tab.server = cluster.brokers[1];
  await tab.open("/");
  await tab.sees("shows only its own queues");
  await tab.figure("Brokers up", "1");
  await tab.follow("Cluster");
  await tab.row("Master", tab.card("broker-b")).waitFor();
});

flow("settings are searched, changed and reset", async (tab) => {
  const setting = async () => (await api("GET", "/brokers/broker-b/settings")).settings.find(({ key }) => key === "transactionCheckMax");
  await tab.open("/cluster");
  await tab.follow("Settings", tab.card("broker-b"));
  await tab.page.getByLabel("Search settings").fill("transactioncheckmax");
  await tab.lists(tab.page.locator("code.name"), ["transactionCheckMax"]);
  await tab.press("Change");
  await tab.fill({ Value: "many" });
  await tab.press("Change", tab.dialog);
  await tab.sees("transactionCheckMax", tab.dialog.getByRole("alert"));
  await tab.confirm("Change", { Value: "7" });
  assert.equal((await setting()).value, "7");
  await tab.press("Reset");
  await tab.confirm("Reset");
  assert.equal((await setting()).source, "default");

  await tab.open("/name-server");
  await tab.row("listen").first().waitFor();
});

flow("a broker is drained after a question, and undrained", async (tab) => {
  const drained = async () => (await api("GET", "/cluster")).brokers.filter(({ drained }) => drained).map(({ name }) => name);
  const takers = async () => {
    const names = new Set();
    for (let body = 0; body < 8; body++) names.add((await api("POST", "/topics/spread/messages", { body })).broker);
    return [...names].sort().join();
  };
  await until(async () => (await takers()) === "broker-a,broker-b");
  await tab.open("/cluster");
  const broker = tab.card("broker-b");
  await tab.press("Drain", broker);
  await tab.press("Cancel", tab.dialog);
  assert.deepEqual(await drained(), []);

  await tab.press("Drain", broker);
  await tab.confirm("Drain");
  await tab.sees("Drained", broker);
  assert.deepEqual(await drained(), ["broker-b"]);
  await until(async () => (await takers()) === "broker-a");
  await tab.follow("Overview");
  await tab.follow("broker-b is drained, so sends avoid it", tab.card("Needs attention"));

  await tab.press("Undrain", broker);
  await tab.confirm("Undrain");
  await broker.getByRole("button", { name: "Drain", exact: true }).waitFor();
  await until(async () => (await takers()) === "broker-a,broker-b");
});

flow("the master is handed over", async (tab) => {
  const masterId = async () => (await api("GET", "/brokers/broker-a/replicas")).masterId;
  await tab.open("/cluster");
  const broker = tab.card("broker-a");

  // An election may get in between, so this repeats until it works, as an operator would.
  const chosen = await until(async () => {
    if (await tab.dialog.count()) await tab.page.keyboard.press("Escape");
    await tab.press("Make master", broker);
    const id = Number((await tab.dialog.getByRole("heading").textContent()).match(/replica (\d)/)[1]);
    const [answer] = await Promise.all([tab.page.waitForResponse("**/hand-over"), tab.press("Hand over", tab.dialog)]);
    return answer.ok() && (await answer.json()).masterId === id && id;
  });
  await tab.sees(`Replica ${chosen} is the master`);
  await until(async () => {
    const expected = (await masterId()) === 1 ? ["Master", "Follower"] : ["Follower", "Master"];
    assert.deepEqual(await broker.locator("td:nth-child(2)").allTextContents(), expected);
    return true;
  });
  await tab.sees("0 entries", broker);
});

flow("a broker that is down comes first on the overview", async (tab) => {
  await tab.open("/");
  await tab.figure("Brokers up", "2");
  await cluster.brokers[1].kill();
  await tab.sees(/broker-b (has no master|does not answer)/, tab.card("Needs attention"));
  await tab.figure("Brokers up", "1");
});
