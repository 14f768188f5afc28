// Runs a small shop on a cluster, and photographs every page in both themes and a narrow window.
// Usage: node test/screenshots.js FOLDER
import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { apiOf, launchBrowser } from "./browser.js";
import { Cluster } from "./cluster.js";

const folder = process.argv[2] ?? "../bin/screenshots";
const admin = "admin:the-admins-secret";
const cluster = new Cluster({ adminAccount: admin, webhookAllowList: "127.0.0.1" });
const api = apiOf(cluster.gateway, admin);

const perSecond = { orders: 140, payments: 90, "page-views": 420, inventory: 60, shipments: 25, emails: 12, "audit-log": 4 };
/** A group, its topic, and how many messages it manages in a second. */
const consumers = [["billing", "orders", 500], ["search-index", "orders", 110], ["analytics", "page-views", 430], ["ledger", "payments", 500], ["warehouse", "inventory", 45]];

let serial = 48_000;
function order() {
  const id = serial++;
  const body = { id, customer: `c-${(id * 37) % 900}`, items: [{ sku: `SKU-${id % 71}`, quantity: 1 + (id % 3) }], total: ((id * 131) % 20_000) / 100, gift: id % 5 === 0 };
  return { body, tag: ["paid", "created", "paid", "refunded"][id % 4], keys: [`order-${id}`], properties: { region: id % 3 ? "eu" : "us", channel: "web" } };
}

async function furnish(hookUrl) {
  for (const topic of Object.keys(perSecond)) await api("POST", `/topics/${topic}/messages/batch`, Array.from({ length: 8 }, order));
  for (const [group, topic] of consumers) await api("PUT", `/groups/${group}/topics/${topic}`, group === "billing" ? { tag: "paid || refunded" } : {});
  await api("PUT", "/groups/billing/topics/audit-log", { sql: "region = 'eu'", startFrom: "latest", webhook: { url: hookUrl } });
  await api("PUT", "/acl/accounts/billing-service", { secret: "its-secret", topicPerms: { "orders*": "SUB", payments: "PUB|SUB" }, groupPerms: { billing: "SUB" }, addresses: ["10.0.0.0/8"] });
  await api("PUT", "/clients/billing-7f9c", { agent: "billing/2.4", groups: [{ name: "billing", subscriptions: [{ topic: "orders" }] }] });
  for (const minutes of [5, 90, 2000]) {
    await api("POST", "/topics/orders/messages", { ...order(), delayMs: minutes * 60_000 });
    await api("POST", "/topics/payments/transactions", { ...order(), producerGroup: "checkout" });
  }
  const path = "/groups/billing/topics/orders";
  const { messages } = await api("POST", `${path}/receive?max=4&leaseMs=600000&consumer=billing-7f9c`);
  const failures = [{ dead: true, reason: "customer c-412 has no billing address" }, { dead: true, reason: "currency XTS is not supported" }, { delayMs: 600_000, reason: "the card network timed out" }];
  for (const [index, failure] of failures.entries()) await api("POST", `${path}/nack`, { receipts: [messages[index].receipt], ...failure });
  return messages[0].id;
}

let trading = true;
async function everySecond(work) {
  for (let second = 0; trading; second++) await Promise.all([work(second).catch(console.error), sleep(1000)]);
}

function trade() {
  const sending = Object.entries(perSecond).map(([topic, rate]) => everySecond((second) => {
    const length = Math.ceil(rate * (1 + 0.45 * Math.sin(second / 7)));
    return api("POST", `/topics/${topic}/messages/batch`, Array.from({ length }, order));
  }));
  const consuming = consumers.map(([group, topic, max]) => everySecond(async () => {
    const { messages } = await api("POST", `/groups/${group}/topics/${topic}/receive?max=${max}`);
    if (messages.length > 0) await api("POST", `/groups/${group}/topics/${topic}/ack`, { receipts: messages.map(({ receipt }) => receipt) });
  }));
  return Promise.all([...sending, ...consuming]);
}

async function photograph(browser, messageId) {
  const page = await browser.newPage({ reducedMotion: "reduce" });
  const shoot = async (name) => {
    await page.waitForFunction(() => !document.querySelector("[role=progressbar], .note"));
    for (const [look, colorScheme, width] of [["light", "light", 1360], ["dark", "dark", 1360], ["narrow", "light", 390]]) {
      await page.emulateMedia({ colorScheme });
      await page.setViewportSize({ width, height: 900 });
      await sleep(200);
      await page.screenshot({ path: join(folder, `${name}-${look}.png`) });
    }
  };
  await page.goto(cluster.gateway.url);
  await page.getByLabel("Account").fill("admin");
  await page.getByLabel("Secret").fill(admin.split(":")[1]);
  await shoot("sign-in");
  await page.keyboard.press("Enter");
  await page.getByText("Busiest topics").waitFor();

  const tabs = (base, names) => ["", ...names].map((name) => `${base}/${name}`);
  const views = [
    "topics", "groups", "transactions", "cluster", "cluster/broker-a", "name-server", "accounts", `messages/${messageId}`,
    ...tabs("topics/orders", ["send", "rates", "queues", "consumers", "scheduled"]),
    "", ...tabs("groups/billing", ["queues", "pending", "dead-letters", "clients"]),
  ];
  for (const view of views) {
    await page.goto(`${cluster.gateway.url}/#/${view}`);
    await sleep(200);
    await shoot(view.replace(messageId, "").split("/").filter(Boolean).join("-") || "overview");
  }
  await page.goto(`${cluster.gateway.url}/#/groups/search-index`);
  await page.getByRole("button", { name: "Reset" }).click();
  await shoot("reset");
  await page.goto(`${cluster.gateway.url}/#/accounts`);
  await page.getByRole("button", { name: "Create account" }).click();
  await shoot("account-form");
  await page.goto(`${cluster.gateway.url}/docs`);
  await shoot("docs");
}

const receiver = createServer((_request, response) => response.end()).listen(0, "127.0.0.1");
await once(receiver, "listening");
const browser = await launchBrowser();
try {
  await cluster.start(3);
  const messageId = await furnish(`http://127.0.0.1:${receiver.address().port}/audit`);
  const traded = trade();
  await sleep(25_000); // for the charts to have a history
  await photograph(browser, messageId);
  trading = false;
  await traded;
} finally {
  trading = false;
  receiver.close();
  await Promise.all([browser.close(), cluster.remove()]);
}
