import { Direction, FailureCode } from "@robot-control/contracts/common";
import { RpcError, Status } from "@robot-control/rpc";
import { STOP_MARK } from "@robot-control/tools/endpoint";
import { expect, test } from "vitest";
import { post, toolCall } from "../testing/http.ts";
import { scriptedRobot } from "../testing/scripted-robot.ts";

const forward = { direction: "forward", distance: 1 };
const cancelOf = (requestId: number) => ({ jsonrpc: "2.0", method: "notifications/cancelled", params: { requestId } });

test.each([
  [
    "Move",
    { direction: "Forward", distance: "0.5", angle: -3 },
    { direction: Direction.FORWARD, distanceM: 0.5, angleRad: 0 },
  ],
  [
    "Move",
    { direction: "turn left", distance: null, angle: 90 },
    { direction: Direction.TURN_LEFT, angleRad: Math.PI / 2 },
  ],
  ["Rotate", { angle: "-180" }, { direction: Direction.TURN_RIGHT, angleRad: Math.PI, distanceM: 0 }],
])("%s %j reaches motion in SI units", async (tool, args, command) => {
  const robot = await scriptedRobot();
  expect(await robot.call(tool, { ...args, request_id: "a" })).toMatchObject({ execution_result: "success" });
  expect(robot.motion.move.mock.lastCall![0]).toMatchObject({ command, requestId: "a" });
});

test.each([
  ["Move", { direction: "sideways", distance: 1 }, true, "direction must be one of forward, backward"],
  ["Move", { direction: "forward", distance: "50 cm" }, true, "distance must be a plain number"],
  ["Move", { ...forward, speed: 0.01 }, true, 'no argument "speed"'],
  ["Move", { direction: "turn_left", distance: 90 }, false, "angle is missing"],
  ["Move", { direction: "left", angle: 90 }, false, "use turn_left"],
  ["Move", { direction: "forward", distance: -0.3 }, false, "must be above zero"],
  ["Rotate", { angle: 0 }, false, "angle is 0"],
])("%s %j names its fault, and nothing moves", async (tool, args, isError, cause) => {
  const robot = await scriptedRobot();
  expect(await robot.reply(tool, args)).toMatchObject({
    isError,
    structuredContent: { execution_result: "failed", reason: expect.stringContaining(cause) },
  });
  expect(robot.motion.move).not.toHaveBeenCalled();
});

test("a failure has what was achieved, and what was in the way", async () => {
  const robot = await scriptedRobot();
  const value = {
    achieved: { distanceM: 0.2504 },
    failure: { code: FailureCode.BLOCKED, reason: "Blocked." },
    obstacle: { bearingRad: -Math.PI / 2, rangeM: 0.3 },
  };
  robot.motion.move.mockImplementation(async (_, __, send) => send({ event: { case: "outcome", value } }));
  expect(await robot.call("Move", forward)).toMatchObject({
    code: "blocked",
    achieved: { distance_m: 0.25, angle_deg: 0 },
    obstacle: { bearing_deg: -90, range_m: 0.3 },
  });
});

test("progress reaches the client, and its cancel reaches motion", async () => {
  const robot = await scriptedRobot();
  const move = robot.endlessMove();
  const abort = new AbortController();
  const moving = robot.client.callTool({ name: "Move", arguments: forward }, undefined, {
    signal: abort.signal,
    onprogress: (progress) => abort.abort(JSON.stringify(progress)),
  });
  await expect(moving).rejects.toThrow(/"progress":0.2.*Drove forward 0.2 m/);
  await expect.poll(() => move.ended).toBe(true);
});

test.each(["application/json", "application/json, text/event-stream"])(
  "a dropped connection reaches motion, with Accept: %s",
  async (accept) => {
    const robot = await scriptedRobot();
    const move = robot.endlessMove();
    const abort = new AbortController();
    post(robot.facade.url, toolCall("Move", forward), { accept }, abort.signal).catch(() => {});
    await expect.poll(() => move.started).toBe(true);
    abort.abort();
    await expect.poll(() => move.ended).toBe(true);
  },
);

