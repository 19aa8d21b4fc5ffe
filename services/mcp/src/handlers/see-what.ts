import { Call, capture, keep } from "@robot-control/peers";
import { success } from "@robot-control/tools";
import type { Handler } from "../tools/handler.ts";

const KEEP_TIMEOUT_MS = 5000;

export const handle: Handler<"SeeWhat"> = async (_, call, context) => {
  const { frame, ageS } = await capture(call, context, true);
  // It gives no id, so the reply need not wait for world, and must not cancel the call to it.
  keep(frame, [], new Call({ signal: new AbortController().signal }, KEEP_TIMEOUT_MS), context).catch(() => {});
  const picture = await call.step("picture", () => context.pictures.show("image", frame.jpeg));
  const result = {
    ...success("This is what the robot's camera sees now."),
    image: picture.path,
    width: frame.width,
    height: frame.height,
    age_ms: Math.round(ageS * 1000),
  };
  return { result, picture, frame };
};
