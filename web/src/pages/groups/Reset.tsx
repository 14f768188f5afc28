import type { Schemas } from "cometmq";
import { useState } from "preact/hooks";
import { localTime, plural } from "../../lib/format";
import { useLoad } from "../../lib/load";
import { api } from "../../lib/server";
import { FormDialog } from "../../ui/dialog";
import { Input, Segments } from "../../ui/form";
import { Loaded, Notice } from "../../ui/states";

type Target = "time" | "earliest" | "latest";

const hourMs = 3_600_000;

function effect({ skipped, replayed, estimated }: Schemas["ResetResult"], tense: "will be" | "were"): string {
  const amount = (value: number) => `${estimated ? "About " : ""}${plural(value, "message")} ${value === 1 && tense === "were" ? "was" : tense}`;
  const parts = [skipped > 0 && `${amount(skipped)} skipped.`, replayed > 0 && `${amount(replayed)} replayed.`];
  return parts.filter(Boolean).join(" ") || `No messages ${tense} skipped or replayed.`;
}

/** Moves a group's position in a topic. It cannot go ahead until a dry run has shown the effect. */
export function Reset({ group, topic, skip }: { group: string; topic: string; skip?: boolean }) {
  const [target, setTarget] = useState<Target>(skip ? "latest" : "time");
  const [time, setTime] = useState(localTime(Date.now() - hourMs).slice(0, 19));
  const to = target === "time" ? (new Date(time).toJSON() ?? "") : target;
  const preview = useLoad(async (signal) => {
    if (!to) throw new Error("give a date and time");
    return api.resetOffsets({ group, topic, body: { to, dryRun: true }, signal });
  }, [to], 5000);

  const targets: [Target, string][] = [["time", "A time"], ["earliest", "The earliest"], ["latest", "The latest"]];
  return (
    <FormDialog
      title={skip ? `Skip the backlog of ${topic}?` : `Reset the position in ${topic}`}
      action={skip ? "Skip backlog" : "Reset"}
      danger
      blocked={!preview.data || preview.outdated}
      run={async () => effect(await api.resetOffsets({ group, topic, body: { to } }), "were")}
    >
      {!skip && <Segments label="Reset to" value={target} options={targets} onChange={setTarget} />}
      {target === "time" && (
        <div onInput={(event) => setTime((event.target as HTMLInputElement).value)}>
          <Input label="Time" name="time" type="datetime-local" initial={time} hint="In your time zone" />
        </div>
      )}
      <Loaded load={preview}>{(result) => <Notice tone={result.skipped + result.replayed > 0 ? "warn" : "good"}>{effect(result, "will be")}</Notice>}</Loaded>
      <p class="muted">Only {group} is affected. Its leases are voided; scheduled messages and dead letters are spared.</p>
    </FormDialog>
  );
}
