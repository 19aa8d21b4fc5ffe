import { afterAll, beforeAll, expect, it, onTestFinished } from "vitest";
import { describeOnRos } from "../support/needs.ts";
import { nextDomainId } from "../support/ros-domain.ts";
import { restore } from "./faults.ts";
import { PATIENT, Stack, until } from "./stack.ts";
import type { Order } from "./test-robot.ts";

const HALF_LENGTH_M = 0.15;
/** The lidar's timeout is left as it is, since late scans are among the faults. */
const SETTINGS = { ...PATIENT, ROBOT_CONTROL_MOTION_SCAN_TIMEOUT_S: "0.9", ROBOT_CONTROL_MOTION_SENSOR_WAIT_S: "4" };

async function started(flags: string[] = [], settings = {}) {
  const stack = await Stack.create(nextDomainId(), { ...SETTINGS, ...settings });
  await stack.startRobot(flags);
  await restore(stack);
  return stack;
}

/** Drives 1 m at a wall. `later` is the fault that comes once the base cruises. */
async function driveAtWall(
  stack: Stack,
  faults: Order["faults"],
  { wallM = 0.8, later = undefined as Order["faults"] } = {},
) {
  const { robot } = stack;
  const { call } = await stack.connect();
  const { x } = await robot.order();
  const wall = { wall_x_m: x + wallM };
  await robot.order({ faults: wall });
  await until(
    "the sensors are sound",
    async () => (await call("Rotate", { angle: 0.1 })).execution_result === "success",
  );
  await robot.order({ faults: { ...wall, ...faults } });
  const moving = call("Move", { direction: "forward", distance: 1 });
  if (later) {
    await until("the base cruises", async () => (await robot.order()).x > x + 0.15);
    await robot.order({ faults: { ...wall, ...faults, ...later } });
  }
  const result = await moving;
  const end = await until("the base is at rest", () =>
    robot.order().then((state) => (state.at_rest ? state : undefined)),
  );
  return { result, call, travelM: end.x - x, gapM: wall.wall_x_m - end.x - HALF_LENGTH_M };
}

describeOnRos("sensors that lie", () => {
  let stack: Stack;
  beforeAll(async () => {
    stack = await started();
  });
  afterAll(() => stack.close());

  /** A new motion service remembers no wall of an earlier test. */
  async function fresh() {
    stack.signal("motion", "SIGTERM");
    await stack.ended("motion");
    await stack.robot.order({ faults: {} });
    await restore(stack);
    return stack;
  }

  async function expectNamed(call, sensor: string, words: string) {
    await expect
      .poll(async () => (await call("GetStatus")).sensors[sensor].fault, { timeout: 20_000 })
      .toContain(words);
    expect((await call("GetStatus")).reason).toContain(words);
  }

  it("stops for scans that come a second late, and names them", async () => {
    const { result, call, gapM } = await driveAtWall(await fresh(), { scan_delay_s: 1.2 });
    expect([result.code, gapM > 0.08]).toEqual(["stale_scan", true]);
    await expectNamed(call, "scan", "s old when it arrives");
    expect(await stack.outputOf("doctor")).toMatch(/guard .*\/scan is 1\.\d s old when it arrives/);
  });

  it("stops at the gap with scans that are only a little late", async () => {
    const { result, gapM } = await driveAtWall(await fresh(), { scan_delay_s: 0.3 });
    expect(result).toMatchObject({ code: "blocked", unguarded: false });
    expect(gapM).toBeGreaterThan(0.07);
  });

  it("takes a scan with every range infinite for a broken lidar", async () => {
    const { result, call, gapM } = await driveAtWall(await fresh(), { scan_empty: true });
    expect(result).toMatchObject({ code: "stale_scan", reason: expect.stringContaining("motion.allow_empty_scans") });
    expect(gapM).toBeGreaterThan(0.3);
    expect(await call("Rotate", { angle: 5 })).toMatchObject({ code: "stale_scan", achieved: { angle_deg: 0 } });
    await expectNamed(call, "scan", "shows nothing at all");
  });

  it("still counts what it saw where the beams now give NaN, and says that it was unguarded", async () => {
    const { result, call, gapM } = await driveAtWall(await fresh(), { blind_ahead_rad: 1.2 });
    expect(result).toMatchObject({
      code: "blocked",
      unguarded: true,
      reason: expect.stringContaining("showed it earlier"),
    });
    expect(gapM).toBeGreaterThan(0.05);
    await expectNamed(call, "scan", "gives no reading over 1");
  });

  it("drives where range_min is each scan's nearest return", async () => {
    const { result } = await driveAtWall(await fresh(), { range_min_at_nearest: true }, { wallM: 2 });
    expect(result).toMatchObject({ execution_result: "success", unguarded: false });
  });

  it("blames odometry that stands while the scan changes", async () => {
    const { result, call, travelM } = await driveAtWall(await fresh(), { odometry_stands: true });
    expect(result.code).toBe("stale_odometry");
    expect(Math.abs(result.achieved.distance_m - travelM)).toBeLessThan(0.04);
    await expectNamed(call, "odometry", "stood still while the lidar");
  });

  it.each([-0.6, -30, 30])("knows its distance when the robot's clock steps by %d s", async (clock_step_s) => {
    const { result, travelM } = await driveAtWall(await fresh(), {}, { wallM: 2, later: { clock_step_s } });
    expect(result.execution_result).toBe("success");
    expect(Math.abs(result.achieved.distance_m - travelM)).toBeLessThan(0.02);
  });
});

describeOnRos("a front and a rear lidar", () => {
  it.each([
    ["share a topic", "/scan", "/scan"],
    ["are listed", "/scan_front", "/scan,/scan_front"],
  ])("both guard when they %s", async (_, front, topics) => {
    const stack = await started(["--front-scan-topic", front], { ROBOT_CONTROL_MOTION_SCAN_TOPIC: topics });
    onTestFinished(() => stack.close());
    const { result, call, gapM } = await driveAtWall(stack, {});
    expect(result).toMatchObject({ code: "blocked", unguarded: false });
    expect(gapM).toBeGreaterThan(0.07);
    expect(await call("Move", { direction: "backward", distance: 0.1 })).toMatchObject({
      execution_result: "success",
      unguarded: false,
    });
  });
});
