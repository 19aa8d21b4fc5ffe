import { SettingsError } from "@robot-control/config";
import { bestFirst, type PlanarPose, toPlanar } from "@robot-control/geometry";
import { readTransform } from "@robot-control/ros";
import { boundsOf } from "../base/obstacles.ts";
import { ahead, rectangle } from "../base/outline.ts";
import type { WallGrid, World } from "../world.ts";
import { flood } from "./flood.ts";
import type { MapGrid } from "./occupancy-grid.ts";
import { rangeToWall } from "./walls.ts";

/** Of 100. Only a map in `scale` or `raw` mode has values between free and occupied. */
const WALL_FROM = 50;
/** Beyond what the robot needs, the start has the first of these that any place has. */
const ELBOW_ROOMS_M = [0.5, 0.25, 0.1, 0];

/** For each cell, how many cells a square can grow from it before it holds a wall. */
function openness({ columns, rows, cells }: WallGrid): Uint16Array {
  const sizes = new Uint16Array(cells.length);
  for (const way of [1, -1]) {
    for (let i = 1; i < rows - 1; i++) {
      for (let j = 1; j < columns - 1; j++) {
        const cell = way > 0 ? i * columns + j : cells.length - 1 - i * columns - j;
        if (cells[cell]) continue;
        const before = cell - way * columns;
        const size = 1 + Math.min(sizes[cell - way]!, sizes[before - 1]!, sizes[before]!, sizes[before + 1]!);
        if (way > 0 || size < sizes[cell]!) sizes[cell] = size;
      }
    }
  }
  return sizes;
}

/** Near the middle of the largest stretch of open floor, facing where it is most open. */
function startOn(walls: WallGrid, radiusM: number): PlanarPose {
  const { origin, resolutionM, columns } = walls;
  const sizes = openness(walls);
  const list = new Int32Array(sizes.length);
  for (const roomM of ELBOW_ROOMS_M.map((more) => radiusM + more)) {
    const isOpen = new Uint8Array(sizes.length);
    for (let cell = 0; cell < sizes.length; cell++) isOpen[cell] = Number((sizes[cell]! - 0.5) * resolutionM >= roomM);
    let largest = new Int32Array();
    for (let first = isOpen.indexOf(1); first >= 0; first = isOpen.indexOf(1, first)) {
      const stretch = flood(isOpen, columns, first, list);
      if (stretch.length > largest.length) largest = stretch.slice();
    }
    if (largest.length === 0) continue;
    const u = largest.reduce((total, cell) => total + (cell % columns), 0) / largest.length;
    const v = largest.reduce((total, cell) => total + Math.floor(cell / columns), 0) / largest.length;
    const offCentre = (cell: number): number => ((cell % columns) - u) ** 2 + (Math.floor(cell / columns) - v) ** 2;
    const cell = largest.reduce((best, other) => (offCentre(other) < offCentre(best) ? other : best));
    const { x, y } = ahead(
      origin,
      ((cell % columns) + 0.5) * resolutionM,
      (Math.floor(cell / columns) + 0.5) * resolutionM,
    );
    // None is along an axis, so that odometry's frame is always turned from the map's.
    const yaws = Array.from({ length: 8 }, (_, at) => ((at - 3.5) * Math.PI) / 4);
    return { x, y, yaw: bestFirst(yaws, (yaw) => Math.min(rangeToWall(walls, x, y, yaw, 10), 10))[0]! };
  }
  throw new SettingsError(
    `The map has no free floor ${(2 * radiusM).toFixed(2)} m across for the robot to start on. Check its resolution, negate and free_thresh.`,
  );
}

/** The world's frame is the map's. What is occupied or unknown is wall. The start is at least `radiusM` from any. */
export function worldOfMap({ info, data }: MapGrid, radiusM: number): { world: World; start: PlanarPose } {
  const { resolution: resolutionM, width: columns, height: rows } = info;
  const origin = toPlanar(readTransform(info.origin.position, info.origin.orientation)!);
  const cells = new Uint8Array(data.length);
  for (let at = 0; at < data.length; at++) cells[at] = Number(data[at]! < 0 || data[at]! >= WALL_FROM);
  const walls = { origin, resolutionM, columns, rows, cells };
  const [lengthM, widthM] = [columns * resolutionM, rows * resolutionM];
  const room = boundsOf(rectangle(ahead(origin, lengthM / 2, widthM / 2), lengthM, widthM));
  return { world: { room, solids: [], walls }, start: startOn(walls, radiusM) };
}
