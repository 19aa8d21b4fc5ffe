import { Direction } from "@robot-control/contracts/common";
import { ToolFailure } from "@robot-control/peers";
import type { Arguments } from "@robot-control/tools";
import type { Handler } from "../tools/handler.ts";
import { type Made, makeMove } from "../tools/single-move.ts";
import { radians, sentences } from "../tools/units.ts";

const isTurn = ({ direction }: Arguments<"Move">): boolean => direction.startsWith("turn_");

function checkAmount(args: Arguments<"Move">): void {
  const [name, amount, unit] = isTurn(args) ? ["angle", args.angle, "degrees"] : ["distance", args.distance, "metres"];
  if (amount > 0) return;
  const wantsTurn = (args.direction === "left" || args.direction === "right") && args.angle > 0;
  throw new ToolFailure(
    "out_of_range",
    sentences(
      amount === 0
        ? `The argument ${name} is missing: ${args.direction} needs it, in ${unit} above zero.`
        : `The argument ${name} is ${amount}, and must be above zero: the direction says which way.`,
      wantsTurn && `To turn, use turn_${args.direction}.`,
    ),
  );
}

export const handle: Handler<"Move"> = (args, call, context) => {
  const isArc = Boolean(args.radius_m) || context.settings.motion.drive === "ackermann";
  const describe = ({ distance_m, angle_deg }: Made): string =>
    isTurn(args)
      ? `Turned ${args.direction.slice(5)} ${angle_deg}°${isArc ? `, along an arc of ${distance_m} m` : ""}.`
      : `Drove ${args.direction} ${distance_m} m.`;
  function request() {
    checkAmount(args);
    const command = {
      direction: Direction[args.direction.toUpperCase() as keyof typeof Direction],
      ...(isTurn(args) ? { angleRad: radians(args.angle) } : { distanceM: args.distance }),
    };
    return { command, requestId: args.request_id, speedMS: args.speed_m_s, radiusM: args.radius_m };
  }
  return makeMove({ request, describe }, call, context);
};
