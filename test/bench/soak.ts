// Memory and the picture folder over minutes of streaming and calls. The argument is the minutes, 10 by default.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { isSuccess, keepCalling } from "../scale/agent.ts";
import { describeMachine, pssMb, quantile } from "./support/figures.ts";
import { TOOLS, withRig } from "./support/rig.ts";

const MINUTES = Number(process.argv[2] ?? 10);
const PAUSE_MS = 200;
const SAMPLES_A_MINUTE = 20;

describeMachine();
await withRig("vga", 0, async (rig) => {
  const { agent, members } = await rig.startUp();
  const calls = [...Object.entries(TOOLS), ["GetStatus", {}] as const];
  let count = 0;
  const load = keepCalling(1, async () => {
    await sleep(PAUSE_MS);
    const [tool, args] = calls[count++ % calls.length]!;
    return isSuccess(await agent.call(tool, args));
  });
  for (let minute = 1; minute <= MINUTES; minute++) {
    const samples: number[] = [];
    while (samples.length < SAMPLES_A_MINUTE)
      samples.push(await sleep(60_000 / SAMPLES_A_MINUTE).then(() => pssMb(members)));
    const pictures = readdirSync(join(rig.fleet.folder, "pictures")).length;
    console.log(
      `minute ${minute}: median ${quantile(samples, 0.5)} MB, peak ${quantile(samples, 1)} MB, ${pictures} pictures`,
    );
  }
  const answers = await load.stop();
  console.log(`${answers.length} calls, ${answers.filter(({ value }) => !value).length} failed`);
});
