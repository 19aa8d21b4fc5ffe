import { z } from "zod";
import type { ToolDefinition } from "../definition.ts";
import { place, resultWith } from "../results.ts";

export const GetMapMapping = {
  title: "List the places",
  description: "Lists the saved places that Navigation can be given, and whether each can be used now.",
  effect: "reads",
  needs: ["base"],
  isVendors: true,
  input: z.strictObject({}),
  output: resultWith({
    places: z.array(place).describe("Each with its name, symbol and pose, and its problem if it cannot be used now."),
  }),
} satisfies ToolDefinition;
