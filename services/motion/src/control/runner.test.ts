import { Direction, FailureCode } from "@robot-control/contracts/common";
import { ZERO } from "@robot-control/kinematics";
import { SimulatedBase, SimulatedLidar } from "@robot-control/sim";
import { describe, expect, it } from "vitest";
import { degrees } from "../failure.ts";
import { drive, simulateMove, turn } from "../testing/simulated-move.ts";

const exactBase = (traits = {}) => new SimulatedBase({ odometryNoise: 0, ...traits });
const room = { minX: -5, maxX: 5, minY: -5, maxY: 5 };
/** `change` gives what is heard in place of a pose, or undefined for silence. */
const hearing = (change) => ({
  odometry: (message, timeS) => [{ ...message, data: change(message.data, timeS) }].filter(({ data }) => data),
});
const lastMotionS = ({ commands }) => commands.findLast(({ x, y, yaw }) => x || y || yaw).timeS;

describe("a move", () => {
  it("holds its line and heading on a base that veers, and measures along that heading", () => {
    const base = exactBase({ veerRadPerM: 0.2, start: { x: 1, y: 2, yaw: 2.2 } });
    const { errorM, errorRad, outcome } = simulateMove(drive(2), { base });
    expect(errorM).toBeLessThan(0.005);
    expect(degrees(errorRad)).toBeLessThan(0.5);
    expect(outcome.achieved.distanceM).toBeCloseTo(2, 2);
  });

  it("counts two whole turns through every wrap of the yaw", () => {
    const base = exactBase({ start: { x: 0, y: 0, yaw: 3.12 } });
    expect(simulateMove(turn(-720), { base }).outcome.achieved.angleRad).toBeCloseTo(4 * Math.PI, 2);
    expect(base.pose.yaw).toBeCloseTo(3.12 - 4 * Math.PI, 2);
  });

  it("goes sideways on a holonomic base", () => {
    const base = exactBase({ holonomic: true });
    simulateMove(drive(0.5, Direction.RIGHT), { base, settings: { drive: "holonomic" } });
    expect(base.pose).toEqual({ x: expect.closeTo(0, 2), y: expect.closeTo(-0.5, 2), yaw: expect.closeTo(0, 2) });
  });

  it.each([1e-9, 0.001])("takes a drive of %d m as done", (distance) => {
    const { outcome, errorM } = simulateMove(drive(distance), { base: exactBase() });
    expect(outcome.failure).toBeUndefined();
    expect(errorM).toBeLessThan(0.003);
  });

  it.each([0.02, 0.2])("works with odometry every %d s", (odometryPeriodS) => {
    const { outcome, errorM } = simulateMove(drive(0.4), { base: exactBase(), odometryPeriodS });
    expect(outcome.failure).toBeUndefined();
    expect(errorM).toBeLessThan(0.005);
  });

  it("ends although odometry trembles at rest", () => {
    const odometry = (pose, timeS) => ({
      ...pose,
      x: pose.x + 0.001 * Math.sin(timeS * 997),
      yaw: pose.yaw + 0.003 * Math.sin(timeS * 613),
    });
    for (const command of [drive(0.3), turn(45)]) {
      const { outcome, errorM, errorRad } = simulateMove(command, { base: exactBase(), faults: hearing(odometry) });
      expect(outcome.failure).toBeUndefined();
      expect(errorM).toBeLessThan(0.01);
      expect(degrees(errorRad)).toBeLessThan(1);
    }
  });

  it("says that it was unguarded without a lidar", () => {
    expect(simulateMove(drive(0.1), { base: exactBase() }).outcome.unguarded).toBe(true);
  });
});

