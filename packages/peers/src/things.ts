import type { Frame, PixelBox, Vector3 } from "@robot-control/contracts/common";
import type { Candidate as Seen } from "@robot-control/contracts/vision";
import type { Call } from "./call.ts";
import { geometryOf } from "./capture.ts";
import type { PeerContext } from "./context.ts";
import { ToolFailure } from "./tool-failure.ts";

export const MAX_CANDIDATES = 8;

/** A thing that vision found, with its id and its place. */
export interface Sighting {
  /** Empty while the world service is down. */
  objectId: string;
  box: PixelBox;
  description: string;
  /** In base_link as it stands at the reply. */
  position?: Vector3 | undefined;
  distanceM?: number | undefined;
  /** Why it has no position, if it has none. */
  problem?: ToolFailure | undefined;
}

/** A box is worth having without its position or its id. */
async function unlessFailing<T>(call: Call, work: () => Promise<T>): Promise<T | ToolFailure> {
  try {
    return await work();
  } catch (problem) {
    if (problem instanceof ToolFailure && !call.caller.signal.aborted) return problem;
    throw problem;
  }
}

/** Makes a frame the latest picture, and gives an id for each thing in it. */
export async function keep(frame: Frame, things: Seen[], call: Call, { peers }: PeerContext): Promise<string[]> {
  const kept = await unlessFailing(call, () =>
    call.ask(peers.world, (world, options) => world.keep({ frame, things }, options)),
  );
  return kept instanceof ToolFailure ? things.map(() => "") : kept.objectIds;
}

/** The thing that an id names. `argument` is the name that the caller gave the id under. */
export async function lookUp(
  request: { objectId: string; argument: string; willShow?: boolean },
  call: Call,
  { peers }: PeerContext,
): Promise<{ frame: Frame; thing: Seen }> {
  const { frame, thing, failure } = await call.ask(peers.world, (world, options) => world.getObject(request, options));
  if (failure) throw ToolFailure.from(failure);
  return { frame: frame!, thing: thing! };
}

async function locate(
  frame: Frame,
  seen: Seen[],
  call: Call,
  { peers }: PeerContext,
): Promise<Pick<Sighting, "position" | "distanceM" | "problem">[]> {
  if (seen.length === 0) return [];
  const request = {
    frame: geometryOf(frame),
    boxes: seen.map(({ box }) => box!),
    masks: seen.map(({ mask }) => mask ?? {}),
  };
  const located = frame.missingGeometry
    ? ToolFailure.from(frame.missingGeometry)
    : await unlessFailing(call, () => call.ask(peers.pose, (pose, options) => pose.resolveObjects(request, options)));
  if (located instanceof ToolFailure) return seen.map(() => ({ problem: located }));
  return located.objects.map(({ position, distanceM, failure }) =>
    failure ? { problem: ToolFailure.from(failure) } : { position, distanceM },
  );
}

/** Gives what vision saw its positions, where depth allows, and new object ids unless it has some. */
export async function identify(
  frame: Frame,
  seen: Seen[],
  call: Call,
  context: PeerContext,
  knownIds?: string[],
): Promise<Sighting[]> {
  const [located, ids] = await Promise.all([
    locate(frame, seen, call, context),
    knownIds ?? keep(frame, seen, call, context),
  ]);
  return seen.map(({ box, description }, index) => ({
    objectId: ids[index]!,
    box: box!,
    description,
    ...located[index],
  }));
}
