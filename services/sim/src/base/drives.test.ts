import { describe, expect, it } from "vitest";
import { lowBox, lowTable, stair, wallWithDoors } from "../furniture.ts";
import type { World } from "../world.ts";
import { type BaseOptions, SimulatedBase } from "./base.ts";
import { SimulatedLidar } from "./lidar.ts";

const ORIGIN = { x: 0, y: 0, yaw: 0 };
const EMPTY: World = { room: { minX: -3, maxX: 3, minY: -3, maxY: 3 }, solids: [] };

function after(timeS: number, velocity: object, options: BaseOptions = {}) {
  const base = new SimulatedBase({ gain: 1, veerRadPerM: 0, odometryNoise: 0, ...options });
  base.command({ ...ORIGIN, ...velocity });
  base.advanceTo(timeS);
  return base;
}

describe("an Ackermann base", () => {
  const curvatureAfter = (timeS: number, x: number, yaw: number, traits = {}) => {
    const { velocity } = after(timeS, { x, yaw }, { drive: "ackermann", ...traits });
    return velocity.yaw / velocity.x;
  };

  it("neither turns on the spot nor slides", () => {
    expect(after(2, { y: 0.2, yaw: 1 }, { drive: "ackermann" }).pose).toEqual(ORIGIN);
  });

  it("follows a wide arc either way, and no tighter one than its radius", () => {
    expect(curvatureAfter(2, 0.2, 0.2)).toBeCloseTo(1);
    expect(curvatureAfter(2, -0.2, 0.2)).toBeCloseTo(-1);
    expect(curvatureAfter(2, 0.2, 3)).toBeCloseTo(2);
    expect(curvatureAfter(2, 0.2, -3, { minTurnRadiusM: 0.8 })).toBeCloseTo(-1.25);
  });

  it("steers with a lag, and no faster than its rate", () => {
    expect(curvatureAfter(0.18, 0.2, 0.02)).toBeCloseTo(0.1 * (1 - 1 / Math.E), 3);
    expect(curvatureAfter(0.2, 0.2, 3)).toBeCloseTo(Math.tan(0.1 * 2) / 0.22);
  });
});

it("has odometry that is off by a scale", () => {
  const traits = { odometryDistanceScale: 1.02, odometryAngleScale: 0.97 };
  const [driven, turned] = [after(5, { x: 0.2 }, traits), after(5, { yaw: 1 }, traits)];
  expect(driven.odometry.x / driven.pose.x).toBeCloseTo(1.02, 6);
  expect(turned.odometry.yaw / turned.pose.yaw).toBeCloseTo(0.97, 6);
});

it("carries its body ahead of the base frame, in a drive and in a turn", () => {
  expect(after(20, { x: 0.2 }, { world: EMPTY, offsetM: 0.1 }).pose.x).toBeCloseTo(2.75);
  const turning = { world: EMPTY, start: { x: 2.75, y: 0, yaw: Math.PI } };
  expect([0, 0.1].map((offsetM) => after(4, { yaw: 1 }, { ...turning, offsetM }).hasTouched)).toEqual([false, true]);
});

const AHEAD = { ...ORIGIN, x: 1.5 };

it.each([
  ["a table top", { solids: lowTable(AHEAD, 1, 1) }, { hasTouched: true, hasFallen: false }],
  ["a low box", { solids: [lowBox(AHEAD, 1, 1)] }, { hasTouched: true, hasFallen: false }],
  ["a stair", { drops: [stair(AHEAD, 1, 1)] }, { hasTouched: false, hasFallen: true }],
])("comes to grief at %s, which the lidar does not see", (_, things, truth) => {
  const world = { ...EMPTY, ...things };
  expect(new SimulatedLidar({ noiseM: 0, dropout: 0 }).scan(world, ORIGIN).ranges[0]).toBeCloseTo(2.96);
  const base = after(9, { x: 0.2 }, { world });
  expect(base).toMatchObject({ ...truth, pose: { x: expect.closeTo(0.85) } });
  base.command({ ...ORIGIN, x: -0.2 });
  base.advanceTo(11);
  expect(base.pose.x > 0.8).toBe(truth.hasFallen);
});

it("passes a door only if it is wider than the body", () => {
  const touches = (widthM: number) => {
    const solids = wallWithDoors([1, -3], [1, 3], [{ atM: 3, widthM }]);
    return after(9, { x: 0.2 }, { world: { ...EMPTY, solids } }).hasTouched;
  };
  expect([0.23, 0.25].map(touches)).toEqual([true, false]);
});
