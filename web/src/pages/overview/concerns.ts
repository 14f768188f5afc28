import type { Schemas } from "cometmq";
import { count, duration, plural } from "../../lib/format";
import { api } from "../../lib/server";
import type { SurveyedBroker } from "../cluster/survey";

export interface Concern {
  tone: "bad" | "warn";
  subject: string;
  text: string;
  path: string[];
}

const farBehindEntries = 10_000;
const staleMs = 5 * 60_000;
const groupsExamined = 8;
const parkedCounted = 20;

export function* brokerConcerns(brokers: SurveyedBroker[]): Generator<Concern> {
  if (brokers.length === 0) yield { tone: "bad", subject: "Cluster", text: "has no brokers: none has registered", path: ["cluster"] };
  for (const { name, available, drained, replicas, status } of brokers) {
    const about = { subject: name, path: ["cluster"] };
    if (!available) yield { ...about, tone: "bad", text: "has no master, so its queues cannot be used" };
    else if (!status) yield { ...about, tone: "bad", text: "does not answer" };
    for (const { detail } of status?.problems ?? []) yield { ...about, tone: "bad", text: `reports: ${detail}` };
    if (drained) yield { ...about, tone: "warn", text: "is drained, so sends avoid it" };
    for (const { id, online, replicationLag } of available ? replicas : []) {
      if (!online) yield { ...about, tone: "warn", text: `has lost replica ${id}` };
      else if (replicationLag > farBehindEntries) yield { ...about, tone: "warn", text: `has replica ${id} ${count(replicationLag)} entries behind` };
    }
  }
}

/** Looks closely at only the worst groups, so that the cost does not grow with their number. */
export async function consumerConcerns(signal: AbortSignal): Promise<Concern[]> {
  const worst = (sort: "deadLetters" | "oldestAgeMs") => api.listGroupSummaries({ sort, max: groupsExamined, signal });
  const [failing, oldest, parked] = await Promise.all([
    worst("deadLetters"),
    worst("oldestAgeMs"),
    api.listTransactions({ state: "parked", max: parkedCounted, signal }),
  ]);
  const suspects = [...failing.groups, ...oldest.groups].filter(({ lag, deadLetters }) => lag + deadLetters > 0);
  // A group that is deleted meanwhile is no concern.
  const examined = await Promise.allSettled(
    [...new Set(suspects.map(({ name }) => name))].sort().map((group) => Promise.all([api.getGroup({ group, signal }), api.getGroupLag({ group, signal })])),
  );
  const concerns = examined.flatMap((result) => (result.status === "fulfilled" ? [...groupConcerns(...result.value)] : []));
  if (parked.messages.length > 0) {
    const text = `${parked.nextCursor ? "over " : ""}${parked.messages.length} parked, waiting for a decision`;
    concerns.push({ tone: "warn", subject: "Transactions:", text, path: ["transactions"] });
  }
  return concerns;
}

function* groupConcerns({ name, consumeEnable }: Schemas["Group"], lag: Schemas["GroupLag"]): Generator<Concern> {
  const about = { subject: name, path: ["groups", name], tone: "warn" as const };
  if (!consumeEnable) yield { ...about, text: `is paused with ${plural(lag.lag, "message")} waiting` };
  else if (lag.oldestAgeMs > staleMs) yield { ...about, text: `is ${duration(lag.oldestAgeMs)} behind` };
  if (lag.deadLetters > 0) yield { ...about, text: `has ${plural(lag.deadLetters, "dead letter")}`, path: ["groups", name, "dead-letters"] };
  for (const { topic, webhook, expiredUnread } of lag.subscriptions) {
    if (webhook && !webhook.healthy) yield { ...about, tone: "bad", text: `has a failing webhook for ${topic}: ${webhook.lastError}` };
    if (expiredUnread > 0) yield { ...about, text: `missed ${plural(expiredUnread, "message")} of ${topic}, which expired unread` };
  }
}
