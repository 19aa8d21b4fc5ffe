import { findPlane, heightAbove, type Plane, type PointCloud, pointAt, type Vec3 } from "@robot-control/geometry";
import { gridRegions } from "../grid-regions.ts";
import { Outline } from "./outline.ts";

/** Something level: a floor, a table, or the top of a box. */
export interface Surface {
  readonly plane: Plane;
  /** Of the smooth cloud. */
  readonly points: number[];
  readonly outline: Outline;
}

export const UP: Vec3 = [0, 0, 1];
/** Allows for an error in the camera's mount. On a steeper slope things slide or roll. */
export const MAX_TILT_RAD = (12 * Math.PI) / 180;
/** A smaller surface may be the top of a carton or a book. A larger one is furniture, or the floor. */
export const FURNITURE_AREA_M2 = 0.08;
/** base_link lies on the floor or a little above it. */
const MAX_FLOOR_Z = 0.03;
const MIN_POINTS = 8;
const MAX_SURFACES = 32;
const MIN_NORMAL_Z = Math.cos((35 * Math.PI) / 180);
const MAX_OCCLUDED_GAP_M = 0.3;

/** How far a level surface's readings stray from its plane, at a distance from the camera. */
export const flatnessM = (rangeM: number): number => 0.0045 + 0.0025 * rangeM * rangeM;

export const planeZ = ({ normal, offset }: Plane, x: number, y: number): number =>
  -(normal[0] * x + normal[1] * y + offset) / normal[2];

export const isFloor = ({ plane, outline }: Surface): boolean => planeZ(plane, outline.x, outline.y) < MAX_FLOOR_Z;

function levelPoints({ width, height, xyz }: PointCloud): Uint8Array {
  const isLevel = new Uint8Array(width * height);
  const rowStep = 3 * width;
  for (let row = 1; row < height - 1; row++) {
    for (let index = row * width + 1; index < (row + 1) * width - 1; index++) {
      const at = 3 * index;
      const ax = xyz[at + 3]! - xyz[at - 3]!;
      const ay = xyz[at + 4]! - xyz[at - 2]!;
      const az = xyz[at + 5]! - xyz[at - 1]!;
      const bx = xyz[at + rowStep]! - xyz[at - rowStep]!;
      const by = xyz[at + rowStep + 1]! - xyz[at - rowStep + 1]!;
      const bz = xyz[at + rowStep + 2]! - xyz[at - rowStep + 2]!;
      // Positive only for a face that is seen from above, and not for the underside of a shelf.
      const upward = ay * bx - ax * by;
      const length = Math.sqrt((ay * bz - az * by) ** 2 + (az * bx - ax * bz) ** 2 + upward ** 2);
      if (upward > MIN_NORMAL_Z * length && !Number.isNaN(xyz[at])) isLevel[index] = 1;
    }
  }
  return isLevel;
}

/** The level surfaces in view, the one with most points first. */
export function findSurfaces(cloud: PointCloud, cameraAt: Vec3): Surface[] {
  const { width, xyz } = cloud;
  const isSmallStep = (a: number, b: number): boolean => {
    const run = Math.abs(xyz[3 * a]! - xyz[3 * b]!) + Math.abs(xyz[3 * a + 1]! - xyz[3 * b + 1]!);
    return Math.abs(xyz[3 * a + 2]! - xyz[3 * b + 2]!) < 0.003 + 0.2 * Math.min(run, 0.05);
  };
  const queue = gridRegions(width, levelPoints(cloud), isSmallStep);
  const surfaces: Surface[] = [];
  for (let tried = 0; tried < MAX_SURFACES; tried++) {
    const region = queue.sort((a, b) => a.length - b.length).pop();
    if (!region || region.length < MIN_POINTS) break;
    const middle = pointAt(cloud, region[region.length >> 1]!);
    const toleranceM = flatnessM(Math.hypot(...middle.map((part, axis) => part - cameraAt[axis]!)));
    const heightOf = (plane: Plane, index: number): number =>
      Math.abs(heightAbove(plane, xyz[3 * index]!, xyz[3 * index + 1]!, xyz[3 * index + 2]!));

    // Things that stand on a table cut it into pieces in the picture.
    const whole = surfaces.find(
      ({ plane, outline }) =>
        outline.areaM2 >= FURNITURE_AREA_M2 / 2 &&
        outline.distanceTo(middle[0], middle[1]) < MAX_OCCLUDED_GAP_M &&
        region.filter((index) => heightOf(plane, index) < toleranceM).length > 0.7 * region.length,
    );
    if (whole) {
      const points = whole.points.concat(region);
      surfaces[surfaces.indexOf(whole)] = { plane: whole.plane, points, outline: Outline.around(cloud, points) };
      continue;
    }
    const found = findPlane(cloud, region, { toleranceM, up: UP, maxTiltRad: MAX_TILT_RAD });
    if (!found || found.inliers.length < MIN_POINTS) continue;
    surfaces.push({ plane: found.plane, points: found.inliers, outline: Outline.around(cloud, found.inliers) });
    // A low step, as onto a book, can join two surfaces into one region.
    if (found.inliers.length > region.length - MIN_POINTS) continue;
    const isLeft = new Uint8Array(xyz.length / 3);
    for (const index of region) if (heightOf(found.plane, index) > 2 * toleranceM) isLeft[index] = 1;
    // Split again, or the feet of several things would make one plane between them.
    queue.push(...gridRegions(width, isLeft, isSmallStep));
  }
  return surfaces;
}
