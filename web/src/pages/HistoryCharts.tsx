import type { Params, Schemas } from "cometmq";
import { count, rate } from "../lib/format";
import { useLoad } from "../lib/load";
import { setQuery, useChoice } from "../lib/router";
import { Chart, type Series } from "../ui/Chart";
import { Segments } from "../ui/form";
import { Card } from "../ui/layout";
import { Loaded } from "../ui/states";

type History = Schemas["History"];

interface Props {
  load: (params: Params<"getHistory">) => Promise<History>;
  /** A group has no messages in. */
  outOnly?: boolean;
}

/** A server that has just started shows its last minute, rather than a few dots of an hour. */
const fewestPoints = 5;

/** The rate of a step that has only just begun is noise. */
function settledPoints({ points }: History): History["points"] {
  const last = points.at(-1);
  return last && points.length > 1 && Date.now() - Date.parse(last.at) < 2500 ? points.slice(0, -1) : points;
}

/** Traffic and lag, from the history that the brokers keep. */
export function HistoryCharts({ load, outOnly }: Props) {
  const chosen = useChoice("window", ["auto", "minute", "hour", "day"]);
  const history = useLoad(async (signal) => {
    const history = await load({ window: chosen === "auto" ? "hour" : chosen, signal });
    return chosen === "auto" && history.points.length < fewestPoints ? load({ window: "minute", signal }) : history;
  }, [chosen]);
  const window = chosen === "auto" ? (history.data?.window ?? "hour") : chosen;
  const windows: [typeof window, string][] = [["minute", "Minute"], ["hour", "Hour"], ["day", "Day"]];
  return (
    <Card title="Traffic and lag" actions={<Segments label="Window" value={window} options={windows} onChange={(window) => setQuery({ window })} />}>
      <Loaded load={history}>
        {(history) => {
          const points = settledPoints(history);
          const times = points.map(({ at }) => Date.parse(at) / 1000);
          const perSecond = (value: number) => `${rate(value)}/s`;
          const traffic: Series[] = [
            { label: "In", color: "in", values: points.map((point) => point.inPerSecond), format: perSecond },
            { label: "Out", color: "out", values: points.map((point) => point.outPerSecond), format: perSecond },
          ];
          const lag: Series = { label: "Lag", color: "lag", values: points.map((point) => point.lag), format: count };
          return (
            <div class="charts">
              <Chart label="Messages per second" times={times} series={traffic.slice(outOnly ? 1 : 0)} />
              <Chart label="Unfinished messages" times={times} series={[lag]} />
            </div>
          );
        }}
      </Loaded>
    </Card>
  );
}
