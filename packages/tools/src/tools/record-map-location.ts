import { z } from "zod";
import { text } from "../arguments.ts";
import type { ToolDefinition } from "../definition.ts";
import { place, resultWith } from "../results.ts";

export const RecordMapLocation = {
  title: "Remember this place",
  description:
    'Saves where the robot stands and faces now under a name, as in "remember this as the kitchen", so that Navigation can return there. ' +
    "It moves nothing, and replaces a place of the same name or symbol.",
  effect: "stores",
  needs: ["base"],
  isVendors: true,
  input: z.strictObject({
    name: text(64).describe('Such as "kitchen", in any language.'),
    symbol: text(16).optional().describe("A short second name. Left out, it gets a free letter."),
  }),
  output: resultWith({ place: place.describe("As it was saved.") }),
} satisfies ToolDefinition;
