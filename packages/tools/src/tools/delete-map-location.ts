import { z } from "zod";
import { location } from "../arguments.ts";
import type { ToolDefinition } from "../definition.ts";
import { place, resultWith } from "../results.ts";

export const DeleteMapLocation = {
  title: "Forget a place",
  description: "Deletes one saved place.",
  effect: "stores",
  needs: ["base"],
  input: z.strictObject({ location }),
  output: resultWith({ place: place.describe("The one that was deleted.") }),
} satisfies ToolDefinition;
