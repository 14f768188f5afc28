import { examples } from "../../lib/examples";
import { plural } from "../../lib/format";
import { seldom, useLoad } from "../../lib/load";
import { useChoice, useQuery } from "../../lib/router";
import { api } from "../../lib/server";
import { isAdmin, rightsOn } from "../../lib/session";
import { openDialog } from "../../ui/dialog";
import { SearchBox } from "../../ui/form";
import { Card, Page } from "../../ui/layout";
import { Empty, Loaded } from "../../ui/states";
import { Pager, pageSize, Table } from "../../ui/Table";
import { Count, Rate, TopicLink } from "../../ui/values";
import { TopicForm } from "./TopicForm";

export function Topics() {
  const search = useQuery("search");
  const cursor = useQuery("cursor");
  const sort = useChoice("sort", ["name", "inPerSecond", "outPerSecond", "messages", "lag"]);
  const list = useLoad((signal) => api.listTopicSummaries({ search, sort, cursor, max: pageSize, signal }), [search, sort, cursor]);
  const empty = search
    ? <Empty title="No topic matches" />
    : <Empty title={isAdmin() ? "No topics yet" : "No topics that you may read"} command={examples.send()}>The first message sent to a topic creates it.</Empty>;

  return (
    <Page title="Topics" actions={
      <>
        <SearchBox label="Search topics" />
        {isAdmin() && <button type="button" class="primary" onClick={() => openDialog(<TopicForm />)}>Create topic</button>}
      </>
    }>
      <Card>
        <Loaded load={list}>
          {({ topics, total, nextCursor }) => (
            <>
              <Table rows={topics} rowKey={(topic) => topic.name} sortedBy={sort} empty={empty} columns={[
                { label: "Name", sort: "name", kind: "wide", cell: (topic) => <TopicLink name={topic.name} /> },
                { label: "In/s", sort: "inPerSecond", kind: "number", cell: (topic) => <Rate value={topic.inPerSecond} /> },
                { label: "Out/s", sort: "outPerSecond", kind: "number", optional: true, cell: (topic) => <Rate value={topic.outPerSecond} /> },
                { label: "Messages", sort: "messages", kind: "number", optional: true, cell: (topic) => <Count value={topic.messages} /> },
                { label: "Lag", sort: "lag", kind: "number", cell: (topic) => <Count value={topic.lag} /> },
              ]} />
              <Pager next={nextCursor}>{total > 0 && plural(total, "topic")}</Pager>
            </>
          )}
        </Loaded>
      </Card>
      {!isAdmin() && <SendOnly search={search} />}
    </Page>
  );
}

/** No list holds a topic that the account may not read, so these come from its own permissions. */
function SendOnly({ search }: { search?: string }) {
  const list = useLoad(async (signal) => {
    const { account } = await api.getIdentity({ signal });
    const named = Object.entries(account?.topicPerms ?? {})
      .filter(([name, granted]) => granted === "PUB" && !name.includes("*") && name.toLowerCase().includes(search?.toLowerCase() ?? ""))
      .slice(0, pageSize);
    // A pattern may add to an entry, or deny it.
    const checked = await Promise.all(named.map(async ([name]) => ({ name, may: await rightsOn(name, signal) })));
    return checked.filter(({ may }) => may.publish && !may.read);
  }, [search], seldom);
  if (!list.data?.length) return null;
  return (
    <Card title="You may only send to these">
      <Table rows={list.data} rowKey={(topic) => topic.name} columns={[{ label: "Name", kind: "wide", cell: (topic) => <TopicLink name={topic.name} /> }]} />
    </Card>
  );
}
