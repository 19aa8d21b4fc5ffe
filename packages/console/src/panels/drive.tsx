import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Pulse, Setup } from "../api.ts";
import { useOwnMove } from "../own-move.ts";
import { Choice, Outcome, Panel } from "../parts.tsx";

const DISTANCES = { "0.05": "5 cm", "0.2": "20 cm", "0.5": "50 cm" };
const ANGLES = { "15": "15°", "45": "45°", "90": "90°" };

/** In the pad's order, each with the path of its arrow. */
const BUTTONS = [
  ["turn_left", "Turn left", "M18 20v-7a5 5 0 0 0-5-5H5m4-4L5 8l4 4"],
  ["forward", "Forward", "M12 20V4m-6 6 6-6 6 6"],
  ["turn_right", "Turn right", "M6 20v-7a5 5 0 0 1 5-5h8m-4-4 4 4-4 4"],
  ["left", "Left", "M20 12H4m6-6-6 6 6 6"],
  ["backward", "Backward", "M12 4v16m-6-6 6 6 6-6"],
  ["right", "Right", "M4 12h16m-6-6 6 6-6 6"],
] as const;

interface Props {
  pulse: Pulse;
  setup: Setup;
  isLost: boolean;
  askedAtMs: number;
}

export function Drive({ pulse: { base, baseProblem }, setup, isLost, askedAtMs }: Props): VNode {
  const [distance, setDistance] = useState<keyof typeof DISTANCES>("0.2");
  const [angle, setAngle] = useState<keyof typeof ANGLES>("45");
  const { start, stop, isBusy, result, ...move } = useOwnMove({ isLost, isMoving: base?.moving ?? false, askedAtMs });
  const isReady = !isLost && base !== undefined && !base.estop && !base.moving;
  const canMove = isReady && !isBusy && setup.tools.includes("Move");
  const isPossible = (direction: string): boolean =>
    direction.startsWith("turn")
      ? setup.drive !== "ackermann"
      : direction.endsWith("ward") || setup.drive === "holonomic";
  const problem = move.problem ?? (isLost ? "The robot does not answer, so the pad is off." : baseProblem);
  const isOutdated = result?.code === "estop" && base?.estop === false;
  const isGood = !problem && result?.execution_result === "success";

  return (
    <Panel name="drive" title="Drive">
      <div class="controls">
        <div class="pad">
          {BUTTONS.filter(([direction]) => isPossible(direction)).map(([direction, label, arrow]) => (
            // Not `disabled`, which would take the keyboard's focus away during each move.
            <button
              key={direction}
              type="button"
              class={direction}
              aria-disabled={!canMove}
              onClick={() => canMove && start({ direction, distance, angle })}
            >
              <svg viewBox="0 0 24 24" aria-hidden="true">
                <path d={arrow} />
              </svg>
              {label}
            </button>
          ))}
        </div>
        <div class="steps">
          <Choice label="Distance" options={DISTANCES} value={distance} onChange={setDistance} />
          <Choice label="Angle" options={ANGLES} value={angle} onChange={setAngle} />
          <button type="button" onClick={stop}>
            Stop this move
          </button>
        </div>
      </div>
      <Outcome tone={isBusy ? "busy" : isGood ? "good" : "bad"}>
        {isBusy ? "Moving…" : (problem ?? (isOutdated ? undefined : result?.reason))}
      </Outcome>
    </Panel>
  );
}
