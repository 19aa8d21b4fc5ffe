import { homedir } from "node:os";
import { join } from "node:path";
import { z } from "zod";
import { path } from "../fields.ts";

export const state = z.strictObject({
  dir: path()
    .default(join(homedir(), ".local/state/robot-control"))
    .describe("The folder for what must survive a restart, such as the e-stop latch."),
});
