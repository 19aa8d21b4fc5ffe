import { gaussian, type PlanarPose, type Random, seededRandom } from "@robot-control/geometry";
import type { LaserScan } from "@robot-control/ros";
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

  constructor(traits: Partial<LidarTraits> = {}, seed = 1) {
    this.traits = { ...DEFAULT_LIDAR, ...traits };
    this.#random = seededRandom(seed);
  }

  scan(world: World, base: PlanarPose): Omit<LaserScan, "header"> {
    const { mount, heightM, beams, minRangeM, maxRangeM, noiseM, dropout } = this.traits;
    const x = base.x + Math.cos(base.yaw) * mount.x - Math.sin(base.yaw) * mount.y;
    const y = base.y + Math.sin(base.yaw) * mount.x + Math.cos(base.yaw) * mount.y;
    const fromLidar = (point: Point): Point => [point[0] - x, point[1] - y];
    const outlines = outlinesOf(world, heightM, heightM).map((it) => ({ ...it, corners: it.corners.map(fromLidar) }));
    const discs = outlines.filter(({ corners }) => corners.length === 1);
    const edges = outlines.filter(({ corners }) => corners.length > 1).flatMap(edgesOf);
    const increment = (2 * Math.PI) / beams;
    const ranges = new Float32Array(beams).map((_, beam) => {
      if (this.#random() < dropout) return Number.NaN;
      const angle = base.yaw + mount.yaw - Math.PI + beam * increment;
      const ray: Point = [Math.cos(angle), Math.sin(angle)];
      let range = Number.POSITIVE_INFINITY;
      for (const edge of edges) range = Math.min(range, rangeToEdge(ray, edge[0], edge[1]));
      for (const disc of discs) range = Math.min(range, rangeToDisc(ray, disc.corners[0]!, disc.radius));
      range += noiseM * gaussian(this.#random);
      return range < minRangeM ? Number.NEGATIVE_INFINITY : range > maxRangeM ? Number.POSITIVE_INFINITY : range;
    });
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
