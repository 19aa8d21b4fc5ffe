import { addAbortListener } from "node:events";
import type { Settings } from "@robot-control/config";
import { RpcError, Status } from "@robot-control/rpc";
import PQueue from "p-queue";

type Limits = Pick<Settings["vision"], "max_concurrent" | "max_queued">;

/** Lets a bounded number of calls work, a bounded number wait, and refuses the rest at once. */
export class Gate {
  readonly #queue = new PQueue();
  #maxQueued = 0;

  setLimits({ max_concurrent, max_queued }: Limits): void {
    this.#queue.concurrency = max_concurrent;
    this.#maxQueued = max_queued;
  }

  async run<Result>(signal: AbortSignal, work: () => Promise<Result>): Promise<Result> {
    const { pending, size, concurrency } = this.#queue;
    if (pending >= concurrency && size >= this.#maxQueued) {
      throw new RpcError(Status.RESOURCE_EXHAUSTED, `Vision is busy with ${pending + size} calls. Try again shortly.`);
    }
    signal.throwIfAborted();
    // A cancel frees a place in the queue. Work that has begun keeps its place until it has really stopped.
    const waiting = new AbortController();
    const listener = addAbortListener(signal, () => waiting.abort(signal.reason));
    const start = (): Promise<Result> => {
      listener[Symbol.dispose]();
      return work();
    };
    return this.#queue.add(start, { signal: waiting.signal });
  }
}
