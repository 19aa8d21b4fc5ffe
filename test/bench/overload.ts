// The gaps between velocity commands at the base, while 50 clients call vision tools on a 1080p stream.
import { setTimeout as sleep } from "node:timers/promises";
import { BLOCK, connectAgent, isSuccess, keepCalling, PLACE } from "../scale/agent.ts";
import { until } from "../scale/fleet.ts";
import { describeMachine, quantile, round } from "./support/figures.ts";
import { withRig } from "./support/rig.ts";

const CLIENTS = 50;
const MOVES = 4;
/** What a client that is refused waits. */
const RETRY_MS = 100;

describeMachine();
await withRig("1080p", 0, async ({ robot, startUp }) => {
  const { agent, members } = await startUp();
  const clients = await Promise.all(Array.from({ length: CLIENTS }, () => connectAgent(members[0]!.address)));
  const load = keepCalling(CLIENTS, async (index) => {
    const startMs = performance.now();
    const result = await (index % 2
      ? clients[index]!.call("GetBbox", BLOCK)
      : clients[index]!.call("GetPlacePoint", PLACE));
    const tookMs = performance.now() - startMs;
    if (result.code === "busy") await sleep(RETRY_MS);
    return { outcome: String(result.code ?? "success"), tookMs };
  });
  await sleep(3000);

  const gapsMs: number[] = [];
  for (let move = 0; move < MOVES; move++) {
    const first = robot.commands.length;
    const result = await until("a move is admitted", async () => {
      const answer = await agent.call("Move", { direction: move % 2 ? "backward" : "forward", distance: 0.5 });
      return answer.code !== "busy" && answer;
    });
    if (!isSuccess(result)) console.log(`A move failed: ${result.reason}`);
    const commands = robot.commands.slice(first);
    gapsMs.push(
      ...commands.flatMap(({ timeS, isZero }, at) =>
        isZero || !commands[at + 1] ? [] : 1000 * (commands[at + 1]!.timeS - timeS),
      ),
    );
  }
  const stopMs = performance.now();
  await agent.call("Stop");
  console.log(`Stop was answered in ${round(performance.now() - stopMs)} ms.`);
  const answers = (await load.stop()).map(({ value }) => value);
  console.log(
    `${gapsMs.length} gaps: median ${round(quantile(gapsMs, 0.5))} ms, longest ${round(quantile(gapsMs, 1))} ms`,
  );
  for (const outcome of new Set(answers.map(({ outcome }) => outcome))) {
    const times = answers.filter((answer) => answer.outcome === outcome).map(({ tookMs }) => tookMs);
    console.log(
      `${outcome}: ${times.length} calls, median ${round(quantile(times, 0.5))} ms, p95 ${round(quantile(times, 0.95))} ms`,
    );
  }
});
