import { z } from "zod";

export const sim = z.strictObject({
  seed: z.int().default(1).describe("Seeds the simulator's noise."),
});
