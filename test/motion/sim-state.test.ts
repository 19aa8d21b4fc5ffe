import { readdirSync } from "node:fs";
import { expect, it, onTestFinished } from "vitest";
import { scratchFolder } from "../support/cli.ts";
import { startSimSuite } from "../support/sim-suite.ts";

it("keeps a simulated robot's e-stop over its restart, and from every other robot", async () => {
  const state = { dir: scratchFolder() };
  async function start(port = 0) {
    const suite = await startSimSuite({ state, mcp: { port } }, { sim: true, camera: false });
    onTestFinished(() => suite.close());
    return suite;
  }
  const [first, second] = [await start(), await start()];
  await fetch(new URL("/estop", first.url), { method: "POST", headers: { connection: "close" } });
  expect((await second.call("GetStatus")).estop).toBe(false);
  expect(readdirSync(state.dir).filter((name) => ["estop", "lidar-seen"].includes(name))).toEqual([]);

  await first.close();
  const restarted = await start(first.port);
  expect((await restarted.call("Rotate", { angle: 5 })).code).toBe("estop");
});
