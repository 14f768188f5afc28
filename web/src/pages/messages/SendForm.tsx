import { RawJson, type Schemas, toBase64 } from "cometmq";
import { useState } from "preact/hooks";
import type { Fields } from "../../lib/fields";
import { describeError } from "../../lib/format";
import { refresh } from "../../lib/load";
import { api } from "../../lib/server";
import { Input, Row, Segments, useSubmit } from "../../ui/form";
import { Card } from "../../ui/layout";
import { Failure, Notice } from "../../ui/states";
import { MessageLink, Time } from "../../ui/values";

type Format = "json" | "text" | "file";

async function readBody(format: Format, fields: Fields): Promise<Pick<Schemas["SendRequest"], "body" | "bodyBase64">> {
  if (format === "text") return { body: fields.exact("body") };
  if (format === "file") return { bodyBase64: toBase64(new Uint8Array((await fields.file("file")?.arrayBuffer()) ?? [])) };
  try {
    return { body: new RawJson(fields.exact("body").trim()) };
  } catch (error) {
    throw new Error(`the body is not JSON. ${describeError(error)}. Choose Text to send it as a string.`, { cause: error });
  }
}

export function SendForm({ topic, mayRead }: { topic: string; mayRead: boolean }) {
  const [format, setFormat] = useState<Format>("json");
  const [sent, setSent] = useState<Schemas["SendResult"]>();
  const { busy, error, onSubmit } = useSubmit(async (fields) => {
    setSent(undefined);
    const body = {
      ...(await readBody(format, fields)),
      tag: fields.text("tag"),
      keys: fields.list("keys"),
      shardingKey: fields.text("shardingKey"),
      idempotencyKey: fields.text("idempotencyKey"),
      delayMs: fields.durationMs("delay"),
      properties: fields.pairs("properties"),
    };
    setSent(await api.sendMessage({ topic, body }));
    refresh();
  });

  const formats: [Format, string][] = [["json", "JSON"], ["text", "Text"], ["file", "File"]];
  return (
    <Card title="Send a message" actions={<Segments label="Format" value={format} options={formats} onChange={setFormat} />}>
      <form class="form" onSubmit={onSubmit}>
        <div class="columns">
          {format === "file"
            ? <Input key="file" label="File" name="file" type="file" required hint="Sent as its exact bytes" />
            : <Input key="body" label="Body" name="body" rows={13} placeholder={format === "json" ? '{"id": 1}' : ""} />}
          <div class="stack">
            <Row>
              <Input label="Tag" name="tag" />
              <Input label="Keys" name="keys" hint="To find it by, with commas" />
            </Row>
            <Row>
              <Input label="Sharding key" name="shardingKey" hint="Same key, same queue" />
              <Input label="Idempotency key" name="idempotencyKey" />
            </Row>
            <Input label="Delay" name="delay" placeholder="None; or 30s, 5m, 2h" />
            <Input label="Properties" name="properties" rows={3} placeholder="name=value, one to a line" />
          </div>
        </div>
        {error !== undefined && <Failure error={error} />}
        {sent && (
          <Notice tone="good">
            {sent.duplicate ? "Stored before" : "Stored"} as {mayRead ? <MessageLink id={sent.id} /> : <code>{sent.id}</code>}
            {sent.queueOffset === undefined ? <>, due at <Time at={sent.deliverAt} /></> : ` in ${sent.broker} / ${sent.queueId}, at offset ${sent.queueOffset}`}.
          </Notice>
        )}
        <footer class="actions"><button type="submit" class="primary" aria-disabled={busy}>Send</button></footer>
      </form>
    </Card>
  );
}
