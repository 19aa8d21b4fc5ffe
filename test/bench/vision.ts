// Local vision's speed and memory, at its RPC, with the service in a process of its own.
//   [PYTHON=path/to/python BASELINE=folder] npm run bench -- vision [FRAMES]
// FRAMES is a folder of frame folders. For the baseline, PYTHON needs torch, timm and transformers 4.57, and BASELINE
// holds facebook/detr-resnet-50 as its publisher has it. Both take each frame in turn, so that load affects them alike.
// Benchmarks have no network, so run vision_baseline.py once by itself, and then set HF_HUB_OFFLINE=1.
import { spawn } from "node:child_process";
import { mkdtemp, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { availableParallelism, cpus, loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Frame } from "@robot-control/contracts/common";
import { VisionService } from "@robot-control/contracts/vision";
import { readFrame } from "@robot-control/frames";
import { connect } from "@robot-control/rpc";
import { SHARED_DATA } from "../support/shared-data.ts";

const folder = process.argv[2] ?? join(SHARED_DATA, "rgbd");
const frames = await Promise.all((await readdir(folder)).sort().map((name) => readFrame(join(folder, name))));
const { PYTHON, BASELINE } = process.env;

const at = (values: number[], share: number): number =>
  values.toSorted((a, b) => a - b)[Math.round(share * (values.length - 1))]!;
const spread = (ms: number[]): string =>
  `median ${at(ms, 0.5).toFixed(1)} ms, 90th percentile ${at(ms, 0.9).toFixed(1)} ms`;

function talkTo(command: string, args: string[], env: Record<string, string> = {}) {
  const child = spawn(command, args, { env: { ...process.env, ...env }, stdio: ["pipe", "pipe", "ignore"] });
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  async function nextLine(): Promise<string> {
    const { done, value } = await lines.next();
    if (done) throw new Error(`${command} ${args.join(" ")} ended early. Run it to see why.`);
    return value;
  }
  return { child, nextLine };
}

async function measure(detector: string, afterEach?: (frame: Frame) => Promise<void>) {
  const { child, nextLine } = talkTo(process.execPath, ["packages/cli/bin/robot_control.js", "serve", "vision"], {
    ROBOT_CONTROL_VISION_DETECTOR: detector,
    ROBOT_CONTROL_GRPC_VISION_LISTEN: "127.0.0.1:0",
    AMENT_PREFIX_PATH: "",
  });
  try {
    let line = "";
    while (!line.startsWith("Ready at ")) line = await nextLine();
    const vision = connect(VisionService, line.slice("Ready at ".length));
    async function timed(frame: Frame, query: string): Promise<number> {
      const start = performance.now();
      const { note } = await vision.locate({ frame, query }, { timeoutMs: 60_000 });
      if (note) throw new Error(note);
      return performance.now() - start;
    }
    // Unlike the time on the clock, this hardly depends on what else the machine is doing. Linux counts it in 10 ms.
    async function cpuMs(): Promise<number> {
      const fields = (await readFile(`/proc/${child.pid}/stat`, "utf8")).split(") ")[1]!.split(" ");
      return 10 * (Number(fields[11]) + Number(fields[12]));
    }
    let warmMs = 0;
    const [first, second]: [number[], number[]] = [[], []];
    // The first round warms both sides up. By the second, every frame has left the cache.
    for (const [index, frame] of [...frames, ...frames].entries()) {
      if (index === frames.length) warmMs = await cpuMs();
      const times = [await timed(frame, "yellow box"), await timed(frame, "the white mug behind the red can")];
      if (index < frames.length) continue;
      first.push(times[0]!);
      second.push(times[1]!);
      await afterEach?.(frame);
    }
    vision.close();
    const peakMb = Number(/VmHWM:\s*(\d+)/.exec(await readFile(`/proc/${child.pid}/status`, "utf8"))![1]) / 1000;
    return { first, second, peakMb, cpuMsPerFrame: ((await cpuMs()) - warmMs) / frames.length };
  } finally {
    child.kill();
  }
}

if (frames.length <= 16) throw new Error(`${folder} must hold more frames than the 16 that vision remembers.`);
console.log(`${frames.length} frames; ${availableParallelism()} cores of ${cpus()[0]?.model}; load ${loadavg()[0]}`);
const alone = await measure("none");
console.log(`Depth and colour alone: ${spread(alone.first)}`);
console.log(`  CPU time for a frame and both its queries: mean ${alone.cpuMsPerFrame.toFixed(0)} ms`);

const scratch = await mkdtemp(join(tmpdir(), "vision-bench-"));
const python = PYTHON && BASELINE ? talkTo(PYTHON, ["test/bench/vision_baseline.py", BASELINE]) : undefined;
async function inPython({ jpeg }: Frame): Promise<number> {
  await writeFile(join(scratch, "frame.jpg"), jpeg);
  python!.child.stdin.write(`${join(scratch, "frame.jpg")}\n`);
  return Number(await python!.nextLine());
}
const theirs: number[] = [];
if (python) await inPython(frames[0]!);
const { first, second, peakMb } = await measure(
  "facebook/detr-resnet-50",
  python && (async (frame) => void theirs.push(await inPython(frame))),
);
python?.child.kill();
await rm(scratch, { recursive: true });

console.log(`Local, a new frame:     ${spread(first)}`);
console.log(`Local, a second query:  ${spread(second)}`);
console.log(`Peak memory:            ${peakMb.toFixed(0)} MB`);
if (python) {
  console.log(`transformers pipeline:  ${spread(theirs)}`);
  console.log(
    `Local over the pipeline: median ${at(
      first.map((ms, index) => ms / theirs[index]!),
      0.5,
    ).toFixed(3)}`,
  );
} else console.log("Set PYTHON and BASELINE to compare with the transformers pipeline.");
