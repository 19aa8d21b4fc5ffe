import type { Handler } from "../tools/handler.ts";
import { type Made, makeMove } from "../tools/single-move.ts";

const describe = ({ distance_m, angle_deg }: Made): string =>
  `Drove ${distance_m} m, and turned ${Math.abs(angle_deg)}°.`;

export const handle: Handler<"MoveWithSpeed"> = (
  { linear_x, linear_y, angular_z, duration, request_id },
  call,
  context,
) => {
  const velocity = { x: linear_x, y: linear_y, yaw: angular_z };
  return makeMove(
    { request: () => ({ velocity, durationS: duration, requestId: request_id }), describe },
    call,
    context,
  );
};
