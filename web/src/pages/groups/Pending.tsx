import type { Schemas } from "cometmq";
import { useState } from "preact/hooks";
import { examples } from "../../lib/examples";
import { useLoad } from "../../lib/load";
import { setQuery, useQuery } from "../../lib/router";
import { api } from "../../lib/server";
import { ask } from "../../ui/dialog";
import { Card, type Tone } from "../../ui/layout";
import { Empty, Loaded } from "../../ui/states";
import { Pager, pageSize, Table } from "../../ui/Table";
import { Ago, Badge, MessageLink, None } from "../../ui/values";

type PendingMessage = Schemas["PendingMessage"];

const states: Record<PendingMessage["state"], [string, Tone]> = {
  inFlight: ["In flight", "info"],
  retrying: ["Retrying", "warn"],
  blocking: ["Blocking its key", "bad"],
};

export function Pending({ group, lags }: { group: string; lags: Schemas["SubscriptionLag"][] }) {
  const cursor = useQuery("cursor");
  const pendingIn = (lag: Schemas["SubscriptionLag"]) => lag.inFlight + lag.retrying;
  // Chosen once, so that the list does not jump between topics. Retries last, while what is in flight is soon gone.
  const [busiest] = useState(lags.toSorted((a, b) => b.retrying - a.retrying || b.inFlight - a.inFlight)[0]?.topic);
  const topic = useQuery("topic") ?? busiest ?? lags[0]?.topic;
  const list = useLoad<Schemas["PendingList"]>(
    async (signal) => (topic ? api.listPending({ group, topic, cursor, max: pageSize, signal }) : { messages: [] }),
    [topic, cursor],
  );
  const empty = <Empty title="Nothing is in flight or retrying" command={examples.receive(group, topic)}>A received message stays here until it is acked.</Empty>;
  const chooser = lags.length > 1 && (
    <select aria-label="Topic" value={topic} onChange={(event) => setQuery({ topic: event.currentTarget.value })}>
      {lags.map((lag) => <option key={lag.topic} value={lag.topic}>{lag.topic} ({pendingIn(lag)})</option>)}
    </select>
  );

  return (
    <Card title={topic && `Messages of ${topic}`} actions={chooser || undefined}>
      <Loaded load={list}>
        {({ messages, nextCursor }) => (
          <>
            <Table rows={messages} rowKey={(message) => message.receipt} empty={empty} columns={[
              { label: "State", cell: ({ state }) => <Badge tone={states[state][1]}>{states[state][0]}</Badge> },
              { label: "Message", cell: ({ id }) => <MessageLink id={id} /> },
              { label: "Attempt", kind: "number", optional: true, cell: ({ attempt }) => attempt },
              { label: "Consumer", optional: true, cell: ({ consumer }) => (consumer ? <span class="clip">{consumer}</span> : <None />) },
              { label: "Last reason", kind: "wide", optional: true, cell: ({ reason }) => (reason ? <span title={reason}>{reason}</span> : <None />) },
              { label: "Comes back", kind: "number", optional: true, cell: (message) => <Ago at={message.retryAt ?? message.leaseExpiresAt} /> },
              { label: "Actions", kind: "actions", cell: (message) => <Actions group={group} topic={topic ?? message.topic} receipt={message.receipt} /> },
            ]} />
            <Pager next={nextCursor} />
          </>
        )}
      </Loaded>
    </Card>
  );
}

function Actions({ group, topic, receipt }: { group: string; topic: string; receipt: string }) {
  const receipts = [receipt];
  const settled = (done: string) => ({ results: [result] }: Schemas["ReceiptResults"]) => {
    if (!result?.ok) throw new Error(`the message has moved on since it was listed (${result?.code})`);
    return done;
  };
  const ack = () => ask({
    title: "Ack this message?",
    text: `It counts as finished, and ${group} does not get it again.`,
    action: "Ack",
    danger: true,
    run: () => api.ack({ group, topic, body: { receipts } }).then(settled("Acked")),
  });
  const giveUp = () => ask({
    title: "Give up on this message?",
    text: "It becomes a dead letter, and can be redriven later.",
    action: "Give up",
    danger: true,
    run: () => api.nack({ group, topic, body: { receipts, dead: true, reason: "given up in the console" } }).then(settled("Moved to the dead letters")),
  });
  return (
    <>
      <button type="button" onClick={ack}>Ack</button>
      <button type="button" class="danger" onClick={giveUp}>Give up</button>
    </>
  );
}
