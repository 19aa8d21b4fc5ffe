import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import type { Logger, Settings } from "@robot-control/config";

export interface ChildOrder {
  name: "motion" | "watchdog";
  settings: Settings;
}

export interface ChildReport {
  address?: string | undefined;
  error?: string;
}

const RESTART_DELAYS_MS = { first: 100, longest: 5000 };
/** Time for the base to come to rest. A child that takes longer hangs, and the watchdog has long since acted. */
const STOP_LIMIT_MS = 5000;

/** Keeps a service running in a process of its own. */
export class Child {
  #process: ChildProcess | undefined;
  #restart: NodeJS.Timeout | undefined;
  #delayMs = RESTART_DELAYS_MS.first;
  #keepsRunning = false;
  #isClosed = false;

  constructor(
    private readonly order: ChildOrder,
    private readonly log: Logger,
    private readonly onReady: (address: string | undefined) => void = () => {},
    private readonly module: URL = new URL("./child-main.js", import.meta.url),
  ) {}

  /** Rejects if the first start fails. From then on the child is started again whenever it ends. */
  async start(): Promise<void> {
    await this.#spawn();
    this.#keepsRunning = true;
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    clearTimeout(this.#restart);
    const child = this.#process;
    if (!child) return;
    const timer = setTimeout(() => child.kill("SIGKILL"), STOP_LIMIT_MS);
    child.kill("SIGTERM");
    await once(child, "exit");
    clearTimeout(timer);
  }

  #spawn(): Promise<void> {
    const { name } = this.order;
    // Detached, so that Ctrl-C reaches only the parent, which stops things in order. The name is for `ps`.
    const child = fork(this.module, [name], { detached: true, stdio: ["ignore", 2, 2, "ipc"] });
    const startedAtMs = performance.now();
    this.#process = child;
    return new Promise((resolve, reject) => {
      child.on("error", reject).send(this.order);
      child.once("message", ({ address, error }: ChildReport) => {
        if (error !== undefined) return reject(new Error(error));
        this.log.info({ service: name, pid: child.pid }, `The ${name} service runs in a process of its own.`);
        this.onReady(address);
        resolve();
      });
      child.once("exit", (status, signal) => {
        this.#process = undefined;
        const ending = `The ${name} process ended (${signal ?? `exit status ${status}`}).`;
        reject(new Error(ending));
        if (!this.#keepsRunning || this.#isClosed) return;
        if (performance.now() - startedAtMs > 2 * RESTART_DELAYS_MS.longest) this.#delayMs = RESTART_DELAYS_MS.first;
        this.log.error(`${ending} It starts again in ${this.#delayMs} ms.`);
        this.#restart = setTimeout(() => this.#spawn().catch(({ message }) => this.log.error(message)), this.#delayMs);
        this.#delayMs = Math.min(2 * this.#delayMs, RESTART_DELAYS_MS.longest);
      });
    });
  }
}
