import { isDeepStrictEqual } from "node:util";
import { FailureCode } from "@robot-control/contracts/common";
import type { PlanarPose } from "@robot-control/geometry";
import type { Goal } from "@robot-control/kinematics";
import { apart, type Leg, type Route } from "@robot-control/kinematics";
import type { FloorMap } from "../map/floor-map.ts";
import { Refusal } from "../refusal.ts";
import { CostField } from "./cost-field.ts";
import { endings } from "./manoeuvres.ts";
import { cheapest, searchPoses } from "./pose-search.ts";
import { roundedLines } from "./rounded-lines.ts";
import type { Way } from "./space.ts";
import { type Leeway, Space } from "./space.ts";

/** Routes come out a few percent longer for it, in a fraction of the time. */
const HASTE = 1.25;
/** So near, the field's nodes are too coarse to be of use. */
const NEAR_M = 0.4;

const LEEWAYS: Leeway[] = [{}, { isRoomy: true }, { backsBlind: true }, { isRoomy: true, backsBlind: true }];

const noRoute = (reason: string): Refusal => new Refusal(FailureCode.NO_ROUTE, reason);

function joined(legs: readonly Leg[]): Leg[] {
  const all: Leg[] = [];
  for (const leg of legs) {
    const last = all.at(-1);
    if (last && isDeepStrictEqual(last.course, leg.course))
      all[all.length - 1] = { ...last, amount: last.amount + leg.amount };
    else all.push(leg);
  }
  return all;
}

/** `cut off` if not even the narrow side gets there. */
function findWay(space: Space, goals: readonly Goal[]): Way | "cut off" | undefined {
  const { start, floor } = space;
  const spins = floor.settings.motion.drive !== "ackermann";
  const field = new CostField(space, goals, HASTE);
  const goal = goals.length === 1 ? goals[0] : field.descend(start)?.goal;
  if (spins && goal && apart(start, goal) < NEAR_M) {
    const direct = cheapest(space, start, endings(start, goal, floor.settings.motion), Infinity);
    if (direct) return { legs: direct.legs, goal };
  }
  if (field.costAt(start) === Infinity) return "cut off";
  const lines = spins ? roundedLines(space, field, start) : undefined;
  if (lines && space.costOf(start, lines.legs) < Infinity) return lines;
  return searchPoses(space, field, goals, lines?.legs);
}

/** The way to the cheapest of the goals. Unknown space is taken to be free, and is checked on the way. */
export function planRoute(floor: FloorMap, start: PlanarPose, goals: readonly Goal[]): { route: Route; goal: Goal } {
  const space = new Space(floor, start);
  const open = goals.filter((goal) => space.admit(goal));
  if (open.length === 0)
    throw noRoute(
      "The robot does not fit at that goal: an obstacle, a drop or a keep-out zone is there. Give one on open floor.",
    );
  for (const leeway of LEEWAYS.filter(({ backsBlind }) => floor.hasDepth || !backsBlind)) {
    const eased = new Space(floor, start, leeway);
    const way = findWay(
      eased,
      open.filter((goal) => eased.admit(goal)),
    );
    if (typeof way === "object") return { route: { start, legs: joined(way.legs) }, goal: way.goal };
    if (way === "cut off" && !leeway.isRoomy) break;
  }
  const steers = floor.hasDepth && floor.settings.motion.drive === "ackermann";
  const hint = steers ? " It backs only over floor that it has seen, so LookAround or another heading may help." : "";
  throw noRoute(
    space.gapAt(start) < space.passingM
      ? "The robot stands too near an obstacle or a keep-out zone to set off. Drive it clear with Move."
      : `No way that the robot fits leads there. GetMap shows what is in the way.${hint}`,
  );
}
