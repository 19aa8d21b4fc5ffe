import { z } from "zod";

const seconds = (fallback: number): z.ZodDefault<z.ZodNumber> => z.number().positive().max(300).default(fallback);

export const jobs = z.strictObject({
  wait_s: seconds(45).describe("How long a long tool waits before it returns `running`."),
  lease_s: seconds(30).describe("A job that nobody has waited on for this long is stopped."),
});
