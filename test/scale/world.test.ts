import { expect, onTestFinished, test } from "vitest";
import { freePort } from "../support/free-port.ts";
import { BLOCK, connectAgent, isSuccess } from "./agent.ts";
import { Fleet, until, WITHOUT_ROS } from "./fleet.ts";

/** A recorded frame of the simulator, and each service in a process of its own. */
async function servicesFor(...more: string[]) {
  const ports = Object.fromEntries(
    await Promise.all(["CAMERA", "VISION", "POSE", "WORLD"].map(async (key) => [key, `127.0.0.1:${await freePort()}`])),
  );
  const env = Object.entries<string>(ports).flatMap(([key, address]) =>
    (key === "WORLD" && more.length === 0 ? [] : ["LISTEN", "ADDRESS"]).map((end) => [
      `ROBOT_CONTROL_GRPC_${key}_${end}`,
      address,
    ]),
  );
  const fleet = new Fleet({ ...WITHOUT_ROS, ...Object.fromEntries(env) });
  onTestFinished(() => fleet.close());
  const frames = new URL("../release/5f8f21f/frame", import.meta.url).pathname;
  const names = [`camera --frames ${frames}`, "vision", "pose-resolver", ...more];
  const started = await Promise.all(names.map((name) => fleet.start(`serve ${name}`)));
  return { fleet, last: started.at(-1)! };
}

async function idFromKilledFacade(fleet: Fleet): Promise<string> {
  const facade = await fleet.start("serve mcp --port 0");
  const agent = await connectAgent(facade.address);
  const { object_id } = await agent.call("GetBbox", BLOCK);
  expect(isSuccess(await agent.call("GetBbox", { object_id }))).toBe(true);
  facade.child.kill("SIGKILL");
  return object_id;
}

test("with world on its own, an object id outlives the facade; and without world, a box is still given", async () => {
  const { fleet, last: world } = await servicesFor("world");
  const object_id = await idFromKilledFacade(fleet);
  const agent = await connectAgent((await fleet.start("serve mcp --port 0")).address);
  expect(await agent.call("GetTargetDist", { object_id })).toMatchObject({ execution_result: "success", object_id });

  await world.stop();
  await until("world is down", async () => (await agent.call("GetStatus")).services.world.state === "down");
  expect(await agent.call("GetBbox", BLOCK)).toMatchObject({
    execution_result: "success",
    reason: expect.stringContaining("no object ids"),
  });
});

test("a set-up that starts no world gets one from `serve mcp`", async () => {
  const { fleet } = await servicesFor();
  expect(await idFromKilledFacade(fleet)).toMatch(/^obj-/);
});
