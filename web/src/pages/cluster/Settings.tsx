import type { Schemas } from "cometmq";
import { seldom, useLoad } from "../../lib/load";
import { setQuery, useChoice, useQuery } from "../../lib/router";
import { api } from "../../lib/server";
import { ask, FormDialog, openDialog } from "../../ui/dialog";
import { Input, SearchBox, Segments } from "../../ui/form";
import { Card, Page } from "../../ui/layout";
import { Empty, Loaded } from "../../ui/states";
import { Table } from "../../ui/Table";
import { Badge, None } from "../../ui/values";

type Setting = Schemas["Setting"];

const sources: Record<Setting["source"], string> = { default: "", file: "File", environment: "Environment", flag: "Flag", api: "API" };

/** A broker's settings, or without one those of the name server that serves the page. */
export function Settings({ broker }: { broker?: string }) {
  const search = useQuery("search")?.toLowerCase() ?? "";
  const shown = useChoice("show", ["all", "changed"]);
  const list = useLoad((signal) => (broker ? api.getBrokerSettings({ broker, signal }) : api.getNameServerSettings({ signal })), [], seldom);
  const matches = ({ key, help, source }: Setting) => `${key} ${help}`.toLowerCase().includes(search) && (shown === "all" || source !== "default");
  const options: [typeof shown, string][] = [["all", "All"], ["changed", "Changed"]];

  return (
    <Page title={`Settings of ${broker ?? "the name server"}`} parent={{ label: "Cluster", path: ["cluster"] }} actions={
      <>
        <SearchBox label="Search settings" />
        <Segments label="Show" value={shown} options={options} onChange={(show) => setQuery({ show })} />
      </>
    }>
      <Loaded load={list}>
        {({ settings }) => {
          const found = settings.filter(matches);
          if (found.length === 0) return <Card><Empty title="No setting matches" /></Card>;
          return (
            <div class="stack settings">
              {[...new Set(found.map(({ area }) => area))].map((area) => (
                <Card key={area} title={area}>
                  <Table rows={found.filter((setting) => setting.area === area)} rowKey={({ key }) => key} columns={[
                    { label: "Setting", kind: "wrap", cell: ({ key, help }) => <><code class="name">{key}</code><span class="line muted"><Help text={help} /></span></> },
                    { label: "Value", kind: "wrap", cell: ({ value, source }) => <>{value ? <code>{value}</code> : <None />} {source !== "default" && <Badge tone="info">{sources[source]}</Badge>}</> },
                    { label: "Actions", kind: "actions", cell: (setting) => <Actions broker={broker} setting={setting} /> },
                  ]} />
                </Card>
              ))}
            </div>
          );
        }}
      </Loaded>
    </Page>
  );
}

/** A setting's help marks names with backticks. */
function Help({ text }: { text: string }) {
  return <>{text.split("`").map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part))}</>;
}

function Actions({ broker, setting: { key, value, help, accepts, live, source, ...setting } }: { broker?: string; setting: Setting }) {
  if (!live) return <span class="faint">Set at start</span>;
  const save = async (value: string) => {
    const body = { settings: { [key]: value } };
    await (broker ? api.putBrokerSettings({ broker, body }) : api.putNameServerSettings({ body }));
    return `Changed ${key}`;
  };
  const edit = () => openDialog(
    <FormDialog title={`Change ${key}`} action="Change" run={(fields) => save(fields.text("value") ?? "")}>
      <p><Help text={help} /></p>
      <Input label="Value" name="value" initial={value} options={setting.type === "boolean" ? { true: "true", false: "false" } : undefined}
        hint={[accepts && `Accepts ${accepts}.`, setting.default && `Default: ${setting.default}.`, "It applies at once."].filter(Boolean).join(" ")} />
    </FormDialog>,
  );
  const reset = () => ask({
    title: `Reset ${key}?`,
    text: "It goes back to the value that the process was started with.",
    action: "Reset",
    run: () => (broker ? api.resetBrokerSetting({ broker, key }) : api.resetNameServerSetting({ key })).then(() => `Reset ${key}`),
  });
  return (
    <>
      {source === "api" && <button type="button" onClick={reset}>Reset</button>}
      <button type="button" onClick={edit}>Change</button>
    </>
  );
}
