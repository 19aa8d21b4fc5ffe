import { settingsWith } from "@robot-control/config";
import { FailureCode } from "@robot-control/contracts/common";
import { along, apart, driveBy, endOf, ORIGIN } from "@robot-control/kinematics";
import { type BaseOptions, SimulatedBase, SimulatedLidar, tallBox } from "@robot-control/sim";
import { expect, test } from "vitest";
import { drive, type Rig, simulateMove, turn } from "../testing/simulated-move.ts";
import { PathMove, type PathPlan } from "./path-move.ts";
import type { MotionSettings } from "./plan.ts";
import { planWish, type Wish } from "./plan-request.ts";

const motionWith = (motion: Partial<MotionSettings>) => settingsWith({ motion }).motion;

function run(
  wish: Wish,
  motion: Partial<MotionSettings> = {},
  traits: BaseOptions = {},
  rig: (move: PathMove) => Partial<Rig> = () => ({}),
) {
  const settings = motionWith(motion);
  const behaviour = new PathMove(planWish(wish, settings) as PathPlan, settings);
  const base = new SimulatedBase({ drive: settings.drive, ...traits });
  return { base, ...simulateMove(drive(1), { base, settings, behaviour, ...rig(behaviour) }) };
}

test.each([
  ["differential", 90, 0.3],
  ["differential", -360, 0.05],
  ["ackermann", -90, undefined],
  ["ackermann", 10, 1],
] as const)("a %s base turns %d° along an arc of radius %s", (kind, angle, radiusM) => {
  const { base, outcome } = run({ command: turn(angle), radiusM }, { drive: kind });
  const angleRad = (angle * Math.PI) / 180;
  expect(outcome.failure).toBeUndefined();
  expect(Math.abs(base.pose.yaw - angleRad)).toBeLessThan(0.025);
  expect(outcome.achieved.angleRad).toBeCloseTo(Math.abs(angleRad), 1);
  expect(outcome.achieved.distanceM).toBeCloseTo(Math.abs(angleRad) * (radiusM ?? 0.5), 1);
});

test("a base that cannot steer as tightly as its settings say reports no success", () => {
  const { outcome } = run({ command: turn(90) }, { drive: "ackermann" }, { minTurnRadiusM: 1.2 });
  expect(outcome.failure?.reason).toContain("motion.min_turn_radius_m");
});

test("a velocity is held for its time's worth of way, and never passed", () => {
  const velocity = { x: -0.06, y: 0.08, yaw: 0.2 };
  const { base, commands } = run({ velocity, durationS: 4 }, { drive: "holonomic" });
  expect(apart(base.pose, along(velocity, 4))).toBeLessThan(0.02);
  expect(Math.max(...commands.map(({ x, y }) => Math.hypot(x, y)))).toBeCloseTo(0.1, 6);
});

test("an arc is guarded", () => {
  const world = {
    room: { minX: -4, maxX: 4, minY: -4, maxY: 4 },
    solids: [tallBox("box", { x: 0.55, y: 0.6, yaw: 0 }, 0.3, 0.2, 0.4)],
  };
  const { base, outcome } = run({ command: turn(180), radiusM: 0.5 }, {}, { world }, () => ({
    world,
    lidar: new SimulatedLidar(),
  }));
  expect([outcome.failure?.code, base.hasTouched]).toEqual([FailureCode.BLOCKED, false]);
});

const route = { start: ORIGIN, legs: [...driveBy(0.5), ...driveBy(0.8, 1.5), ...driveBy(0.6, -1.5), ...driveBy(0.7)] };

test.each(["differential", "ackermann"] as const)(
  "a %s base follows a route in one go, also when that is shifted",
  (kind) => {
    const start = { x: 0.02, y: -0.02, yaw: 0 };
    const { base, commands } = run({ route, allowedM: 1 }, { drive: kind }, {}, (move) => ({
      meanwhile: (timeS) => timeS > 3 && move.steer(start, 9),
    }));
    expect(apart(base.odometry, endOf({ ...route, start }))).toBeLessThan(0.012);
    expect(commands.filter(({ timeS, x }) => timeS > 1 && timeS < 12 && x < 0.15)).toEqual([]);
  },
);

test("a route ends where it is allowed to, however often that is said", () => {
  expect(run({ route, allowedM: 0.7 }).outcome.achieved.distanceM).toBeCloseTo(0.7, 2);
  const halted = run({ route, allowedM: 9 }, {}, {}, (move) => ({
    meanwhile: (timeS) => timeS > 3 && move.steer(ORIGIN, 0),
  }));
  expect(halted.outcome.achieved.distanceM).toBeLessThan(0.7);
  expect(Math.min(...halted.commands.map(({ x }) => x))).toBeGreaterThan(-0.05);
});

test.each<[Wish, Partial<MotionSettings>, string]>([
  [{ command: drive(1), speedMS: 0.5 }, {}, "from 0.03 to 0.2, and is 0.5"],
  [{ command: drive(1), radiusM: 1 }, {}, "is for turn_left and turn_right"],
  [{ command: turn(90), radiusM: 0.2 }, { drive: "ackermann" }, "smallest radius is 0.5 m"],
  [{ command: turn(360), radiusM: 3 }, {}, "the longest allowed"],
  [{ velocity: { x: 0.3, y: 0, yaw: 0 }, durationS: 1 }, {}, "is 0.3"],
  [{ velocity: { x: 0, y: 0, yaw: 2 }, durationS: 1 }, {}, "turning speed"],
  [{ velocity: { x: 0, y: 0.1, yaw: 0 }, durationS: 1 }, {}, "cannot drive sideways"],
  [{ velocity: { x: 0, y: 0, yaw: 0.5 }, durationS: 1 }, { drive: "ackermann" }, "steers like a car"],
  [{ velocity: { x: 0.1, y: 0, yaw: 0 }, durationS: 100 }, {}, "the longest allowed"],
  [{ velocity: { x: Number.NaN, y: 0, yaw: 0 }, durationS: 1 }, {}, "is NaN"],
  [{ velocity: { x: 0, y: 0, yaw: 0 }, durationS: 1 }, {}, "call Stop"],
  [{ route: { start: ORIGIN, legs: [...driveBy(1), ...driveBy(1, 0, -1)] } }, {}, "all go the same way"],
  [{ route: { start: ORIGIN, legs: [{ course: { x: 5, y: 0, yaw: 0 }, amount: 1 }] } }, {}, "courses for one metre"],
])("%j is refused", (wish, motion, words) => {
  expect(planWish(wish, motionWith(motion))).toEqual({
    code: FailureCode.OUT_OF_RANGE,
    reason: expect.stringContaining(words),
  });
});
