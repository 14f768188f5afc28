import type { Schemas } from "cometmq";
import { count, duration } from "../../lib/format";
import { useLoad } from "../../lib/load";
import { go } from "../../lib/router";
import { api } from "../../lib/server";
import { isAdmin } from "../../lib/session";
import { ask, openDialog } from "../../ui/dialog";
import { Figures, Page, Tabs } from "../../ui/layout";
import { Loaded } from "../../ui/states";
import { Badge } from "../../ui/values";
import { HistoryCharts } from "../HistoryCharts";
import { Clients } from "./Clients";
import { DeadLetters } from "./DeadLetters";
import { GroupForm } from "./GroupForm";
import { Pending } from "./Pending";
import { QueueLags } from "./QueueLags";
import { Subscriptions } from "./Subscriptions";

export function Group({ group, tab }: { group: string; tab?: string }) {
  const loaded = useLoad(async (signal) => {
    const [settings, lag] = await Promise.all([api.getGroup({ group, signal }), api.getGroupLag({ group, signal })]);
    return { settings, lag, missingBrokers: lag.missingBrokers };
  }, []);
  const settings = loaded.data?.settings;

  return (
    <Page
      title={group}
      parent={{ label: "Groups", path: ["groups"] }}
      badges={settings?.consumeEnable === false && <Badge tone="warn">Paused</Badge>}
      actions={settings && isAdmin() && <Actions settings={settings} />}
    >
      <Loaded load={loaded}>
        {({ lag }) => {
          const overview = (
            <>
              <HistoryCharts outOnly load={(params) => api.getGroupHistory({ ...params, group })} />
              <Subscriptions group={group} lags={lag.subscriptions} />
            </>
          );
          return (
            <div class="stack">
              <Figures figures={[
                { label: "Lag", value: (lag.estimated ? "≈" : "") + count(lag.lag) },
                { label: "Oldest unfinished", value: lag.oldestAgeMs > 0 ? duration(lag.oldestAgeMs) : "–" },
                { label: "In flight", value: count(lag.inFlight) },
                { label: "Retrying", value: count(lag.retrying), tone: lag.retrying > 0 && "warn" },
                { label: "Dead letters", value: count(lag.deadLetters), tone: lag.deadLetters > 0 && "bad" },
              ]} />
              <Tabs base={["groups", group]} current={tab} tabs={[
                { name: "", label: "Overview", view: overview },
                { name: "queues", label: "Queues", view: <QueueLags group={group} queues={lag.queues} /> },
                { name: "pending", label: "In flight and retrying", view: <Pending group={group} lags={lag.subscriptions} /> },
                { name: "dead-letters", label: "Dead letters", view: <DeadLetters group={group} lag={lag} /> },
                { name: "clients", label: "Clients", view: <Clients group={group} lags={lag.subscriptions} /> },
              ]} />
            </div>
          );
        }}
      </Loaded>
    </Page>
  );
}

function Actions({ settings }: { settings: Schemas["Group"] }) {
  const { name: group, consumeEnable: running } = settings;
  const verb = running ? "Pause" : "Resume";
  const toggle = () => ask({
    title: `${verb} ${group}?`,
    text: running ? "Its consumers get no more messages until it is resumed. The backlog is kept." : "Its consumers get messages again, from where they stopped.",
    action: verb,
    run: () => api.putGroup({ group, body: { consumeEnable: !running } }).then(() => `${verb}d ${group}`),
  });
  const remove = () => ask({
    title: `Delete ${group}?`,
    text: "Its subscriptions, positions, retries and dead letters go with it. The topics keep their messages. This cannot be undone.",
    typed: group,
    action: "Delete",
    danger: true,
    async run() {
      await api.deleteGroup({ group });
      go(["groups"]);
      return `Deleted ${group}`;
    },
  });
  return (
    <>
      <button type="button" class={running ? undefined : "primary"} onClick={toggle}>{verb}</button>
      <button type="button" onClick={() => openDialog(<GroupForm group={settings} />)}>Edit</button>
      <button type="button" class="danger" onClick={remove}>Delete</button>
    </>
  );
}
