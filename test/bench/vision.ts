// Local vision's speed and memory, at its RPC, with the service in a process of its own.
//   [PYTHON=path/to/python BASELINE=folder] npm run bench -- vision [FRAMES]
// FRAMES is a folder of labelled frames, whose own phrases are asked. For the baseline, PYTHON needs torch, Pillow and
// transformers 4.57, and BASELINE holds google/owlvit-base-patch32 and google/siglip2-base-patch16-224 as their
// publisher has them. Both sides take each frame in turn, so that load affects them alike.
import { spawn } from "node:child_process";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { availableParallelism, cpus, loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Frame } from "@robot-control/contracts/common";
import { VisionService } from "@robot-control/contracts/vision";
import { readFrame } from "@robot-control/frames";
import { connect } from "@robot-control/rpc";
import { readCases } from "../../services/vision/src/evaluation/cases.ts";
import { isChinese } from "../../services/vision/src/language/chinese.ts";
import { SHARED_DATA } from "../support/shared-data.ts";

const cases = await readCases([process.argv[2] ?? join(SHARED_DATA, "everyday")]);
const { PYTHON, BASELINE } = process.env;

const at = (values: number[], share: number): number =>
  values.toSorted((a, b) => a - b)[Math.round(share * (values.length - 1))]!;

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

const scratch = await mkdtemp(join(tmpdir(), "vision-bench-"));
const python = PYTHON && BASELINE ? talkTo(PYTHON, ["test/bench/vision_baseline.py", BASELINE]) : undefined;

async function inPython({ jpeg }: Frame, phrase: string): Promise<number> {
  if (!python) return NaN;
  await writeFile(join(scratch, "frame.jpg"), jpeg);
  python.child.stdin.write(`${join(scratch, "frame.jpg")}\t${phrase}\n`);
  return Number(await python.nextLine());
}

/** The time that Python took on each frame. */
const theirs = new Map<string, number>();

/** A new process for each language, so that no phrase and no frame has been seen. */
async function measure(detector: string, language: "English" | "Chinese") {
  const { child, nextLine } = talkTo(process.execPath, ["packages/cli/bin/robot_control.js", "serve", "vision"], {
    ROBOT_CONTROL_VISION_DETECTOR: detector,
    ROBOT_CONTROL_GRPC_VISION_LISTEN: "127.0.0.1:0",
    AMENT_PREFIX_PATH: "",
  });
  try {
    let line = "";
    while (!line.startsWith("Ready at ")) line = await nextLine();
    const vision = connect(VisionService, line.slice("Ready at ".length));
    const [first, further]: { ms: number; name: string }[][] = [[], []];
    const warmUp = { ...(await readFrame(cases[0]!.path)), intrinsics: undefined, depth: undefined };
    await Promise.all([
      vision.locate({ frame: warmUp, query: "widget" }, { timeoutMs: 60_000 }),
      inPython(warmUp, "widget"),
    ]);
    for (const { name, path, phrases } of cases) {
      const frame = await readFrame(path);
      const asked = phrases.map(({ phrase }) => phrase).filter((it) => isChinese(it) === (language === "Chinese"));
      for (const [index, query] of asked.entries()) {
        const start = performance.now();
        const { note } = await vision.locate({ frame, query }, { timeoutMs: 60_000 });
        if (note.includes("as the detector")) throw new Error(note);
        (index ? further : first)!.push({ ms: performance.now() - start, name });
      }
      if (!theirs.has(name)) theirs.set(name, await inPython(frame, asked[0] ?? "widget"));
    }
    vision.close();
    const peakKb = Number(/VmHWM:\s*(\d+)/.exec(await readFile(`/proc/${child.pid}/status`, "utf8"))![1]);
    const rows = Object.entries({ "new frame": first!, "further query": further! }).filter(([, times]) => times.length);
    return rows.map(([query, times]) => {
      const [ms, ratios] = [times.map((it) => it.ms), times.map((it) => it.ms / theirs.get(it.name)!)];
      const [median, slow] = [0.5, 0.9].map((share) => Math.round(at(ms, share)));
      const figures = { "median ms": median, "90% ms": slow, "of Python's": Number(at(ratios, 0.5).toFixed(3)) };
      return { detector, language, query, count: ms.length, ...figures, "peak MB": Math.round(peakKb * 0.001024) };
    });
  } finally {
    child.kill();
  }
}

console.log(`${cases.length} frames; ${availableParallelism()} cores of ${cpus()[0]?.model}; load ${loadavg()[0]}`);
console.table([
  ...(await measure("owlvit-siglip2", "English")),
  ...(await measure("owlvit-siglip2", "Chinese")),
  ...(await measure("owlvit", "English")),
  ...(await measure("none", "English")),
]);
python?.child.kill();
await rm(scratch, { recursive: true });
console.log(
  python
    ? `Python's median is ${at([...theirs.values()], 0.5).toFixed(0)} ms.`
    : "Set PYTHON and BASELINE to compare with transformers.",
);
