import { once } from "node:events";
import { dirname } from "node:path";
import { Worker } from "node:worker_threads";
import type { Logger, Settings } from "@robot-control/config";
import PQueue from "p-queue";
import type { Safetensors } from "./safetensors.ts";

export type Device = Settings["vision"]["device"];
export type Input = { data: Float32Array | Uint8Array; dims: number[] };
/** An ONNX file's bytes. `cuda` is for a graph whose nodes for the CPU are slow on a GPU. */
export type Graphs = { cpu: Uint8Array; cuda?: Uint8Array };
export type Outputs = { data: Float32Array; dims: readonly number[] }[];
export type Loaded = { device: string; cudaFault?: string };
export type Job =
  | { kind: "load"; graphs: Graphs; weightsFolder: string; device: Device }
  | { kind: "run"; inputs: Input[] }
  | { kind: "release" };
export type Reply = { result?: unknown; error?: string };

export interface OnnxSession {
  readonly device: string;
  /** Inputs and outputs are in the graph's order. */
  run(...inputs: Input[]): Promise<Outputs>;
  close(): Promise<void>;
}

export interface OnnxOptions {
  device: Device;
  log: Logger;
}

/** By way of the package's root, so that it is also found when tests run this file's source. */
const WORKER = new URL("../../dist/onnx/worker.js", import.meta.url);

// ONNX Runtime otherwise records each session and this machine's processor, to send to its maker. A worker's own copy
// of the environment would not reach native code.
process.env.ORT_DISABLE_TELEMETRY = "1";

const LONGEST_JOB_MS = 10_000;

/** Runs a graph in a worker, one inference at a time. */
export async function openOnnx(graphs: Graphs, weightsFolder: string, options: OnnxOptions): Promise<OnnxSession> {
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
    const { device, cudaFault } = await ask<Loaded>({ kind: "load", graphs, weightsFolder, device: options.device });
    if (cudaFault) options.log.warn(`The detector runs on the CPU, as CUDA cannot be used: ${cudaFault}`);
    return { device, run: (...inputs) => ask({ kind: "run", inputs }), close };
  } catch (error) {
    await close();
    throw error;
  }
}

/** Sessions for the graphs of one file of weights. They close as one, with the file, and also if one cannot open. */
export async function openAll(
  graphs: Graphs[],
  weights: Safetensors,
  options: OnnxOptions,
): Promise<{ sessions: OnnxSession[]; close(): Promise<void> }> {
  const sessions: OnnxSession[] = [];
  const close = async (): Promise<void> => {
    await Promise.all([...sessions, weights].map((it) => it.close()));
  };
  try {
    for (const graph of graphs) sessions.push(await openOnnx(graph, dirname(weights.path), options));
  } catch (error) {
    await close();
    throw error;
  }
  return { sessions, close };
}
