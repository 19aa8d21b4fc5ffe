// Processor time and memory with the camera streaming and no calls. Each contender has served calls before.
import { setTimeout as sleep } from "node:timers/promises";
import { cpuPercent, describeMachine, pssMb } from "./support/figures.ts";
import { type Contender, stopAll, TOOLS, timeCall, withRig } from "./support/rig.ts";

/** Longer than the subscriptions linger. */
const SETTLE_MS = 35_000;
const MEASURE_S = 20;

describeMachine();
await withRig("vga", 0, async (rig) => {
  const contenders: Record<string, () => Promise<Contender>> = {
    up: rig.startUp,
    "a process per service": rig.startEach,
    baseline: rig.startBaseline,
  };
  // One at a time, as processes that share a library split its memory between them.
  for (const [name, start] of Object.entries(contenders)) {
    const contender = await start();
    const { members } = contender;
    for (let call = 0; call < 10; call++) {
      for (const tool of Object.keys(TOOLS) as (keyof typeof TOOLS)[]) await timeCall(contender, tool);
    }
    await contender.agent.call("Rotate", { angle: 2 });
    const lingering = await cpuPercent(members, 10);
    if (name !== "baseline") await sleep(SETTLE_MS - 10_000);
    const idle = await cpuPercent(members, MEASURE_S);
    console.log(`${name}: ${idle}% of a core and ${pssMb(members)} MB; ${lingering}% in the 10 s after a call`);
    await stopAll(contender);
  }
});
