import { expect, onTestFinished, test } from "vitest";
import { PATIENT, Stack } from "../motion/stack.ts";
import { runCli } from "../support/cli.ts";
import { describeOnRos } from "../support/needs.ts";
import { nextDomainId } from "../support/ros-domain.ts";

describeOnRos("`estop` under `up`, whose motion service is on a port of its own", () => {
  test("latches while the facade hangs, and releases only for the operator", async () => {
    const stack = await Stack.create(nextDomainId(), { ...PATIENT, ROBOT_CONTROL_MCP_OPERATOR_TOKEN: "the-operators" });
    onTestFinished(() => stack.close());
    await stack.start("up");
    const { call } = await stack.connect();
    async function whileHung(args: string[], env: NodeJS.ProcessEnv = {}) {
      stack.signal("up", "SIGSTOP");
      const { status } = await runCli(["estop", ...args], { ...stack.env, ...env });
      stack.signal("up", "SIGCONT");
      return [status, (await call("GetStatus")).estop];
    }
    expect(await whileHung([])).toEqual([0, true]);
    expect(await whileHung(["--release"], { ROBOT_CONTROL_MCP_OPERATOR_TOKEN: "" })).toEqual([1, true]);
    expect(await whileHung(["--release"])).toEqual([0, false]);
  });
});
