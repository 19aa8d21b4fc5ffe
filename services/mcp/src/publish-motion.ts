import { forgetMotion, type Logger, recordMotion, type Settings } from "@robot-control/config";
import type { Peers } from "@robot-control/peers";

/** Keeps the record by which `estop` finds this robot's motion service when the facade does not answer. */
export function publishMotion(
  { motion }: Peers,
  port: number,
  { state, grpc }: Settings,
  log: Logger,
): { close(): void } {
  // `up` takes a free port for each run. The one in the settings stays this robot's.
  const outlivesFacade = (): boolean => motion.address === grpc.motion_address;
  // What ran on this port before was another robot, if this one has no base.
  forgetMotion(state.dir, port);
  motion.on("change", () => {
    if (!motion.address) return;
    try {
      recordMotion(state.dir, port, motion.address, outlivesFacade());
    } catch (err) {
      log.warn(
        { err },
        "If the facade hangs, `estop` may not find motion. Set state.dir to a folder that can be written.",
      );
    }
  });
  return {
    close() {
      if (!outlivesFacade()) forgetMotion(state.dir, port);
    },
  };
}
