import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { afterAll, beforeAll, beforeEach, expect, it, onTestFinished } from "vitest";
import { describeOnRos } from "../support/needs.ts";
import { nextDomainId } from "../support/ros-domain.ts";
import { LONG_DRIVE_M, restore } from "./faults.ts";
import { PATIENT, Stack, until } from "./stack.ts";

const LONG = { direction: "forward", distance: LONG_DRIVE_M };
const NUDGE = { angle: 2 };

describeOnRos("stops that must hold", () => {
  const domainId = nextDomainId();
  let stack: Stack;
  beforeAll(async () => {
    stack = await Stack.create(domainId, PATIENT);
    await stack.startRobot();
  });
  beforeEach(() => restore(stack));
  afterAll(() => stack.close());

  const untilCruising = async () => {
    const { x } = await stack.robot.order();
    await until("the base cruises", async () => (await stack.robot.order()).x > x + 0.05);
  };
  const untilLatched = (call) => until("the stop is latched", async () => (await call("GetStatus")).estop);

  it("stops a move when a second call with its request_id is cancelled", async () => {
    const [{ call }, cancel] = [await stack.connect(), new AbortController()];
    const first = call("Move", { ...LONG, request_id: "twice" });
    await untilCruising();
    const second = call("Move", { ...LONG, request_id: "twice" }, { signal: cancel.signal }).catch(() => {});
    await untilCruising();
    cancel.abort();
    await second;
    expect((await first).code).toBe("cancelled");
  });

  it("tells both callers of one request_id the true cause and distance", async () => {
    const { call } = await stack.connect();
    const calls = [1, 2].map(() => call("Move", { ...LONG, request_id: "both" }));
    await untilCruising();
    await stack.run("estop");
    const [first, second] = await Promise.all(calls);
    await stack.run("estop", "--release");
    expect([first.code, second.code, second.achieved]).toEqual(["estop", "estop", first.achieved]);
  });

  it('moves twice for two moves whose request_id is "null"', async () => {
    const [{ call }, start] = [await stack.connect(), await stack.robot.order()];
    for (const _ of [1, 2]) await call("Move", { direction: "forward", distance: 0.05, request_id: "null" });
    expect((await stack.robot.order()).x - start.x).toBeCloseTo(0.1, 1);
  });

  it("stops a turn on a Stop with null arguments", async () => {
    const [{ call }, { yaw }] = [await stack.connect(), await stack.robot.order()];
    const turning = call("Rotate", { angle: 720 });
    await until("the base turns", async () => (await stack.robot.order()).yaw > yaw + 0.02);
    const body = JSON.stringify({
      jsonrpc: "2.0",
      id: 1,
      method: "tools/call",
      params: { name: "Stop", arguments: null },
    });
    await fetch(stack.url, { method: "POST", headers: { "content-type": "application/json" }, body });
    const { code, achieved } = await turning;
    expect(code).toBe("cancelled");
    await call("Rotate", { angle: -achieved.angle_deg });
  });

  it.each([
    ["the same", () => stack.env.ROBOT_CONTROL_STATE_DIR],
    ["another", () => mkdtempSync(join(tmpdir(), "motion-"))],
  ])("stops a move on an e-stop through a second motion service, with %s state folder", async (_, folder) => {
    const other = await Stack.create(domainId, { ...PATIENT, ROBOT_CONTROL_STATE_DIR: folder() });
    onTestFinished(async () => {
      // Closing a stack removes its folder, and the first still needs its own.
      if (other.env.ROBOT_CONTROL_STATE_DIR === stack.env.ROBOT_CONTROL_STATE_DIR)
        other.env.ROBOT_CONTROL_STATE_DIR = mkdtempSync(join(tmpdir(), "motion-"));
      await other.close();
    });
    await other.start("motion", "mcp");
    await other.untilReady();
    const moving = (await stack.connect()).call("Move", LONG);
    await untilCruising();
    await other.run("estop");
    expect((await moving).code).toBe("estop");
    await other.run("estop", "--release");
    expect((await (await stack.connect()).call("Rotate", NUDGE)).execution_result).toBe("success");
  });

  it("refuses a release while the button is held, and names it", async () => {
    const { call } = await stack.connect();
    await stack.robot.order({ estop_held: true });
    await untilLatched(call);
    expect(await stack.outputOf("estop", "--release")).toMatch(
      /button on \/robot_control\/estop \(.*test_robot\) is still pressed/,
    );
    expect((await call("Rotate", NUDGE)).code).toBe("estop");
    await stack.robot.order({ estop_held: false });
    await stack.run("estop", "--release");
  });

  it("latches a press that came while motion restarted", async () => {
    stack.signal("motion", "SIGKILL");
    await stack.ended("motion");
    await stack.robot.order({ estop: true });
    await restore(stack);
    expect((await (await stack.connect()).call("Rotate", NUDGE)).code).toBe("estop");
    await stack.run("estop", "--release");
  });

  it("refuses the next leg after a latch by topic and a release", async () => {
    const client = new Client({ name: "plan", version: "0" });
    await client.connect(new StreamableHTTPClientTransport(new URL(stack.url)));
    onTestFinished(() => client.close());
    const leg = (_meta) => client.callTool({ name: "Rotate", arguments: NUDGE, _meta });
    const second = await leg((await leg(undefined))._meta);
    expect(second.structuredContent.execution_result).toBe("success");
    await stack.robot.order({ estop: true });
    await untilLatched((await stack.connect()).call);
    await stack.run("estop", "--release");
    expect((await leg(second._meta)).structuredContent).toMatchObject({
      code: "cancelled",
      achieved: { angle_deg: 0 },
    });
  });
});
