import { z } from "zod";
import type { ToolDefinition } from "../definition.ts";
import { frameOfPoses, picturePath, place, pose, resultWith } from "../results.ts";

export const GetMap = {
  title: "Show the map",
  description:
    "Shows a picture from above, with a grid in metres: the robot, obstacles, saved places and remembered things. It moves nothing. " +
    "Use it to choose a point for GoTo, or to see why there is no route.",
  effect: "reads",
  needs: ["base"],
  input: z.strictObject({}),
  output: resultWith({
    image: picturePath,
    frame: frameOfPoses.describe("The frame of the picture's grid, and of all poses and positions here."),
    pose: pose.describe("The robot's."),
    metres_per_pixel: z.number().describe("The picture's scale."),
    places: z.array(place).describe("The picture shows their names, or else their symbols."),
    things: z
      .array(z.object({ number: z.number(), description: z.string(), x: z.number(), y: z.number(), age_s: z.number() }))
      .describe("What was seen, and not since seen to be gone."),
  }),
} satisfies ToolDefinition;
