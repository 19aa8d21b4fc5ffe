import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { readMapFile, SimulatedBase, worldOfMap } from "@robot-control/sim";
import { expect, onTestFinished, test } from "vitest";
import { runCli, scratchFolder } from "../support/cli.ts";
import { describeWithData, SHARED_DATA } from "../support/needs.ts";
import { startSimSuite } from "../support/sim-suite.ts";

test("on a map, the camera works and the guard stops short of its walls", async () => {
  const folder = scratchFolder();
  writeFileSync(join(folder, "cell.pgm"), `P2 40 40 255\n${"254 ".repeat(1600)}`);
  writeFileSync(join(folder, "cell.yaml"), "image: cell.pgm\nresolution: 0.05\norigin: [10, 20, 0]\n");
  const robot = await startSimSuite({ sim: { map: join(folder, "cell.yaml") }, motion: { speed_m_s: 0.4 } });
  onTestFinished(() => robot.close());
  expect(robot.sim.truePose()).toMatchObject({ x: expect.closeTo(11, 1), y: expect.closeTo(21, 1) });
  expect(robot.sim.model.odometry).toEqual({ x: 0, y: 0, yaw: 0 });
  expect(await robot.call("SeeWhat")).toMatchObject({ execution_result: "success" });
  expect(await robot.call("Move", { direction: "forward", distance: 2 })).toMatchObject({ code: "blocked" });
  expect(robot.sim.model.hasTouched).toBe(false);
  expect(robot.sim.model.clearanceM()).toBeLessThan(0.2);
});

test.each([
  ["up --map a.yaml", /Add --sim/],
  ["serve mcp --map a.yaml", /for `serve sim`/],
  ["up --sim --port 0 --map /no/such.yaml", /the map \/no\/such.yaml: there is no such file/],
  ["up --sim --port 0 --no-camera --map a.pgm", /Name the YAML file/],
])("%s is refused with its cause", async (line, cause) => {
  expect(await runCli(line.split(" "))).toMatchObject({ status: 2, stderr: expect.stringMatching(cause) });
});

describeWithData("published maps", () => {
  test.each(["depot", "warehouse", "map"])("%s has a start on open floor", (name) => {
    const { world, start } = worldOfMap(readMapFile(join(SHARED_DATA, "maps", `${name}.yaml`)), 0.3);
    expect(new SimulatedBase({ world, start }).clearanceM()).toBeGreaterThan(0.1);
  });
});
