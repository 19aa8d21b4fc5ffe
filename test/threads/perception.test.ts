import { existsSync, readFileSync } from "node:fs";
import { saveModel } from "@robot-control/config";
import { expect, onTestFinished, test } from "vitest";
import { BLOCK, connectAgent, isSuccess, PLACE } from "../scale/agent.ts";
import { Fleet, until, WITHOUT_ROS } from "../scale/fleet.ts";
import { startModelEndpoint } from "../scale/model-endpoint.ts";
import { freeze, pidOf } from "./frozen.ts";

function newFleet(): Fleet {
  const fleet = new Fleet(WITHOUT_ROS);
  onTestFinished(() => fleet.close());
  return fleet;
}

async function upOnSim() {
  const fleet = newFleet();
  const up = await fleet.start("up --sim --port 0");
  return { fleet, up, agent: await connectAgent(up.address), perceptionPid: () => pidOf("perception", up.stderr) };
}

test("under `up --sim`, the base turns and stops while a GetPlacePoint is held up", async () => {
  const { agent, perceptionPid } = await upOnSim();
  const thaw = freeze(perceptionPid());
  const placing = agent.call("GetPlacePoint", PLACE);
  expect(isSuccess(await agent.call("Rotate", { angle: -5 }))).toBe(true);
  const turning = agent.call("Rotate", { angle: 700 });
  await until("the base turns", async () => (await agent.call("GetStatus")).moving);
  expect(await agent.call("Stop")).toMatchObject({ was_moving: true });
  expect(await turning).toMatchObject({ code: "cancelled" });
  expect(await Promise.race([placing, "still at work"])).toBe("still at work");

  thaw();
  expect(isSuccess(await placing)).toBe(true);
});

test("perception comes back after a crash, with the model that was saved since the start", async () => {
  const { fleet, agent, perceptionPid } = await upOnSim();
  const model = await startModelEndpoint(0);
  onTestFinished(() => void model.close());
  saveModel(fleet.folder, { mode: "OnlyOnline", base_url: model.url, model: "qwen3-vl", api_key: "a-key" });

  process.kill(perceptionPid(), "SIGKILL");
  await until("it has that model", async () => (await agent.call("GetStatus")).vision?.model === "qwen3-vl", 200);
  expect(await agent.call("GetBbox", BLOCK)).toMatchObject({ position: expect.anything() });
});

test("perception ends when `up` is killed", async () => {
  const { up, agent, perceptionPid } = await upOnSim();
  await agent.call("GetBbox", BLOCK);
  const stat = `/proc/${perceptionPid()}/stat`;
  const runs = (): boolean => existsSync(stat) && !readFileSync(stat, "utf8").includes(") Z ");
  expect(runs()).toBe(true);
  up.child.kill("SIGKILL");
  await expect.poll(runs).toBe(false);
});

test("a setting that vision refuses in its own process still counts as a wrong call", async () => {
  const up = newFleet().command("up --sim --port 0", { ROBOT_CONTROL_VISION_MODE: "OnlyOnline" });
  expect(await up.ended).toBe(2);
  expect(up.stderr).toContain("vision.");
});
