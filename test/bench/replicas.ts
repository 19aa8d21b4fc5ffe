// Throughput with one replica and with four, each taking one call at a time to a model that takes 500 ms.
import { setTimeout as sleep } from "node:timers/promises";
import { BLOCK, isSuccess, keepCalling } from "../scale/agent.ts";
import { WITHOUT_ROS } from "../scale/fleet.ts";
import { describeMachine, round } from "./support/figures.ts";
import { stopAll, withRig } from "./support/rig.ts";

const CALLERS = 12;
const [WARM_UP_MS, MEASURE_MS] = [3000, 20_000];

describeMachine();
await withRig("vga", 500, async ({ fleet, startUp }) => {
  const own = {
    ...WITHOUT_ROS,
    ROBOT_CONTROL_GRPC_VISION_LISTEN: "127.0.0.1:0",
    ROBOT_CONTROL_VISION_MAX_CONCURRENT: "1",
  };
  const replicas = await Promise.all([1, 2, 3, 4].map(() => fleet.start("serve vision", own)));
  const rates: number[] = [];
  for (const count of [1, 4]) {
    const up = await startUp({
      ROBOT_CONTROL_GRPC_VISION_REPLICAS: replicas
        .slice(0, count)
        .map(({ address }) => address)
        .join(),
      // So that the robot's own vision cannot hide a lost call.
      ROBOT_CONTROL_GRPC_VISION_FALLBACK: "false",
    });
    const load = keepCalling(CALLERS, async () => isSuccess(await up.agent.call("GetBbox", BLOCK)));
    await sleep(WARM_UP_MS);
    const startMs = performance.now();
    await sleep(MEASURE_MS);
    rates.push(load.answers.filter(({ value, endMs }) => value && endMs > startMs).length / (MEASURE_MS / 1000));
    if (count > 1) await replicas[0]!.stop("SIGKILL").then(() => sleep(5000));
    const answers = await load.stop();
    const lost = answers.filter(({ value }) => !value).length;
    console.log(
      `${count}: ${rates.at(-1)} calls a second; ${lost} of ${answers.length} lost${count > 1 ? ", with one replica killed" : ""}`,
    );
    await stopAll(up);
  }
  console.log(`Four serve ${round(rates[1]! / rates[0]!, 2)} times what one does.`);
});
