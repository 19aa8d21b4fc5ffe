import { describe, expect, it } from "vitest";
import { SimulatedBase } from "../base/base.ts";
import { SimulatedLidar } from "../base/lidar.ts";
import { ahead } from "../base/outline.ts";
import { cast } from "../camera/cast.ts";
import { COARSE_LENS } from "../camera/render-depth.ts";
import { tallBox } from "../furniture.ts";
import type { World } from "../world.ts";
import { worldOfMap } from "./map-world.ts";
import { mapGrid, occupancyGridOf } from "./occupancy-grid.ts";
import { wallsIn, windowOf } from "./wall-window.ts";

const ORIGIN = { x: 5, y: -3, yaw: 0.7 };
const [COLUMNS, ROWS] = [800, 80];
/** In metres on the map: x, y, length and width. The first shuts off a small room. */
const BLOCKS = [
  [2, 0, 0.1, 4],
  [20, 1, 1, 2],
  [24, 0, 0.5, 1.5],
] as const;

const data = new Int8Array(COLUMNS * ROWS).map((_, cell) => {
  const [u, v] = [((cell % COLUMNS) + 0.5) / 20, (Math.floor(cell / COLUMNS) + 0.5) / 20];
  const block = BLOCKS.findIndex(([x, y, length, width]) => u > x && u < x + length && v > y && v < y + width);
  return [0, 100, -1, 70][block + 1]!;
});
const { world, start } = worldOfMap(mapGrid(ORIGIN, 0.05, COLUMNS, data), 0.3);

const SURROUNDS = [
  [-1, -1, 42, 1],
  [-1, 4, 42, 1],
  [-1, 0, 1, 4],
  [40, 0, 1, 4],
] as const;
const twin: World = {
  room: { minX: -99, maxX: 99, minY: -99, maxY: 99 },
  solids: [...BLOCKS, ...SURROUNDS].map(([x, y, length, width]) =>
    tallBox("wall", ahead(ORIGIN, x + length / 2, y + width / 2), length, width, 3),
  ),
};
const POSES = [ahead(ORIGIN, 18, 2.2), { ...ahead(ORIGIN, 25.5, 1), yaw: 3.9 }, { ...ahead(ORIGIN, 39, 3), yaw: 1.2 }];

describe.each(POSES)("a map's walls are the same as boxes, from %o", (pose) => {
  it("to the lidar", () => {
    const [got, want] = [world, twin].map((it) => [
      ...new SimulatedLidar({ noiseM: 0, dropout: 0 }).scan(it, pose).ranges,
    ]);
    expect(got).toEqual(want!.map((range) => expect.closeTo(range, 4)));
  });

  it("to the body", () => {
    const [got, want] = [world, twin].map((it) => new SimulatedBase({ world: it, start: pose }));
    expect(got!.clearanceM()).toBeCloseTo(want!.clearanceM(), 6);
    for (const base of [got!, want!]) {
      base.command({ x: 0.3, y: 0, yaw: 0 });
      base.advanceTo(10);
    }
    expect(got).toMatchObject({ hasTouched: true, pose: { x: expect.closeTo(want!.pose.x, 3) } });
  });

  it("to the camera, also through a window that was sent as JSON", () => {
    const walls = wallsIn(JSON.parse(JSON.stringify(windowOf(world.walls!, pose))));
    expect(walls.columns).toBeLessThan(COLUMNS);
    const [got, want] = [{ ...world, walls }, twin].map((it) => cast(it, COARSE_LENS, pose).depthM);
    expect(got!.filter((depthM, at) => Math.abs(depthM / want![at]! - 1) > 0.005).length).toBeLessThan(20);
  });
});

it("starts on the largest open floor", () => {
  expect(new SimulatedBase({ world, start }).clearanceM()).toBeGreaterThan(0.6);
  const freeM2 = occupancyGridOf(world, { from: start }).data.filter((cell) => cell === 0).length / 400;
  expect(freeM2 / (37.9 * 4 - 2.75)).toBeCloseTo(1, 1);
});

it("says so if there is no floor to start on", () => {
  expect(() => worldOfMap(mapGrid(ORIGIN, 0.05, 10, new Int8Array(100)), 0.3)).toThrow(/no free floor 0.60 m.*negate/);
});
