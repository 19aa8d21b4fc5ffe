import type { Frame } from "@robot-control/contracts/common";
import type { Call } from "../call.ts";
import type { Drawing } from "../pictures/draw.ts";
import type { PictureKind } from "../pictures/picture-folder.ts";
import type { ShownPicture } from "../pictures/pictures.ts";
import { ToolFailure } from "../tool-failure.ts";
import type { Robot } from "./handler.ts";

/** A motion service that hangs delays a picture by no more than this. */
const ACTIVITY_TIMEOUT_MS = 300;

/** Motion knows of every client's moves. While it is down, those made through this facade are all that is known. */
async function stillForS(call: Call, { peers, activity }: Robot): Promise<number | undefined> {
  if (peers.motion.offReason) return undefined;
  return call
    .ask(peers.motion, (motion, options) => motion.getActivity({}, { ...options, timeoutMs: ACTIVITY_TIMEOUT_MS }))
    .then(
      (response) => response.stillForS ?? activity.stillForS,
      () => activity.stillForS,
    );
}

/** A frame from after the last move. */
export async function capture(call: Call, robot: Robot, colorOnly = false): Promise<{ frame: Frame; ageS: number }> {
  const notBeforeAgeS = await stillForS(call, robot);
  const { frame, ageS, failure } = await call.ask(robot.peers.camera, (camera, options) =>
    camera.capture({ notBeforeAgeS, colorOnly }, options),
  );
  if (failure) throw ToolFailure.from(failure);
  return { frame: frame!, ageS };
}

/** For the pose resolver, which has no use for the JPEG. */
export const geometryOf = (frame: Frame): Frame => ({ ...frame, jpeg: new Uint8Array() });

export type Painter = (drawing: Drawing) => Promise<ShownPicture>;

/** Gets the pixel thread ready now, while the services work, and draws on the frame once there is something to draw. */
export function painterFor(frame: Frame, kind: PictureKind, call: Call, { pictures }: Robot): Painter {
  pictures.pixels.prepare();
  return (drawing) => call.step("picture", async () => pictures.show(kind, await pictures.pixels.draw(frame, drawing)));
}
