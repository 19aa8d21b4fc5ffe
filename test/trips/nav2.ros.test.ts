import { setTimeout as sleep } from "node:timers/promises";
import { MotionService } from "@robot-control/contracts/motion";
import { connect } from "@robot-control/rpc";
import { expect, it, onTestFinished } from "vitest";
import { type ToolResult, until } from "../motion/stack.ts";
import { describeOnRos } from "../support/needs.ts";
import { onMap, useTripStack } from "./trip-stack.ts";

describeOnRos("beside the Nav2 stand-in", () => {
  const trips = useTripStack(["--localiser"], { hasNav2: true });
  const far = onMap(7.5, 0);
  const sendGoal = (action = "navigate_to_pose") => trips.nav2.order({ goal: [action, far.x, far.y] });

  async function untilMoving(): Promise<void> {
    const { x } = await trips.stack.robot.order();
    await until("the base moves", async () => (await trips.stack.robot.order()).x > x + 0.03);
  }

  async function expectRest(): Promise<void> {
    await expect.poll(async () => (await trips.nav2.order()).has_goal).toBe(false);
    await expect.poll(async () => (await trips.stack.robot.order()).at_rest).toBe(true);
    await expect.poll(async () => (await trips.call("GetStatus")).moving).toBe(false);
  }

  async function tripWith(event: () => Promise<unknown>): Promise<ToolResult> {
    const trip = trips.call("GoTo", far);
    await untilMoving();
    await event();
    return trip;
  }

  it("nothing is published while idle, and a Stop is one zero", async () => {
    expect(trips.stack.robot.commands).toEqual([]);
    expect((await trips.call("Stop")).was_moving).toBe(false);
    await sleep(1000);
    expect(trips.stack.robot.commands).toMatchObject([{ isZero: true }]);
  });

  it("a short way, and any way while Nav2 is inactive, is driven without it", async () => {
    const { accepted } = await trips.nav2.order();
    expect(await trips.call("GoTo", { x: 0.1, y: 0 })).toMatchObject({
      execution_result: "success",
      driver: "builtin",
    });
    await trips.nav2.order({ active: false });
    onTestFinished(async () => void (await trips.nav2.order({ active: true })));
    expect(await trips.call("GoTo", { x: 0.45, y: 0 })).toMatchObject({
      execution_result: "success",
      driver: "builtin",
    });
    expect((await trips.nav2.order()).accepted).toBe(accepted);
  });

  it("an inactive Nav2 rejects a goal that is sent to it", async () => {
    const motion = connect(MotionService, trips.stack.env.ROBOT_CONTROL_GRPC_MOTION_ADDRESS);
    onTestFinished(() => motion.close());
    await trips.nav2.order({ active: false });
    onTestFinished(async () => void (await trips.nav2.order({ active: true })));
    const [options, events] = [{ timeoutMs: 30_000 }, []];
    for await (const { jobId } of motion.hold({ leaseS: 30 }, options)) {
      for await (const { event } of motion.move({ jobId, nav2Goal: { x: far.x, y: far.y } }, options))
        events.push(event.value);
      break;
    }
    expect(events.at(-1).failure.reason).toContain("rejected");
  });

  it("somebody else's goal makes the robot busy, until Stop ends it", async () => {
    await sendGoal("follow_waypoints");
    await untilMoving();
    expect((await trips.call("GetStatus")).moving).toBe(true);
    expect((await trips.call("Rotate", { angle: 5 })).code).toBe("busy");
    expect((await trips.call("GoTo", far)).code).toBe("busy");
    expect((await trips.call("Stop")).was_moving).toBe(true);
    // It waits out the trailing zeros, which would stall it.
    expect((await trips.call("Move", { direction: "backward", distance: 0.1 })).execution_result).toBe("success");
    await expectRest();
  });

  it("a latched e-stop ends each new goal, also while motion is dead", async () => {
    const { stack, nav2 } = trips;
    const expectCancelled = async (action: string): Promise<void> => {
      const { accepted } = await nav2.order();
      await sendGoal(action);
      await expect.poll(() => nav2.order()).toMatchObject({ accepted: accepted + 1, has_goal: false });
    };
    await sendGoal();
    await untilMoving();
    await stack.robot.order({ estop: true });
    await expectRest();
    const { x } = await stack.robot.order();
    for (const action of ["navigate_through_poses", "follow_path", "spin", "backup"]) await expectCancelled(action);
    stack.signal("motion", "SIGKILL");
    await stack.ended("motion");
    await expectCancelled("navigate_to_pose");
    await stack.start("motion");
    await stack.untilReady();
    await stack.run("estop", "--release");
    await expectRest();
    expect((await stack.robot.order()).x - x).toBeLessThan(0.5);
  });

  it("a trip yields to somebody else's goal, which goes on", async () => {
    expect(await tripWith(sendGoal)).toMatchObject({
      code: "cancelled",
      reason: expect.stringContaining("Another program"),
    });
    await untilMoving();
    await trips.call("Stop");
    await expectRest();
  });

  it("a move yields likewise", async () => {
    const move = trips.call("Move", { direction: "forward", distance: 2 });
    await untilMoving();
    await sendGoal();
    expect(await move).toMatchObject({ code: "cancelled", reason: expect.stringContaining("Another program") });
    expect((await trips.call("Stop")).was_moving).toBe(true);
    await expectRest();
  });

  it.each([
    ["is cancelled by somebody else", { cancel: true }, "cancelled"],
    ["finds no valid control", { abort: 106 }, "blocked"],
    ["is paused, and sends no zero", { pause: true }, "no_route"],
  ] as const)("a trip fails if Nav2 %s", async (_, order, code) => {
    expect(await tripWith(() => trips.nav2.order(order))).toMatchObject({ code, driver: "nav2" });
    await expectRest();
  });

  it("a trip fails where Nav2 finds no path, or claims success at a goal that it shifted", async () => {
    expect(await trips.call("GoTo", onMap(4, 1.3))).toMatchObject({ code: "no_route", travelled_m: 0 });
    await trips.nav2.order({ shift_m: -0.5 });
    onTestFinished(async () => void (await trips.nav2.order({ shift_m: 0 })));
    const result = await trips.call("GoTo", { x: 0.9, y: 0, heading_deg: 0 });
    expect(result).toMatchObject({ code: "no_route", reason: expect.stringContaining("from the goal") });
    expect(result.error_m).toBeGreaterThan(0.5);
  });

  it("the base is stopped when Nav2 is killed", async () => {
    const result = await tripWith(() => trips.nav2.kill());
    expect(result).toMatchObject({ code: "unavailable", reason: expect.stringContaining("went silent") });
    await expect.poll(async () => (await trips.stack.robot.order()).at_rest).toBe(true);
    expect(await trips.call("GetStatus")).toMatchObject({ moving: false });
  });
});
