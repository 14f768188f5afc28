import { examples } from "../../lib/examples";
import { useLoad } from "../../lib/load";
import { useQuery } from "../../lib/router";
import { api } from "../../lib/server";
import { Card } from "../../ui/layout";
import { Empty, Loaded } from "../../ui/states";
import { Pager, Table } from "../../ui/Table";
import { Age, Ago, Count, GroupLink, None } from "../../ui/values";
import { Filter } from "../groups/Filter";

/** Each row costs a request for its lag. */
const groupsPerPage = 20;

export function Consumers({ topic }: { topic: string }) {
  const cursor = useQuery("cursor");
  const list = useLoad(async (signal) => {
    const { groups, nextCursor } = await api.listTopicGroups({ topic, cursor, max: groupsPerPage, signal });
    const rows = groups.map(async (group) => {
      const lag = await api.getGroupLag({ group: group.name, signal }).catch(() => undefined);
      return { ...group, figures: lag?.subscriptions.find((figures) => figures.topic === topic) };
    });
    return { rows: await Promise.all(rows), nextCursor };
  }, [cursor]);

  const empty = <Empty title="No group consumes this topic" command={examples.receive(undefined, topic)}>A group's first receive subscribes it.</Empty>;
  return (
    <Card>
      <Loaded load={list}>
        {({ rows, nextCursor }) => (
          <>
            <Table rows={rows} rowKey={(row) => row.name} empty={empty} columns={[
              { label: "Group", cell: (row) => <GroupLink name={row.name} /> },
              { label: "Receives", kind: "wide", cell: (row) => <Filter subscription={row.subscription} /> },
              { label: "Lag", kind: "number", cell: ({ figures }) => (figures ? <Count value={figures.lag} /> : <None />) },
              { label: "Oldest", kind: "number", optional: true, cell: ({ figures }) => <Age ms={figures?.oldestAgeMs ?? 0} /> },
              { label: "In flight", kind: "number", optional: true, cell: ({ figures }) => (figures ? <Count value={figures.inFlight} /> : <None />) },
              { label: "Last receive", kind: "number", optional: true, cell: ({ figures }) => <Ago at={figures?.lastReceiveAt} /> },
            ]} />
            <Pager next={nextCursor} />
          </>
        )}
      </Loaded>
    </Card>
  );
}
