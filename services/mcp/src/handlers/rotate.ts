import { failed } from "@robot-control/tools";
import type { Handler } from "../tools/handler.ts";
import { handle as move } from "./move.ts";

export const handle: Handler<"Rotate"> = async ({ angle, ...rest }, call, context) => {
  if (angle === 0) {
    const reason = "The argument angle is 0. Give degrees: positive to the left, negative to the right.";
    return { result: { ...failed("out_of_range", reason), achieved: { distance_m: 0, angle_deg: 0 } } };
  }
  const direction = angle > 0 ? "turn_left" : "turn_right";
  return move({ direction, angle: Math.abs(angle), distance: 0, ...rest }, call, context);
};
