import type { Logger } from "@robot-control/config";

/**
 * Motion goes first, while its callers can still hear the outcome, the watchdog still guards it, and the base still
 * listens. ROS nodes go after their users, as a process that exits while one spins crashes.
 */
const STAGES = ["motion", "facade", "services", "base", "ros", "telemetry"] as const;

export type Stage = (typeof STAGES)[number];

interface Part {
  close(): void | Promise<void>;
}

/** What a process has started, closed in the order that stops the robot safely. */
export class Parts {
  readonly #parts: { stage: Stage; part: Part }[] = [];
  #closing: Promise<void> = Promise.resolve();

  constructor(private readonly log: Logger) {}

  add<T extends Part>(stage: Stage, part: T): T {
    this.#parts.push({ stage, part });
    return part;
  }

  /** A part that fails to close does not keep the others open. A second call closes what was added since the first. */
  close(): Promise<void> {
    this.#closing = this.#closing.then(async () => {
      const parts = this.#parts.splice(0);
      for (const stage of STAGES) {
        const closing = parts.filter((part) => part.stage === stage).map(async ({ part }) => part.close());
        await Promise.all(closing.map((closed) => closed.catch((err) => this.log.error({ err }, `Closing ${stage}`))));
      }
    });
    return this.#closing;
  }
}

/** Like `Promise.all`, but a failure waits for the others, so that all that started is there to be closed. */
export async function startAll(starts: (Promise<unknown> | undefined)[]): Promise<void> {
  for (const result of await Promise.allSettled(starts)) if (result.status === "rejected") throw result.reason;
}
