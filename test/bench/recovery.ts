// How long it takes to fall back and to recover: from a cut link to a GPU box, and from the death of each service.
import { setTimeout as sleep } from "node:timers/promises";
import { BLOCK, isFallback, isSuccess, keepCalling } from "../scale/agent.ts";
import { farMachine, makeKeys } from "../scale/far-machine.ts";
import { until, WITHOUT_ROS } from "../scale/fleet.ts";
import { restartEach } from "../scale/restarts.ts";
import { describeMachine, quantile, round } from "./support/figures.ts";
import { stopAll, withRig } from "./support/rig.ts";

/** The longer ones outlast several of the kernel's attempts to connect. */
const CUTS_S = [2, 8, 21];
const LOCAL_VISION = { ROBOT_CONTROL_VISION_BASE_URL: undefined };

describeMachine();
await withRig("vga", 0, async ({ fleet, startUp, startEach }) => {
  const [far, keys] = await Promise.all([farMachine(fleet), makeKeys(fleet)]);
  const listen = { ROBOT_CONTROL_GRPC_VISION_LISTEN: "0.0.0.0:8052" };
  await fleet.start("serve vision", { ...WITHOUT_ROS, ...LOCAL_VISION, ...keys.server, ...listen }, far.prefix);
  const up = await startUp({ ...keys.caller, ROBOT_CONTROL_GRPC_VISION_REPLICAS: `${far.ip}:8052` });
  for (const cutS of CUTS_S) {
    const paced = (tool: string, args = {}) =>
      keepCalling(1, () => up.agent.call(tool, args).finally(() => sleep(100)));
    const [looks, stops] = [paced("GetBbox", BLOCK), paced("Stop")];
    await sleep(1000);
    far.cut();
    await sleep(1000 * cutS);
    far.restore();
    const restoredMs = performance.now();
    const back = await until("the box answers", () =>
      looks.answers.find(({ value, endMs }) => endMs > restoredMs && !isFallback(value)),
    );
    const summary = async (load: typeof looks): Promise<string> => {
      const answers = await load.stop();
      const longestMs = quantile(
        answers.map(({ startMs, endMs }) => endMs - startMs - 100),
        1,
      );
      return `${answers.filter(({ value }) => !isSuccess(value)).length} of ${answers.length} failed, longest ${round(longestMs, 0)} ms`;
    };
    console.log(
      `Cut for ${cutS} s: back after ${round(back.endMs - restoredMs, 0)} ms. GetBbox: ${await summary(looks)}. Stop: ${await summary(stops)}.`,
    );
  }
  await stopAll(up);

  const restarts = await restartEach(fleet, (await startEach()).members);
  console.table(
    restarts.map(({ service, look, stop, lookMs, recoveryMs }) => ({
      killed: service,
      GetBbox: look ? (look.code ?? "success") : "no connection",
      "in ms": round(lookMs, 0),
      Stop: stop ? (stop.code ?? "success") : "no connection",
      "whole again, ms": round(recoveryMs, 0),
    })),
  );
});
