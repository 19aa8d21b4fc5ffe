import { number, target } from "../arguments.ts";
import type { ToolDefinition } from "../definition.ts";
import { approached, finding, longResultWith, trip } from "../results.ts";

export const Approach = {
  title: "Drive up to a thing",
  description:
    'Does all of "drive up to the red thing" or "go to the ball" in one call: a real robot finds the thing if need be, drives round obstacles, and stops in front of it, facing it. No other call is needed first. ' +
    "If the code is `unsure`, pick a numbered candidate in the picture, and call again with its object_id. " +
    "If the result is `running`, call WaitJob.",
  effect: "moves",
  needs: ["base", "camera"],
  moves: ["base"],
  input: target({
    standoff_m: number()
      .min(0, "must not be below zero")
      .max(3, "must be at most 3, as it is in metres")
      .default(0.2)
      .describe("The gap to leave between the robot's front and the thing, in metres."),
  }),
  output: longResultWith({ ...finding, ...trip, ...approached }),
} satisfies ToolDefinition;
