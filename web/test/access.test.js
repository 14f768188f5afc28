import assert from "node:assert/strict";
import { apiOf, flows, Server } from "./fixture.js";

const admin = "admin:the-admins-secret";
const server = new Server(["serve"], { adminAccount: admin });
const flow = flows(server);
const api = apiOf(server, admin);

async function signIn(tab, credentials) {
  const [key, secret] = credentials.split(":");
  await tab.fill({ "Account key": key, Secret: secret });
  await tab.press("Sign in");
}

flow("an admin signs in and manages accounts", async (tab) => {
  await tab.open("/accounts");
  await signIn(tab, "admin:wrong");
  await tab.page.getByRole("alert").waitFor();
  await signIn(tab, admin);
  await tab.press("Create account");
  await tab.confirm("Create", { Key: "shipping", Secret: "its-secret", Topics: "parcels*=PUB|SUB" });
  await apiOf(server, "shipping:its-secret")("POST", "/topics/parcels/messages", { body: 1 });

  await tab.page.reload();
  await tab.press("Edit", tab.row("shipping"));
  await tab.confirm("Save", { Groups: "couriers=SUB" });
  const { account } = await apiOf(server, "shipping:its-secret")("GET", "/acl/me");
  assert.deepEqual([account.topicPerms, account.groupPerms], [{ "parcels*": "PUB|SUB" }, { couriers: "SUB" }]);
  await tab.press("Delete", tab.row("shipping"));
  await tab.confirm("Delete");
  await assert.rejects(api("GET", "/acl/accounts/shipping"), /ACCOUNT_NOT_EXIST/);

  await tab.press("Edit", tab.card("Address list"));
  await tab.confirm("Save", { Addresses: "127.0.0.1\n10.0.0.0/8" });
  await tab.sees("127.0.0.1, 10.0.0.0/8");

  await tab.press("Sign out");
  await tab.page.reload();
  await tab.sees("Sign in to CometMQ");
});

flow("an account sees only what it may do, until it is deleted", async (tab) => {
  for (const topic of ["readable", "writable", "hidden"]) await api("POST", `/topics/${topic}/messages`, { body: `in-${topic}` });
  for (const group of ["mine", "theirs"]) await api("PUT", `/groups/${group}/topics/readable`, {});
  await api("PUT", "/acl/accounts/limited", { secret: "its-secret", topicPerms: { readable: "SUB", writable: "PUB" }, groupPerms: { mine: "SUB" } });
  const refused = [];
  tab.page.on("response", (response) => response.status() === 403 && refused.push(response.url()));
  const tabs = tab.page.getByRole("navigation", { name: "Sections" }).getByRole("link");
  const pageButtons = tab.page.locator(".page-head button");

  await tab.open("/");
  await signIn(tab, "limited:its-secret");
  await tab.lists(tab.page.getByRole("navigation", { name: "Main" }).getByRole("link"), ["Overview", "Topics", "Groups", "Transactions", "API explorer"]);
  await tab.lists(tab.card("Most lagging groups").locator("tbody a"), ["mine"]);
  await tab.follow("mine");
  await tab.figure("Lag", "1");
  await tab.lists(pageButtons, []);

  await tab.follow("Topics");
  await tab.lists(tab.page.locator("tbody a"), ["readable", "writable"]);
  await tab.lists(pageButtons, []);
  await tab.follow("writable");
  await tab.lists(tabs, ["Send", "Queues"]);
  await tab.open("/topics/readable");
  await tab.lists(tabs, ["Messages", "Rates", "Queues", "Consumers", "Scheduled"]);
  await tab.follow('"in-readable"');
  await tab.sees("in-readable", tab.card("Body"));
  await tab.lists(pageButtons, []);
  await tab.open("/cluster");
  await tab.sees("This page is for admins");
  assert.deepEqual(refused, []);

  await tab.open("/topics/hidden");
  await tab.sees("NO_PERMISSION");
  await tab.follow("Groups");
  await api("DELETE", "/acl/accounts/limited");
  await tab.sees("Sign in to CometMQ");
});

flow("the API explorer asks for a sign-in, then calls the API", async (tab) => {
  await tab.page.goto(`${server.url}/docs`);
  await signIn(tab, admin);
  await tab.page.locator(".opblock-tag").first().waitFor();
  const spec = await (await fetch(`${server.url}/openapi.json`, { headers: { Authorization: `Bearer ${admin}` } })).json();
  await tab.page.locator(`.opblock-tag[data-tag="${spec.paths["/v1/acl/me"].get.tags[0]}"]`).click();
  await tab.page.locator('[data-path="/v1/acl/me"]').click();
  await tab.press("Execute");
  await tab.sees('"accessControl"', tab.page.locator(".live-responses-table"));
  await tab.sees('"admin"', tab.page.locator(".live-responses-table"));
});
