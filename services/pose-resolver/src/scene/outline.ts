import type { PointCloud } from "@robot-control/geometry";
import { extent } from "../statistics.ts";

const SIDES = 16;
const STEP_RAD = (2 * Math.PI) / SIDES;
const COS = Float64Array.from({ length: SIDES }, (_, side) => Math.cos(side * STEP_RAD));
const SIN = Float64Array.from({ length: SIDES }, (_, side) => Math.sin(side * STEP_RAD));
const MAX_SAMPLES = 600;

/** The convex outline of some points seen from above, as how far they reach in each of 16 directions. */
export class Outline {
  private constructor(private readonly reaches: Float64Array) {}

  /** @param strayShare The share of points that may lie beyond each side, as depth has stray readings at edges. */
  static around({ xyz }: Pick<PointCloud, "xyz">, indices: readonly number[], strayShare = 0): Outline {
    const along = new Float32Array(Math.min(indices.length, MAX_SAMPLES));
    const [xs, ys] = [new Float32Array(along.length), new Float32Array(along.length)];
    for (let sample = 0; sample < along.length; sample++) {
      const at = 3 * indices[Math.floor((sample * indices.length) / along.length)]!;
      xs[sample] = xyz[at]!;
      ys[sample] = xyz[at + 1]!;
    }
    const reaches = new Float64Array(SIDES);
    for (let side = 0; side < SIDES / 2; side++) {
      for (let sample = 0; sample < along.length; sample++)
        along[sample] = COS[side]! * xs[sample]! + SIN[side]! * ys[sample]!;
      const [least, most] = extent(along, strayShare);
      reaches[side] = most;
      reaches[side + SIDES / 2] = -least;
    }
    return new Outline(reaches);
  }

  get x(): number {
    return (this.reachToward(0) - this.reachToward(Math.PI)) / 2;
  }

  get y(): number {
    return (this.reachToward(Math.PI / 2) - this.reachToward(-Math.PI / 2)) / 2;
  }

  /** From its centre to its farthest side. */
  get radiusM(): number {
    return Math.max(...this.reaches.map((reach, side) => reach - COS[side]! * this.x - SIN[side]! * this.y));
  }

  get areaM2(): number {
    const at = (side: number): number => this.reaches[(side + SIDES) % SIDES]!;
    const sideLength = (side: number): number => (at(side - 1) + at(side + 1) - 2 * at(side) * COS[1]!) / SIN[1]!;
    return this.reaches.reduce((sum, reach, side) => sum + (reach * sideLength(side)) / 2, 0);
  }

  /** How far it reaches from the origin, in the nearest of the 16 directions. */
  reachToward(angleRad: number): number {
    return this.reaches[((Math.round(angleRad / STEP_RAD) % SIDES) + SIDES) % SIDES]!;
  }

  /** Negative inside. */
  distanceTo(x: number, y: number): number {
    let distance = Number.NEGATIVE_INFINITY;
    for (let side = 0; side < SIDES; side++) {
      distance = Math.max(distance, COS[side]! * x + SIN[side]! * y - this.reaches[side]!);
    }
    return distance;
  }
}
