import { describe, expect, it } from "vitest";
import { SimulatedBase } from "./base.ts";
import { SimulatedLidar } from "./lidar.ts";
import { gapBetween, rectangle } from "./outline.ts";

const IDEAL = { gain: 1, veerRadPerM: 0, odometryNoise: 0 };
const room = { minX: -1, maxX: 2, minY: -3, maxY: 4 };
const thing = { name: "thing", color: [0, 0, 0], bottomZ: 0 } as const;

function after(timeS: number, velocity: object, options = {}) {
  const base = new SimulatedBase({ ...IDEAL, ...options });
  base.command({ x: 0, y: 0, yaw: 0, ...velocity });
  base.advanceTo(timeS);
  return base;
}

describe("the base", () => {
  it("follows a command after its lag and its time constant, and keeps it for ever", () => {
    expect(after(0.1, { x: 0.05 }).pose.x).toBe(0);
    expect(after(0.16, { x: 0.05 }).velocity.x).toBeCloseTo(0.05 * (1 - 1 / Math.E), 4);
    expect(after(45, { x: 0.05 }).pose.x).toBeCloseTo(0.05 * (45 - 0.16), 3);
  });

  it("does not move within its dead band, on NaN, or sideways unless it is holonomic", () => {
    for (const velocity of [{ x: 0.019 }, { yaw: 0.09 }, { x: NaN }, { y: 0.2 }]) {
      expect(after(1, velocity).pose).toEqual({ x: 0, y: 0, yaw: 0 });
    }
    const start = { x: 0, y: 0, yaw: Math.PI / 2 };
    expect(after(1.16, { y: 0.05 }, { holonomic: true, start }).pose.x).toBeCloseTo(-0.05, 3);
  });

  it("has odometry that drifts from the truth, the same way for the same seed", () => {
    const [first, again, other] = [1, 1, 2].map((seed) => after(5, { x: 0.2 }, { odometryNoise: 0.01, seed }));
    expect(first.odometry).toEqual(again.odometry);
    expect(first.odometry).not.toEqual(other.odometry);
    expect(first.pose).toEqual(other.pose);
  });

  it("is stopped by a wall, in a drive and in a turn, and knows that it touched", () => {
    const world = { room, solids: [] };
    expect(after(5, { x: 0.2 }, { world }).hasTouched).toBe(false);
    expect(after(12, { x: 0.2 }, { world })).toMatchObject({ hasTouched: true, pose: { x: expect.closeTo(1.85, 2) } });
    expect(after(2, { yaw: 1 }, { world, start: { x: 1.82, y: 0, yaw: 0 } }).hasTouched).toBe(true);
  });
});

it("measures the gap between outlines", () => {
  const square = rectangle({ x: 0, y: 0, yaw: 0 }, 2, 2);
  expect(gapBetween(square, rectangle({ x: 3, y: 0, yaw: Math.PI / 4 }, 1, 1))).toBeCloseTo(2 - Math.SQRT1_2);
  expect(gapBetween(square, { corners: [[4, 5]], radius: 1 })).toBeCloseTo(4);
  expect(gapBetween(square, { corners: [[0, 0]], radius: 0.1 })).toBe(0);
  expect(gapBetween(square, rectangle({ x: 0, y: 0, yaw: 0 }, 9, 0.1))).toBe(0);
});

it("scans the ranges that were worked out by hand, from a lidar that faces backwards", () => {
  const solids = [
    { ...thing, shape: "cylinder", x: 0.04, y: 1, radius: 0.2, height: 1 },
    { ...thing, shape: "ball", x: 0.04, y: -1, radius: 0.25 },
    { ...thing, shape: "box", x: 1, y: 0, length: 0.2, width: 0.2, yaw: 0, height: 0.05 },
  ] as const;
  const scan = (traits = {}) => [
    ...new SimulatedLidar({ beams: 4, noiseM: 0, dropout: 0, ...traits }).scan({ room, solids }, { x: 0, y: 0, yaw: 0 })
      .ranges,
  ];
  // Ahead over the low box, left, behind, and right, where the ball's radius is 0.2 at the lidar's height.
  expect(scan()).toEqual([1.96, 0.8, 1.04, 0.8].map((range) => expect.closeTo(range, 4)));
  expect(scan({ minRangeM: 0.9, maxRangeM: 1.5 })).toEqual([Infinity, -Infinity, expect.closeTo(1.04), -Infinity]);
});
