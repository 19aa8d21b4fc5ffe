import { z } from "zod";
import { location, requestId } from "../arguments.ts";
import type { ToolDefinition } from "../definition.ts";
import { longResultWith, trip } from "../results.ts";

export const Navigation = {
  title: "Go to a named place",
  description:
    'Drives a real robot to a saved place, such as "kitchen", finding its own way round obstacles. ' +
    'To go back to where it began, give the location "start", which is always known. No other call is needed first: an unknown name lists the places. ' +
    "If the result is `running`, call WaitJob.",
  effect: "moves",
  needs: ["base"],
  moves: ["base"],
  isVendors: true,
  input: z.strictObject({ location, request_id: requestId }),
  output: longResultWith(trip),
} satisfies ToolDefinition;
