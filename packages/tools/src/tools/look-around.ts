import { z } from "zod";
import { requestId } from "../arguments.ts";
import type { ToolDefinition } from "../definition.ts";
import { longResultWith, survey } from "../results.ts";

export const LookAround = {
  title: "Look all round",
  description:
    'Answers "what is in this room?" or "what is around you?". A real robot turns once round where it stands, and you get one picture of all views with their bearings, and a list of the things with their positions. ' +
    "To look for one thing, use Find. " +
    "If the result is `running`, call WaitJob.",
  effect: "moves",
  needs: ["base", "camera"],
  moves: ["base"],
  input: z.strictObject({ request_id: requestId }),
  output: longResultWith(survey),
} satisfies ToolDefinition;
