import { largestStepM } from "@robot-control/depth";
import { transformPoint, unproject, type Vec3 } from "@robot-control/geometry";
import type { Scene } from "./scene.ts";

/** For a larger thing, one pixel is a small share of its size. */
const MOST_CELLS = 2500;

/**
 * A small thing's readings along its outline in the picture, pixel by pixel.
 * Its top is seen at a slant, so the one row of pixels that a cell hides can be a centimetre of its far edge.
 */
export function edgePoints({ cloud, depth, baseFromCamera }: Scene, cells: readonly number[]): Vec3[] {
  if (cells.length > MOST_CELLS) return [];
  const { width, step, readM, cellM } = cloud;
  const points: Vec3[] = [];
  for (const cell of cells) {
    const isOwn = (depthM: number): boolean => Math.abs(depthM - readM[cell]!) < largestStepM(cellM, readM[cell]!);
    const above = cell - width;
    if (!readM[cell] || isOwn(readM[above]!)) continue;
    const [left, top] = [(above % width) * step, Math.floor(above / width) * step];
    for (let x = left; x < left + step; x++) {
      for (let y = top; y < top + 2 * step; y++) {
        const depthM = depth.values[y * depth.camera.width + x]! * depth.scaleM;
        if (!isOwn(depthM)) continue;
        points.push(transformPoint(baseFromCamera, unproject(depth.camera, [x, y], depthM)));
        break;
      }
    }
  }
  return points;
}
