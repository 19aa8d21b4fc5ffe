import { rotationMatrix, type Transform, wrapAngle } from "@robot-control/geometry";
import type { LaserScan } from "@robot-control/ros";

/** On the floor, in the base's frame. */
export type Point = readonly [x: number, y: number];

/** What one scan shows. */
export interface ScanView {
  readonly points: readonly Point[];
  readonly origin: Point;
  /** Nearer to the origin than this, the lidar cannot measure. */
  readonly minRangeM: number;
  /** Whether its beams cover a direction, given as a bearing in the base's frame. */
  covers(bearingRad: number): boolean;
}

/** Neighbouring ranges that differ by less than this are on one surface, and are averaged against noise. */
const SAME_SURFACE_M = 0.035;
const NEIGHBOURS = 2;
/** Averaging over a wider angle would round off corners. */
const MAX_SMOOTHING_RAD = 0.04;

/**
 * Reads ranges as REP 117 says: -Infinity is something too near to measure, +Infinity is nothing in range, and NaN or
 * a number outside the lidar's limits, such as zero, is no reading. Undefined if no beam has a reading.
 */
export function viewOf(scan: Omit<LaserScan, "header">, baseFromLidar: Transform): ScanView | undefined {
  const { ranges, angle_min, angle_increment, range_min, range_max } = scan;
  if (!Number.isFinite(angle_min + angle_increment) || angle_increment === 0) return undefined;
  // The whole rotation is used, as an upside-down lidar sweeps the other way.
  const [xx, xy, , yx, yy] = rotationMatrix(baseFromLidar.rotation);
  const origin: Point = [baseFromLidar.translation[0], baseFromLidar.translation[1]];
  const neighbours = Math.min(Math.floor(MAX_SMOOTHING_RAD / Math.abs(angle_increment)), NEIGHBOURS);
  const isReturn = (range: number): boolean =>
    range > 0 && range >= range_min && range <= range_max && range < Infinity;

  const smoothed = (beam: number, range: number): number => {
    let [sum, count] = [0, 0];
    for (let other = beam - neighbours; other <= beam + neighbours; other++) {
      const neighbour = ranges[other] ?? Number.NaN;
      if (!isReturn(neighbour) || Math.abs(neighbour - range) >= SAME_SURFACE_M) continue;
      sum += neighbour;
      count++;
    }
    return sum / count;
  };

  const points: Point[] = [];
  for (const [beam, reading] of ranges.entries()) {
    if (!isReturn(reading) && reading !== -Infinity) continue;
    const range = reading === -Infinity ? range_min : smoothed(beam, reading);
    const angle = angle_min + beam * angle_increment;
    const [x, y] = [range * Math.cos(angle), range * Math.sin(angle)];
    points.push([origin[0] + xx * x + yx * y, origin[1] + xy * x + yy * y]);
  }
  if (points.length === 0 && !ranges.includes(Infinity)) return undefined;

  const middle = angle_min + ((ranges.length - 1) * angle_increment) / 2;
  const covers = (bearingRad: number): boolean => {
    const [x, y] = [Math.cos(bearingRad), Math.sin(bearingRad)];
    const angle = Math.atan2(yx * x + yy * y, xx * x + xy * y);
    return Math.abs(wrapAngle(angle - middle)) <= ((ranges.length + 1) * Math.abs(angle_increment)) / 2;
  };
  return { points, origin, minRangeM: range_min, covers };
}
