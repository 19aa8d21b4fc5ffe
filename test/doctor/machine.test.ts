import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { delimiter, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { endpoint, NUMBERS, seen } from "../../services/vision/src/testing/endpoint.ts";
import { runCli, scratchFolder } from "../support/cli.ts";
import { startSimSuite } from "../support/sim-suite.ts";

const NO_ROS = { AMENT_PREFIX_PATH: "" };

test("doctor names a missing ROS, a taken port, the vendor's service and command, and a model that would be misread", async () => {
  const folder = scratchFolder();
  writeFileSync(join(folder, "robot_control"), "#!/usr/bin/python3\n");
  const vendor = spawn("sleep", ["60"], { argv0: "ros2 launch yahboomcar_bringup mcp_service.launch.py" });
  const squatter = createServer((_, response) => response.writeHead(404).end()).listen(0, "127.0.0.1");
  await once(squatter, "listening");
  onTestFinished(() => void [vendor.kill(), squatter.close()]);
  const model = await endpoint(async ({ jpeg, prompt }) =>
    JSON.stringify({ box_2d: NUMBERS.yx_1000(await seen(jpeg, prompt.includes("blue") ? "blue" : "red")) }),
  );

  const written = join(folder, "robot.yaml");
  const { status, stdout } = await runCli(
    ["doctor", "--port", String((squatter.address() as AddressInfo).port), "--write", written],
    {
      ...NO_ROS,
      PATH: folder + delimiter + process.env.PATH,
      ROBOT_CONTROL_VISION_BASE_URL: model.base_url,
      ROBOT_CONTROL_VISION_MODEL: "qwen3-vl-plus",
    },
  );
  expect(status).toBe(1);
  for (const line of [
    /FAIL +ros .*\n +Cure: .*--sim/,
    /FAIL +ports +Another program/,
    /vendor's service is running/,
    /vendor's own robot_control/,
    /FAIL +model .*\n.*as yx_1000/,
  ]) {
    expect(stdout).toMatch(line);
  }
  expect(readFileSync(written, "utf8")).toBe("vision:\n  convention: yx_1000\n");
  expect(await runCli(["doctor", "--write", written], NO_ROS)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("never overwritten"),
  });
});

test("doctor knows our own server on the port, and gui gives its address", async () => {
  const suite = await startSimSuite();
  onTestFinished(suite.close);
  expect((await runCli(["doctor", "--port", String(suite.port)], NO_ROS)).stdout).toMatch(
    /ok +ports +robot-control is running/,
  );
  const gui = await runCli(["gui", "--url", suite.url], { BROWSER: "true", DISPLAY: "", WAYLAND_DISPLAY: "" });
  expect(gui).toMatchObject({
    status: 0,
    stdout: expect.stringContaining(`The console is at http://127.0.0.1:${suite.port}/\n`),
  });
});
