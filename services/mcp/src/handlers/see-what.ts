import { capture, keep } from "@robot-control/peers";
import { success } from "@robot-control/tools";
import type { Handler } from "../tools/handler.ts";

export const handle: Handler<"SeeWhat"> = async (_, call, context) => {
  const { frame, ageS } = await capture(call, context, true);
  const [picture] = await Promise.all([
    call.step("picture", () => context.pictures.show("image", frame.jpeg)),
    keep(frame, [], call, context),
  ]);
  const result = {
    ...success("This is what the robot's camera sees now."),
    image: picture.path,
    width: frame.width,
    height: frame.height,
    age_ms: Math.round(ageS * 1000),
  };
  return { result, picture, frame };
};
