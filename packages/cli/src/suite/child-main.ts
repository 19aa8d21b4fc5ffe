// The process in which `up` runs the motion service or the watchdog.
import { once } from "node:events";
import { createLogger } from "@robot-control/config";
import { EXIT_FAILED } from "../usage-error.ts";
import { startAlone } from "./alone.ts";
import type { ChildOrder, ChildReport } from "./child.ts";
import { runUntilStopped } from "./lifetime.ts";

const report = (message: ChildReport): Promise<unknown> => new Promise((sent) => process.send?.(message, sent));

const [{ name, settings }] = (await once(process, "message")) as [ChildOrder];
const log = createLogger(settings).child({ service: name });

await runUntilStopped(log, async (parts, stop) => {
  // The channel closes however the parent ends, SIGKILL included.
  process.on("disconnect", stop);
  if (!process.connected) return stop();
  await report({ address: await startAlone(name, { settings, log }, parts) });
}).catch(async ({ message }: Error) => {
  await report({ error: message });
  process.exit(EXIT_FAILED);
});
