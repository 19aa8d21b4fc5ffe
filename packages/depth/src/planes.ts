import { centroid, dot, principalAxes, quantiles, scaled, thinned, type Vec3 } from "@robot-control/geometry";
import type { Cloud } from "./cloud.ts";
import { vecAt } from "./grid.ts";

/** The points p with normal · p = offset. The normal points to the camera's side. */
export interface Plane {
  normal: Vec3;
  offset: number;
  /** How far this plane's own points stray from it, as a multiple of `noiseM`. */
  roughness: number;
  /** Its share of the cells that have depth. */
  share: number;
  /** Some of its points. */
  points: Vec3[];
}

interface Sample {
  point: Vec3;
  normal: Vec3;
}

const SAMPLES = 2000;
const TRIES = 24;
const MOST_PLANES = 7;
const SMALLEST_SHARE = 0.015;

/** A depth camera's error, after smoothing. It grows with the square of the distance. */
export const noiseM = (depthM: number): number => 0.001 + 0.0015 * depthM * depthM;

export const heightAbove = (plane: Pick<Plane, "normal" | "offset">, point: Vec3): number =>
  dot(plane.normal, point) - plane.offset;

/** The large planes in view, the largest first. No chance is involved, so one frame always gives one answer. */
export function findPlanes(cloud: Cloud): Plane[] {
  const usable: number[] = [];
  for (let cell = 0; cell < cloud.depthM.length; cell += 7) if (cloud.normals[3 * cell + 2]) usable.push(cell);
  let samples = thinned(usable, SAMPLES).map((cell) => ({
    point: vecAt(cloud.points, cell),
    normal: vecAt(cloud.normals, cell),
  }));
  const total = samples.length;
  const fewest = Math.max(12, SMALLEST_SHARE * total);
  const planes: Plane[] = [];
  while (planes.length < MOST_PLANES && samples.length >= fewest) {
    const inliers = largestPlane(samples);
    if (inliers.length < fewest) break;
    const plane = fit(inliers);
    const strays = inliers.map(({ point }) => Math.abs(heightAbove(plane, point)) / noiseM(point[2]));
    planes.push({
      ...plane,
      roughness: quantiles(strays, 0.68)[0],
      share: inliers.length / total,
      points: inliers.map(({ point }) => point),
    });
    samples = samples.filter(({ point }) => Math.abs(heightAbove(plane, point)) > 4 * noiseM(point[2]));
  }
  return planes;
}

function largestPlane(samples: Sample[]): Sample[] {
  const few = thinned(samples, 200);
  let best: Sample[] = [];
  for (const { point, normal } of thinned(samples, TRIES)) {
    // One cell's normal is rough, so the plane is fitted again before it is judged.
    const near = inliersOf(few, { normal, offset: dot(normal, point) }, 5);
    const inliers = near.length < 4 ? [] : inliersOf(few, fit(near), 2.5);
    if (inliers.length > best.length) best = inliers;
  }
  for (let round = 0; round < 3 && best.length > 3; round++) best = inliersOf(samples, fit(best), 2.5);
  return best;
}

const inliersOf = (samples: Sample[], plane: Pick<Plane, "normal" | "offset">, noises: number): Sample[] =>
  samples.filter(
    ({ point, normal }) =>
      dot(normal, plane.normal) > 0.8 && Math.abs(heightAbove(plane, point)) < noises * noiseM(point[2]),
  );

function fit(samples: Sample[]): Pick<Plane, "normal" | "offset"> {
  const points = samples.map(({ point }) => point);
  const centre = centroid(points);
  const least = principalAxes(points, centre)[2];
  const normal = dot(least, centre) > 0 ? scaled(least, -1) : least;
  return { normal, offset: dot(normal, centre) };
}
