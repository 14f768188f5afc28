import { seldom, useLoad } from "../../lib/load";
import { api } from "../../lib/server";
import { Card } from "../../ui/layout";
import { Loaded } from "../../ui/states";
import { Table } from "../../ui/Table";
import { Ago, Badge, Count, Share } from "../../ui/values";
import { accessNames, accessOf } from "./TopicForm";

export function Queues({ topic }: { topic: string }) {
  const stats = useLoad((signal) => api.getTopicStats({ topic, signal }), []);
  return (
    <Card title="Queues">
      <Loaded load={stats}>
        {({ queues }) => {
          const fullest = Math.max(...queues.map((queue) => queue.maxOffset - queue.minOffset));
          return (
            <Table rows={queues} rowKey={(queue) => `${queue.broker}/${queue.queueId}`} columns={[
              { label: "Queue", kind: "wide", cell: (queue) => `${queue.broker} / ${queue.queueId}` },
              { label: "Messages", kind: "number", cell: (queue) => <Share value={queue.maxOffset - queue.minOffset} of={fullest} /> },
              { label: "Min offset", kind: "number", optional: true, cell: (queue) => <Count value={queue.minOffset} /> },
              { label: "Max offset", kind: "number", optional: true, cell: (queue) => <Count value={queue.maxOffset} /> },
              { label: "Oldest", kind: "number", optional: true, cell: (queue) => <Ago at={queue.oldestAt} /> },
              { label: "Newest", kind: "number", cell: (queue) => <Ago at={queue.newestAt} /> },
            ]} />
          );
        }}
      </Loaded>
    </Card>
  );
}

export function Route({ topic }: { topic: string }) {
  const route = useLoad((signal) => api.getTopicRoute({ topic, signal }), [], seldom);
  return (
    <Card title="Route">
      <Loaded load={route}>
        {({ queueDatas, brokerDatas }) => {
          const masters = new Map(brokerDatas.map((broker) => [broker.brokerName, broker.brokerAddrs["0"]]));
          return (
            <Table rows={queueDatas} rowKey={(data) => data.brokerName} columns={[
              { label: "Broker", cell: (data) => data.brokerName },
              { label: "Master", kind: "wide", cell: (data) => masters.get(data.brokerName) ?? <Badge tone="bad">None</Badge> },
              { label: "Write queues", kind: "number", optional: true, cell: (data) => data.writeQueueNums },
              { label: "Read queues", kind: "number", optional: true, cell: (data) => data.readQueueNums },
              { label: "Access", cell: (data) => accessNames[accessOf(data.perm)] },
            ]} />
          );
        }}
      </Loaded>
    </Card>
  );
}
