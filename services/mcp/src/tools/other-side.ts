import type { Vector3 } from "@robot-control/contracts/common";
import { goalsFacing, movedBy, seenFrom } from "@robot-control/kinematics";
import { answerOf, type Call, type PeerContext, ToolFailure } from "@robot-control/peers";
import type { Result } from "@robot-control/tools";
import { degrees, metres } from "./units.ts";

/** The point ends this far inside the arm's reach, which allows for a trip's own error. */
const INSIDE_M = 0.035;
/** The spot is worth having without this advice, so a base that is slow to answer is not waited for. */
const FIX_TIMEOUT_MS = 2500;

/** Where to drive so that the arm reaches a point, if a route leads to such a side. */
export async function otherSide(
  point: Vector3,
  call: Call,
  { peers, settings: { pose: arm } }: PeerContext,
): Promise<Result<"GetPlacePoint">["suggested_goto"]> {
  if (peers.motion.offReason || point.z < arm.reach_min_z_m || point.z > arm.reach_max_z_m) return undefined;
  try {
    const { fix } = answerOf(
      await call.ask(peers.world, (world, options) =>
        world.getFix({ forDriving: true }, { ...options, timeoutMs: FIX_TIMEOUT_MS }),
      ),
    );
    const from = fix!.pose!;
    const { x, y } = movedBy(from, { x: point.x, y: point.y, yaw: 0 });
    const goals = goalsFacing({ x, y, z: point.z }, from, () => arm.reach_max_x_m - INSIDE_M);
    const { goal } = answerOf(
      await call.ask(peers.world, (world, options) => world.planRoute({ reference: fix!.reference, goals }, options)),
    );
    const there = seenFrom(from, { ...goals[goal]!, yaw: goals[goal]!.yaw! });
    return { x: metres(there.x), y: metres(there.y), heading_deg: degrees(there.yaw) };
  } catch (error) {
    if (error instanceof ToolFailure && !call.caller.signal.aborted) return undefined;
    throw error;
  }
}