test("a cancel ends only its own session's call, and ending a session ends its calls", async () => {
  const robot = await scriptedRobot();
  const move = robot.endlessMove();
  const moving = post(robot.facade.url, toolCall("Move", forward, 7), { "mcp-session-id": "mine" });
  await expect.poll(() => move.started).toBe(true);
  await post(robot.facade.url, cancelOf(7), { "mcp-session-id": "another" });
  await robot.call("GetStatus");
  expect(move.ended).toBe(false);

  await fetch(robot.facade.url, {
    method: "DELETE",
    headers: { "mcp-session-id": "mine", "content-type": "application/json" },
  });
  expect(JSON.parse((await moving).body).result.structuredContent).toMatchObject({
    code: "cancelled",
    achieved: { distance_m: 0.2 },
  });
});

test("a cancel that overtakes its move still counts", async () => {
  const robot = await scriptedRobot();
  await post(robot.facade.url, cancelOf(7), { "mcp-session-id": "mine" });
  const { body } = await post(robot.facade.url, toolCall("Move", forward, 7), { "mcp-session-id": "mine" });
  expect(JSON.parse(body).result.structuredContent.code).toBe("cancelled");
  expect(robot.motion.move).not.toHaveBeenCalled();
});

test("when motion dies mid-move, the caller gets the cause and the last distance", async () => {
  const robot = await scriptedRobot();
  const move = robot.endlessMove();
  const moving = robot.call("Move", forward);
  await expect.poll(() => move.started).toBe(true);
  await robot.servers.motion.close();
  const reason = expect.stringContaining("No watchdog runs, so the base may still be moving");
  expect(await moving).toMatchObject({ code: "unavailable", reason, achieved: { distance_m: 0.2 } });
  expect(await robot.call("Stop")).toMatchObject({ code: "unavailable" });
});

test("when motion hangs mid-move, the caller does not wait for the move's deadline", async () => {
  const robot = await scriptedRobot({ motion: { max_duration_s: 600 } });
  robot.endlessMove();
  expect(await robot.call("Move", forward)).toMatchObject({ code: "timeout", achieved: { distance_m: 0.2 } });
});

test("a Stop that motion does not take drops the move's stream instead", async () => {
  const robot = await scriptedRobot();
  const move = robot.endlessMove();
  robot.motion.stop.mockRejectedValue(new RpcError(Status.INTERNAL, "Broken."));
  const moving = robot.call("Move", forward);
  await expect.poll(() => move.started).toBe(true);
  await robot.call("Stop");
  expect(await moving).toMatchObject({ code: "cancelled" });
});

test("a Stop between two legs refuses the leg that carries the first one's mark", async () => {
  const robot = await scriptedRobot();
  const { _meta } = await robot.reply("Move", forward);
  const nextLeg = async () =>
    (await robot.client.callTool({ name: "Move", arguments: forward, _meta })).structuredContent;
  expect(_meta).toHaveProperty([STOP_MARK]);
  expect(await nextLeg()).toMatchObject({ execution_result: "success" });
  await robot.call("Stop");
  expect(await nextLeg()).toMatchObject({ code: "cancelled" });
  expect(robot.motion.move).toHaveBeenCalledTimes(2);
});

test("Stop works with every other service down, and with stray arguments", async () => {
  const robot = await scriptedRobot();
  await Promise.all([robot.servers.camera.close(), robot.servers.vision.close(), robot.servers.pose.close()]);
  expect(await robot.call("Stop", { why: "cat" })).toMatchObject({ execution_result: "success", was_moving: true });
});

test("a move that a Stop overtook on its way to motion is dropped at its first report", async () => {
  const robot = await scriptedRobot();
  robot.motion.move.mockImplementationOnce(async (_, { signal }, send) => {
    await robot.call("Stop");
    send({ event: { case: "progress", value: { achieved: {} } } });
    await new Promise((resolve) => signal.addEventListener("abort", resolve));
  });
  expect(await robot.call("Move", forward)).toMatchObject({ code: "cancelled" });
});
