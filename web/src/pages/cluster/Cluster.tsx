import type { Schemas } from "cometmq";
import { bytes, duration, plural, rate } from "../../lib/format";
import { useLoad } from "../../lib/load";
import { href } from "../../lib/router";
import { api, serverUrl } from "../../lib/server";
import { ask } from "../../ui/dialog";
import { Card, Facts, Page } from "../../ui/layout";
import { Empty, Loaded, Notice } from "../../ui/states";
import { Table } from "../../ui/Table";
import { Badge, None } from "../../ui/values";
import { DiskUse, storedBytes } from "./Disk";
import { type Survey, surveyCluster, type SurveyedBroker } from "./survey";

type Replica = Schemas["ClusterReplica"];

const roles: Record<Replica["role"], string> = { master: "Master", follower: "Follower", candidate: "Candidate", learner: "Learner" };

export function Cluster() {
  const cluster = useLoad(surveyCluster, []);
  const empty = <Card><Empty title="No broker has registered" command={`cometmq broker --namesrv ${serverUrl}`} /></Card>;
  return (
    <Page title="Cluster" actions={cluster.data?.catalogBroker && <a class="button" href={href(["name-server"])}>Name server settings</a>}>
      {cluster.data && <BrokerOnly survey={cluster.data} />}
      <Loaded load={cluster}>
        {({ brokers, catalogBroker }) => brokers.length === 0 ? empty : (
          <div class="stack">{brokers.map((broker) => <Broker key={broker.name} broker={broker} catalogBroker={catalogBroker} />)}</div>
        )}
      </Loaded>
    </Page>
  );
}

export function BrokerOnly({ survey }: { survey: Survey }) {
  return survey.catalogBroker === undefined && <Notice tone="warn">A broker serves this page, and shows only its own queues. A name server shows the whole cluster.</Notice>;
}

function Broker({ broker, catalogBroker }: { broker: SurveyedBroker; catalogBroker?: string }) {
  const { name, available, drained, replicas, status } = broker;
  const toggleDrain = () => ask({
    title: drained ? `Let ${name} take sends again?` : `Drain ${name}?`,
    text: drained ? "New topics and sends without a key are spread over it again."
      : "New topics and sends without a key go to the other brokers. Keys keep their queues, and consumers can still finish what it holds.",
    action: drained ? "Undrain" : "Drain",
    danger: !drained,
    async run() {
      await (drained ? api.undrainBroker({ broker: name }) : api.drainBroker({ broker: name }));
      return drained ? `${name} takes sends again` : `Drained ${name}`;
    },
  });
  const handOver = ({ id }: Replica) => ask({
    title: `Make replica ${id} the master of ${name}?`,
    text: "Requests wait for a moment while the master hands over. No message is lost.",
    action: "Hand over",
    run: () => api.handOverMaster({ broker: name, body: { to: id } }).then(() => `Replica ${id} is the master of ${name}`),
  });
  const mayLead = (replica: Replica) => available && replica.online && replica.role === "follower";

  return (
    <Card
      title={name}
      badges={
        <>
          {available ? <Badge tone="good">Available</Badge> : <Badge tone="bad">No master</Badge>}
          {drained && <Badge tone="warn">Drained</Badge>}
          {name === catalogBroker && <Badge>Keeps the catalog</Badge>}
        </>
      }
      actions={
        <>
          <a class="button" href={href(["cluster", name])}>Settings</a>
          {catalogBroker && <button type="button" onClick={toggleDrain}>{drained ? "Undrain" : "Drain"}</button>}
        </>
      }
    >
      {status?.problems.map(({ kind, detail }) => <Notice key={kind} tone="bad">{detail}</Notice>)}
      {status && (
        <div class="inline">
          <Facts rows={[
            ["In", `${rate(status.inPerSecond)}/s`],
            ["Out", `${rate(status.outPerSecond)}/s`],
            ["Data", bytes(storedBytes(status.disk))],
            ["Heap", bytes(status.runtime.heapBytes)],
            ["Up for", duration(Math.max(0, Date.now() - Date.parse(status.startedAt)))],
            ["Term", broker.term],
            ["Zone", broker.zone],
            ["Version", <span class="clip" title={status.version}>{status.version}</span>],
            ["Disk", <DiskUse disk={status.disk} />],
          ]} />
        </div>
      )}
      <Table rows={replicas} rowKey={(replica) => String(replica.id)} columns={[
        { label: "Replica", cell: (replica) => replica.id },
        { label: "Role", cell: ({ role, online }) => (online ? <Badge tone={role === "master" ? "info" : undefined}>{roles[role]}</Badge> : <Badge tone="bad">Offline</Badge>) },
        { label: "Address", kind: "wide", optional: true, cell: (replica) => <code>{replica.address}</code> },
        { label: "Replication lag", kind: "number", cell: ({ role, replicationLag }) => (role === "master" ? <None /> : plural(replicationLag, "entry", "entries")) },
        replicas.length > 1 && {
          label: "Actions",
          kind: "actions",
          cell: (replica) => mayLead(replica) && <button type="button" onClick={() => handOver(replica)}>Make master</button>,
        },
      ]} />
    </Card>
  );
}
