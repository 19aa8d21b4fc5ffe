import type { MotionSettings, Velocity } from "../control/plan.ts";
import { along, into, type Point } from "../planar.ts";

/** A rectangle in the base's frame. */
export interface Footprint {
  readonly halfLengthM: number;
  readonly halfWidthM: number;
  /** How far its centre is ahead of the frame's origin. */
  readonly offsetM: number;
}

export const footprintOf = (settings: MotionSettings): Footprint => ({
  halfLengthM: settings.footprint_length_m / 2,
  halfWidthM: settings.footprint_width_m / 2,
  offsetM: settings.footprint_offset_m,
});

/** How far the base can go, in metres or radians, and what it would then come too near. */
export interface Hit {
  readonly free: number;
  readonly point: Point;
}

/** Zero for a point on the robot itself. */
export function distanceTo({ halfLengthM, halfWidthM, offsetM }: Footprint, x: number, y: number): number {
  const along = Math.max(Math.abs(x - offsetM) - halfLengthM, 0);
  const across = Math.max(Math.abs(y) - halfWidthM, 0);
  return Math.sqrt(along * along + across * across);
}

/** A point as seen from a driving footprint. */
export interface LanePoint {
  /** Beyond the leading edge. */
  readonly ahead: number;
  /** Beyond the nearer flank. Negative within the footprint's own lane. */
  readonly aside: number;
  readonly flank: 0 | 1;
  readonly isAlongside: boolean;
}

export function inLane(footprint: Footprint, axis: "x" | "y", way: number, [x, y]: Point): LanePoint {
  const { halfLengthM, halfWidthM, offsetM } = footprint;
  const [along, across] = axis === "x" ? [x - offsetM, y] : [y, x - offsetM];
  const [halfAlong, halfAcross] = axis === "x" ? [halfLengthM, halfWidthM] : [halfWidthM, halfLengthM];
  return {
    ahead: way * along - halfAlong,
    aside: Math.abs(across) - halfAcross,
    flank: across > 0 ? 1 : 0,
    isAlongside: Math.abs(along) <= halfAlong,
  };
}

/** Of a flat wall's points, the one that is named should be straight ahead, and not whichever noise brings nearest. */
const CENTRE_PREFERENCE = 0.2;

/** The drive that keeps `gapM` from all that is ahead in the lane, which is wider than the footprint by `marginsM`. */
export function sweepDrive(
  points: readonly Point[],
  toLane: (point: Point) => LanePoint,
  gapM: number,
  marginsM: readonly [number, number],
): Hit | undefined {
  let [free, lowestRank] = [Infinity, Infinity];
  let named: Point | undefined;
  for (const point of points) {
    const { ahead, aside, flank } = toLane(point);
    if (ahead <= 0 || aside > marginsM[flank]) continue;
    const travel = ahead - Math.sqrt(Math.max(gapM ** 2 - Math.max(aside, 0) ** 2, 0));
    const rank = travel + CENTRE_PREFERENCE * aside;
    free = Math.min(free, travel);
    if (rank < lowestRank) [lowestRank, named] = [rank, point];
  }
  return named && { free, point: named };
}

/** No part of the footprint moves farther than this between two looks. */
const STEP_M = 0.003;
/** A smaller loss of clearance is noise. */
const CLOSING_M = 0.003;

/**
 * How far the base can follow any course, up to `horizon`, and keep `gapM` all round.
 * A base that is already nearer may go on while its gap grows.
 */
export function sweepCourse(
  points: readonly Point[],
  footprint: Footprint,
  course: Velocity,
  gapM: number,
  horizon: number,
): Hit | undefined {
  const radiusM = Math.hypot(footprint.halfLengthM + Math.abs(footprint.offsetM), footprint.halfWidthM);
  const pace = Math.hypot(course.x, course.y);
  const end = Math.min(horizon, (2 * Math.PI) / Math.abs(course.yaw));
  const near = points.filter(([x, y]) => x * x + y * y <= (radiusM + gapM + pace * end) ** 2);
  let [kept, free] = [0, 0];
  for (let amount = 0; near.length > 0 && amount <= end; amount += STEP_M / (pace + Math.abs(course.yaw) * radiusM)) {
    const seen = into(along(course, amount));
    let [gap, point] = [Infinity, near[0]!];
    for (const other of near) {
      const [x, y] = seen(other);
      const distance = distanceTo(footprint, x, y);
      if (distance < gap) [gap, point] = [distance, other];
    }
    if (gap === 0 || gap < kept - CLOSING_M) return { free, point };
    if (gap >= kept) [kept, free] = [Math.min(gap, gapM), amount];
  }
  return undefined;
}
