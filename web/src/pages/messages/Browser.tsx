import type { Schemas } from "cometmq";
import { useMemo } from "preact/hooks";
import { examples } from "../../lib/examples";
import { Fields } from "../../lib/fields";
import { localTime, mayBeMessageId } from "../../lib/format";
import { once, refresh, useLoad } from "../../lib/load";
import { go, href, setQuery, useQuery } from "../../lib/router";
import { api } from "../../lib/server";
import { Input } from "../../ui/form";
import { Card } from "../../ui/layout";
import { Empty, Loaded } from "../../ui/states";
import { Pager, pageSize, Table } from "../../ui/Table";
import { Time } from "../../ui/values";
import { bodyColumn, keysColumn, tagColumn } from "./preview";

type Message = Schemas["Message"];

const tailPeriodMs = 1000;
const tailLength = 200;
/** Brokers' clocks differ, so a message may appear behind the newest one seen. */
const tailOverlapMs = 2000;

const queuedMs = (message: Message) => Date.parse(message.queuedAt ?? message.storedAt);

/** Newest first. It only reads, so no group's position moves. */
export function Browser({ topic, mayPublish }: { topic: string; mayPublish: boolean }) {
  const [key, from, to, cursor] = [useQuery("key"), useQuery("from"), useQuery("to"), useQuery("cursor")];
  const live = useQuery("live") !== undefined;
  const tail = useMemo(() => ({ messages: [] as Message[] }), [live, key]);

  const list = useLoad<Schemas["MessageList"]>(async (signal) => {
    const query = { topic, key, max: pageSize, bodyEncoding: "base64", signal } as const;
    if (!live) return api.findMessages({ ...query, from, to, cursor });

    const newest = tail.messages[0];
    const since = newest && new Date(queuedMs(newest) - tailOverlapMs).toISOString();
    const { messages, missingBrokers } = await api.findMessages({ ...query, from: since });
    const fresh = new Set(messages.map(({ id }) => id));
    // Only the start of a body is shown, so a large one need not be kept for long.
    const kept = tail.messages.filter(({ id, bodyBase64 = "" }, index) => !fresh.has(id) && index * bodyBase64.length < 1 << 25);
    tail.messages = [...messages, ...kept].sort((a, b) => queuedMs(b) - queuedMs(a)).slice(0, tailLength);
    return { messages: tail.messages, missingBrokers };
  }, [key, from, to, cursor, live], live ? tailPeriodMs : once);

  const search = async (event: SubmitEvent) => {
    event.preventDefault();
    const fields = new Fields(event.target as HTMLFormElement);
    const wanted = fields.text("key");
    const isId = wanted && mayBeMessageId(wanted) && (await api.getMessage({ id: wanted }).then(() => true, () => false));
    if (isId) return go(["messages", wanted]);
    const until = fields.time("to");
    // The field counts in seconds, and means the whole of its last one.
    setQuery({ key: wanted, from: fields.time("from"), to: until?.replace(/\.000Z$/, ".999Z") });
    refresh();
  };

  const narrowed = Boolean(key ?? from ?? to);
  const empty = narrowed ? <Empty title="No message matches" />
    : <Empty title={live ? "Waiting for messages" : "No messages yet"} command={mayPublish && examples.send(topic)} />;
  return (
    <Card>
      <form class="toolbar" key={[key, from, to, live].join()} onSubmit={(event) => void search(event)}>
        <Input label="Key or message id" name="key" initial={key} />
        {!live && <Input label="From" name="from" type="datetime-local" initial={from && localTime(from).slice(0, 19)} />}
        {!live && <Input label="To" name="to" type="datetime-local" initial={to && localTime(to).slice(0, 19)} />}
        <div class="actions">
          <button type="submit">Find</button>
          {narrowed && <a class="button" href={href(["topics", topic])}>Clear</a>}
          <button type="button" class="live" aria-pressed={live} title="Follows new messages, and consumes nothing"
            onClick={() => setQuery({ live: live ? undefined : "1", from: undefined, to: undefined })}>Live tail</button>
        </div>
      </form>
      <Loaded load={list}>
        {({ messages, nextCursor }) => (
          <>
            <Table rows={messages} rowKey={(message) => message.id} empty={empty} columns={[
              { label: "Time", cell: (message) => <Time at={message.queuedAt ?? message.storedAt} /> },
              tagColumn,
              keysColumn,
              bodyColumn,
              { label: "Queue", optional: true, cell: (message) => <span class="muted">{message.broker} / {message.queueId}</span> },
              { label: "Offset", kind: "number", optional: true, cell: (message) => <span class="muted">{message.queueOffset}</span> },
            ]} />
            <Pager next={nextCursor} />
          </>
        )}
      </Loaded>
    </Card>
  );
}
