import { addAbortListener, EventEmitter } from "node:events";
import type { Logger } from "@robot-control/config";
import { type PeerContext, ToolFailure } from "@robot-control/peers";
import type { HeldBase } from "./held-base.ts";
import { type Outcome, outcomeOf } from "./outcome.ts";
import type { Findings, Task } from "./tasks/task.ts";
import { Work } from "./work.ts";

/** A result that is late for want of its pose helps nobody. */
const LAST_FIX_MS = 1500;

/** One task, from its first step to its last. It emits each report of progress. */
export class Job extends EventEmitter<{ progress: [] }> {
  readonly progress: { jobId: string; tool: string; fraction: number; message: string };
  readonly done: Promise<Outcome>;
  outcome: Outcome | undefined;
  #waiters = 0;

  constructor(
    tool: string,
    task: Task,
    private readonly base: HeldBase,
    readonly stopMark: string,
    private readonly context: PeerContext,
    private readonly log: Logger,
  ) {
    super();
    this.progress = { jobId: base.id, tool, fraction: 0, message: "Starting." };
    this.done = this.#run(task).then((outcome) => (this.outcome = outcome));
  }

  /** Resolves when the job ends or the time is up. A caller that goes away ends it. */
  async wait(waitS: number, signal: AbortSignal, onProgress: () => void): Promise<void> {
    if (this.outcome) return;
    const { lease_s } = this.context.settings.jobs;
    const listener = addAbortListener(
      signal,
      () => void this.cancel("The job was stopped, as its caller cancelled or went away."),
    );
    let timer: NodeJS.Timeout | undefined;
    this.on("progress", onProgress);
    this.#waiters++;
    void this.base.renew(waitS + lease_s);
    await Promise.race([this.done, new Promise((resolve) => (timer = setTimeout(resolve, 1000 * waitS)))]);
    clearTimeout(timer);
    this.off("progress", onProgress);
    if (--this.#waiters === 0 && !this.outcome) await this.base.renew(lease_s);
    listener[Symbol.dispose]();
  }

  async cancel(reason: string): Promise<void> {
    await this.base.release(new ToolFailure("cancelled", reason));
    await this.done;
  }

  async #run(task: Task): Promise<Outcome> {
    const { base } = this;
    const work = new Work(this.context, base, (fraction, message) => {
      Object.assign(this.progress, { fraction, message });
      this.emit("progress");
    });
    const findings: Findings = { notes: [] };
    const failure = await task(work, findings).then(
      // A stop that came during the last look still ends the caller's plan.
      () => base.signal.reason as ToolFailure | undefined,
      (error: Error) => this.#failureOf(base.signal.reason ?? error),
    );
    await base.release();
    const end = failure
      ? await work.fix(false, work.call(AbortSignal.timeout(LAST_FIX_MS))).catch(() => undefined)
      : work.located;
    this.log.info({ job: base.id, tool: this.progress.tool, code: failure?.code }, failure?.message ?? "Done.");
    return outcomeOf(work, findings, end, failure);
  }

  #failureOf(error: Error): ToolFailure {
    if (error instanceof ToolFailure) return error;
    this.log.error({ err: error }, `${this.progress.tool} failed`);
    return new ToolFailure("unavailable", `${this.progress.tool} failed unexpectedly: ${error.message}`);
  }
}
