import type { Schemas } from "cometmq";
import { duration } from "../../lib/format";
import { useLoad } from "../../lib/load";
import { api } from "../../lib/server";
import { Card, type Tone } from "../../ui/layout";
import { Loaded } from "../../ui/states";
import { Badge, GroupLink, Time } from "../../ui/values";

type Event = Schemas["TraceEvent"];

const events: Record<Event["type"], [string, Tone?]> = {
  stored: ["Stored"],
  due: ["Fell due"],
  committed: ["Committed"],
  delivered: ["Delivered", "info"],
  extended: ["Lease extended"],
  leaseExpired: ["Lease expired", "warn"],
  released: ["Released"],
  nacked: ["Nacked", "warn"],
  acked: ["Acked", "good"],
  sentBack: ["Sent back", "warn"],
  dropped: ["Dropped", "bad"],
  deadLettered: ["Became a dead letter", "bad"],
  redriven: ["Redriven", "info"],
  discarded: ["Discarded", "bad"],
};

const states: Record<Schemas["TraceGroup"]["state"], [string, Tone?]> = {
  waiting: ["Waiting"],
  inFlight: ["In flight", "info"],
  retrying: ["Retrying", "warn"],
  deadLetter: ["Dead letter", "bad"],
  finished: ["Finished", "good"],
  filteredOut: ["Filtered out"],
};

export function Trace({ id }: { id: string }) {
  const trace = useLoad((signal) => api.getMessageTrace({ id, signal }), []);
  return (
    <Card title="Trace">
      <Loaded load={trace}>
        {(trace) => (
          <>
            {trace.groups.length > 0 && (
              <ul class="standings" aria-label="State in each group">
                {trace.groups.map(({ group, state }) => (
                  <li key={group}><GroupLink name={group} /> <Badge tone={states[state][1]}>{states[state][0]}</Badge></li>
                ))}
              </ul>
            )}
            <ol class="timeline" aria-label="Timeline">
              {trace.events.map((event, index) => <Step key={index} event={event} start={trace.events[0]?.at ?? event.at} />)}
            </ol>
          </>
        )}
      </Loaded>
    </Card>
  );
}

function Step({ event: { type, at, group, attempt, consumer, reason, until }, start }: { event: Event; start: string }) {
  const [label, tone] = events[type];
  const elapsedMs = Date.parse(at) - Date.parse(start);
  const waitMs = until ? Date.parse(until) - Date.parse(at) : 0;
  const wait = type === "delivered" || type === "extended" ? "leased for" : "next after";
  const details = [attempt && `attempt ${attempt}`, consumer && `consumer ${consumer}`, waitMs > 0 && `${wait} ${duration(waitMs)}`].filter(Boolean);
  return (
    <li class={tone}>
      <div>
        <strong>{label}</strong> {group && <>{type === "delivered" ? "to" : "in"} <GroupLink name={group} /></>}
        <span class="muted">{details.map((detail) => ` · ${detail}`)}</span>
        {reason && <q>{reason}</q>}
      </div>
      <span class="muted when">{elapsedMs > 0 && <span class="faint">+{duration(elapsedMs)} </span>}<Time at={at} /></span>
    </li>
  );
}
