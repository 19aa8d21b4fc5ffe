import type { Result } from "@robot-control/tools";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { usePoll } from "../hooks.ts";
import { Badge, Outcome, Panel, type Tone } from "../parts.tsx";
import { requestJson } from "../robot.ts";

const PERIOD_MS = 3000;
const TONES: Record<string, Tone> = { ok: "good", down: "bad", silent: "bad", absent: "warn", off: "plain" };

type Row = [name: string, state: string, detail: string | undefined];

function Rows({ title, rows }: { title: string; rows: Row[] }): VNode {
  return (
    <table class="states">
      <caption>{title}</caption>
      <tbody>
        {rows.map(([name, state, detail]) => (
          <tr key={name}>
            <th scope="row">{name}</th>
            <td class="hint">{detail}</td>
            <td>
              <Badge tone={TONES[state] ?? "plain"}>{state}</Badge>
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function Health(): VNode {
  const [status, setStatus] = useState<Result<"GetStatus">>();
  const error = usePoll(async (signal) => {
    setStatus(await requestJson("console/status", { signal }));
    return PERIOD_MS;
  }, []);
  const { services = {}, sensors = {}, vision } = (!error && status) || {};
  const visionDetail =
    vision &&
    [vision.mode, vision.model, vision.detector && `detector ${vision.detector_state}`, vision.device]
      .filter(Boolean)
      .join(", ");

  return (
    <Panel name="health" title="Health">
      <Rows
        title="Services"
        rows={Object.entries(services).map(([name, { state, detail }]) => [
          name,
          state,
          detail ?? (name === "vision" ? visionDetail : undefined),
        ])}
      />
      <Rows
        title="Sensors"
        rows={Object.entries(sensors).map(([name, { state, topic, age_ms }]) => [
          name,
          state,
          age_ms === null ? topic : `${topic}, ${age_ms} ms ago`,
        ])}
      />
      <Outcome tone="bad">{error?.message}</Outcome>
    </Panel>
  );
}
