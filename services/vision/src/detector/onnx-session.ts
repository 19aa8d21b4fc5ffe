import { once } from "node:events";
import { Worker } from "node:worker_threads";
import type { Logger, Settings } from "@robot-control/config";
import PQueue from "p-queue";

export type Device = Settings["vision"]["device"];
export type Input = { data: Float32Array | Uint8Array; dims: number[] };
export type Outputs = { data: Float32Array; dims: readonly number[] }[];
export type Loaded = { device: string; cudaFault?: string };
export type Job =
  | { kind: "load"; graphPath: string; weightsFolder: string; device: Device }
  | { kind: "run"; input: Input }
  | { kind: "release" };
export type Reply = { result?: unknown; error?: string };

export interface OnnxSession {
  readonly device: string;
  run(input: Input): Promise<Outputs>;
  close(): Promise<void>;
}

export interface OnnxOptions {
  device: Device;
  log: Logger;
}

/** By way of the package's root, so that it is also found when tests run this file's source. */
const WORKER = new URL("../../dist/detector/onnx-worker.js", import.meta.url);

const LONGEST_JOB_MS = 10_000;

/** Runs a graph that has one input, in a worker, one inference at a time. */
export async function openOnnx(graphPath: string, weightsFolder: string, options: OnnxOptions): Promise<OnnxSession> {
  // Ending a thread that is inside native code aborts the process, so both a close and an exit wait for the job in hand.
  const busy = new Int32Array(new SharedArrayBuffer(4));
  const worker = new Worker(WORKER, { execArgv: [], workerData: busy });
  const waitUntilIdle = (): void => void Atomics.wait(busy, 0, 1, LONGEST_JOB_MS);
  process.once("exit", waitUntilIdle);
  worker.once("exit", () => process.off("exit", waitUntilIdle));
  const turns = new PQueue({ concurrency: 1 });
  let ended: Error | undefined;
  worker.on("error", (error) => {
    ended = error;
  });
  const ask = <Result>(job: Job): Promise<Result> =>
    turns.add(async () => {
      if (ended) throw ended;
      Atomics.store(busy, 0, 1);
      worker.postMessage(job);
      const [{ result, error }] = (await once(worker, "message")) as [Reply];
      if (error !== undefined) throw new Error(error);
      return result as Result;
    });

  const close = async (): Promise<void> => {
    await ask({ kind: "release" }).catch(() => {});
    ended ??= new Error("The detector was closed.");
    await worker.terminate();
  };
  try {
    const { device, cudaFault } = await ask<Loaded>({ kind: "load", graphPath, weightsFolder, device: options.device });
    if (cudaFault) options.log.warn(`The detector runs on the CPU, as CUDA cannot be used: ${cudaFault}`);
    return { device, run: (input) => ask({ kind: "run", input }), close };
  } catch (error) {
    await close();
    throw error;
  }
}
