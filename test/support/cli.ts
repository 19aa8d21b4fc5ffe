import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished, vi } from "vitest";

export const ROBOT_CONTROL = join(import.meta.dirname, "../../packages/cli/bin/robot_control.js");

/** A folder that goes when the test ends. */
export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "robot-control-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** The command as a process of its own. It has none of this shell's settings, a scratch state, and no detector. */
export function spawnCli(args: string[], env: NodeJS.ProcessEnv = {}, script = ROBOT_CONTROL) {
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith("ROBOT_CONTROL_"));
  const own = { ROBOT_CONTROL_STATE_DIR: scratchFolder(), ROBOT_CONTROL_VISION_DETECTOR: "none" };
  const child = spawn(process.execPath, [script, ...args], {
    env: { ...Object.fromEntries(inherited), ...own, ...env },
  });
  const output = { stdout: "", stderr: "" };
  child.stdout.on("data", (chunk) => (output.stdout += chunk));
  child.stderr.on("data", (chunk) => (output.stderr += chunk));
  const ended = once(child, "close").then(([status]) => ({ status: status as number | null, ...output }));
  onTestFinished(async () => {
    child.kill("SIGTERM");
    await ended;
  });
  return { child, output, ended };
}

export const runCli = (args: string[], env?: NodeJS.ProcessEnv) => spawnCli(args, env).ended;

/** For `up` and `serve`. `address` is what the command printed as ready. */
export async function startCli(args: string[], env?: NodeJS.ProcessEnv) {
  const running = spawnCli(args, env);
  const ready = () => {
    if (running.child.exitCode !== null) throw new Error(`${args.join(" ")} ended:\n${running.output.stderr}`);
    return /^Ready(?: at (\S+))?\n/m.exec(running.output.stdout);
  };
  return { ...running, address: (await vi.waitUntil(ready, { timeout: 60_000 }))[1]! };
}