describe("a fault", () => {
  function expectStop(trial, base, code, byS) {
    expect(trial.outcome.failure.code).toBe(code);
    expect(lastMotionS(trial)).toBeLessThan(byS);
    expect(trial.commands.at(-1)).toMatchObject(ZERO);
    expect(trial.outcome.achieved.distanceM).toBeCloseTo(base.pose.x, 2);
  }

  it.each([
    ["silent odometry", () => undefined, 2.52],
    ["odometry that jumps", (pose) => ({ ...pose, x: pose.x - 0.3 }), 2.12],
    ["a yaw that jumps", (pose) => ({ x: 0.37 - pose.y, y: pose.x - 0.37, yaw: pose.yaw + Math.PI / 2 }), 2.12],
  ])("stops on %s, and still knows the distance", (_, broken, byS) => {
    const base = exactBase();
    const trial = simulateMove(drive(3), { base, faults: hearing((pose, timeS) => (timeS > 2 ? broken(pose) : pose)) });
    expectStop(trial, base, FailureCode.STALE_ODOMETRY, byS);
  });

  it.each([-2, -0.7, -0.3, -0.12, 0.3, 5])("knows its distance when the clock steps by %d s", (byS) => {
    const base = exactBase();
    const step = (message, timeS) => [{ ...message, stampS: message.stampS + (timeS > 2 ? byS : 0) }];
    const rig = {
      base,
      lidar: new SimulatedLidar(),
      world: { room, solids: [] },
      faults: { odometry: step, scan: step },
    };
    const { outcome, errorM } = simulateMove(drive(0.6), rig);
    expect(outcome).toMatchObject({ failure: undefined, achieved: { distanceM: expect.closeTo(base.pose.x, 2) } });
    expect(errorM).toBeLessThan(0.01);
  });

  it.each([drive(0.05), drive(1), turn(90)])(
    "blames odometry that stays at zero during %o, and not the motors",
    (command) => {
      const base = exactBase();
      const rig = {
        base,
        lidar: new SimulatedLidar(),
        world: { room, solids: [] },
        faults: hearing(() => ({ x: 0, y: 0, yaw: 0 })),
      };
      const { failure, achieved } = simulateMove(command, rig).outcome;
      expect(failure).toMatchObject({
        code: FailureCode.STALE_ODOMETRY,
        reason: expect.stringContaining("stood still"),
      });
      expect(Math.abs(achieved.distanceM - base.pose.x)).toBeLessThan(0.03);
      expect(Math.abs(achieved.angleRad - base.pose.yaw)).toBeLessThan(0.15);
    },
  );

  it("stops on a lidar that goes blind", () => {
    const [base, lidar] = [exactBase(), new SimulatedLidar()];
    const meanwhile = (timeS) => Object.assign(lidar.traits, { dropout: timeS > 2 ? 1 : 0 });
    const trial = simulateMove(drive(3), { base, lidar, world: { room, solids: [] }, meanwhile });
    expectStop(trial, base, FailureCode.STALE_SCAN, 2.8);
  });

  it("stops within a second of running into something that it cannot see", () => {
    const base = exactBase({ world: { room: { ...room, maxX: 0.5 }, solids: [] } });
    expectStop(simulateMove(drive(3), { base }), base, FailureCode.STALLED, 2.1 + 1);
  });

  it.each([drive(0.01), drive(0.05), drive(2), turn(2), turn(90)])(
    "gives up %o on a base whose motors are off",
    (command) => {
      const { outcome, durationS } = simulateMove(command, { base: exactBase({ gain: 0 }) });
      expect(outcome).toMatchObject({
        failure: { code: FailureCode.STALLED },
        achieved: { distanceM: 0, angleRad: 0 },
      });
      expect(durationS).toBeLessThan(7);
    },
  );

  it.each([drive(0.02), drive(2)])("stops %o on a base that goes the wrong way", (command) => {
    const base = exactBase({ gain: -1 });
    expect(simulateMove(command, { base }).outcome.failure.reason).toContain("the wrong way");
    expect(base.pose.x).toBeGreaterThan(-0.15);
  });

  it("stops a base that is pulled off its course", () => {
    const { outcome } = simulateMove(drive(2), { base: exactBase({ veerRadPerM: 4 }) });
    expect(outcome.failure.reason).toContain("left its course");
  });

  it("stops at the time limit", () => {
    const base = exactBase({ gain: 0.5 });
    expectStop(simulateMove(drive(5), { base }), base, FailureCode.TIMEOUT, 30.01);
  });

  it("never resumes after a freeze", () => {
    const base = exactBase();
    let afterFreeze: unknown;
    simulateMove(drive(3), {
      base,
      meanwhile(timeS, runner) {
        if (timeS > 1) afterFreeze ??= [runner.step(base.timeS + 0.31), runner.step(base.timeS + 0.33)];
      },
    });
    expect(afterFreeze).toEqual([ZERO, ZERO]);
    expect(base.pose.x).toBeLessThan(0.2);
  });

  it("keeps the first cause, and says so if the base rolls on", () => {
    const base = exactBase();
    const { outcome } = simulateMove(drive(3), {
      base,
      meanwhile(timeS, runner) {
        if (timeS < 1) return;
        base.command = () => {};
        runner.abort({ code: timeS < 1.5 ? FailureCode.CANCELLED : FailureCode.ESTOP, reason: "Stopped." }, timeS);
      },
    });
    expect(outcome.failure).toEqual({ code: FailureCode.CANCELLED, reason: expect.stringContaining("still moves") });
  });
});
