import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { silentLogger } from "@robot-control/config";
import { FailureCode } from "@robot-control/contracts/common";
import { expect, it, onTestFinished } from "vitest";
import { CALL, isZero, newRig, startRig } from "./testing/rig.ts";
import { drive } from "./testing/simulated-move.ts";
import { startWatchdog } from "./watchdog.ts";

async function watch({ graph, settings }) {
  const watchdog = await startWatchdog({ settings, ros: graph.node("watchdog"), log: silentLogger });
  onTestFinished(() => watchdog.close());
  const beats = graph
    .node("fake")
    .advertise("std_msgs/msg/String", settings.motion.heartbeat_topic, { reliable: true, depth: 10 });
  const beat = (move, moving) => beats.publish({ data: JSON.stringify({ move, moving, stamp_s: 1 }) });
  return { watchdog, beats, beat };
}

it("stops the base once when a move's beats end, and then leaves it to others", async () => {
  const rig = newRig({ watchdog_timeout_s: 0.05 });
  rig.startBase();
  const { beat } = await watch(rig);
  beat("old", true);
  // A restarted service knows nothing of the old move, so its last beat must not call off the stop.
  beat("new", false);
  await expect.poll(() => rig.sent.length).toBe(8);
  await sleep(300);
  expect(rig.sent.map(isZero)).toEqual(Array(8).fill(true));
});

/** A base whose odometry gives `speed`, whatever it is sent. */
function startDeafBase({ graph, settings }) {
  const node = graph.node("base");
  const qos = { reliable: true, depth: 1 };
  const base = { speed: 0.2, zeros: 0 };
  node.subscribe("geometry_msgs/msg/Twist", settings.motion.cmd_vel_topic, qos, () => base.zeros++);
  const odometry = node.advertise("nav_msgs/msg/Odometry", settings.motion.odom_topic, qos);
  const report = () => odometry.publish({ twist: { twist: { linear: { x: base.speed, y: 0 }, angular: { z: 0 } } } });
  const timer = setInterval(report, 20);
  onTestFinished(() => clearInterval(timer));
  return base;
}

it.each([
  ["slows", 0.08],
  ["obeys a joystick", -0.2],
])("goes on sending zero to a base that rolls on, until it %s", async (_, speed) => {
  const rig = newRig({ watchdog_timeout_s: 0.05 });
  const base = startDeafBase(rig);
  const marker = join(rig.settings.state.dir, "moving");
  writeFileSync(marker, "");
  (await watch(rig)).beat("a", true);
  await expect.poll(() => base.zeros).toBeGreaterThan(20);
  base.speed = speed;
  await expect.poll(() => existsSync(marker)).toBe(false);
  // The last zero is sent as the marker goes, and the graph delivers it a turn later.
  await new Promise(setImmediate);
  const { zeros } = base;
  await sleep(200);
  expect(base.zeros).toBe(zeros);
});

it("leaves a base that rolls on to the next move", async () => {
  const rig = newRig({ watchdog_timeout_s: 0.05 });
  const base = startDeafBase(rig);
  const { beat } = await watch(rig);
  beat("a", true);
  await expect.poll(() => base.zeros).toBeGreaterThan(10);
  beat("b", true);
  beat("b", false);
  const { zeros } = base;
  await sleep(400);
  expect(base.zeros).toBeLessThanOrEqual(zeros + 3);
});

it("gives up on a base that never stops, and leaves the mark for the next service", async () => {
  const rig = newRig({ watchdog_timeout_s: 0.05 });
  const base = startDeafBase(rig);
  const marker = join(rig.settings.state.dir, "moving");
  writeFileSync(marker, "");
  const { beat, watchdog } = await watch(rig);
  beat("a", true);
  await expect.poll(() => base.zeros).toBeGreaterThan(0);
  await watchdog.close();
  expect(base.zeros).toBeGreaterThan(20);
  expect(existsSync(marker)).toBe(true);
});

it("publishes nothing for a move that ended, for a stray message, or when it is closed", async () => {
  const rig = newRig({ watchdog_timeout_s: 0.05 });
  rig.startBase();
  const { beat, beats, watchdog } = await watch(rig);
  beat("a", true);
  beat("a", false);
  for (const data of ["", "hello", "null", '{"moving":true}']) beats.publish({ data });
  await sleep(300);
  await watchdog.close();
  expect(rig.sent).toEqual([]);
});

it("ends a move for good when it is shut down in the middle of it", async () => {
  const rig = await startRig();
  const { watchdog } = await watch(rig);
  expect((await rig.client.getStatus({}, CALL)).watchdog).toBe(true);
  const outcome = rig.move(drive(3));
  await expect.poll(() => rig.base.truePose().x).toBeGreaterThan(0.02);
  await watchdog.close();
  expect((await outcome).failure).toMatchObject({
    code: FailureCode.TIMEOUT,
    reason: expect.stringContaining("watchdog"),
  });
});

it("is stood in for by the next service, if it died together with the last", async () => {
  const rig = newRig();
  const base = rig.startBase({ isReal: true });
  base.model.command({ x: 0.1, y: 0, yaw: 0 });
  const marker = join(rig.settings.state.dir, "moving");
  writeFileSync(marker, "");
  await rig.startService();
  await expect.poll(() => existsSync(marker)).toBe(false);
  expect(base.model.velocity.x).toBeCloseTo(0, 3);
  expect(base.truePose().x).toBeGreaterThan(0);
});
