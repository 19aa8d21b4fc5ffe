import type { PlanarPose } from "@robot-control/geometry";
import { isOnTheSpot, type Route, walkerOf } from "@robot-control/kinematics";
import type { FloorMap } from "../map/floor-map.ts";
import { Space } from "./space.ts";

export interface Review {
  /** How far along the stretch the sensors have cleared the way. */
  readonly clearM: number;
  /** Whether an obstacle now lies on it. */
  readonly isBlocked: boolean;
  /** Whether depth has shown the floor just ahead. */
  readonly isWatched: boolean;
  /** Whether it goes backward or sideways over floor that depth, where there is any, has not shown. */
  readonly isBlind: boolean;
}

const STEP_M = 0.025;
/** Farther on, the map's drift would call a good route blocked. */
const [HORIZON_M, CLEARED_HORIZON_M] = [2.5, 1.2];
/** What a lidar showed longer ago than this clears nothing, as somebody may have stepped there since. */
const CLEARED_FOR_S = 3;
/** A route that was planned near the limit stays good, although its obstacles' marks flicker. */
const SLACK_M = 0.005;
/** The base stops this far short of an obstacle, so that it has room for another way. */
const SHORT_M = 0.25;

/** Checks the rest of one stretch against the map as it is now. */
export function reviewStretch(floor: FloorMap, pose: PlanarPose, stretch: Route, fromM: number, nowS: number): Review {
  const space = new Space(floor, pose);
  const walk = walkerOf(stretch);
  const total = stretch.legs.reduce((sum, { amount }) => sum + amount, 0);
  const isSpin = isOnTheSpot(stretch.legs[0]!.course);
  const leastM = Math.min(space.passingM, space.gapAt(walk(fromM).pose) - 2 * SLACK_M) - SLACK_M;
  const end = isSpin ? total : Math.min(total, fromM + HORIZON_M);
  let [clearM, isWatched, isBlind] = [end === total ? total : fromM + CLEARED_HORIZON_M, floor.hasDepth, false];
  for (let at = fromM; at < end; ) {
    at = Math.min(at + (isSpin ? STEP_M / space.radiusM : STEP_M), end);
    const { pose: next, course } = walk(at);
    if (space.gapAt(next) < leastM)
      return { clearM: Math.min(clearM, Math.max(at - SHORT_M, fromM)), isBlocked: true, isWatched, isBlind };
    const isForward = course.x > 0.99;
    if (isSpin || (isForward && at > clearM)) continue;
    const edge = space.leadingEdge(next, course);
    isBlind ||= !isForward && floor.hasDepth && !edge.every(([x, y]) => floor.isFloorSeen(x, y));
    if (at - fromM <= 2 * STEP_M) isWatched &&= edge.every(([x, y]) => floor.isFloorSeen(x, y));
    const isCleared =
      at - fromM < CLEARED_HORIZON_M && edge.every(([x, y]) => floor.isClearedSince(x, y, nowS - CLEARED_FOR_S));
    if (!isCleared) clearM = Math.min(clearM, at - STEP_M);
  }
  return { clearM: Math.max(clearM, fromM), isBlocked: false, isWatched, isBlind };
}
