import { gaussian, type PlanarPose, type Random, seededRandom } from "@robot-control/geometry";
import type { LaserScan } from "@robot-control/ros";
import { rangeToWall } from "../maps/walls.ts";
import type { World } from "../world.ts";
import { edgesOf, outlinesOf, type Point } from "./outline.ts";

export interface LidarTraits {
  /** Its place in base_link. */
  readonly mount: PlanarPose;
  /** Above the floor. */
  readonly heightM: number;
  readonly beams: number;
  readonly minRangeM: number;
  readonly maxRangeM: number;
  /** The standard deviation of a range. */
  readonly noiseM: number;
  /** The share of beams that give NaN. */
  readonly dropout: number;
}

/** It faces backwards, as on several real robots, so that code which ignores its transform fails. */
export const DEFAULT_LIDAR: LidarTraits = {
  mount: { x: 0.04, y: 0, yaw: Math.PI },
  heightM: 0.1,
  beams: 360,
  minRangeM: 0.05,
  maxRangeM: 8,
  noiseM: 0.008,
  dropout: 0.01,
};

/** A planar lidar whose ranges follow REP 117. */
export class SimulatedLidar {
  readonly traits: LidarTraits;
  readonly #random: Random;
  readonly #rays: Point[];
  readonly #truth: Float64Array;

  constructor(traits: Partial<LidarTraits> = {}, seed = 1) {
    this.traits = { ...DEFAULT_LIDAR, ...traits };
    this.#random = seededRandom(seed);
    const { beams } = this.traits;
    const angles = Array.from({ length: beams }, (_, beam) => (2 * Math.PI * beam) / beams);
    this.#rays = angles.map((angle) => [Math.cos(angle), Math.sin(angle)]);
    this.#truth = new Float64Array(beams);
  }

  scan(world: World, base: PlanarPose): Omit<LaserScan, "header"> {
    const { mount, heightM, beams, minRangeM, maxRangeM, noiseM, dropout } = this.traits;
    const x = base.x + Math.cos(base.yaw) * mount.x - Math.sin(base.yaw) * mount.y;
    const y = base.y + Math.sin(base.yaw) * mount.x + Math.cos(base.yaw) * mount.y;
    const increment = (2 * Math.PI) / beams;
    const firstAngle = base.yaw + mount.yaw - Math.PI;
    const [cos, sin] = [Math.cos(firstAngle), Math.sin(firstAngle)];
    // Into a frame whose x axis is the first beam.
    const seen = (point: Point): Point => [
      cos * (point[0] - x) + sin * (point[1] - y),
      cos * (point[1] - y) - sin * (point[0] - x),
    ];
    const truth = this.#truth.fill(Number.POSITIVE_INFINITY);
    /** Tries only the beams that point at a thing. */
    const sweep = (fromRad: number, spanRad: number, rangeAlong: (ray: Point) => number): void => {
      const last = Math.ceil(Math.max(fromRad, fromRad + spanRad) / increment);
      for (let at = Math.floor(Math.min(fromRad, fromRad + spanRad) / increment); at <= last; at++) {
        const beam = (at + 2 * beams) % beams;
        truth[beam] = Math.min(truth[beam]!, rangeAlong(this.#rays[beam]!));
      }
    };
    for (const outline of outlinesOf(world, heightM, heightM)) {
      const corners = outline.corners.map(seen);
      for (const [from, to] of edgesOf({ corners, radius: 0 })) {
        const bearing = Math.atan2(from[1], from[0]);
        if (corners.length === 1) {
          const half = Math.asin(Math.min(1, outline.radius / Math.hypot(from[0], from[1]) || 0));
          sweep(bearing - half, 2 * half, (ray) => rangeToDisc(ray, from, outline.radius));
        } else {
          const span = Math.atan2(from[0] * to[1] - from[1] * to[0], from[0] * to[0] + from[1] * to[1]);
          sweep(bearing, span, (ray) => rangeToEdge(ray, from, to));
        }
      }
    }
    const ranges = new Float32Array(beams).fill(Number.NaN);
    for (let beam = 0; beam < beams; beam++) {
      if (this.#random() < dropout) continue;
      const toWall = world.walls && rangeToWall(world.walls, x, y, firstAngle + beam * increment, maxRangeM);
      const range = Math.min(truth[beam]!, toWall ?? Number.POSITIVE_INFINITY) + noiseM * gaussian(this.#random);
      ranges[beam] =
        range < minRangeM ? Number.NEGATIVE_INFINITY : range > maxRangeM ? Number.POSITIVE_INFINITY : range;
    }
    return {
      angle_min: -Math.PI,
      angle_max: Math.PI - increment,
      angle_increment: increment,
      range_min: minRangeM,
      range_max: maxRangeM,
      ranges,
    };
  }
}

function rangeToEdge(ray: Point, from: Point, to: Point): number {
  const dx = to[0] - from[0];
  const dy = to[1] - from[1];
  const across = ray[0] * dy - ray[1] * dx;
  const range = (from[0] * dy - from[1] * dx) / across;
  const along = (from[0] * ray[1] - from[1] * ray[0]) / across;
  return range >= 0 && along >= 0 && along <= 1 ? range : Number.POSITIVE_INFINITY;
}

function rangeToDisc(ray: Point, centre: Point, radius: number): number {
  const along = centre[0] * ray[0] + centre[1] * ray[1];
  const halfChordSquared = radius ** 2 - (centre[0] * ray[1] - centre[1] * ray[0]) ** 2;
  if (along < 0 || halfChordSquared < 0) return Number.POSITIVE_INFINITY;
  return Math.max(along - Math.sqrt(halfChordSquared), 0);
}
