// ONNX Runtime holds its thread for the whole of an inference, although it returns a promise. So it gets its own.
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { availableParallelism, constants, getPriority, setPriority } from "node:os";
import { dirname, join } from "node:path";
import { parentPort, workerData } from "node:worker_threads";
import { InferenceSession, Tensor } from "onnxruntime-node";
import type { Device, Graphs, Input, Job, Loaded, Outputs, Reply } from "./session.ts";

// On Linux this is the thread's own, and ONNX Runtime's threads inherit it. So inference gives way to a stop.
if (process.platform === "linux") setPriority(Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL));

let session: InferenceSession | undefined;

/** The package brings its CUDA libraries only when asked to. Trying without them prints an error in red. */
function hasCudaLibraries(): boolean {
  const root = dirname(dirname(createRequire(import.meta.url).resolve("onnxruntime-node")));
  return existsSync(join(root, "bin/napi-v6", process.platform, process.arch, "libonnxruntime_providers_cuda.so"));
}

async function load(graphs: Graphs, weightsFolder: string, wanted: Device): Promise<Loaded> {
  const open = async (device: keyof Graphs): Promise<void> => {
    session = await InferenceSession.create(graphs[device] ?? graphs.cpu, {
      executionProviders: [device],
      intraOpNumThreads: Math.min(8, availableParallelism()),
      logSeverityLevel: 4,
      extra: {
        session: {
          model_external_initializers_file_folder_path: weightsFolder,
          // Idle threads that spin would take their cores from motion and the camera.
          intra_op: { allow_spinning: "0" },
        },
      },
    });
  };
  let cudaFault: string | undefined;
  if (wanted === "cuda" || (wanted === "auto" && hasCudaLibraries())) {
    try {
      await open("cuda");
      return { device: "cuda" };
    } catch (error) {
      cudaFault = (error as Error).message;
      if (wanted === "cuda") throw new Error(`CUDA cannot be used (${cudaFault}). Set vision.device to auto or cpu`);
    }
  }
  await open("cpu");
  return { device: "cpu", cudaFault };
}

async function run(inputs: Input[]): Promise<Outputs> {
  const feeds = inputs.map(({ data, dims }, at) => [
    session!.inputNames[at]!,
    data instanceof Float32Array ? new Tensor(data, dims) : new Tensor("uint8", data, dims),
  ]);
  const outputs = await session!.run(Object.fromEntries(feeds));
  return session!.outputNames.map((name) => ({ data: outputs[name]!.data as Float32Array, dims: outputs[name]!.dims }));
}

parentPort!.on("message", async (job: Job) => {
  const reply = (message: Reply): void => {
    const busy: Int32Array = workerData;
    Atomics.store(busy, 0, 0);
    Atomics.notify(busy, 0);
    parentPort!.postMessage(message);
  };
  try {
    if (job.kind === "load") reply({ result: await load(job.graphs, job.weightsFolder, job.device) });
    else if (job.kind === "run") reply({ result: await run(job.inputs) });
    else reply({ result: await session?.release() });
  } catch (error) {
    reply({ error: (error as Error).message });
  }
});
