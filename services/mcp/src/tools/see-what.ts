import { success } from "@robot-control/tools";
import { capture } from "./capture.ts";
import type { Handler } from "./handler.ts";

export const seeWhat: Handler<"SeeWhat"> = async (_, call, robot) => {
  const { frame, ageS } = await capture(call, robot, true);
  const picture = await call.step("picture", () => robot.pictures.show("image", frame.jpeg));
  const result = {
    ...success("This is what the robot's camera sees now."),
    image: picture.path,
    width: frame.width,
    height: frame.height,
    age_ms: Math.round(ageS * 1000),
  };
  return { result, picture, frame };
};
