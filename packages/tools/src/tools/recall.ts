import { z } from "zod";
import { MAX_QUERY_CHARACTERS, text } from "../arguments.ts";
import type { ToolDefinition } from "../definition.ts";
import { finding, resultWith } from "../results.ts";

export const Recall = {
  title: "Remember where a thing was",
  description:
    'Answers "where did you last see the ball?" from what the robot has looked at before, without moving. Gives that picture, its age, and the position from where the robot stands now. ' +
    "Any words will do, also for a thing that nobody asked about then. Approach takes its object_id.",
  effect: "reads",
  needs: ["base", "camera"],
  input: z.strictObject({ query: text(MAX_QUERY_CHARACTERS).describe('One thing, such as "ball".') }),
  output: resultWith({ ...finding, age_s: z.number().describe("Since it was last seen.") }),
} satisfies ToolDefinition;
