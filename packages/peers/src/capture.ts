import type { Frame } from "@robot-control/contracts/common";
import type { Call } from "./call.ts";
import type { PeerContext } from "./context.ts";
import { ToolFailure } from "./tool-failure.ts";

/** A motion service that hangs delays a picture by no more than this. */
const ACTIVITY_TIMEOUT_MS = 300;

/** Motion knows of every client's moves. While it is down, one may have ended just now. */
async function stillForS(call: Call, { peers }: PeerContext): Promise<number | undefined> {
  if (peers.motion.offReason) return undefined;
  return call
    .ask(peers.motion, (motion, options) => motion.getActivity({}, { ...options, timeoutMs: ACTIVITY_TIMEOUT_MS }))
    .then(
      (response) => response.stillForS,
      () => 0,
    );
}

/** A frame from after the last move. */
export async function capture(
  call: Call,
  context: PeerContext,
  colorOnly = false,
): Promise<{ frame: Frame; ageS: number }> {
  const notBeforeAgeS = await stillForS(call, context);
  const { frame, ageS, failure } = await call.ask(context.peers.camera, (camera, options) =>
    camera.capture({ notBeforeAgeS, colorOnly }, options),
  );
  if (failure) throw ToolFailure.from(failure);
  return { frame: frame!, ageS };
}

/** For the pose resolver, which has no use for the JPEG. */
export const geometryOf = (frame: Frame): Frame => ({ ...frame, jpeg: new Uint8Array() });
