import { setTimeout as sleep } from "node:timers/promises";
import { Direction, FailureCode } from "@robot-control/contracts/common";
import { MotionService } from "@robot-control/contracts/motion";
import { connect } from "@robot-control/rpc";
import { afterAll, beforeAll, beforeEach, expect, it, onTestFinished } from "vitest";
import { describeOnRos } from "../support/needs.ts";
import { nextDomainId } from "../support/ros-domain.ts";
import { driveInto, FAULTS, LONG_DRIVE_M, restore } from "./faults.ts";
import { PATIENT, Stack } from "./stack.ts";

describeOnRos("a base that keeps its last velocity, with each service in its own process", () => {
  let stack: Stack;
  beforeAll(async () => {
    stack = await Stack.create(nextDomainId(), PATIENT);
    await stack.startRobot();
  });
  beforeEach(() => restore(stack));
  afterAll(() => stack.close());

  it("hears nothing while idle, nor for a move that is refused", async () => {
    const { call } = await stack.connect();
    const drives = [1000, 1e308, -0.3].map((distance) => ({ direction: "forward", distance }));
    for (const move of [...drives, { direction: "turn_left" }]) {
      expect(await call("Move", move)).toMatchObject({ code: "out_of_range", achieved: { distance_m: 0 } });
    }
    await sleep(1000);
    expect(stack.robot.commands).toEqual([]);
  });

  it("drives and turns, with progress, and is then left to a joystick", async () => {
    const { call } = await stack.connect();
    const start = await stack.robot.order();
    const progress: number[] = [];
    const onprogress = (report) => progress.push(report.progress);
    const driven = await call("Move", { direction: "forward", distance: 0.3 }, { onprogress });
    expect(driven).toMatchObject({ execution_result: "success", unguarded: false });
    expect(progress.length).toBeGreaterThan(2);
    expect(Math.abs((await stack.robot.order()).x - start.x - 0.3)).toBeLessThan(0.01);
    await call("Move", { direction: "turn_left", angle: 45 });
    expect((await stack.robot.order()).yaw - start.yaw).toBeCloseTo(Math.PI / 4, 1);
    await call("Rotate", { angle: -45 });

    await stack.robot.order({ joystick: 0.05 });
    await expect.poll(() => stack.robot.commands.at(-1).isZero).toBe(false);
    const count = stack.robot.commands.length;
    await sleep(2500);
    expect(stack.robot.commands.length).toBe(count);
    expect((await stack.robot.order()).at_rest).toBe(false);
    await stack.robot.order({ joystick: 0 });
    await expect.poll(async () => (await stack.robot.order()).at_rest).toBe(true);
  });

  it("is stopped by the deadline", async () => {
    const motion = connect(MotionService, stack.env.ROBOT_CONTROL_GRPC_MOTION_ADDRESS);
    onTestFinished(() => motion.close());
    const start = await stack.robot.order();
    const command = { direction: Direction.FORWARD, distanceM: LONG_DRIVE_M };
    const events = [];
    for await (const { event } of motion.move({ command }, { timeoutMs: 4000 })) events.push(event.value);
    await expect.poll(async () => (await stack.robot.order()).at_rest).toBe(true);
    const { failure, achieved } = events.at(-1);
    expect(failure.code).toBe(FailureCode.TIMEOUT);
    expect(achieved.distanceM).toBeGreaterThan(0);
    expect(Math.abs(achieved.distanceM - (await stack.robot.order()).x + start.x)).toBeLessThan(0.02);
  });

  for (const fault of FAULTS) {
    it(`is stopped by ${fault.name}`, async () => {
      const { restedAtM, endedAtM, result } = await driveInto(fault, stack);
      expect(restedAtM).toBeLessThan(LONG_DRIVE_M / 2);
      expect(endedAtM - restedAtM).toBeLessThan(0.01);
      if (!fault.told) return;
      expect(result).toMatchObject({ code: fault.told.code, reason: expect.stringContaining(fault.told.words) });
      expect(result.reason).toContain("Do not go on with your plan");
      expect(Math.abs(result.achieved.distance_m - endedAtM)).toBeLessThan(fault.estimateWithinM ?? 0.02);
    });
  }

  it("is refused a move by an e-stop that was latched before a SIGKILL", async () => {
    await stack.run("estop");
    stack.signal("motion", "SIGKILL");
    await stack.ended("motion");
    await restore(stack);
    const { call } = await stack.connect();
    expect((await call("Move", { direction: "turn_left", angle: 5 })).code).toBe("estop");
    await stack.run("estop", "--release");
    expect((await call("Move", { direction: "turn_left", angle: 5 })).execution_result).toBe("success");
  });
});
