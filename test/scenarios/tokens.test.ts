import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { CameraService } from "@robot-control/contracts/camera";
import { Direction } from "@robot-control/contracts/common";
import { MotionService } from "@robot-control/contracts/motion";
import { PoseService } from "@robot-control/contracts/pose";
import { VisionService } from "@robot-control/contracts/vision";
import { type CallOptions, connect, Status } from "@robot-control/rpc";
import { expect, onTestFinished, test } from "vitest";
import { runCli, scratchFolder, startCli } from "../support/cli.ts";
import { startSimSuite } from "../support/sim-suite.ts";

const token = "the-robots-own-token";

test.each([undefined, "wrong"])("with the token %s, every RPC of every service is refused", async (sent) => {
  const robot = await startSimSuite({ mcp: { token } });
  onTestFinished(() => robot.close());
  const { camera, vision, pose, motion } = robot.facade.peers;
  const request = { command: { direction: Direction.FORWARD, distanceM: 0.1 } };

  for (const [service, { address }] of [
    [CameraService, camera],
    [VisionService, vision],
    [PoseService, pose],
    [MotionService, motion],
  ] as const) {
    const client = connect(service, address, { token: sent });
    onTestFinished(() => client.close());
    for (const { localName, methodKind } of service.methods) {
      const call = client[localName as "close"] as (request: object, options: CallOptions) => never;
      const answer: AsyncGenerator = call(request, { timeoutMs: 30_000 });
      await expect(methodKind === "unary" ? answer : answer.next()).rejects.toMatchObject({
        code: Status.UNAUTHENTICATED,
      });
    }
  }
  expect(robot.sim.truePose()).toEqual({ x: 0, y: 0, yaw: 0 });
});

test("the vendor's file reaches the provider as litellm would send it, and its key reaches no log or result", async () => {
  const seen: unknown[] = [];
  const provider = createServer(async (request, response) => {
    seen.push({ model: ((await json(request)) as { model: string }).model, key: request.headers.authorization });
    const error = { message: `Incorrect API key provided: ${request.headers.authorization}` };
    response.writeHead(401, { "content-type": "application/json" }).end(JSON.stringify({ error }));
  });
  await once(provider.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void provider.close().closeAllConnections());
  const file = join(scratchFolder(), "robot_info.json");
  const Vision_BASE_URL = `http://127.0.0.1:${(provider.address() as AddressInfo).port}/v1`;
  writeFileSync(
    file,
    JSON.stringify({ Vision_API_KEY: "sk-the-owners-key", Vision_BASE_URL, Vision_MODEL: "openai/qwen-vl-max" }),
  );

  const env = { ROBOT_CONTROL_TOKEN: token, ROBOT_CONTROL_LOG_LEVEL: "debug" };
  const up = await startCli(["up", "--sim", "--port", "0", "--robot-info", file], env);
  const found = await runCli(["call-tool", "GetBbox", "--query", "cup", "--url", up.address], env);
  const status = await runCli(["call-tool", "GetStatus", "--url", up.address], env);

  expect(up.output.stdout).toContain(`model openai/qwen-vl-max (set by ${file})`);
  expect(seen[0]).toEqual({ model: "qwen-vl-max", key: "Bearer sk-the-owners-key" });
  expect(JSON.parse(found.stdout).code).toBe("model_error");
  expect(up.output.stderr).toContain("model_error");
  expect(JSON.stringify([up.output, found, status])).not.toMatch(/owners-key|own-token/);
});
