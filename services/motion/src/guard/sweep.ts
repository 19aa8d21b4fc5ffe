import type { Point } from "./scan-view.ts";

/** A rectangle in the base's frame. */
export interface Footprint {
  readonly halfLengthM: number;
  readonly halfWidthM: number;
  /** How far its centre is ahead of the frame's origin. */
  readonly offsetM: number;
}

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

const TURN_STEP_RAD = 0.015;
/** A smaller loss of clearance is noise. */
const CLOSING_M = 0.003;

/** The turn, of up to `horizonRad`, that keeps `gapM`. A base that is already nearer may turn while its gap grows. */
export function sweepTurn(
  points: readonly Point[],
  footprint: Footprint,
  way: number,
  gapM: number,
  horizonRad: number,
): Hit | undefined {
  const reachM = Math.hypot(footprint.halfLengthM + Math.abs(footprint.offsetM), footprint.halfWidthM) + gapM;
  const near = points.filter(([x, y]) => x * x + y * y <= reachM ** 2);
  let [kept, free] = [0, 0];
  for (let angle = 0; near.length > 0 && angle <= Math.min(horizonRad, 2 * Math.PI); angle += TURN_STEP_RAD) {
    const [cos, sin] = [Math.cos(way * angle), Math.sin(way * angle)];
    let [gap, point] = [Infinity, near[0]!];
    for (const other of near) {
      const distance = distanceTo(footprint, cos * other[0] + sin * other[1], cos * other[1] - sin * other[0]);
      if (distance < gap) [gap, point] = [distance, other];
    }
    if (gap === 0 || gap < kept - CLOSING_M) return { free, point };
    if (gap >= kept) [kept, free] = [Math.min(gap, gapM), angle];
  }
  return undefined;
}
