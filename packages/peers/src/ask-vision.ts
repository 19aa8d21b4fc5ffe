import type { Frame } from "@robot-control/contracts/common";
import type { VisionService } from "@robot-control/contracts/vision";
import type { CallOptions, Client } from "@robot-control/rpc";
import type { Call } from "./call.ts";
import type { PeerContext } from "./context.ts";

/**
 * A hosted model that hangs takes all the time that vision is given, so some is kept back for the position and the
 * picture. Pose-resolver may have to wait for odometry to be discovered anew, which takes up to 3.5 s.
 */
const KEPT_S = 5;
/** A short call keeps no more than this share of its time. */
const MAX_KEPT_SHARE = 0.25;

/** Depth is nine tenths of a frame, so it is left out while vision has no use for it. If that has changed, it asks again. */
export async function askVision<Seen extends { ignoresDepth: boolean }>(
  frame: Frame,
  call: Call,
  { peers: { vision }, settings }: PeerContext,
  ask: (client: Client<typeof VisionService>, frame: Frame, options: CallOptions) => Promise<Seen>,
): Promise<Seen> {
  const keptMs = 1000 * Math.min(KEPT_S, MAX_KEPT_SHARE * settings.mcp.call_timeout_s);
  const show = async (shown: Frame): Promise<Seen> => {
    const seen = await call.ask(vision, (client, options) => ask(client, shown, options), keptMs);
    vision.ignoresDepth = seen.ignoresDepth;
    return seen;
  };
  if (!vision.ignoresDepth || !frame.depth) return show(frame);
  const seen = await show({ ...frame, depth: undefined });
  return seen.ignoresDepth ? seen : show(frame);
}
