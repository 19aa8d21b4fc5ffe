import { type DepthMap, resizeCamera, type Transform, unprojectAll } from "@robot-control/geometry";
import { type Grid, gridFor } from "./grid.ts";

/** A smoothed point and a normal for each cell, in the optical frame unless it was built for another. */
export interface Cloud extends Grid {
  /** Along the optical axis. Zero where there is no reading, and the cell's point then means nothing. */
  depthM: Float32Array;
  /** As `depthM`, before smoothing rounded the edges of low and thin things. */
  readM: Float32Array;
  points: Float32Array;
  /** Toward the camera. All zero where a cell has too few neighbours. */
  normals: Float32Array;
  /** A cell's width at one metre. */
  cellM: number;
}

/** Farther than this, a small robot's depth camera cannot tell a thing from its surroundings. */
const FARTHEST_M = 5;

/** The largest difference in depth between neighbouring cells that one surface explains. */
export const largestStepM = (cellM: number, depthM: number): number => 0.003 + depthM * (3 * cellM + 0.003 * depthM);

export function buildCloud(
  depth: DepthMap,
  { targetFromCamera, farthestM = FARTHEST_M }: { targetFromCamera?: Transform; farthestM?: number } = {},
): Cloud {
  const grid = gridFor(depth.camera);
  const cellM = grid.step / depth.camera.fx;
  const readM = sample(depth, grid, cellM, farthestM);
  let depthM = readM;
  for (const stride of [1, grid.width, 1, grid.width]) depthM = smooth(depthM, stride, cellM);
  const covered = { ...depth.camera, width: grid.width * grid.step, height: grid.height * grid.step };
  const camera = resizeCamera(covered, grid.width, grid.height);
  const points = unprojectAll({ camera, values: depthM, scaleM: 1 }, targetFromCamera);
  return { ...grid, depthM, readM, points, cellM, normals: normalsOf(grid, depthM, points, cellM) };
}

/** Averages each cell's pixels, but never across an edge. The outermost cells stay empty, so none lacks a neighbour. */
function sample(
  { values, scaleM, camera: { width } }: DepthMap,
  grid: Grid,
  cellM: number,
  farthestM: number,
): Float32Array {
  const depthM = new Float32Array(grid.width * grid.height);
  const { step } = grid;
  for (let row = 1; row < grid.height - 1; row++) {
    for (let column = 1; column < grid.width - 1; column++) {
      let first = 0;
      let limit = 0;
      let total = 0;
      let count = 0;
      for (let y = row * step; y < (row + 1) * step; y++) {
        for (let x = column * step; x < (column + 1) * step; x++) {
          const z = values[y * width + x]! * scaleM;
          if (!z || z > farthestM) continue;
          if (!first) {
            first = z;
            limit = largestStepM(cellM, z);
          } else if (Math.abs(z - first) > limit) continue;
          total += z;
          count++;
        }
      }
      if (count) depthM[row * grid.width + column] = total / count;
    }
  }
  return depthM;
}

/** Uses both neighbours or neither, since one alone would bend a slope at its edge. Fills holes of one cell. */
function smooth(depthM: Float32Array, stride: number, cellM: number): Float32Array {
  const smoothed = depthM.slice();
  for (let cell = stride; cell < depthM.length - stride; cell++) {
    const before = depthM[cell - stride]!;
    const after = depthM[cell + stride]!;
    if (!before || !after) continue;
    const z = depthM[cell] || (before + after) / 2;
    const limit = largestStepM(cellM, z);
    if (Math.abs(before - z) < limit && Math.abs(after - z) < limit) smoothed[cell] = (before + z + after) / 3;
  }
  return smoothed;
}

function normalsOf({ width }: Grid, depthM: Float32Array, points: Float32Array, cellM: number): Float32Array {
  const normals = new Float32Array(points.length);
  /** Where in `points` the farthest cell lies, up to two away, that is still on the same surface. */
  const reach = (cell: number, stride: number, limit: number): number => {
    const next = depthM[cell + stride]!;
    if (!next || Math.abs(next - depthM[cell]!) > limit) return 3 * cell;
    return 3 * (Math.abs(depthM[cell + 2 * stride]! - next) < limit ? cell + 2 * stride : cell + stride);
  };
  for (let cell = width; cell < depthM.length - width; cell++) {
    if (!depthM[cell]) continue;
    const limit = largestStepM(cellM, depthM[cell]!);
    const left = reach(cell, -1, limit);
    const right = reach(cell, 1, limit);
    const up = reach(cell, -width, limit);
    const down = reach(cell, width, limit);
    if (left === right || up === down) continue;
    const ax = points[down]! - points[up]!;
    const ay = points[down + 1]! - points[up + 1]!;
    const az = points[down + 2]! - points[up + 2]!;
    const bx = points[right]! - points[left]!;
    const by = points[right + 1]! - points[left + 1]!;
    const bz = points[right + 2]! - points[left + 2]!;
    const x = ay * bz - az * by;
    const y = az * bx - ax * bz;
    const z = ax * by - ay * bx;
    const size = Math.sqrt(x * x + y * y + z * z);
    normals[3 * cell] = x / size;
    normals[3 * cell + 1] = y / size;
    normals[3 * cell + 2] = z / size;
  }
  return normals;
}
