import { settingsWith } from "@robot-control/config";
import { Direction, FailureCode } from "@robot-control/contracts/common";
import { SimulatedBase, SimulatedLidar } from "@robot-control/sim";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { planMove } from "../control/plan.ts";
import { drive, simulateMove, turn } from "../testing/simulated-move.ts";
import { Guard } from "./guard.ts";

function guardFor(command, points, overrides = {}, view = {}) {
  const { motion } = settingsWith({ motion: { drive: "holonomic", ...overrides } });
  const guard = new Guard(planMove(command, motion), motion);
  guard.observe({ points, origin: [0, 0], minRangeM: 0.05, covers: () => true, ...view }, 0);
  return guard;
}
const stopFor = (...args: Parameters<typeof guardFor>) => guardFor(...args).stoppingPoint(1);

describe("the stopping point", () => {
  it("keeps the gap from the leading edge, whichever that is", () => {
    expect(stopFor(drive(1), [[0.6, 0.1]])).toBeCloseTo(0.35);
    expect(stopFor(drive(1, Direction.BACKWARD), [[-0.6, 0]])).toBeCloseTo(0.35);
    expect(stopFor(drive(1, Direction.LEFT), [[0.14, 0.6]])).toBeCloseTo(0.38);
    expect(stopFor(drive(1), [[0.6, 0]], { footprint_offset_m: 0.05 })).toBeCloseTo(0.3);
  });

  it("is unset for what is beside the lane, behind, past the goal, or the robot's own body", () => {
    expect(
      stopFor(drive(1), [
        [0.5, 0.17],
        [-0.16, 0],
        [1.26, 0],
        [0.14, 0.11],
        [0, 0],
      ]),
    ).toBeUndefined();
  });

  it("allows for a turn's corners", () => {
    // The front left corner is at 38.7°, and 0.192 m out.
    expect(stopFor(turn(90), [[0, 0.19]])).toBeGreaterThan(0.1);
    expect(stopFor(turn(90), [[0, 0.19]])).toBeLessThan(0.6);
    expect(stopFor(turn(720), [[0, 0.235]])).toBeUndefined();
  });

  it("stays where a lidar with a long least range can still see the obstacle", () => {
    expect(stopFor(drive(1), [[0.6, 0]], {}, { minRangeM: 0.3 })).toBeCloseTo(0.25);
  });

  it("guards the way back from an overshoot", () => {
    const guard = guardFor(drive(0.1), []);
    guard.observe({ points: [[-0.26, 0]], origin: [0, 0], minRangeM: 0.05, covers: () => true }, 0.2);
    expect(guard.stoppingPoint(-1)).toBeCloseTo(0.19);
  });

  it("never holds back a drive away from a point, however near", () => {
    const coordinate = (min, max) => fc.double({ min, max, noNaN: true });
    fc.assert(
      fc.property(coordinate(-0.15, 0.5), coordinate(-0.5, 0.5), (x, y) => {
        expect(stopFor(drive(2, Direction.BACKWARD), [[x, y]])).toBeUndefined();
      }),
    );
  });

  it("knows a drive that the lidar does not cover as unguarded", () => {
    const frontOnly = { covers: (bearing) => Math.abs(bearing) < 2 };
    const commands = [drive(1), drive(1, Direction.BACKWARD), turn(10)];
    expect(commands.map((command) => guardFor(command, [], {}, frontOnly).isWatching)).toEqual([true, false, false]);
  });
});

describe("among walls", () => {
  function among(walls, { yaw = 0, ...traits } = {}) {
    const world = { room: { minX: -5, maxX: 5, minY: -5, maxY: 5, ...walls }, solids: [] };
    const base = new SimulatedBase({ world, start: { x: 0, y: 0, yaw }, ...traits });
    const lidar = new SimulatedLidar();
    return { base, world, move: (command, rig = {}) => simulateMove(command, { base, world, lidar, ...rig }).outcome };
  }

  it("stops at the gap, names the wall, and can then turn round", () => {
    const { base, move } = among({ maxX: 1 });
    const { failure, obstacle, achieved } = move(drive(2));
    expect(failure.code).toBe(FailureCode.BLOCKED);
    expect(Math.abs(base.clearanceM() - 0.1)).toBeLessThan(0.015);
    expect(achieved.distanceM).toBeCloseTo(base.pose.x, 2);
    expect(obstacle).toEqual({ bearingRad: expect.closeTo(0, 0), rangeM: expect.closeTo(0.25, 1) });
    expect(move(turn(180)).failure).toBeUndefined();
  });

  it("allows for the braking distance of a quick, heavy and laggy base", () => {
    const { base, move } = among({ maxX: 2.5 }, { commandLagS: 0.25, inertiaS: 0.15 });
    expect(move(drive(4), { settings: { speed_m_s: 0.8 } }).failure.code).toBe(FailureCode.BLOCKED);
    expect(base.clearanceM()).toBeGreaterThan(0.08);
  });

  it("brakes at once for something that steps into its way", () => {
    const { base, world, move } = among({});
    const meanwhile = (timeS) => {
      if (timeS < 2 || world.room.maxX < 5) return;
      world.room.maxX = base.pose.x + 0.15 + 0.1;
      base.setWorld(world);
    };
    expect(move(drive(2), { meanwhile }).failure.code).toBe(FailureCode.BLOCKED);
    expect(base.clearanceM()).toBeGreaterThan(0.03);
  });

  it("backs away from a wall that it nearly touches, square on or aslant", () => {
    for (const [maxX, yaw] of [
      [0.155, 0],
      [0.197, 0.6],
      [0.17, 1.25],
    ]) {
      expect(among({ maxX }, { yaw }).move(drive(0.3, Direction.BACKWARD)).failure).toBeUndefined();
    }
  });

  it("turns away from a wall by its corner, but not into it", () => {
    expect(among({ maxX: 0.2 }, { yaw: 0.35 }).move(turn(-20)).failure).toBeUndefined();
    expect(among({ maxX: 0.2 }, { yaw: 0.35 }).move(turn(20)).failure.code).toBe(FailureCode.BLOCKED);
  });

  it("drives along a wall that it starts beside", () => {
    expect(among({ maxY: 0.155 }).move(drive(1)).failure).toBeUndefined();
  });

  it.each([
    ["small turns", { maxX: 0.188 }, 0, turn(1)],
    ["small drives", { maxX: 0.3 }, 0, drive(0.01)],
    ["drives at a shallow angle", { maxY: 0.2 }, 0.06, drive(1)],
  ])("cannot be nagged into a wall by %s", (_, walls, yaw, command) => {
    const { base, move } = among(walls, { yaw });
    for (let attempt = 0; attempt < 60; attempt++) move(command);
    expect(base.hasTouched).toBe(false);
  });
});
