import { success, type ToolName } from "@robot-control/tools";
import { getBbox, getTargetDist } from "./find-thing.ts";
import { getPlacePoint } from "./get-place-point.ts";
import { getStatus } from "./get-status.ts";
import type { Handler } from "./handler.ts";
import { move, rotate, stop } from "./move.ts";
import { seeWhat } from "./see-what.ts";

/** Speech goes on if the caller hangs up, as the vendor's speech plugin does not wait for the answer. */
const speak: Handler<"TTS"> = async ({ text }, call, { speaker }) => {
  await call.step("speech", () => speaker.say(text));
  return { result: success("The robot said it.") };
};

export const handlers: { [Name in ToolName]: Handler<Name> } = {
  SeeWhat: seeWhat,
  GetBbox: getBbox,
  GetPlacePoint: getPlacePoint,
  Move: move,
  Stop: stop,
  GetStatus: getStatus,
  Rotate: rotate,
  GetTargetDist: getTargetDist,
  TTS: speak,
};
