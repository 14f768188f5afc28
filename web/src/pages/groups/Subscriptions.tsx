import type { Schemas } from "cometmq";
import { examples } from "../../lib/examples";
import { count, plural } from "../../lib/format";
import { seldom, useLoad } from "../../lib/load";
import { api } from "../../lib/server";
import { ask, openDialog } from "../../ui/dialog";
import { Card } from "../../ui/layout";
import { Empty, Loaded } from "../../ui/states";
import { Table } from "../../ui/Table";
import { Age, Ago, Badge, Count, None, TopicLink } from "../../ui/values";
import { Filter } from "./Filter";
import { Reset } from "./Reset";
import { SubscriptionForm } from "./SubscriptionForm";

type Row = Schemas["SubscriptionLag"] & { subscription?: Schemas["Subscription"] };

async function listAll(group: string, signal: AbortSignal): Promise<Map<string, Schemas["Subscription"]>> {
  const byTopic = new Map<string, Schemas["Subscription"]>();
  let cursor: string | undefined;
  do {
    const page = await api.listSubscriptions({ group, cursor, max: 1000, signal });
    for (const subscription of page.subscriptions) byTopic.set(subscription.topic, subscription);
    cursor = page.nextCursor;
  } while (cursor);
  return byTopic;
}

export function Subscriptions({ group, lags }: { group: string; lags: Schemas["SubscriptionLag"][] }) {
  const byTopic = useLoad((signal) => listAll(group, signal), [lags.length], seldom);
  const rows = lags.map((lag): Row => ({ ...lag, subscription: byTopic.data?.get(lag.topic) }));
  const hooked = rows.filter((row) => row.subscription?.webhook);
  const empty = <Empty title="No subscriptions yet" command={examples.receive(group)}>The first receive from a topic subscribes the group to it.</Empty>;
  return (
    <>
      <Card title="Subscriptions" actions={<button type="button" onClick={() => openDialog(<SubscriptionForm group={group} />)}>Subscribe</button>}>
        <Loaded load={byTopic}>
          {() => (
            <Table rows={rows} rowKey={(row) => row.topic} empty={empty} columns={[
              { label: "Topic", cell: (row) => <TopicLink name={row.topic} /> },
              { label: "Receives", kind: "wrap", cell: (row) => <><Filter subscription={row.subscription} /> <Troubles lag={row} /></> },
              { label: "Lag", kind: "number", cell: (row) => <Count value={row.lag} /> },
              { label: "Oldest", kind: "number", optional: true, cell: (row) => <Age ms={row.oldestAgeMs} /> },
              { label: "Last receive", kind: "number", optional: true, cell: (row) => <Ago at={row.lastReceiveAt} /> },
              { label: "Actions", kind: "actions", cell: (row) => <Actions group={group} row={row} /> },
            ]} />
          )}
        </Loaded>
      </Card>
      {hooked.length > 0 && <Webhooks rows={hooked} />}
    </>
  );
}

function Troubles({ lag: { blockedKeys, expiredUnread, dropped } }: { lag: Row }) {
  return (
    <>
      {blockedKeys > 0 && <Badge tone="warn">{plural(blockedKeys, "key")} blocked</Badge>}{" "}
      {expiredUnread > 0 && <Badge tone="bad">{count(expiredUnread)} expired unread</Badge>}{" "}
      {dropped > 0 && <Badge tone="bad">{count(dropped)} dropped</Badge>}
    </>
  );
}

function Actions({ group, row: { topic, subscription } }: { group: string; row: Row }) {
  const remove = () => ask({
    title: `Unsubscribe from ${topic}?`,
    text: `${group} loses its filter and its position in the topic. A later receive subscribes it afresh.`,
    action: "Unsubscribe",
    danger: true,
    run: () => api.deleteSubscription({ group, topic }).then(() => `Unsubscribed from ${topic}`),
  });
  return (
    <>
      <button type="button" onClick={() => openDialog(<Reset group={group} topic={topic} />)}>Reset</button>
      <button type="button" onClick={() => openDialog(<Reset group={group} topic={topic} skip />)}>Skip backlog</button>
      {subscription && <button type="button" onClick={() => openDialog(<SubscriptionForm group={group} subscription={subscription} />)}>Edit</button>}
      {subscription && <button type="button" class="danger" onClick={remove}>Unsubscribe</button>}
    </>
  );
}

function Health({ health }: { health?: Schemas["WebhookHealth"] }) {
  if (!health || health.delivered + health.failed === 0) return <Badge>No calls yet</Badge>;
  return health.healthy ? <Badge tone="good">Healthy</Badge> : <Badge tone="bad">Failing, {count(health.consecutiveFailures)} in a row</Badge>;
}

function Webhooks({ rows }: { rows: Row[] }) {
  return (
    <Card title="Webhooks">
      <Table rows={rows} rowKey={(row) => row.topic} columns={[
        { label: "Topic", optional: true, cell: (row) => <TopicLink name={row.topic} /> },
        { label: "Health", cell: (row) => <Health health={row.webhook} /> },
        {
          label: "URL and last error",
          kind: "wrap",
          cell: ({ subscription, webhook }) => (
            <>
              <code>{subscription?.webhook?.url}</code>
              {webhook?.lastError && <span class={webhook.healthy ? "line muted" : "line bad"}>{webhook.lastError} (<Ago at={webhook.lastFailureAt} />)</span>}
            </>
          ),
        },
        { label: "Delivered", kind: "number", optional: true, cell: ({ webhook }) => (webhook ? <Count value={webhook.delivered} /> : <None />) },
        { label: "Failed", kind: "number", optional: true, cell: ({ webhook }) => (webhook ? <Count value={webhook.failed} /> : <None />) },
        { label: "Last success", kind: "number", optional: true, cell: ({ webhook }) => <Ago at={webhook?.lastSuccessAt} /> },
      ]} />
    </Card>
  );
}
