// How soon `up --sim` is ready, and what a tool call costs at an MCP client beyond the camera's and the model's work.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { cpus, loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { writeFrameFolder } from "@robot-control/frames";
import { isDownloaded } from "@robot-control/vision";
import { freePort } from "../support/free-port.ts";
import { startSimSuite } from "../support/sim-suite.ts";

const STARTS = 5;
const [WARM_UPS, CALLS] = [30, 150];
const ROBOT_CONTROL = join(import.meta.dirname, "../../packages/cli/bin/robot_control.js");
const BLOCK = { query: "yellow block on the table" };
const folder = mkdtempSync(join(tmpdir(), "facade-bench-"));

const percentile = (values: number[], share: number): number =>
  Number(values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1]!.toFixed(1));

async function up(args: string[], env: NodeJS.ProcessEnv = {}) {
  const port = await freePort();
  const startedAtMs = performance.now();
  const child = spawn(process.execPath, [ROBOT_CONTROL, "up", "--port", String(port), ...args], {
    env: { ...process.env, ROBOT_CONTROL_STATE_DIR: folder, ...env },
  });
  let log = "";
  child.stderr.on("data", (chunk) => (log += chunk));
  while (!(await fetch(`http://127.0.0.1:${port}/readyz`).catch(() => undefined))?.ok) {
    if (child.exitCode !== null) throw new Error(log);
    await sleep(25);
  }
  const readyMs = performance.now() - startedAtMs;
  const client = new Client({ name: "bench", version: "1" });
  await client.connect(new StreamableHTTPClientTransport(new URL(`http://127.0.0.1:${port}/mcp`)));
  async function call(name: string, args: Record<string, unknown>): Promise<void> {
    const result = (await client.callTool({ name, arguments: args })).structuredContent as { code?: string };
    if (result.code) throw new Error(JSON.stringify(result));
  }
  async function close(): Promise<string> {
    await client.close();
    child.kill();
    await once(child, "close");
    return log;
  }
  return { startedAtMs, readyMs, call, close };
}

async function measureStart(): Promise<void> {
  if (!isDownloaded("owlvit-siglip2")) throw new Error("Run npx robot_control models download first.");
  const [ready, answered]: [number[], number[]] = [[], []];
  for (let count = 0; count < STARTS; count++) {
    const robot = await up(["--sim"]);
    await robot.call("GetBbox", BLOCK);
    ready.push(robot.readyMs / 1000);
    answered.push((performance.now() - robot.startedAtMs) / 1000);
    await robot.close();
  }
  const row = (seconds: number[]) => ({ "median s": percentile(seconds, 0.5), "worst s": percentile(seconds, 1) });
  console.log(`From the start of \`up --sim\`, ${STARTS} times:`);
  console.table({ "/readyz is 200": row(ready), "the first GetBbox has answered": row(answered) });
}

async function measureCalls(): Promise<void> {
  const sim = await startSimSuite();
  await sim.call("GetBbox", BLOCK);
  await writeFrameFolder(join(folder, "frame"), sim.calls[0]!.frame!);
  await sim.close();

  const robot = await up(["--frames", join(folder, "frame")], { ROBOT_CONTROL_VISION_DETECTOR: "none" });
  const tools = { Stop: {}, SeeWhat: {}, GetBbox: BLOCK, GetPlacePoint: { query: "right of the yellow block" } };
  const timesMs: Record<string, number[]> = {};
  for (const [name, args] of Object.entries(tools)) {
    timesMs[name] = [];
    for (let count = -WARM_UPS; count < CALLS; count++) {
      const startMs = performance.now();
      await robot.call(name, args);
      if (count >= 0) timesMs[name].push(performance.now() - startMs);
      // Keeps under the call rate's limit.
      await sleep(5);
    }
  }
  const records = (await robot.close())
    .split("\n")
    .flatMap((line) => (line.includes("steps_ms") ? JSON.parse(line) : []));
  const rows = Object.entries(timesMs).map(([name, times]) => {
    const steps: Record<string, number>[] = records.filter(({ tool }) => tool === name).map((it) => it.steps_ms);
    const medians = Object.keys(steps[0]!).map((step) => [
      step,
      percentile(
        steps.map((it) => it[step]!),
        0.5,
      ),
    ]);
    return [name, { median: percentile(times, 0.5), p95: percentile(times, 0.95), ...Object.fromEntries(medians) }];
  });
  console.log(`Milliseconds at the client, and each step's median, for ${CALLS} calls on one saved 640×480 frame:`);
  console.table(Object.fromEntries(rows));
}

const only = process.argv[2];
try {
  if (only !== "calls") await measureStart();
  if (only !== "start") await measureCalls();
  console.log(`${cpus().length} × ${cpus()[0]?.model}, Node ${process.version}, load ${loadavg()[0]?.toFixed(1)}`);
} finally {
  rmSync(folder, { recursive: true });
}
