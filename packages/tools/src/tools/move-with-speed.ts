import { z } from "zod";
import { number, requestId } from "../arguments.ts";
import type { ToolDefinition } from "../definition.ts";
import { moved } from "../results.ts";

export const MoveWithSpeed = {
  title: "Drive at a speed",
  description:
    "Drives a real robot at given speeds for a given time, stops for obstacles, and returns when it stands still. " +
    "Prefer Move, which takes a distance or an angle. A speed past the limits in GetStatus is refused.",
  effect: "moves",
  needs: ["base"],
  moves: ["base"],
  isVendors: true,
  input: z.strictObject({
    linear_x: number().default(0).describe("Metres a second, positive forward."),
    linear_y: number().default(0).describe("Metres a second, positive to the left. Only for a holonomic base."),
    angular_z: number().default(0).describe("Radians a second, positive to the left."),
    duration: number().default(1).describe("Seconds."),
    request_id: requestId,
  }),
  output: moved,
} satisfies ToolDefinition;
