import type { Frame, PixelBox } from "@robot-control/contracts/common";
import type { Candidate as Seen } from "@robot-control/contracts/vision";
import type { Candidate } from "@robot-control/tools";
import type { Call } from "../call.ts";
import { ToolFailure } from "../tool-failure.ts";
import { geometryOf } from "./capture.ts";
import type { Robot } from "./handler.ts";
import { degrees, metres, toBbox, toPoint } from "./units.ts";

export const MAX_CANDIDATES = 8;

export const boxesOf = (seen: readonly Seen[]): PixelBox[] => seen.map(({ box }) => box!);

export interface Thing {
  candidate: Candidate;
  distanceM?: number;
  /** Why it has no position, if it has none. */
  problem?: ToolFailure;
}

type Located = Pick<Thing, "distanceM" | "problem"> & Pick<Candidate, "position" | "bearing_deg">;

async function locate(frame: Frame, seen: readonly Seen[], call: Call, { peers }: Robot): Promise<Located[]> {
  const masks = seen.map(({ mask }) => mask ?? {});
  try {
    if (frame.missingGeometry) throw ToolFailure.from(frame.missingGeometry);
    const { objects } = await call.ask(peers.pose, (pose, options) =>
      pose.resolveObjects({ frame: geometryOf(frame), boxes: boxesOf(seen), masks }, options),
    );
    return objects.map(({ position, distanceM, failure }) => {
      if (failure) return { problem: ToolFailure.from(failure) };
      const bearing_deg = degrees(Math.atan2(position!.y, position!.x));
      return { position: toPoint(position!), bearing_deg, distanceM: metres(distanceM) };
    });
  } catch (problem) {
    // A box is worth having without its position.
    if (problem instanceof ToolFailure && !call.caller.signal.aborted) return seen.map(() => ({ problem }));
    throw problem;
  }
}

/** Gives things that have ids their numbers and, where depth allows, their positions. */
export async function measure(
  frame: Frame,
  seen: readonly Seen[],
  ids: readonly string[],
  call: Call,
  robot: Robot,
  firstNumber = 1,
): Promise<Thing[]> {
  if (seen.length === 0) return [];
  const located = await locate(frame, seen, call, robot);
  return seen.map(({ box, description }, index) => {
    const { position, bearing_deg, ...rest } = located[index]!;
    const named = { number: firstNumber + index, object_id: ids[index]!, bbox: toBbox(box!), description };
    return { candidate: { ...named, position, bearing_deg }, ...rest };
  });
}

/** Gives what vision saw new object ids, and measures it. */
export const identify = (
  frame: Frame,
  seen: readonly Seen[],
  call: Call,
  robot: Robot,
  firstNumber = 1,
): Promise<Thing[]> => measure(frame, seen, robot.keptFrames.keep(frame, seen), call, robot, firstNumber);

export const candidatesOf = (things: readonly Thing[]): Candidate[] => things.map(({ candidate }) => candidate);

/** What an agent should know before it trusts a success. */
export function caveats(uncheckedWords: readonly string[], otherCount: number): string[] {
  return [
    uncheckedWords.length > 0 ? `Nothing checked "${uncheckedWords.join(", ")}", so look at the picture.` : "",
    otherCount > 0 ? `The words also fit ${otherCount} more, in other_matches.` : "",
  ];
}
