import { fromPlanar, type PlanarPose } from "@robot-control/geometry";
import { type OccupancyGrid, toPose, toTime } from "@robot-control/ros";
import { DEFAULT_LIDAR } from "../base/lidar.ts";
import { DEFAULT_LOCALISER } from "../base/localiser.ts";
import { boundsOf } from "../base/obstacles.ts";
import { ahead, gapBetween, outlinesOf, type Point } from "../base/outline.ts";
import { inverted } from "../base/planar.ts";
import type { World } from "../world.ts";
import { flood } from "./flood.ts";
import { isWallAt } from "./walls.ts";

export type MapGrid = Omit<OccupancyGrid, "header">;

export const [FREE, OCCUPIED, UNKNOWN] = [0, 100, -1];

export const mapGrid = (origin: PlanarPose, resolution: number, width: number, data: Int8Array): MapGrid => ({
  info: {
    map_load_time: toTime(0),
    resolution,
    width,
    height: data.length / width,
    origin: toPose(fromPlanar(origin)),
  },
  data,
});

export interface MappingOptions {
  /** Where in the world the mapping began. What cannot be driven to from there is unknown. */
  readonly from?: { readonly x: number; readonly y: number };
  readonly mapFromWorld?: PlanarPose;
  readonly resolutionM?: number;
  /** Of the lidar's plane. */
  readonly heightM?: number;
}

const BORDER_CELLS = 4;

/** What a lidar would have mapped: free floor, the surfaces around it, and unknown behind those. */
export function occupancyGridOf(world: World, options: MappingOptions = {}): MapGrid {
  const { from = { x: 0, y: 0 }, resolutionM = 0.05, heightM = DEFAULT_LIDAR.heightM } = options;
  const { mapFromWorld = DEFAULT_LOCALISER.mapFromWorld } = options;
  const onMap = ([x, y]: Point): Point => {
    const place = ahead(mapFromWorld, x, y);
    return [place.x, place.y];
  };
  const { minX, maxX, minY, maxY } = world.room;
  const all = boundsOf({
    corners: [minX, maxX].flatMap((x) => [minY, maxY].map((y) => onMap([x, y]))),
    radius: BORDER_CELLS * resolutionM,
  });
  const columnOf = (x: number): number => Math.floor((x - all.minX) / resolutionM);
  const rowOf = (y: number): number => Math.floor((y - all.minY) / resolutionM);
  const centreOf = (column: number, row: number): Point => [
    all.minX + (column + 0.5) * resolutionM,
    all.minY + (row + 0.5) * resolutionM,
  ];
  const [columns, rows] = [columnOf(all.maxX) + 1, rowOf(all.maxY) + 1];

  const isOpen = new Uint8Array(columns * rows).fill(1);
  for (const { corners, radius } of outlinesOf(world, heightM, heightM)) {
    // Half a cell wider, so that the thinnest wall leaves no leak, and the thinnest leg still shows.
    const leastM = corners.length === 1 ? Math.SQRT1_2 * resolutionM : 0;
    const outline = { corners: corners.map(onMap), radius: Math.max(radius + 0.501 * resolutionM, leastM) };
    const box = boundsOf(outline);
    for (let row = Math.max(rowOf(box.minY), 0); row <= Math.min(rowOf(box.maxY), rows - 1); row++) {
      for (
        let column = Math.max(columnOf(box.minX), 0);
        column <= Math.min(columnOf(box.maxX), columns - 1);
        column++
      ) {
        if (gapBetween({ corners: [centreOf(column, row)], radius: 0 }, outline) === 0)
          isOpen[row * columns + column] = 0;
      }
    }
  }
  if (world.walls) {
    const [worldFromMap, quarter] = [inverted(mapFromWorld), resolutionM / 4];
    for (let cell = 0; cell < isOpen.length; cell++) {
      const { x, y } = ahead(worldFromMap, ...centreOf(cell % columns, Math.floor(cell / columns)));
      for (const dx of [-quarter, quarter]) {
        for (const dy of [-quarter, quarter]) if (isWallAt(world.walls, x + dx, y + dy)) isOpen[cell] = 0;
      }
    }
  }

  const [x, y] = onMap([from.x, from.y]);
  const data = new Int8Array(isOpen.length).fill(UNKNOWN);
  const free = flood(isOpen, columns, rowOf(y) * columns + columnOf(x), new Int32Array(data.length));
  for (const cell of free)
    for (const row of [-columns, 0, columns]) data.fill(OCCUPIED, cell + row - 1, cell + row + 2);
  for (const cell of free) data[cell] = FREE;
  return mapGrid({ x: all.minX, y: all.minY, yaw: 0 }, resolutionM, columns, data);
}
