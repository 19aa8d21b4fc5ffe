import { z } from "zod";

export const log = z.strictObject({
  level: z.enum(["debug", "info", "warn", "error", "silent"]).default("info").describe("The least that is logged."),
});
