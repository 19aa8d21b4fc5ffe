import { FailureCode } from "@robot-control/contracts/common";
import { fitPlane, heightAbove } from "@robot-control/depth";
import { type DepthMap, type Pixel, unproject, type Vec3 } from "@robot-control/geometry";
import { Unanswerable } from "../unanswerable.ts";

export const MAX_SAMPLE_RADIUS_PX = 100;
const MIN_READINGS = 5;
/** The readings nearest to the pixel, which decide which surface it shows. */
const SEED_READINGS = 13;
const TOWARD_CAMERA: Vec3 = [0, 0, -1];

/** The readings in a circle as points of the optical frame, the nearest to its centre first. */
function readingsAround(
  { camera, values, scaleM }: DepthMap,
  [x, y]: Pixel,
  radiusPx: number,
): { points: Vec3[]; nearestPx: number } {
  const found: { offPx: number; point: Vec3 }[] = [];
  for (let row = Math.max(0, Math.ceil(y - radiusPx)); row <= y + radiusPx && row < camera.height; row++) {
    for (let column = Math.max(0, Math.ceil(x - radiusPx)); column <= x + radiusPx && column < camera.width; column++) {
      const [offPx, value] = [Math.hypot(column - x, row - y), values[row * camera.width + column]!];
      if (offPx <= radiusPx && value > 0)
        found.push({ offPx, point: unproject(camera, [column, row], value * scaleM) });
    }
  }
  found.sort((a, b) => a.offPx - b.offPx);
  return { points: found.map(({ point }) => point), nearestPx: found[0]?.offPx ?? 0 };
}

/** Fits depth to the direction of view, as that is where the noise is. Inverse depth is linear over a plane. */
function depthAlong(points: readonly Vec3[], [x, y]: Vec3): number | undefined {
  // Shrinking that axis turns the fit's perpendicular distances into plain least squares.
  const shrink = 1e-3;
  const inverted = points.map(([px, py, pz]): Vec3 => [px / pz - x, py / pz - y, shrink / pz]);
  const plane = fitPlane(inverted, TOWARD_CAMERA);
  return plane && (shrink * plane.normal[2]) / plane.offset;
}

/** The point of the optical frame that a pixel shows. Only readings on that pixel's own surface count. */
export function samplePixel(depth: DepthMap, pixel: Pixel, radiusPx: number): Vec3 {
  const { width, height } = depth.camera;
  const where = `pixel (${pixel[0]}, ${pixel[1]})`;
  if (!(pixel[0] >= 0 && pixel[1] >= 0 && pixel[0] < width && pixel[1] < height)) {
    throw new Unanswerable(FailureCode.OUT_OF_RANGE, `The ${where} is outside the ${width}×${height} picture.`);
  }
  if (!(radiusPx > 0 && radiusPx <= MAX_SAMPLE_RADIUS_PX)) {
    throw new Unanswerable(
      FailureCode.OUT_OF_RANGE,
      `The radius is ${radiusPx}, and must be 0 to ${MAX_SAMPLE_RADIUS_PX} pixels.`,
    );
  }
  const { points: all, nearestPx } = readingsAround(depth, pixel, Math.max(radiusPx, 1.5));
  const noDepth = (cause: string): Unanswerable =>
    new Unanswerable(
      FailureCode.NO_DEPTH,
      `There is no depth at ${where}, and ${cause}. Try another pixel, or move a little.`,
    );
  if (all.length < MIN_READINGS) throw noDepth(`hardly any within ${radiusPx} pixels`);

  const ray = unproject(depth.camera, pixel, 1);
  const nearestM = all[0]![2];
  const noiseM = 0.002 + 0.006 * nearestM ** 2;
  const isInHole = nearestPx > 1;
  let members = all.filter((point) => Math.abs(point[2] - nearestM) < 2 * noiseM + 0.01 * nearestM);
  members = members.slice(0, isInHole ? 4 * SEED_READINGS : SEED_READINGS);
  // The surface grows outward in steps, so that its plane is well known before it meets a crease.
  for (let count = 2 * members.length; members.length >= MIN_READINGS && count < 4 * all.length; count *= 2) {
    const plane = fitPlane(members, TOWARD_CAMERA);
    if (!plane) break;
    members = all.slice(0, count).filter((point) => Math.abs(heightAbove(plane, point)) <= noiseM);
  }
  if (isInHole && members.length < 0.8 * all.length) throw noDepth("its neighbours lie on more than one surface");
  const fittedM = members.length >= MIN_READINGS ? depthAlong(members, ray) : undefined;
  const depthM = fittedM !== undefined && (isInHole || Math.abs(fittedM - nearestM) < 2 * noiseM) ? fittedM : nearestM;
  return [ray[0] * depthM, ray[1] * depthM, depthM];
}
