import type { Settings } from "@robot-control/config";
import type { PlanarPose } from "@robot-control/geometry";
import { apart, endOf, type Goal, lengthOf } from "@robot-control/kinematics";
import { ToolFailure } from "@robot-control/peers";
import type { Driver } from "./driver.ts";
import type { Fix } from "./ports.ts";

/** Nav2 calls 0.25 m arrival by default. It ends farther off when it has moved a goal that it finds blocked. */
const NEAR_M = 0.4;
/** The longest way that still counts as the last centimetres. A car needs some turning radii more, to shuffle. */
const [LAST_WAY_M, SHUFFLE_RADII] = [1, 8];

export interface Nav2Ports {
  isActive(): Promise<boolean>;
  fix(): Promise<Fix & { readonly localised: boolean }>;
  /** Throws once the trip's frame of reference has gone, or if that cannot be told soon. */
  checkFix(): Promise<unknown>;
  /** Resolves if Nav2 claims success, once it has let go of the base. The last report has no fraction. */
  navigate(goal: PlanarPose, onProgress: (doneM: number, fraction?: number) => void): Promise<void>;
  /** Ends the job, and so the step that it is making. */
  end(cause: ToolFailure): Promise<void>;
}

/** Has Nav2 drive as much of a trip as is its part. Gives the goals that are left for our own driving. */
export async function leadWithNav2(
  driver: Driver,
  nav2: Nav2Ports,
  goals: readonly Goal[],
  { navigation, motion }: Settings,
): Promise<readonly Goal[]> {
  if (navigation.driver === "builtin") return goals;
  if (!(await nav2.isActive())) {
    if (navigation.driver === "auto") return goals;
    throw new ToolFailure(
      "unavailable",
      "Nav2 is not active, and navigation.driver is nav2. Start Nav2, and check navigation.nav2_namespace.",
    );
  }
  const { pose, localised } = await nav2.fix();
  const { goal, yaw, isShort } = await choose(driver, pose, goals);
  if (isShort) return [goal];
  if (!localised) {
    throw new ToolFailure(
      "not_localised",
      "Nav2 drives this robot, and it is not localised on a map. Give the localiser its pose.",
    );
  }
  await follow(driver, nav2, { x: goal.x, y: goal.y, yaw });

  const offM = apart((await nav2.fix()).pose, goal);
  const plan = offM <= NEAR_M && (await driver.ports.plan([goal], false));
  const longestM = LAST_WAY_M + (motion.drive === "ackermann" ? SHUFFLE_RADII * motion.min_turn_radius_m : 0);
  if (plan && ("noRoute" in plan || lengthOf(plan.route) <= longestM)) return [goal];
  throw new ToolFailure(
    "no_route",
    `Nav2 ended ${offM.toFixed(2)} m from the goal, which it does when that is blocked. Give one on open floor.`,
  );
}

/** Nav2 takes one goal, and needs its heading. */
async function choose(
  { ports }: Driver,
  from: PlanarPose,
  goals: readonly Goal[],
): Promise<{ goal: Goal; yaw: number; isShort?: boolean }> {
  const only = goals.length === 1 ? goals[0] : undefined;
  if (only?.yaw !== undefined && apart(from, only) > NEAR_M) return { goal: only, yaw: only.yaw };
  const plan = await ports.plan(goals, false);
  if ("route" in plan) {
    const { goal, route } = plan;
    return { goal, yaw: goal.yaw ?? endOf(route).yaw, isShort: lengthOf(route) <= NEAR_M };
  }
  if (!only) throw new ToolFailure("no_route", plan.noRoute);
  // Whether there is a way is for Nav2 to say.
  return { goal: only, yaw: only.yaw ?? Math.atan2(only.y - from.y, only.x - from.x) };
}

/** Nav2 may drive on by odometry when the localiser has gone, so the fix is checked all the way. */
function follow(driver: Driver, nav2: Nav2Ports, goal: PlanarPose): Promise<void> {
  let [countedM, isChecking] = [0, false];
  let lost: ToolFailure | undefined;
  return nav2.navigate(goal, (doneM, fraction) => {
    driver.travelledM += doneM - countedM;
    // Our depth does not look for drops on Nav2's way.
    driver.unwatchedM += doneM - countedM;
    countedM = doneM;
    if (fraction === undefined) return;
    driver.ports.report(fraction, `Nav2 is driving, and has come ${doneM.toFixed(1)} m.`);
    // Only on a report: motion sends none once it has a cause of its own, which is then the truer one.
    if (lost) void nav2.end(lost);
    if (isChecking) return;
    isChecking = true;
    nav2.checkFix().then(
      () => (isChecking = false),
      (cause) => (lost = cause),
    );
  });
}
