import { readdirSync } from "node:fs";
import { loadSettings, type PartialSettings, secretHider } from "@robot-control/config";
import { MotionService } from "@robot-control/contracts/motion";
import { VisionService } from "@robot-control/contracts/vision";
import { connect, Status } from "@robot-control/rpc";
import { callTool } from "@robot-control/tools/client";
import { describe, expect, onTestFinished, test } from "vitest";
import { runCli, scratchFolder } from "../support/cli.ts";
import { startSimSuite } from "../support/sim-suite.ts";

const [token, operator_token, services] = ["the-agents-token", "the-operators-token", "the-services-token"];
const choice = { mode: "Local", baseUrl: "", model: "" };
const options = { timeoutMs: 30_000 };

async function start(settings: PartialSettings) {
  const state = { dir: scratchFolder() };
  const robot = await startSimSuite({ state, ...settings });
  onTestFinished(() => robot.close());
  async function send(method: string, path: string, sent: string | undefined): Promise<number> {
    const headers = { "content-type": "application/json", ...(sent && { authorization: `Bearer ${sent}` }) };
    return (await fetch(new URL(path, robot.url), { method, headers, body: JSON.stringify(choice) })).status;
  }
  return {
    ...robot,
    send,
    /** The status of each request that is the operator's alone. */
    tryAll: async (sent: string | undefined) => [
      await send("POST", "/estop/release", sent),
      await send("PUT", "/console/model", sent),
      await send("POST", "/console/model/test", sent),
    ],
    isLatched: async () => (await robot.call("GetStatus")).estop,
    hasSavedModel: () => readdirSync(state.dir).includes("vision-model.json"),
  };
}

describe.each<[string, PartialSettings, string | undefined]>([
  ["beside the agent's token", { mcp: { token, operator_token } }, token],
  ["with loopback_without_token", { mcp: { token, operator_token, loopback_without_token: true } }, undefined],
  ["with no other token", { mcp: { operator_token } }, undefined],
  ["with a gRPC token", { mcp: { token, operator_token }, grpc: { token: services } }, token],
])("the operator's token %s", (_, settings, agents) => {
  test("alone releases the e-stop and changes the model over HTTP, and either token latches", async () => {
    const robot = await start(settings);
    expect(await robot.send("POST", "/estop", agents)).toBe(200);
    for (const sent of [agents, token, services]) expect(await robot.tryAll(sent)).toEqual([403, 403, 403]);
    expect([await robot.isLatched(), robot.hasSavedModel()]).toEqual([true, false]);

    expect(await robot.tryAll(operator_token)).toEqual([200, 200, 200]);
    expect([await robot.isLatched(), robot.hasSavedModel()]).toEqual([false, true]);
    const endpoint = { url: new URL(robot.url), token: operator_token };
    const turn = await callTool(endpoint, { name: "Rotate", arguments: { angle: 3 } });
    expect(turn.structuredContent).toMatchObject({ execution_result: "success" });
    await robot.send("POST", "/estop", operator_token);
    expect(await robot.isLatched()).toBe(true);
  });

  test("and over gRPC", async () => {
    const robot = await start(settings);
    const security = { token: settings.grpc?.token ?? settings.mcp?.token };
    const motion = connect(MotionService, robot.facade.peers.motion.address, security);
    const vision = connect(VisionService, robot.facade.peers.vision.address, security);
    onTestFinished(() => void [motion.close(), vision.close()]);
    await motion.setEstop({}, options);
    for (const call of [
      (token?: string) => motion.setEstop({ release: true }, { ...options, token }),
      (token?: string) => vision.setModel({ choice }, { ...options, token }),
      (token?: string) => vision.testModel({ choice }, { ...options, token }),
    ]) {
      const before = [await robot.isLatched(), robot.hasSavedModel()];
      await expect(call()).rejects.toMatchObject({ code: Status.PERMISSION_DENIED });
      expect([await robot.isLatched(), robot.hasSavedModel()]).toEqual(before);
      await call(operator_token);
    }
    expect([await robot.isLatched(), robot.hasSavedModel()]).toEqual([false, true]);
  });
});

test("unset, the agent's token may do all", async () => {
  const robot = await start({ mcp: { token } });
  expect(await robot.tryAll(token)).toEqual([200, 200, 200]);
  expect(await robot.tryAll("wrong")).toEqual([401, 401, 401]);
});

test("`estop --release` takes it as a flag or from the environment, and says when it is missing", async () => {
  const robot = await start({ mcp: { token, operator_token } });
  const agents = { ROBOT_CONTROL_URL: robot.url, ROBOT_CONTROL_TOKEN: token };
  for (const [flags, env] of [
    [["--token", operator_token], agents],
    [[], { ...agents, ROBOT_CONTROL_MCP_OPERATOR_TOKEN: operator_token }],
  ] as const) {
    await robot.send("POST", "/estop", token);
    const refused = await runCli(["estop", "--release"], agents);
    expect(refused).toMatchObject({ status: 1, stderr: expect.stringMatching(/operator_token.*--token/) });
    expect(await robot.isLatched()).toBe(true);
    expect(await runCli(["estop", "--release", ...flags], env)).toMatchObject({ status: 0 });
    expect(await robot.isLatched()).toBe(false);
  }
});

test.each(["ROBOT_CONTROL_TOKEN", "ROBOT_CONTROL_GRPC_TOKEN"])("it may not be the same as %s", (other) => {
  const env = { [other]: token, ROBOT_CONTROL_MCP_OPERATOR_TOKEN: token };
  expect(() => loadSettings({ env })).toThrow(/^(?!.*agents-token).*operator_token is the same as/);
});

test("it is hidden like the other secrets, and a near miss of its name is refused", () => {
  const { settings } = loadSettings({ env: { ROBOT_CONTROL_MCP_OPERATOR_TOKEN: operator_token } });
  expect(secretHider(settings)(`sent ${operator_token}`)).toBe("sent [redacted]");
  expect(() => loadSettings({ env: { ROBOT_CONTROL_OPERATOR_TOKEN: operator_token } })).toThrow(
    "Did you mean ROBOT_CONTROL_MCP_OPERATOR_TOKEN?",
  );
});
