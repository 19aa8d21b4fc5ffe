import { rotationMatrix, type Transform } from "@robot-control/geometry";
import type { Point } from "@robot-control/kinematics";
import { distanceTo, type Footprint } from "@robot-control/kinematics";
import type { LaserScan } from "@robot-control/ros";

export type Ranges = Omit<LaserScan, "header">;

/** What one scan shows, in the base's frame. */
export interface ScanView {
  /** Its returns, less the robot's own body. */
  readonly points: readonly Point[];
  /** For each beam, its point, if it is among those. */
  readonly hits: readonly (Point | undefined)[];
  /** For each beam: a range, Infinity for nothing in range, or NaN for no reading. */
  readonly ranges: Float32Array;
  readonly origin: Point;
  readonly stepRad: number;
  /** The first beam's bearing, and the way in which the others follow it. */
  readonly firstRad: number;
  readonly sweep: number;
  /** Nearer to the origin than this, the lidar cannot measure. */
  readonly minRangeM: number;
  readonly maxRangeM: number;
  /** The beam that looks towards a point. Undefined outside the field of view. */
  beamTowards(point: Point): number | undefined;
}

/** Neighbouring ranges that differ by less than this are on one surface, and are averaged against noise. */
const SAME_SURFACE_M = 0.035;
const NEIGHBOURS = 2;
/** Averaging over a wider angle would round off corners. */
const MAX_SMOOTHING_RAD = 0.04;
/** The robot's own posts hide next to nothing. Behind a wider part of it, the lidar is blind. */
const WIDEST_POST_RAD = 0.2;
/** Where walls run out of range, as in a corridor, the gap between them is at most this wide, and its edges this far. */
const [WIDEST_DISTANCE_RAD, DISTANT_SHARE] = [0.8, 0.6];

/**
 * Reads ranges as REP 117 says: -Infinity is something too near to measure, +Infinity is nothing in range, and NaN or
 * a number outside the lidar's limits, such as zero, is no reading. Undefined if its angles make no sense.
 */
export function viewOf(scan: Ranges, baseFromLidar: Transform, body?: Footprint): ScanView | undefined {
  const { angle_min, angle_increment, range_min, range_max } = scan;
  if (!Number.isFinite(angle_min + angle_increment) || angle_increment === 0) return undefined;
  // The whole rotation is used, as an upside-down lidar sweeps the other way.
  const [xx, xy, , yx, yy] = rotationMatrix(baseFromLidar.rotation);
  const origin: Point = [baseFromLidar.translation[0], baseFromLidar.translation[1]];
  const stepRad = Math.abs(angle_increment);
  const ranges = smoothed(scan, Math.min(Math.floor(MAX_SMOOTHING_RAD / stepRad), NEIGHBOURS));

  const hits = Array.from(ranges, (range, beam): Point | undefined => {
    if (!Number.isFinite(range)) return undefined;
    const angle = angle_min + beam * angle_increment;
    const [x, y] = [range * Math.cos(angle), range * Math.sin(angle)];
    const point: Point = [origin[0] + xx * x + yx * y, origin[1] + xy * x + yy * y];
    return body && distanceTo(body, point[0], point[1]) === 0 ? undefined : point;
  });
  const isDistant = (beam: number): boolean => ranges.at(beam % ranges.length)! > DISTANT_SHARE * range_max;
  const isRound = (ranges.length + 1.5) * stepRad > 2 * Math.PI;
  for (const run of runsOf(ranges.length, isRound, (beam) => Number.isNaN(ranges[beam]))) {
    const isDistance =
      run.length * stepRad < WIDEST_DISTANCE_RAD && isDistant(run[0]! - 1) && isDistant(run.at(-1)! + 1);
    if (isDistance) for (const beam of run) ranges[beam] = Infinity;
  }
  for (const run of runsOf(ranges.length, isRound, (beam) => Number.isFinite(ranges[beam]) && !hits[beam])) {
    if (run.length * stepRad > WIDEST_POST_RAD) for (const beam of run) ranges[beam] = Number.NaN;
  }

  function beamTowards(point: Point): number | undefined {
    const [x, y] = [point[0] - origin[0], point[1] - origin[1]];
    const turns = (Math.atan2(yx * x + yy * y, xx * x + xy * y) - angle_min) / angle_increment + 0.5;
    const perTurn = (2 * Math.PI) / stepRad;
    const beam = Math.floor(turns - perTurn * Math.floor(turns / perTurn));
    return beam < ranges.length ? beam : isRound ? 0 : undefined;
  }
  // Some drivers give each scan's nearest return as its least range.
  const minRangeM = scan.ranges.some((range) => range > 0 && Math.abs(range - range_min) < 1e-5) ? 0 : range_min;
  return {
    points: hits.filter((hit) => hit !== undefined),
    hits,
    ranges,
    origin,
    stepRad,
    firstRad: Math.atan2(
      xy * Math.cos(angle_min) + yy * Math.sin(angle_min),
      xx * Math.cos(angle_min) + yx * Math.sin(angle_min),
    ),
    sweep: Math.sign(angle_increment * (xx * yy - xy * yx)),
    minRangeM,
    maxRangeM: range_max,
    beamTowards,
  };
}

function smoothed({ ranges, range_min, range_max }: Ranges, neighbours: number): Float32Array {
  const isReturn = (range: number): boolean =>
    range > 0 && range >= range_min && range <= range_max && range < Infinity;
  return Float32Array.from(ranges).map((range, beam) => {
    if (!isReturn(range)) return range === -Infinity ? range_min : range === Infinity ? range : Number.NaN;
    let [sum, count] = [0, 0];
    for (let other = beam - neighbours; other <= beam + neighbours; other++) {
      const neighbour = ranges[other] ?? Number.NaN;
      if (!isReturn(neighbour) || Math.abs(neighbour - range) >= SAME_SURFACE_M) continue;
      sum += neighbour;
      count++;
    }
    return sum / count;
  });
}

/** The runs of neighbouring beams that pass a test. On a lidar that sees all round, the last joins the first. */
export function runsOf(count: number, isRound: boolean, test: (beam: number) => boolean): number[][] {
  const runs: number[][] = [];
  for (let beam = 0; beam < count; beam++) {
    if (!test(beam)) continue;
    if (runs.at(-1)?.at(-1) === beam - 1) runs.at(-1)!.push(beam);
    else runs.push([beam]);
  }
  if (isRound && runs.length > 1 && runs[0]![0] === 0 && runs.at(-1)!.at(-1) === count - 1)
    runs[0]!.unshift(...runs.pop()!);
  return runs;
}
