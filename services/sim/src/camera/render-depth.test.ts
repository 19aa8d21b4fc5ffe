import { seededRandom, unprojectAll, type Vec3 } from "@robot-control/geometry";
import { expect, it } from "vitest";
import { lowBox, stair } from "../furniture.ts";
import type { World } from "../world.ts";
import { renderDepth } from "./render-depth.ts";

const POSE = { x: 1, y: 2, yaw: Math.PI / 2 };

/** In the base's frame, by the product's camera model. */
function pointsOf(things: Partial<World>): Vec3[] {
  const world = { room: { minX: -20, maxX: 20, minY: -20, maxY: 20 }, solids: [], ...things };
  const { depth, baseFromCamera } = renderDepth(world, POSE, seededRandom(1));
  const xyz = unprojectAll(depth, baseFromCamera);
  const points = [...depth.values.keys()].filter((at) => depth.values[at]);
  return points.map((at): Vec3 => [xyz[3 * at]!, xyz[3 * at + 1]!, xyz[3 * at + 2]!]).filter(([x]) => x < 2.5);
}

it("shows a noisy floor, and a low box where it is", () => {
  const floor = pointsOf({}).map(([, , z]) => Math.abs(z));
  expect(floor.length).toBeGreaterThan(3500);
  expect(Math.max(...floor)).toBeGreaterThan(0.002);
  expect(Math.max(...floor)).toBeLessThan(0.015);
  const raised = pointsOf({ solids: [lowBox({ x: 0.8, y: 3, yaw: 0 }, 0.2, 0.2)] }).filter(([, , z]) => z > 0.02);
  expect(raised.length).toBeGreaterThan(50);
  expect(raised.filter(([x, y]) => Math.abs(x - 1) > 0.11 || Math.abs(y - 0.2) > 0.11)).toEqual([]);
});

it.each([1, -1])("shows no floor in a stair, but its steps and sides (going %i)", (way) => {
  const points = pointsOf({ drops: [stair({ x: 1, y: 3.2, yaw: (way * Math.PI) / 2 }, 1.08, 0.8)] });
  const inside = points.filter(([x, y]) => Math.abs(x - 1.2) < 0.5 && Math.abs(y) < 0.38);
  const sunken = points.filter(([, , z]) => z < -0.02);
  expect(sunken.length).toBeGreaterThan(500);
  expect(sunken.filter(([x, y]) => Math.abs(x - 1.2) > 0.57 || Math.abs(y) > 0.42)).toEqual([]);
  const treadAt = (x: number) => -0.18 * Math.ceil((0.54 + way * (x - 1.2)) / 0.27);
  const isOnStep = ([x, , z]: Vec3) => z < treadAt(x - way * 0.03) + 0.02 && z > treadAt(x + way * 0.03) - 0.02;
  expect(inside.filter((point) => !isOnStep(point))).toEqual([]);
  expect(inside.length).toBeGreaterThan(50);
});
