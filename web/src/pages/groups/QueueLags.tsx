import type { Schemas } from "cometmq";
import { examples } from "../../lib/examples";
import { Card } from "../../ui/layout";
import { Empty } from "../../ui/states";
import { Table } from "../../ui/Table";
import { Count, Share, TopicLink } from "../../ui/values";

export function QueueLags({ group, queues }: { group: string; queues: Schemas["QueueLag"][] }) {
  const mostLag = queues.reduce((most, { lag }) => Math.max(most, lag), 0);
  const empty = <Empty title="This group consumes no queue yet" command={examples.receive(group)} />;
  return (
    <Card>
      <Table rows={queues} rowKey={(queue) => `${queue.topic}/${queue.broker}/${queue.queueId}`} empty={empty} columns={[
        { label: "Topic", kind: "wide", cell: (queue) => <TopicLink name={queue.topic} /> },
        { label: "Queue", cell: (queue) => `${queue.broker} / ${queue.queueId}` },
        { label: "Committed offset", kind: "number", optional: true, cell: (queue) => <Count value={queue.committedOffset} /> },
        { label: "Max offset", kind: "number", optional: true, cell: (queue) => <Count value={queue.maxOffset} /> },
        { label: "Lag", kind: "number", cell: (queue) => <Share value={queue.lag} of={mostLag} /> },
      ]} />
    </Card>
  );
}
