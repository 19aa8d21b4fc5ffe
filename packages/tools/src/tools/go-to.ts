import { z } from "zod";
import { number, requestId } from "../arguments.ts";
import type { ToolDefinition } from "../definition.ts";
import { longResultWith, trip } from "../results.ts";

export const GoTo = {
  title: "Go to a point",
  description:
    "Drives a real robot to a point given in metres, finding its own way round obstacles and through doors. " +
    "For a named place or the start use Navigation, and for a thing use Approach. " +
    "If the result is `running`, call WaitJob.",
  effect: "moves",
  needs: ["base"],
  moves: ["base"],
  input: z.strictObject({
    x: number().describe("Metres. In base_link, forward."),
    y: number().describe("Metres. In base_link, to the left."),
    heading_deg: number()
      .optional()
      .describe("The way to face at the end, in the same frame, positive to the left. Left out, any will do."),
    frame: z
      .enum(["base_link", "odom", "map"], { error: "must be base_link, odom or map" })
      .default("base_link")
      .describe(
        "base_link is from where the robot stands now. GetStatus gives poses in odom, and GetMap names its own frame.",
      ),
    request_id: requestId,
  }),
  output: longResultWith(trip),
} satisfies ToolDefinition;
