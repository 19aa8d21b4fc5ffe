import { success } from "@robot-control/tools";
import type { Handler } from "../tools/handler.ts";

const STOP_TIMEOUT_MS = 2000;

export const handle: Handler<"Stop"> = async (_, call, { peers, stops }) => {
  if (peers.motion.offReason) return { result: { ...success("There is no base to stop."), was_moving: false } };
  // Without the caller's signal: a client that sends Stop and hangs up still means it.
  const { wasMoving } = await stops.stop(() =>
    call.ask(peers.motion, (motion) => motion.stop({}, { timeoutMs: STOP_TIMEOUT_MS })),
  );
  const reason = wasMoving ? "Stopped the robot. Do not resume its move unless asked to." : "No move was in progress.";
  return { result: { ...success(reason), was_moving: wasMoving } };
};
