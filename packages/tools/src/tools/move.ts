import { z } from "zod";
import { direction, number, radius, requestId, speed } from "../arguments.ts";
import type { ToolDefinition } from "../definition.ts";
import { moved } from "../results.ts";

export const Move = {
  title: "Drive or turn",
  description:
    "Makes one straight drive or one turn on the spot with a real robot, and returns when it stands still. " +
    "A drive needs `distance` in metres; a turn needs `angle` in degrees. Make one move at a time. " +
    "To reach a point, a place or a thing, use GoTo, Navigation or Approach instead: they go round obstacles. " +
    "If a move fails or is stopped, do not go on with your plan: read `reason` and `achieved` first.",
  effect: "moves",
  needs: ["base"],
  moves: ["base"],
  isAlwaysOffered: true,
  input: z.strictObject({
    direction: direction.describe(
      "`left` and `right` slide sideways, which only a holonomic base can. To turn, use `turn_left` or `turn_right`.",
    ),
    distance: number().default(0).describe("For a drive: metres, above zero. A turn ignores it."),
    angle: number().default(0).describe("For a turn: degrees, above zero. A drive ignores it."),
    speed_m_s: speed,
    radius_m: radius,
    request_id: requestId,
  }),
  output: moved,
} satisfies ToolDefinition;
