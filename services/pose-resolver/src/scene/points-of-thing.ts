import {
  type Box,
  boxArea,
  hasPoint,
  heightAbove,
  isDistorted,
  type PointCloud,
  rotationMatrix,
  unproject,
} from "@robot-control/geometry";
import { gridRegions } from "../grid-regions.ts";
import { Outline } from "./outline.ts";
import type { Scene } from "./scene.ts";
import type { Surface } from "./surfaces.ts";

/** How far around the box to look, to see which parts go on beyond it, as a share of its size. */
const MARGIN = 0.25;
/** A small thing is read at every pixel, as its far edge is seen at a slant. A large one is thinned out to about this. */
const MAX_POINTS = 9000;
/** A smaller share of the box is stray readings, and the thing itself is flat or gave no depth. */
const MIN_FILL = 0.08;

export const contains = ({ x1, y1, x2, y2 }: Box, x: number, y: number): boolean =>
  x >= x1 && x < x2 && y >= y1 && y < y2;

function cloudIn(scene: Scene, window: Box): PointCloud {
  const { camera, depth, baseFromCamera } = scene;
  const values = scene.filledIn(window);
  const stride = Math.ceil(Math.sqrt(boxArea(window) / MAX_POINTS));
  const [width, height] = [Math.ceil((window.x2 - window.x1) / stride), Math.ceil((window.y2 - window.y1) / stride)];
  const matrix = rotationMatrix(baseFromCamera.rotation);
  const distorted = isDistorted(camera);
  const xyz = new Float32Array(3 * width * height);
  for (let row = window.y1, at = 0; row < window.y2; row += stride) {
    for (let column = window.x1; column < window.x2; column += stride) {
      const depthM =
        values[(row - window.y1) * (window.x2 - window.x1) + column - window.x1]! * depth.scaleM || Number.NaN;
      const ray = distorted ? unproject(camera, [column, row], 1) : undefined;
      const x = ray ? ray[0] : (column - camera.cx) / camera.fx;
      const y = ray ? ray[1] : (row - camera.cy) / camera.fy;
      for (let axis = 0; axis < 3; axis++) {
        xyz[at++] =
          (matrix[axis]! * x + matrix[3 + axis]! * y + matrix[6 + axis]!) * depthM + baseFromCamera.translation[axis]!;
      }
    }
  }
  return { width, height, stride, xyz };
}

/** 1 for each reading that lies on none of these surfaces. */
function offSurfaces(scene: Scene, cloud: PointCloud, surfaces: readonly Surface[]): Uint8Array {
  const { xyz } = cloud;
  const isOff = new Uint8Array(cloud.width * cloud.height);
  for (let index = 0; index < isOff.length; index++) {
    if (!hasPoint(cloud, index)) continue;
    const x = xyz[3 * index]!;
    const y = xyz[3 * index + 1]!;
    const z = xyz[3 * index + 2]!;
    const toleranceM = 1.3 * scene.flatnessAt(x, y, z);
    const isOn = ({ plane, outline }: Surface): boolean =>
      Math.abs(heightAbove(plane, x, y, z)) < toleranceM && outline.distanceTo(x, y) < 4 * toleranceM;
    isOff[index] = surfaces.some(isOn) ? 0 : 1;
  }
  return isOff;
}

/**
 * The readings of the connected part that fits a box best: a wall behind, or a thing in front, goes on beyond it.
 * @param others The surfaces that are no part of the thing.
 */
export function pointsOfThing(
  scene: Scene,
  box: Box,
  others: readonly Surface[],
): { xyz: Float32Array; points: number[] } | undefined {
  const [padX, padY] = [Math.ceil(MARGIN * (box.x2 - box.x1)), Math.ceil(MARGIN * (box.y2 - box.y1))];
  const window = {
    x1: Math.max(0, box.x1 - padX),
    y1: Math.max(0, box.y1 - padY),
    x2: Math.min(scene.camera.width, box.x2 + padX),
    y2: Math.min(scene.camera.height, box.y2 + padY),
  };
  const cloud = cloudIn(scene, window);
  const { width, stride, xyz } = cloud;
  // Neighbours on a face that is seen at 15° lie about four times their spacing apart.
  const stepPerMetre = 0.009 + (3 * stride) / scene.camera.fx;
  const areClose = (first: number, second: number): boolean => {
    const a = 3 * first;
    const b = 3 * second;
    const gapSquared = (xyz[a]! - xyz[b]!) ** 2 + (xyz[a + 1]! - xyz[b + 1]!) ** 2 + (xyz[a + 2]! - xyz[b + 2]!) ** 2;
    return gapSquared < (0.003 + stepPerMetre * scene.rangeTo(xyz[a]!, xyz[a + 1]!, xyz[a + 2]!)) ** 2;
  };
  const isInBox = (index: number): boolean =>
    contains(box, window.x1 + (index % width) * stride, window.y1 + Math.floor(index / width) * stride);

  const [best, ...rest] = gridRegions(width, offSurfaces(scene, cloud, others), areClose)
    .map((region) => {
      const points = region.filter(isInBox);
      const ownShare = points.length / region.length;
      return { points, ownShare, score: points.length * ownShare ** 3 };
    })
    .sort((a, b) => b.score - a.score);
  if (!best?.points.length) return undefined;
  // Holes and steps in depth cut a thing into pieces, which lie wholly in its box and close together.
  const outline = Outline.around(cloud, best.points);
  const maxGapM = 0.02 + outline.radiusM;
  const isClose = (index: number): boolean => outline.distanceTo(xyz[3 * index]!, xyz[3 * index + 1]!) < maxGapM;
  const pieces = rest.filter(({ points, ownShare }) => ownShare > 0.9 && points.length > 5 && points.every(isClose));
  const points = best.points.concat(...pieces.map((piece) => piece.points));
  return points.length * stride ** 2 >= MIN_FILL * boxArea(box) ? { xyz, points } : undefined;
}
