import type { Logger } from "@robot-control/config";
import type { Closable } from "@robot-control/ros";
import type { BaseParts } from "./drive-base.ts";

const PERIOD_MS = 100;
/** The first may be sent before the base has found the publisher. */
const ZEROS = 10;

/** If the last service died in mid-move, and its watchdog with it, the base still rolls. This stops it once it is found. */
export function stopOrphanedMove({ state, output, heartbeat, supervisor, nav2 }: BaseParts, log: Logger): Closable {
  let sent = 0;
  const timer = setInterval(() => {
    if (supervisor.isBusy || !state.has("moving")) return clearInterval(timer);
    if (output.match() !== undefined || heartbeat.isAnotherMoving) return;
    output.halt();
    nav2.stop();
    if (++sent < ZEROS) return;
    log.warn("The last motion service ended in mid-move, so the base was told to stop.");
    state.tryToSet("moving", false);
    clearInterval(timer);
  }, PERIOD_MS).unref();
  return { close: () => clearInterval(timer) };
}
