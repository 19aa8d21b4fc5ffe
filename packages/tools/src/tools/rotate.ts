import { z } from "zod";
import { number, radius, requestId, speed } from "../arguments.ts";
import type { ToolDefinition } from "../definition.ts";
import { moved } from "../results.ts";

export const Rotate = {
  title: "Turn",
  description:
    "Turns a real robot on the spot, and returns when it stands still. It is Move's turn, with a signed angle. If it fails or is stopped, do not go on with your plan.",
  effect: "moves",
  needs: ["base"],
  moves: ["base"],
  isAlwaysOffered: true,
  input: z.strictObject({
    angle: number().describe("Degrees: positive to the left, negative to the right."),
    speed_m_s: speed,
    radius_m: radius,
    request_id: requestId,
  }),
  output: moved,
} satisfies ToolDefinition;
