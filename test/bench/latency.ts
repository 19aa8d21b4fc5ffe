// Time at the MCP client, against the vendor's design. Arguments: vga or 1080p (default both), and --no-quiet.
import { setTimeout as sleep } from "node:timers/promises";
import { describeMachine, quantile, round } from "./support/figures.ts";
import { CAMERAS, type Contender, stopAll, TOOLS, timeCall, withRig } from "./support/rig.ts";

const WARM_UP_CALLS = 15;
const CALLS = { vga: 80, "1080p": 30 };
/** Over a frame's period, so that no call shares the last one's frame, and with it the camera's encoding. */
const PAUSE_MS = 40;
const QUIET_MS = 60_000;

const tools = Object.keys(TOOLS) as (keyof typeof TOOLS)[];
const named = (Object.keys(CAMERAS) as (keyof typeof CAMERAS)[]).filter((name) => process.argv.includes(name));

async function timesOf(contender: Contender, calls: number): Promise<Record<string, number[]>> {
  const times = Object.fromEntries(tools.map((tool) => [tool, [] as number[]]));
  for (let call = -WARM_UP_CALLS; call < calls; call++) {
    for (const tool of tools) {
      await sleep(PAUSE_MS + ((7 * Math.abs(call)) % 33));
      const tookMs = await timeCall(contender, tool);
      if (call >= 0) times[tool]!.push(tookMs);
    }
  }
  return times;
}

for (const camera of named.length > 0 ? named : (["vga", "1080p"] as const)) {
  describeMachine();
  await withRig(camera, 0, async (rig) => {
    // One at a time, so that neither pays for the other's subscriptions.
    const alone = await rig.startBaseline();
    const theirs = await timesOf(alone, CALLS[camera]);
    await stopAll(alone);
    const up = await rig.startUp();
    const ours = await timesOf(up, CALLS[camera]);
    const rows = tools.map((tool) => ({
      tool,
      "median ms": round(quantile(ours[tool]!, 0.5)),
      "p95 ms": round(quantile(ours[tool]!, 0.95)),
      "baseline median": round(quantile(theirs[tool]!, 0.5)),
      "baseline p95": round(quantile(theirs[tool]!, 0.95)),
      ratio: round(quantile(ours[tool]!, 0.5) / quantile(theirs[tool]!, 0.5), 2),
    }));
    console.log(camera);
    console.table(rows);
    if (process.argv.includes("--no-quiet")) return;

    const baseline = await rig.startBaseline();
    await timesOf(baseline, 0);
    for (const tool of tools) {
      await sleep(QUIET_MS);
      const [theirsMs, oursMs] = [await timeCall(baseline, tool), await timeCall(up, tool)];
      console.log(`${tool} after a quiet minute: ${round(oursMs)} ms; baseline ${round(theirsMs)} ms`);
    }
  });
}
