import { addAbortListener } from "node:events";
import { Direction } from "@robot-control/contracts/common";
import type { Achieved, MoveOutcome } from "@robot-control/contracts/motion";
import type { Call } from "@robot-control/peers";
import { ToolFailure } from "@robot-control/peers";
import { type Arguments, failed, type Result, success } from "@robot-control/tools";
import type { Handler, ToolContext } from "../tools/handler.ts";
import { degrees, metres, sentences } from "../tools/units.ts";

type MoveResult = Result<"Move">;

/** Motion ends a move at its own time limit. This covers its wait for the sensors before, and for rest after. */
const DEADLINE_MARGIN_S = 15;
/** Once motion reports progress it does so many times a second, so this long a gap means that it hangs. */
const SILENCE_LIMIT_MS = 5000;
const DO_NOT_GO_ON = "Do not go on with your plan.";
const WATCHDOG_ACTS = "The watchdog stops the base, and `achieved` is an estimate of where.";
const NO_WATCHDOG = "No watchdog runs, so the base may still be moving past `achieved`: tell the user at once.";

const toAchieved = (achieved?: Achieved): NonNullable<MoveResult["achieved"]> => ({
  distance_m: metres(achieved?.distanceM ?? 0),
  angle_deg: degrees(achieved?.angleRad ?? 0),
});

const isTurn = ({ direction }: Arguments<"Move">): boolean => direction.startsWith("turn_");

function describe(args: Arguments<"Move">, achieved: Achieved | undefined): string {
  const { distance_m, angle_deg } = toAchieved(achieved);
  return isTurn(args) ? `Turned ${args.direction.slice(5)} ${angle_deg}°.` : `Drove ${args.direction} ${distance_m} m.`;
}

function checkAmount(args: Arguments<"Move">): void {
  const [name, amount, unit] = isTurn(args) ? ["angle", args.angle, "degrees"] : ["distance", args.distance, "metres"];
  if (amount > 0) return;
  const wantsTurn = (args.direction === "left" || args.direction === "right") && args.angle > 0;
  throw new ToolFailure(
    "out_of_range",
    sentences(
      amount === 0
        ? `The argument ${name} is missing: ${args.direction} needs it, in ${unit} above zero.`
        : `The argument ${name} is ${amount}, and must be above zero: the direction says which way.`,
      wantsTurn && `To turn, use turn_${args.direction}.`,
    ),
  );
}

function toResult(
  args: Arguments<"Move">,
  { achieved, failure, obstacle, unguarded, repeated }: MoveOutcome,
): MoveResult {
  const verdict = failure ? ToolFailure.from(failure).verdict : success(describe(args, achieved));
  return {
    ...verdict,
    reason: sentences(
      repeated && "The robot did not move again, as this request_id was used before. The first result was:",
      verdict.reason,
      unguarded && "The move was unguarded: no lidar watched for obstacles on some or all of the way.",
    ),
    achieved: toAchieved(achieved),
    obstacle: obstacle && { bearing_deg: degrees(obstacle.bearingRad), range_m: metres(obstacle.rangeM) },
    unguarded,
    repeated: repeated || undefined,
  };
}

/** The two halves of a `STOP_MARK`. */
interface Marks {
  facade: string | undefined;
  motion: string | undefined;
}

async function runMove(
  args: Arguments<"Move">,
  call: Call,
  { peers, settings, stops }: ToolContext,
  marks: Marks,
): Promise<MoveResult> {
  const { caller } = call;
  const command = {
    direction: Direction[args.direction.toUpperCase() as keyof typeof Direction],
    ...(isTurn(args) ? { angleRad: (args.angle / 180) * Math.PI } : { distanceM: args.distance }),
  };
  const drop = new AbortController();
  const dropAs = (code: ToolFailure["code"], reason: string) => (): void => drop.abort(new ToolFailure(code, reason));
  const listeners = [
    addAbortListener(caller.signal, dropAs("cancelled", "The move was cancelled.")),
    addAbortListener(stops.abandoned, dropAs("cancelled", "Somebody stopped the robot.")),
  ];
  let soFar: Achieved | undefined;
  let ifLost: Achieved | undefined;
  let silence: NodeJS.Timeout | undefined;
  try {
    checkAmount(args);
    const isStale = marks.facade !== undefined && marks.facade !== stops.stopMark;
    // Read before the move, so that a Stop which comes just too late for it still counts.
    marks.facade = stops.stopMark;
    if (isStale) {
      marks.motion = undefined;
      throw new ToolFailure("cancelled", `The robot was stopped or restarted after the last move. ${DO_NOT_GO_ON}`);
    }
    return await call.ask(peers.motion, async (motion) => {
      const timeoutMs = (settings.motion.max_duration_s + DEADLINE_MARGIN_S) * 1000;
      const request = { command, requestId: args.request_id, stopMark: marks.motion };
      for await (const { event } of motion.move(request, { timeoutMs, signal: drop.signal })) {
        marks.motion = event.value?.stopMark;
        if (event.case === "outcome") return toResult(args, event.value);
        if (event.case !== "progress") continue;
        // A move that sets off only now was overtaken by the stop on its way to motion.
        if (!soFar && marks.facade !== stops.stopMark) dropAs("cancelled", "Somebody stopped the robot.")();
        soFar = event.value.achieved;
        ifLost = event.value.achievedIfLost;
        caller.onProgress?.(event.value.fraction, describe(args, soFar));
        clearTimeout(silence);
        silence = setTimeout(dropAs("timeout", "The motion service went silent mid-move."), SILENCE_LIMIT_MS);
      }
      throw new ToolFailure("unavailable", "The motion service ended the move with no outcome.");
    });
  } catch (error) {
    const cause: unknown = drop.signal.reason ?? error;
    if (!(cause instanceof ToolFailure)) throw cause;
    const isLost = soFar !== undefined && !caller.signal.aborted;
    const caveat = isLost && (ifLost ? WATCHDOG_ACTS : NO_WATCHDOG);
    const reason = sentences(cause.message, caveat, soFar && DO_NOT_GO_ON);
    return { ...failed(cause.code, reason), achieved: toAchieved((isLost && ifLost) || soFar) };
  } finally {
    clearTimeout(silence);
    for (const listener of listeners) listener[Symbol.dispose]();
  }
}

export const handle: Handler<"Move"> = async (args, call, context) => {
  const [facade, motion] = call.caller.stopMark?.split(".") ?? [];
  const marks = { facade, motion };
  const result = await runMove(args, call, context, marks);
  return { result, stopMark: `${marks.facade ?? context.stops.stopMark}.${marks.motion ?? ""}` };
};
