import type { z } from "zod";

export interface ToolDefinition {
  title: string;
  /** Written for a model that has no other help. */
  description: string;
  /** What the tool does to the world, from which its annotations follow. */
  effect: "reads" | "moves" | "stops" | "speaks";
  input: z.ZodObject;
  output: z.ZodObject;
}
