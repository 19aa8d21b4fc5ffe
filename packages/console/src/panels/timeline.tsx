import type { VNode } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import type { CallEntry } from "../api.ts";
import { useAction, useObjectUrl } from "../hooks.ts";
import { Badge, Outcome, Panel } from "../parts.tsx";
import { request, requestJson } from "../robot.ts";

const duration = (ms: number): string => (ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`);

function gist({ args = {} }: CallEntry): string {
  const {
    query,
    object_id,
    text,
    direction = "",
    distance,
    angle,
  } = args as Record<string, string | number | undefined>;
  const amount =
    String(direction).startsWith("turn") || !direction ? angle && `${angle}°` : distance && `${distance} m`;
  return String(query ?? object_id ?? text ?? `${String(direction).replace("_", " ")} ${amount ?? ""}`);
}

function Details({ call }: { call: CallEntry }): VNode {
  const { number, args, result, steps, durationMs, caller, hasPicture, hasFrame } = call;
  const picture = useAction<Blob>();
  const saving = useAction<{ folder: string }>();
  const pictureUrl = useObjectUrl(picture.value);
  useEffect(() => {
    if (hasPicture) void picture.run(async () => (await request(`console/calls/${number}/picture`)).blob());
  }, []);

  return (
    <div class="details">
      <p>{result.reason}</p>
      <div class="answer">
        {pictureUrl && <img src={pictureUrl} alt="What the caller was shown" />}
        {picture.error && <p class="hint">{picture.error}</p>}
        <div>
          <table class="timing" aria-label="Time for each step">
            <tbody>
              {steps.map((step) => (
                <tr key={step.startMs}>
                  <th scope="row">{step.name}</th>
                  <td>
                    <i
                      style={{
                        marginLeft: `${(100 * step.startMs) / durationMs}%`,
                        width: `${(100 * step.durationMs) / durationMs}%`,
                      }}
                    />
                  </td>
                  <td>{duration(step.durationMs)}</td>
                </tr>
              ))}
            </tbody>
          </table>
          {hasFrame && (
            <button
              type="button"
              onClick={() => saving.run(() => requestJson(`console/calls/${number}/save-frame`, { method: "POST" }))}
            >
              Save frame
            </button>
          )}
        </div>
      </div>
      <Outcome tone={saving.error ? "bad" : "good"}>
        {saving.error}
        {saving.value && (
          <>
            Saved on the robot. To replay it: <code>robot_control up --frames {saving.value.folder}</code>
          </>
        )}
      </Outcome>
      <pre>{JSON.stringify({ from: caller, arguments: args ?? "not valid", result }, null, 2)}</pre>
    </div>
  );
}

function Call({ call }: { call: CallEntry }): VNode {
  const [isOpen, setOpen] = useState(false);
  const { code } = call.result;
  return (
    <details onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <time dateTime={call.startedAt}>{new Date(call.startedAt).toLocaleTimeString([], { hourCycle: "h23" })}</time>
        <b>{call.tool}</b>
        <span class="gist">{gist(call)}</span>
        <Badge tone={code === "unsure" ? "warn" : code ? "bad" : "good"}>{code?.replaceAll("_", " ") ?? "ok"}</Badge>
        <span class="took">{duration(call.durationMs)}</span>
      </summary>
      {isOpen && <Details call={call} />}
    </details>
  );
}

export function Timeline({ calls }: { calls: CallEntry[] }): VNode {
  const rows = useMemo(() => calls.toReversed().map((call) => <Call key={call.number} call={call} />), [calls]);
  return (
    <Panel name="timeline" title="Calls" aside={<span class="hint">From every client, the newest first</span>}>
      {calls.length > 0 ? (
        <div class="calls">{rows}</div>
      ) : (
        <p class="empty">No calls yet. Ask something above, or connect an agent.</p>
      )}
    </Panel>
  );
}
