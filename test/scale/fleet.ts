import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

const CHECKOUT_COMMAND = [process.execPath, join(import.meta.dirname, "../../packages/cli/bin/robot_control.js")];
const PATIENCE_MS = 60_000;

export type Environment = Record<string, string | undefined>;

export async function until<T>(what: string, probe: () => T | Promise<T>, periodMs = 20): Promise<NonNullable<T>> {
  for (const endMs = Date.now() + PATIENCE_MS; Date.now() < endMs; await sleep(periodMs)) {
    const value = await probe();
    if (value) return value;
  }
  throw new Error(`Gave up waiting until ${what}.`);
}

export class Member {
  stdout = "";
  stderr = "";
  readonly ended: Promise<number | null>;

  constructor(readonly child: ChildProcess) {
    child.stdout?.on("data", (chunk) => (this.stdout += chunk));
    child.stderr?.on("data", (chunk) => (this.stderr = (this.stderr + chunk).slice(-1_000_000)));
    this.ended = once(child, "close").then(([status]) => status);
  }

  /** What it printed after "Ready at". */
  get address(): string {
    return /^Ready at (\S+)/m.exec(this.stdout)![1]!;
  }

  get logLines(): Record<string, string>[] {
    const lines = this.stderr.split("\n").slice(0, -1);
    return lines.filter((line) => line.startsWith("{")).map((line) => JSON.parse(line));
  }

  async ready(): Promise<this> {
    await until(`${this.child.spawnargs.join(" ")} is ready`, () => {
      if (this.child.exitCode !== null) throw new Error(`${this.child.spawnargs.join(" ")} ended:\n${this.stderr}`);
      return /^Ready.*\n/m.test(this.stdout);
    });
    return this;
  }

  async succeeded(): Promise<string> {
    if ((await this.ended) === 0) return this.stdout;
    throw new Error(`${this.child.spawnargs.join(" ")} failed:\n${this.stdout}${this.stderr}`);
  }

  async stop(signal: NodeJS.Signals = "SIGTERM"): Promise<void> {
    this.child.kill(signal);
    this.child.kill("SIGCONT");
    await this.ended;
  }
}

/** Processes that share a scratch folder and some settings, and end together. For tests and benchmarks alike. */
export class Fleet {
  readonly folder = mkdtempSync(join(tmpdir(), "fleet-"));
  readonly env: Environment;
  readonly #members: Member[] = [];

  constructor(env: Environment = {}) {
    const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith("ROBOT_CONTROL_"));
    const own = { ROBOT_CONTROL_STATE_DIR: this.folder, ROBOT_CONTROL_VISION_DETECTOR: "none" };
    this.env = { ...Object.fromEntries(inherited), ...own, ...env };
  }

  spawn([program, ...args]: string[], env: Environment = {}): Member {
    const member = new Member(spawn(program!, args, { env: { ...this.env, ...env }, cwd: this.folder }));
    this.#members.push(member);
    return member;
  }

  /** `robot_control`, with `prefix` in front, such as the way into a namespace. */
  command(args: string, env: Environment = {}, prefix: string[] = []): Member {
    return this.spawn([...prefix, ...CHECKOUT_COMMAND, ...args.split(" ")], env);
  }

  start(args: string, env: Environment = {}, prefix: string[] = []): Promise<Member> {
    return this.command(args, env, prefix).ready();
  }

  async close(): Promise<void> {
    await Promise.all(this.#members.map((member) => member.stop()));
    rmSync(this.folder, { recursive: true, force: true });
  }
}

/** Leaves a process off the ROS graph, as on a GPU box. */
export const WITHOUT_ROS: Environment = { AMENT_PREFIX_PATH: undefined, LD_PRELOAD: undefined };
