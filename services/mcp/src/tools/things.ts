import type { Frame, PixelBox } from "@robot-control/contracts/common";
import type { Candidate as Seen } from "@robot-control/contracts/vision";
import type { Candidate } from "@robot-control/tools";
import type { Call } from "../call.ts";
import { ToolFailure } from "../tool-failure.ts";
import { geometryOf } from "./capture.ts";
import type { Robot } from "./handler.ts";
import { metres, toBbox, toPoint } from "./units.ts";

export const MAX_CANDIDATES = 8;

export const boxesOf = (seen: readonly Seen[]): PixelBox[] => seen.map(({ box }) => box!);

export interface Thing {
  candidate: Candidate;
  distanceM?: number;
  /** Why it has no position, if it has none. */
  problem?: ToolFailure;
}

type Located = Pick<Thing, "distanceM" | "problem"> & Pick<Candidate, "position">;

async function locate(frame: Frame, boxes: PixelBox[], call: Call, { peers }: Robot): Promise<Located[]> {
  try {
    if (frame.missingGeometry) throw ToolFailure.from(frame.missingGeometry);
    const { objects } = await call.ask(peers.pose, (pose, options) =>
      pose.resolveObjects({ frame: geometryOf(frame), boxes }, options),
    );
    return objects.map(({ position, distanceM, failure }) =>
      failure ? { problem: ToolFailure.from(failure) } : { position: toPoint(position!), distanceM: metres(distanceM) },
    );
  } catch (problem) {
    // A box is worth having without its position.
    if (problem instanceof ToolFailure && !call.caller.signal.aborted) return boxes.map(() => ({ problem }));
    throw problem;
  }
}

/** Gives what vision saw its numbers, its object ids and, where depth allows, its positions. */
export async function identify(
  frame: Frame,
  seen: readonly Seen[],
  call: Call,
  robot: Robot,
  firstNumber = 1,
): Promise<Thing[]> {
  if (seen.length === 0) return [];
  const boxes = boxesOf(seen);
  const ids = robot.keptFrames.keep(frame, boxes);
  const located = await locate(frame, boxes, call, robot);
  return seen.map(({ description }, index) => {
    const { position, ...rest } = located[index]!;
    const bbox = toBbox(boxes[index]!);
    return { candidate: { number: firstNumber + index, object_id: ids[index]!, bbox, description, position }, ...rest };
  });
}

export const candidatesOf = (things: readonly Thing[]): Candidate[] => things.map(({ candidate }) => candidate);

/** What an agent should know before it trusts a success. */
export function caveats(uncheckedWords: readonly string[], otherCount: number): string[] {
  return [
    uncheckedWords.length > 0 ? `Nothing checked "${uncheckedWords.join(", ")}", so look at the picture.` : "",
    otherCount > 0 ? `The words also fit ${otherCount} more, in other_matches.` : "",
  ];
}
