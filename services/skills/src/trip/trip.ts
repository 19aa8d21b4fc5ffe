import type { Settings } from "@robot-control/config";
import { type PlanarPose, wrapAngle } from "@robot-control/geometry";
import type { Goal } from "@robot-control/kinematics";
import { apart, lengthOf, type Route, spinBy, stretchesOf } from "@robot-control/kinematics";
import { ToolFailure } from "@robot-control/peers";
import type { Driver, Ending } from "./driver.ts";

const DEGREE = Math.PI / 180;
/** What a trip aims for, and what it still calls arrival once it has corrected itself enough. */
const TOLERANCES = {
  exact: { aim: [0.012, 1.2 * DEGREE], accepted: [0.03, 3 * DEGREE] },
  ackermann: { aim: [0.06, 6 * DEGREE], accepted: [0.1, 10 * DEGREE] },
} as const;
const [CORRECTIONS, MOST_CORRECTIONS] = [2, 6];
/** How long somebody may stand in the only way. */
const [PATIENCE_S, RETRY_S] = [8, 1];
/** Plans that end this soon, this many times in a row, get nowhere. */
const [PROGRESS_M, MAX_FUTILE] = [0.1, 10];
/** A search for a way through unknown rooms is given up after this many times the first route, and then some. */
const [MAX_DETOUR, MAX_DETOUR_M] = [4, 30];
/** So near to where it was planned, a route was made with all that depth can show from there. */
const FRESH_M = 0.7;
/** Turning this far shows the lidar what it is blind to. */
const GLANCE_RAD = 1.2;

export function isWithin(pose: PlanarPose, goal: Goal, [metres, radians]: readonly [number, number]): boolean {
  return apart(pose, goal) <= metres && Math.abs(wrapAngle(pose.yaw - (goal.yaw ?? pose.yaw))) <= radians;
}

async function driveRoute(driver: Driver, route: Route): Promise<Ending> {
  const stretches = stretchesOf(route);
  const totalM = driver.travelledM + lengthOf(route);
  for (const [at, stretch] of stretches.entries()) {
    const beforeM = driver.travelledM;
    const onProgress = (doneM: number): void => {
      const leftM = Math.max(totalM - beforeM - doneM, 0);
      driver.ports.report(1 - leftM / totalM, `On the way, with ${leftM.toFixed(1)} m to go.`);
    };
    const ending = await driver.drive(stretch, {
      next: stretches[at + 1],
      isStale: apart(stretch.start, route.start) > FRESH_M,
      onProgress,
    });
    if (ending.kind !== "done") return ending;
  }
  return { kind: "done" };
}

/** Drives to the best of the goals, planning anew whenever the way turns out otherwise. Gives the one that it reached. */
export async function makeTrip(driver: Driver, goals: readonly Goal[], { drive }: Settings["motion"]): Promise<Goal> {
  const { ports } = driver;
  const { aim, accepted } = TOLERANCES[drive === "ackermann" ? drive : "exact"];
  let [corrections, futile, waitedS, hasDoubted, budgetM] = [0, 0, 0, false, Infinity];
  let [goal, candidates] = [goals.length === 1 ? goals[0] : undefined, goals];
  for (;;) {
    const { pose } = await ports.fix();
    const isAcceptable = goal !== undefined && isWithin(pose, goal, accepted);
    if (goal && (isWithin(pose, goal, aim) || (isAcceptable && corrections + futile > CORRECTIONS))) return goal;
    if (corrections > MOST_CORRECTIONS)
      throw new ToolFailure("stalled", "The base could not settle on its goal. Check its odometry and its localiser.");

    // What is far off was seen on an earlier trip, and a door may have opened since.
    const doubt: boolean = waitedS > 0 && !hasDoubted && driver.travelledM === 0;
    hasDoubted ||= doubt;
    const plan = await ports.plan(candidates, doubt);
    if ("noRoute" in plan) {
      if (isAcceptable) return goal!;
      if (waitedS >= PATIENCE_S) throw new ToolFailure("no_route", plan.noRoute);
      ports.report(0, "Waiting for the way to clear.");
      [waitedS, candidates] = [waitedS + RETRY_S, goals];
      // Unseen floor beside a drop blocks a way until the camera has been turned to it.
      const canLook = drive !== "ackermann" && driver.travelledM - driver.unwatchedM > PROGRESS_M;
      if (canLook && waitedS > PATIENCE_S / 2) await driver.drive({ start: pose, legs: spinBy(Math.PI / 2) });
      await ports.pause(RETRY_S);
      continue;
    }
    goal = plan.goal;
    budgetM = Math.min(budgetM, driver.travelledM + MAX_DETOUR * lengthOf(plan.route) + MAX_DETOUR_M);
    if (driver.travelledM > budgetM)
      throw new ToolFailure("no_route", `No way there was found in ${Math.round(driver.travelledM)} m of driving.`);

    const beforeM = driver.travelledM;
    const ending = await driveRoute(driver, plan.route);
    const madeM = driver.travelledM - beforeM;
    if (madeM > 5 * PROGRESS_M) waitedS = 0;
    candidates = ending.kind === "done" ? [goal] : goals;
    if (ending.kind === "done") {
      corrections++;
      continue;
    }
    futile = madeM > PROGRESS_M ? 0 : futile + 1;
    if (futile >= MAX_FUTILE) {
      if (ending.kind === "blocked")
        throw new ToolFailure("blocked", ending.reason ?? "Something keeps getting in the way.");
      throw new ToolFailure(
        "no_route",
        "The lidar gives no reading where the way leads. Check that nothing covers it.",
      );
    }
    if (futile > 0) await ports.pause(RETRY_S);
    if (ending.kind === "unseen" && futile > 1 && drive !== "ackermann") {
      await driver.drive({ start: (await ports.fix()).pose, legs: spinBy(futile % 2 ? GLANCE_RAD : -GLANCE_RAD) });
    }
  }
}
