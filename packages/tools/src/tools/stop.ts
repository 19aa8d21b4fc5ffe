import { z } from "zod";
import type { ToolDefinition } from "../definition.ts";
import { resultWith } from "../results.ts";

export const Stop = {
  title: "Stop",
  description:
    "Stops the robot at once, whoever moved it. It is always safe to call. Call it first whenever anybody says to stop.",
  effect: "stops",
  needs: [],
  // Not strict: no stray argument may keep a robot from stopping.
  input: z.object({}),
  output: resultWith({ was_moving: z.boolean().describe("True if a move was in progress.") }),
} satisfies ToolDefinition;
