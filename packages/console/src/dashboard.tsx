import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import type { Pulse, Setup } from "./api.ts";
import { Estop } from "./estop.tsx";
import { usePoll } from "./hooks.ts";
import { Ask } from "./panels/ask.tsx";
import { Camera } from "./panels/camera.tsx";
import { Drive } from "./panels/drive.tsx";
import { Health } from "./panels/health.tsx";
import { Model } from "./panels/model.tsx";
import { Timeline } from "./panels/timeline.tsx";
import { TopView } from "./panels/top-view.tsx";
import { Badge, type Tone } from "./parts.tsx";
import { hasToken, requestJson } from "./robot.ts";

const PULSE_MS = 200;
/** Sooner than other requests, as the page must not go on showing a robot as still. */
const PULSE_GIVE_UP_MS = 3000;
const MAX_CALLS = 100;

function stateOf(pulse: Pulse | undefined, isLost: boolean): [Tone, string] {
  if (isLost) return ["bad", "No connection"];
  if (!pulse) return ["plain", "Connecting"];
  if (!pulse.base) return ["warn", "No base"];
  return pulse.base.estop
    ? ["bad", "Emergency stop latched"]
    : pulse.base.moving
      ? ["busy", "Moving"]
      : ["good", "Ready"];
}

export function Dashboard({ onSignOut }: { onSignOut(): void }): VNode {
  const [state, setState] = useState<{ pulse: Pulse; setup: Setup; askedAtMs: number }>();
  const last = useRef(state);
  const lost = usePoll(
    async (signal) => {
      const askedAtMs = performance.now();
      const before = last.current;
      const after = before?.pulse.calls.at(-1)?.number ?? 0;
      const pulse = await requestJson<Pulse>(`console/pulse?run=${before?.pulse.run}&after=${after}`, { signal });
      const isSameRun = before?.pulse.run === pulse.run;
      const setup = isSameRun ? before.setup : await requestJson<Setup>("console/setup", { signal });
      const known = isSameRun ? before.pulse.calls : [];
      last.current = {
        setup,
        askedAtMs,
        pulse: { ...pulse, calls: pulse.calls.length > 0 ? [...known, ...pulse.calls].slice(-MAX_CALLS) : known },
      };
      setState(last.current);
      return PULSE_MS;
    },
    [],
    PULSE_GIVE_UP_MS,
  );
  const [tone, words] = stateOf(state?.pulse, lost !== undefined);

  return (
    <>
      <header class="bar">
        <img src="icon.svg" alt="" width={28} height={28} />
        <h1>robot-control</h1>
        <span role="status" aria-label="Robot">
          <Badge tone={tone}>{words}</Badge>
        </span>
        <Estop
          isLatched={lost ? undefined : state?.pulse.base?.estop}
          askedAtMs={state?.askedAtMs ?? 0}
          isOperator={state?.setup.isOperator ?? true}
        />
      </header>
      {state && (
        <main class={lost ? "board lost" : "board"}>
          <div class="column">
            <Camera />
            <Ask />
            <Timeline key={state.pulse.run} calls={state.pulse.calls} />
          </div>
          <div class="column">
            <TopView pulse={state.pulse} setup={state.setup} />
            <Drive {...state} isLost={lost !== undefined} />
            <Health />
            <Model key={state.pulse.run} isOperator={state.setup.isOperator} />
          </div>
        </main>
      )}
      {hasToken() && (
        <footer>
          <button type="button" onClick={onSignOut}>
            Sign out
          </button>
        </footer>
      )}
    </>
  );
}
