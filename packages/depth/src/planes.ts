import { centroid, dot, length, principalAxes, quantiles, scaled, thinned, type Vec3 } from "@robot-control/geometry";
import type { Cloud } from "./cloud.ts";
import { vecAt } from "./grid.ts";

/** The points p with normal · p = offset. The normal has length 1, and points to the side from which it is seen. */
export interface Plane {
  readonly normal: Vec3;
  readonly offset: number;
}

/** One of the large planes in view. */
export interface LargePlane extends Plane {
  /** How far this plane's own points stray from it, as a multiple of `noiseM`. */
  roughness: number;
  /** Its share of the cells that have depth. */
  share: number;
  /** Some of its cells. */
  cells: number[];
}

interface Sample {
  cell: number;
  point: Vec3;
  normal: Vec3;
  noiseM: number;
}

const SAMPLES = 2000;
const TRIES = 24;
const MOST_PLANES = 7;
const SMALLEST_SHARE = 0.015;

/** A depth camera's error, after smoothing. It grows with the square of the distance. */
export const noiseM = (depthM: number): number => 0.001 + 0.0015 * depthM * depthM;

export const heightAbove = (plane: Plane, point: Vec3): number => dot(plane.normal, point) - plane.offset;

/** As `heightAbove`, for loops over many cells. */
export const heightOfCell = ({ normal, offset }: Plane, { points }: Cloud, cell: number): number =>
  normal[0] * points[3 * cell]! + normal[1] * points[3 * cell + 1]! + normal[2] * points[3 * cell + 2]! - offset;

/** The least-squares plane through some points, with its normal on the side of `facing`. Undefined if they span none. */
export function fitPlane(points: readonly Vec3[], facing: Vec3): Plane | undefined {
  const centre = centroid(points);
  const least = principalAxes(points, centre)[2];
  if (points.length < 3 || !length(least)) return undefined;
  const normal = dot(least, facing) < 0 ? scaled(least, -1) : least;
  return { normal, offset: dot(normal, centre) };
}

/** The plane that holds most of these cells, of those that are wanted. No chance is involved. */
export function findPlane(
  cloud: Cloud,
  cells: readonly number[],
  isWanted?: (plane: Plane) => boolean,
): Plane | undefined {
  return largestPlane(samplesOf(cloud, cells), isWanted)?.plane;
}

/** The large planes in view, the largest first. */
export function findPlanes(cloud: Cloud): LargePlane[] {
  const usable: number[] = [];
  for (let cell = 0; cell < cloud.depthM.length; cell += 7) if (cloud.normals[3 * cell + 2]) usable.push(cell);
  let samples = samplesOf(cloud, usable);
  const total = samples.length;
  const fewest = Math.max(12, SMALLEST_SHARE * total);
  const planes: LargePlane[] = [];
  while (planes.length < MOST_PLANES && samples.length >= fewest) {
    const found = largestPlane(samples);
    if (!found || found.inliers.length < fewest) break;
    const { plane, inliers } = found;
    const stray = (sample: Sample): number => Math.abs(heightAbove(plane, sample.point)) / sample.noiseM;
    planes.push({
      ...plane,
      roughness: quantiles(inliers.map(stray), 0.68)[0],
      share: inliers.length / total,
      cells: inliers.map(({ cell }) => cell),
    });
    samples = samples.filter((sample) => stray(sample) > 4);
  }
  return planes;
}

const samplesOf = ({ points, normals, depthM }: Cloud, cells: readonly number[]): Sample[] =>
  thinned(cells, SAMPLES).map((cell) => ({
    cell,
    point: vecAt(points, cell),
    normal: vecAt(normals, cell),
    noiseM: noiseM(depthM[cell]!),
  }));

function largestPlane(
  samples: Sample[],
  isWanted: (plane: Plane) => boolean = () => true,
): { plane: Plane; inliers: Sample[] } | undefined {
  const fit = (some: Sample[]): Plane | undefined => {
    const points = some.map(({ point }) => point);
    const plane = some.length > 3 ? fitPlane(points, some[0]!.normal) : undefined;
    return plane && isWanted(plane) ? plane : undefined;
  };
  const few = thinned(samples, 200);
  let inliers: Sample[] = [];
  for (const { point, normal } of thinned(samples, TRIES)) {
    // One cell's normal is rough, so the plane is fitted again before it is judged.
    const tried = inliersOf(few, fit(inliersOf(few, { normal, offset: dot(normal, point) }, 5)), 2.5);
    if (tried.length > inliers.length) inliers = tried;
    if (inliers.length === few.length) break;
  }
  for (let round = 0; round < 3; round++) inliers = inliersOf(samples, fit(inliers), 2.5);
  const plane = fit(inliers);
  return plane && { plane, inliers };
}

const inliersOf = (samples: Sample[], plane: Plane | undefined, noises: number): Sample[] =>
  plane
    ? samples.filter(
        ({ point, normal, noiseM }) =>
          dot(normal, plane.normal) > 0.8 && Math.abs(heightAbove(plane, point)) < noises * noiseM,
      )
    : [];
