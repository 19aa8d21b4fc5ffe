import { vec3 } from "gl-matrix";
import type { PointCloud } from "./point-cloud.ts";
import { seededRandom } from "./random.ts";
import type { Vec3 } from "./transform.ts";

/** The points p with normal · p + offset = 0. The normal has length 1. */
export interface Plane {
  readonly normal: Vec3;
  readonly offset: number;
}

export interface PlaneSearch {
  /** How far from the plane a point may lie and still belong to it. */
  readonly toleranceM: number;
  /** The normal is turned to this side. */
  readonly up: Vec3;
  /** The most by which the normal may differ from `up`. */
  readonly maxTiltRad: number;
}

const TRIALS = 120;
const SCORED_POINTS = 600;

export function heightAbove({ normal, offset }: Plane, x: number, y: number, z: number): number {
  return normal[0] * x + normal[1] * y + normal[2] * z + offset;
}

export function pointsNear(
  plane: Plane,
  { xyz }: PointCloud,
  indices: readonly number[],
  toleranceM: number,
): number[] {
  return indices.filter(
    (i) => Math.abs(heightAbove(plane, xyz[3 * i]!, xyz[3 * i + 1]!, xyz[3 * i + 2]!)) <= toleranceM,
  );
}

function planeThrough(point: Vec3, direction: Vec3, up: Vec3): Plane | undefined {
  const length = Math.hypot(...direction) * (vec3.dot(direction, up) < 0 ? -1 : 1);
  if (!(Math.abs(length) > 0)) return undefined;
  const normal: Vec3 = [direction[0] / length, direction[1] / length, direction[2] / length];
  return { normal, offset: -vec3.dot(normal, point) };
}

/** The least-squares plane through some points of a cloud. Undefined if they lie on a line. */
export function fitPlane({ xyz }: PointCloud, indices: readonly number[], up: Vec3): Plane | undefined {
  let [sx, sy, sz, xx, xy, xz, yy, yz, zz] = [0, 0, 0, 0, 0, 0, 0, 0, 0];
  for (const index of indices) {
    const x = xyz[3 * index]!;
    const y = xyz[3 * index + 1]!;
    const z = xyz[3 * index + 2]!;
    sx += x;
    sy += y;
    sz += z;
    xx += x * x;
    xy += x * y;
    xz += x * z;
    yy += y * y;
    yz += y * z;
    zz += z * z;
  }
  const count = indices.length;
  if (count < 3) return undefined;
  xx -= (sx * sx) / count;
  xy -= (sx * sy) / count;
  xz -= (sx * sz) / count;
  yy -= (sy * sy) / count;
  yz -= (sy * sz) / count;
  zz -= (sz * sz) / count;
  // Each row of the covariance's adjugate points nearly along its least eigenvector. The longest is the most exact.
  const rows: Vec3[] = [
    [yy * zz - yz * yz, xz * yz - xy * zz, xy * yz - xz * yy],
    [xz * yz - xy * zz, xx * zz - xz * xz, xy * xz - yz * xx],
    [xy * yz - xz * yy, xy * xz - yz * xx, xx * yy - xy * xy],
  ];
  const longest = rows.reduce((best, row) => (vec3.length(row) > vec3.length(best) ? row : best));
  const [a, b, c] = rows.map((row) => vec3.dot(row, longest));
  return planeThrough([sx / count, sy / count, sz / count], [a!, b!, c!], up);
}

/** The plane that holds most of the given points (RANSAC, seeded), with those points. */
export function findPlane(
  cloud: PointCloud,
  indices: readonly number[],
  { toleranceM, up, maxTiltRad }: PlaneSearch,
): { plane: Plane; inliers: number[] } | undefined {
  if (indices.length < 3) return undefined;
  const random = seededRandom(1);
  const pick = (): number => indices[Math.floor(random() * indices.length)]!;
  const scored = indices.length > SCORED_POINTS ? Array.from({ length: SCORED_POINTS }, pick) : indices;
  const isLevel = (plane: Plane | undefined): plane is Plane =>
    plane !== undefined && vec3.dot(plane.normal, up) >= Math.cos(maxTiltRad);

  let best: Plane | undefined;
  let bestCount = 0;
  // It ends once a better plane would almost surely have been drawn by now.
  const isSettled = (trials: number): boolean => (1 - (bestCount / scored.length) ** 3) ** trials < 1e-9;
  for (let trial = 0; trial < TRIALS && !isSettled(trial); trial++) {
    const plane = fitPlane(cloud, [pick(), pick(), pick()], up);
    if (!isLevel(plane)) continue;
    const count = pointsNear(plane, cloud, scored, toleranceM).length;
    if (count > bestCount) [best, bestCount] = [plane, count];
  }
  if (!best) return undefined;
  for (const points of [scored, scored, indices]) {
    const refined = fitPlane(cloud, pointsNear(best, cloud, points, toleranceM), up);
    if (isLevel(refined)) best = refined;
  }
  return { plane: best, inliers: pointsNear(best, cloud, indices, toleranceM) };
}
