import { readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { recordedMotion, settingsWith, silentLogger } from "@robot-control/config";
import { MotionService } from "@robot-control/contracts/motion";
import { startMcp } from "@robot-control/mcp";
import { connect, type Handlers, RpcError, Status, serve } from "@robot-control/rpc";
import { expect, onTestFinished, test } from "vitest";
import { runCli, scratchFolder, startCli } from "../support/cli.ts";
import { freePort } from "../support/free-port.ts";
import { startSimSuite } from "../support/sim-suite.ts";

type Motion = Handlers<typeof MotionService>;

/** A motion service that only takes SetEstop, and notes each `release` that it was sent. */
async function scriptedMotion(answer: Motion["setEstop"] = ({ release }) => ({ estop: !release })) {
  const orders: boolean[] = [];
  const setEstop: Motion["setEstop"] = (request, call) => {
    orders.push(request.release);
    return answer(request, call);
  };
  const unused = Object.fromEntries(MotionService.methods.map(({ localName }) => [localName, () => ({})]));
  const server = await serve(MotionService, { ...unused, setEstop } as Motion, { listen: "127.0.0.1:0" });
  onTestFinished(() => server.close());
  return { address: server.address, orders };
}

/** As `serve mcp` starts it. */
async function facadeOf(motion_address: string, dir: string) {
  const settings = settingsWith({ state: { dir }, mcp: { port: 0 }, grpc: { motion_address } });
  const facade = await startMcp({ settings, log: silentLogger });
  facade.peers.motion.dial(motion_address);
  return facade;
}

test("a dead --url touches no other robot, whatever the settings say of motion", async () => {
  const other = await scriptedMotion();
  const [dead, others] = [await freePort(), await freePort()];
  const env = { ROBOT_CONTROL_GRPC_MOTION_ADDRESS: other.address };
  for (const [flags, port, verdict] of [
    [["--release"], "", "was not released"],
    [["--release"], dead, "was not released"],
    [[], others, "NOT CONFIRMED"],
  ] as const) {
    const ended = await runCli(["estop", ...flags, "--url", `127.0.0.1:${dead}`], {
      ...env,
      ROBOT_CONTROL_MCP_PORT: String(port),
    });
    expect(ended).toMatchObject({ status: 1, stderr: expect.stringContaining(verdict) });
  }
  expect(other.orders).toEqual([]);
});

test("with its facade gone, a robot's own motion service is latched and released, and not its neighbour's", async () => {
  const dir = scratchFolder();
  const [own, other] = [await scriptedMotion(), await scriptedMotion()];
  const facades = [await facadeOf(own.address, dir), await facadeOf(other.address, dir)];
  for (const facade of facades) await facade.close();
  const env = { ROBOT_CONTROL_STATE_DIR: dir, ROBOT_CONTROL_GRPC_MOTION_ADDRESS: other.address };
  for (const flags of [[], ["--release"]]) {
    expect(await runCli(["estop", ...flags, "--url", facades[0]!.url], env)).toMatchObject({ status: 0 });
  }
  expect([own.orders, other.orders]).toEqual([[false, true], []]);
});

test("the port that `up` gave to motion is not dialled once `up` is gone, as another robot may have it", async () => {
  const dir = scratchFolder();
  const up = await startCli(["up", "--sim", "--no-camera", "--port", "0"], { ROBOT_CONTROL_STATE_DIR: dir });
  const port = Number(new URL(up.address).port);
  const client = connect(MotionService, recordedMotion(dir, port)!);
  onTestFinished(() => client.close());
  await client.checkHealth({ timeoutMs: 30_000 });

  up.child.kill("SIGKILL");
  await up.ended;
  expect(recordedMotion(dir, port)).toBeUndefined();
  const path = join(dir, `facades/${port}.json`);
  const withPidReused = JSON.stringify({ ...JSON.parse(readFileSync(path, "utf8")), pid: process.pid });
  for (const text of [withPidReused, "\0".repeat(100)]) {
    writeFileSync(path, text);
    expect(recordedMotion(dir, port)).toBeUndefined();
  }
});

test("where the latch cannot be written, it says stopped, and that the latch may not survive a restart", async () => {
  const dir = scratchFolder();
  const robot = await startSimSuite({ state: { dir } }, { sim: true, camera: false });
  onTestFinished(() => robot.close());
  // Tests may run as root, whom no permission stops. The folder reads as missing, and cannot be made.
  rmSync(join(dir, `port-${robot.port}`), { recursive: true, force: true });
  symlinkSync(join(dir, "no/such"), join(dir, `port-${robot.port}`));
  const turn = robot.call("Rotate", { angle: 700 });
  await expect.poll(() => robot.sim.model.velocity.yaw).toBeGreaterThan(0);
  const { status, stdout } = await runCli(["estop", "--url", robot.url]);
  expect([status, stdout]).toEqual([0, expect.stringMatching(/is latched.*is stopped.*may not survive a restart/s)]);
  expect(await turn).toMatchObject({ code: "estop" });
});

test("motion's warning and its refusal are shown word for word, with the facade and without", async () => {
  const refusal = `The button of /panel is still pressed. ${"Let it go, and try again. ".repeat(15)}That is all.`;
  const motion = await scriptedMotion(({ release }) => {
    if (release) throw new RpcError(Status.FAILED_PRECONDITION, refusal);
    return { estop: true, warning: "The disk is full." };
  });
  const env = { ROBOT_CONTROL_STATE_DIR: scratchFolder() };
  const facade = await facadeOf(motion.address, env.ROBOT_CONTROL_STATE_DIR);
  for (const close of [() => facade.close(), () => {}]) {
    const latched = await runCli(["estop", "--url", facade.url], env);
    expect([latched.status, latched.stdout]).toEqual([0, expect.stringContaining("\nThe disk is full.\n")]);
    const { status, stderr } = await runCli(["estop", "--release", "--url", facade.url], env);
    expect([status, stderr]).toEqual([1, expect.stringContaining(`${refusal}\nThe e-stop was not released.`)]);
    await close();
  }
  expect(motion.orders.filter((release) => release)).toHaveLength(2);
});
