import { seededRandom } from "@robot-control/geometry";
import { expect, test } from "vitest";
import type { Solid } from "../world.ts";
import { cast, FLOOR, trueBox, WALL } from "./cast.ts";
import { senseDepth } from "./depth-sensor.ts";
import { shade } from "./shade.ts";

const room = { minX: -4, maxX: 4, minY: -3, maxY: 3 };
const level = { width: 101, height: 101, focalPx: 100, forwardM: 0, heightM: 0.5, pitchRad: 0 };
const origin = { x: 0, y: 0, yaw: 0 };
const placed = { name: "thing", color: [250, 0, 0], bottomZ: 0 } as const;
const cube: Solid = { ...placed, shape: "box", x: 2.1, y: 0.3, length: 0.2, width: 0.21, height: 0.81, yaw: 0 };
const pixel = (column: number, row: number) => row * 101 + column;

test("depths and boxes match values worked out by hand", () => {
  const hits = cast({ room, solids: [cube] }, level, origin);
  expect([hits.what[pixel(50, 50)], hits.depthM[pixel(50, 50)]]).toEqual([WALL, 4]);
  // 50 px down at a focal length of 100 drops 0.5 m in 1 m.
  expect([hits.what[pixel(50, 100)], hits.depthM[pixel(50, 100)]]).toEqual([FLOOR, 1]);
  expect(hits.depthM[pixel(35, 50)]).toBeCloseTo(2);
  // Its front, at 2 m, starts 20.25 px left and 15.5 px up. Its right side ends 0.195 / 2.2 to the left.
  expect(trueBox(hits, 0)).toMatchObject({ x1: 30, x2: 42, y1: 35 });
});

test("the view follows the base and the camera's pitch", () => {
  const lens = { ...level, forwardM: 0.5, pitchRad: Math.PI / 6 };
  const ball: Solid = { ...placed, shape: "ball", x: 1, y: 0.5 + 0.4 * Math.sqrt(3), radius: 0.1 };
  expect(cast({ room, solids: [] }, lens, origin).depthM[pixel(50, 50)]).toBeCloseTo(1);
  expect(cast({ room, solids: [ball] }, lens, { x: 1, y: 0, yaw: Math.PI / 2 }).depthM[pixel(50, 50)]).toBeCloseTo(0.7);
});

test("a pot is open at the top", () => {
  const pot: Solid = { ...placed, shape: "cylinder", x: 0, y: 0, radius: 0.1, height: 0.2, wall: 0.02 };
  const { depthM } = cast({ room, solids: [pot] }, { ...level, pitchRad: Math.PI / 2 }, origin);
  expect([depthM[pixel(50, 50)], depthM[pixel(80, 50)]]).toEqual([expect.closeTo(0.48), expect.closeTo(0.3)]);
});

test("the sensors show the thing's colour, and depth with noise and holes", () => {
  const hits = cast({ room, solids: [cube] }, level, origin);
  const [red, green] = shade(hits, seededRandom(1)).subarray(3 * pixel(35, 50));
  expect([red! > 150, green! < 10]).toEqual([true, true]);
  const floorRow = [...senseDepth(hits, seededRandom(1)).subarray(pixel(0, 100))];
  expect(new Set(floorRow).size).toBeGreaterThan(5);
  expect(floorRow.every((millimetres) => millimetres === 0 || Math.abs(millimetres - 1000) < 12)).toBe(true);
  expect(senseDepth(hits, seededRandom(1))).toContain(0);
});
