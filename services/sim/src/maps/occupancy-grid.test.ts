import { expect, it } from "vitest";
import { ahead } from "../base/outline.ts";
import { lowBox, lowTable, stair, tallBox, wallWithDoors } from "../furniture.ts";
import { occupancyGridOf } from "./occupancy-grid.ts";

const at = (x: number, y: number) => ({ x, y, yaw: 0 });

it.each([at(0, 0), { x: 3, y: -1, yaw: 0.6 }])("maps what a lidar sees, in the frame %o", (mapFromWorld) => {
  const solids = [
    ...wallWithDoors([1, -2], [1, 2], [{ atM: 2, widthM: 0.6 }]),
    ...lowTable(at(-1, 1), 0.8, 0.8),
    lowBox(at(0, 1), 0.3, 0.3),
    tallBox("cupboard", at(-1, -1), 0.6, 0.6),
  ];
  const world = { room: { minX: -2, maxX: 3, minY: -2, maxY: 2 }, solids, drops: [stair(at(2, 1), 1, 1)] };
  const { info, data } = occupancyGridOf(world, { mapFromWorld });
  function cellAt(worldX: number, worldY: number): number {
    const { x, y } = ahead(mapFromWorld, worldX, worldY);
    const { position } = info.origin;
    return data[Math.floor((y - position.y) / 0.05) * info.width + Math.floor((x - position.x) / 0.05)]!;
  }
  const mostNear = (x: number, y: number) =>
    Math.max(...[-0.03, 0, 0.03].flatMap((dx) => [-0.03, 0, 0.03].map((dy) => cellAt(x + dx, y + dy))));
  // The door, under the table, the low box, and the stair.
  expect([mostNear(1, 0.18), mostNear(-1, 1), mostNear(0, 1), mostNear(2, 1)]).toEqual([0, 0, 0, 0]);
  // An inner wall, an outer one, a table leg, and the cupboard's side.
  expect([mostNear(0.95, 1), mostNear(3, 0), mostNear(-0.64, 0.64), mostNear(-0.7, -1)]).toEqual([100, 100, 100, 100]);
  expect([cellAt(-1, -1), cellAt(3.15, 0)]).toEqual([-1, -1]);
});
