import { z } from "zod";

export const memory = z.strictObject({
  max_mb: z
    .int()
    .min(0)
    .default(32)
    .describe("The room for the views that `Recall` searches, in memory and again in `state.dir`. 0 keeps none."),
});
