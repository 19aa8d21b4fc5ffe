import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { FailureCode } from "@robot-control/contracts/common";
import { expect, it } from "vitest";
import { CALL, isZero, newRig, startRig } from "./testing/rig.ts";
import { drive, turn } from "./testing/simulated-move.ts";

const isLatched = async ({ client }) => (await client.getStatus({}, CALL)).estop;

it("stops a move, refuses the next, survives a restart and a Stop, and ends with a release", async () => {
  const { base, client, move, close, startService, sent } = await startRig({}, { isReal: true });
  const outcome = move(drive(3));
  await expect.poll(() => base.truePose().x).toBeGreaterThan(0.02);
  expect((await client.setEstop({}, CALL)).estop).toBe(true);
  expect((await outcome).failure).toMatchObject({
    code: FailureCode.ESTOP,
    reason: expect.stringContaining("Do not go on"),
  });
  await close();

  const restarted = await startService();
  const count = sent.length;
  await restarted.client.stop({}, CALL);
  expect((await restarted.move(turn(5))).failure.code).toBe(FailureCode.ESTOP);
  expect(sent.slice(count).every(isZero)).toBe(true);
  expect((await restarted.client.setEstop({ release: true }, CALL)).estop).toBe(false);
  expect((await restarted.move(turn(5))).failure).toBeUndefined();
});

it.each([{ reliable: false }, { reliable: true }])(
  "is latched by true on its topic with %o, and not released by false",
  async (qos) => {
    const rig = newRig();
    const service = await rig.startService();
    const button = rig.graph
      .node("button")
      .advertise("std_msgs/msg/Bool", "/robot_control/estop", { ...qos, depth: 1 });
    button.publish({ data: true });
    await expect.poll(() => isLatched(service)).toBe(true);
    button.publish({ data: false });
    await sleep(50);
    expect(await isLatched(service)).toBe(true);
  },
);

it("hears a button that was pressed before the service started", async () => {
  const rig = newRig();
  const qos = { reliable: true, latched: true, depth: 1 };
  rig.graph.node("button").advertise("std_msgs/msg/Bool", "/robot_control/estop", qos).publish({ data: true });
  const service = await rig.startService();
  await expect.poll(() => isLatched(service)).toBe(true);
});

it.each([
  ["empty", (path) => writeFileSync(path, "")],
  ["not text, and not readable", (path) => writeFileSync(path, Buffer.from([0, 255]), { mode: 0 })],
  ["a folder", (path) => mkdirSync(path)],
])("reads a latch file that is %s as latched, and can release it", async (_, damage) => {
  const rig = newRig();
  damage(join(rig.settings.state.dir, "estop"));
  const service = await rig.startService();
  expect(await isLatched(service)).toBe(true);
  expect((await service.client.setEstop({ release: true }, CALL)).estop).toBe(false);
});

it("stays latched, and says why, when the state folder cannot be used", async () => {
  const rig = newRig();
  rmSync(rig.settings.state.dir, { recursive: true });
  writeFileSync(rig.settings.state.dir, "");
  const service = await rig.startService();
  expect(await isLatched(service)).toBe(true);
  expect((await service.client.setEstop({}, CALL)).warning).toMatch(/is stopped, .* not survive a restart.*state\.dir/);
  await service.client.setEstop({ release: true }, CALL).catch(() => {});
  expect(await isLatched(service)).toBe(true);
});

it("of a simulator neither sets nor releases the real robot's", async () => {
  const rig = newRig();
  async function session(isReal, release) {
    const base = rig.startBase({ isReal });
    const service = await rig.startService();
    const wasLatched = await isLatched(service);
    await service.client.setEstop({ release }, CALL);
    await service.close();
    base.close();
    return wasLatched;
  }
  expect(await session(false, false)).toBe(false);
  expect(await session(true, false)).toBe(false);
  expect(await session(false, true)).toBe(true);
  expect(await session(true, true)).toBe(true);
});
