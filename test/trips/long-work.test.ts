// The long tools through MCP, on `up --sim`.
import { setTimeout as sleep } from "node:timers/promises";
import { apart } from "@robot-control/kinematics";
import { callToEnd, callTool } from "@robot-control/tools/client";
import { STOP_MARK } from "@robot-control/tools/endpoint";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { VendorClient } from "../clients/vendor-client.ts";
import { runCli } from "../support/cli.ts";
import { type SimSuite, startSimSuite } from "../support/sim-suite.ts";

let robot: SimSuite;
let endpoint: { url: URL };
beforeAll(async () => {
  robot = await startSimSuite({ jobs: { wait_s: 0.5, lease_s: 3 } }, { sim: true, camera: false });
  endpoint = { url: new URL(robot.url) };
});
afterAll(() => robot.close());

const FAR = { x: -1.6, y: 1.5, frame: "odom" };

async function expectAtRest() {
  await expect.poll(async () => (await robot.call("GetStatus")).moving).toBe(false);
  await sleep(500);
  const before = robot.sim.truePose();
  await sleep(500);
  expect(apart(robot.sim.truePose(), before)).toBeLessThan(0.001);
}

test("a robot without a camera offers only the tools that need none, beside the first release's", () => {
  const { offered } = robot.facade.runner;
  expect(
    ["GoTo", "Navigation", "SeeWhat", "Approach", "LookAround", "Recall"].map((name) =>
      offered.includes(name as never),
    ),
  ).toEqual([true, true, true, false, false, false]);
});

test("a trip answers `running`, shows in the status, and gives its result to WaitJob, also after its end", async () => {
  const args = { x: 0.3, y: 0, heading_deg: "0", request_id: "once" };
  let result = await robot.call("GoTo", args);
  const { job_id } = result;
  expect(result).toMatchObject({ execution_result: "running", progress: expect.any(Number) });
  expect((await robot.call("GetStatus")).job).toMatchObject({ job_id, tool: "GoTo" });
  expect(await robot.call("Move", { direction: "backward", distance: 0.1 })).toMatchObject({ code: "busy" });
  while (result.execution_result === "running") result = await robot.call("WaitJob", { job_id });
  expect(result).toMatchObject({
    execution_result: "success",
    driver: "builtin",
    frame: "odom",
    travelled_m: expect.closeTo(0.3, 1),
  });
  expect(result.reason).toContain("no depth watched for drops");
  expect(apart(robot.sim.truePose(), { x: 0.3, y: 0 })).toBeLessThan(0.06);

  expect(await robot.call("WaitJob", { job_id })).toEqual(result);
  expect(await robot.call("GoTo", args)).toMatchObject({ repeated: true, pose: result.pose });
  expect(await robot.call("GoTo", { ...args, x: 1 })).toMatchObject({ code: "out_of_range" });
  expect(await robot.call("WaitJob", { job_id: "made-up" })).toMatchObject({ code: "out_of_range" });
});

test("the vendor's plugin waits to the end", async () => {
  const client = new VendorClient(robot.url, "application/json");
  await client.initialize("openclaw-plugin");
  const { structuredContent } = await client.request("tools/call", {
    name: "Navigation",
    arguments: { location: "'Start'" },
  });
  expect(structuredContent).toMatchObject({ execution_result: "success", frame: "map" });
  expect(apart(robot.sim.truePose(), { x: 0, y: 0 })).toBeLessThan(0.06);
});

test("call-tool waits by itself, and shows progress", async () => {
  const { stdout, stderr } = await runCli(["call-tool", "--url", robot.url, "GoTo", "--x", "-0.5", "--y", "0"]);
  expect(JSON.parse(stdout)).toMatchObject({ execution_result: "success" });
  expect(stderr).toContain("m to go");
});

test("a job that nobody waits on is stopped", async () => {
  const { job_id } = await robot.call("GoTo", FAR);
  await expectAtRest();
  expect(await robot.call("WaitJob", { job_id })).toMatchObject({
    code: "timeout",
    reason: expect.stringContaining("nobody waited"),
  });
});

test("a cancel stops a trip; and a Stop ends it, and the next leg of its plan", async () => {
  const abort = new AbortController();
  await callToEnd(
    endpoint,
    { name: "GoTo", arguments: FAR },
    { signal: abort.signal, onProgress: ({ message }) => message?.includes("to go") && abort.abort() },
  ).catch(() => {});
  await expectAtRest();
  expect(apart(robot.sim.truePose(), FAR)).toBeGreaterThan(0.5);

  const { structuredContent, _meta } = await callTool(endpoint, { name: "GoTo", arguments: FAR });
  expect(await robot.call("Stop")).toMatchObject({ was_moving: true });
  await expectAtRest();
  expect(await robot.call("WaitJob", { job_id: structuredContent!.job_id })).toMatchObject({
    code: "cancelled",
    reason: expect.stringContaining("Do not go on"),
  });
  const next = await callTool(endpoint, { name: "GoTo", arguments: FAR, _meta: { [STOP_MARK]: _meta![STOP_MARK] } });
  expect(next.structuredContent).toMatchObject({ code: "cancelled" });
});

test("a goal in the table, an unknown place and a lost localiser each get their code", async () => {
  const ended = async (name: string, args: object) =>
    (await callToEnd(endpoint, { name, arguments: { ...args } })).structuredContent;
  expect(await ended("GoTo", { x: 0.86, y: 0, frame: "odom" })).toMatchObject({ code: "no_route" });
  expect(await ended("Navigation", { location: "attic" })).toMatchObject({
    code: "unknown_place",
    reason: expect.stringContaining("start"),
  });
  await robot.call("RecordMapLocation", { name: "here" });
  const { model } = robot.sim.devices.localiser!;
  model.getLost();
  onTestFinished(() => model.recover());
  await expect.poll(async () => (await robot.call("GetStatus")).localised).toBe(false);
  expect(await ended("Navigation", { location: "here" })).toMatchObject({ code: "not_localised" });
  expect(await ended("GoTo", { x: 0, y: 0, frame: "map" })).toMatchObject({ code: "not_localised" });
});

test("a robot with no lidar makes no trip, and still keeps places", async () => {
  const bare = await startSimSuite(
    { sim: { lidar: false, localiser: false }, motion: { lidar: "none" } },
    { sim: true, camera: false },
  );
  onTestFinished(() => bare.close());
  expect(await bare.call("GoTo", { x: 0.3, y: 0 })).toMatchObject({
    code: "stale_scan",
    reason: expect.stringContaining("needs a lidar"),
  });
  expect(await bare.call("RecordMapLocation", { name: "here" })).toMatchObject({
    place: { frame: "odom" },
    reason: expect.stringContaining("no map"),
  });
});
