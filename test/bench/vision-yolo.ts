// Trains a small YOLO on simulator frames with the real ultralytics package, and compares its boxes with ours.
//   PYTHON=path/to/python npm run bench -- vision-yolo FOLDER
// That Python needs `pip install ultralytics onnx onnxruntime onnxslim`. FOLDER keeps the frames and the weights,
// so only the first run trains. The weights are AGPL, so none is part of this project.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { silentLogger } from "@robot-control/config";
import { DEFAULT_LENS } from "@robot-control/sim";
import sharp from "sharp";
import { openYolo } from "../../services/vision/src/detector/yolo.ts";
import { randomTabletop, render } from "../../services/vision/src/testing/rendered.ts";

const CLASSES = ["block", "can", "ball", "cup"];
const TRAINING_FRAMES = 160;
const SIZES = [
  [640, 480],
  [1280, 720],
  [480, 640],
] as const;

if (!process.argv[2]) throw new Error("Name a folder to work in.");
const folder = resolve(process.argv[2]);

async function writeFrames(part: string, seeds: number[]): Promise<void> {
  for (const kind of ["images", "labels"]) await mkdir(join(folder, kind, part), { recursive: true });
  for (const seed of seeds) {
    const [width, height] = part === "train" ? [320, 240] : SIZES[seed % SIZES.length]!;
    const lens = { ...DEFAULT_LENS, width, height, focalPx: 1.1 * Math.max(width, height), pitchRad: 0.62 };
    const solids = randomTabletop(seed);
    const { frame, boxOf } = await render(solids, { lens, seed, pose: { x: 0.4, y: 0, yaw: 0 } });
    const rows = solids.slice(1).flatMap((solid) => {
      const { x1, y1, x2, y2 } = boxOf(solid);
      const box = [(x1 + x2) / 2 / width, (y1 + y2) / 2 / height, (x2 - x1) / width, (y2 - y1) / height];
      return x2 > x1 ? [[CLASSES.indexOf(solid.name.split(" ")[1]!), ...box].join(" ")] : [];
    });
    await writeFile(join(folder, "images", part, `${seed}.jpg`), frame.jpeg);
    await writeFile(join(folder, "labels", part, `${seed}.txt`), rows.join("\n"));
  }
}

if (!existsSync(join(folder, "data.yaml"))) {
  await writeFrames("train", [...Array(TRAINING_FRAMES).keys()]);
  await writeFrames(
    "val",
    [...Array(12).keys()].map((index) => 1000 + index),
  );
  await writeFile(
    join(folder, "data.yaml"),
    JSON.stringify({ train: "images/train", val: "images/val", names: CLASSES }),
  );
}
const script = fileURLToPath(new URL("vision_yolo.py", import.meta.url));
execFileSync(process.env.PYTHON ?? "python3", [script], { cwd: folder, stdio: ["ignore", 2, 2] });

type Theirs = Record<string, Record<string, { name: string; box: number[] }[]>>;
for (const [file, byImage] of Object.entries(
  JSON.parse(await readFile(join(folder, "boxes.json"), "utf8")) as Theirs,
)) {
  const model = await openYolo(join(folder, file), { device: "cpu", log: silentLogger });
  let [theirCount, ourCount, worstPx] = [0, 0, 0];
  for (const [image, theirs] of Object.entries(byImage)) {
    const jpeg = await readFile(join(folder, image));
    const { width, height } = await sharp(jpeg).metadata();
    const ours = await model.detect({ width, height, jpeg });
    theirCount += theirs.length;
    ourCount += ours.length;
    for (const { name, box: corners } of theirs) {
      const offsets = ours
        .filter(({ scores }) => scores.has(name))
        .map(({ box }) =>
          Math.max(...[box.x1, box.y1, box.x2, box.y2].map((value, at) => Math.abs(value - corners[at]!))),
        );
      worstPx = Math.max(worstPx, Math.min(...offsets));
    }
  }
  await model.close();
  console.log(`${file}: ${theirCount} boxes there, ${ourCount} here, at most ${worstPx.toFixed(2)} px apart`);
  if (!theirCount || ourCount !== theirCount || worstPx > 1) process.exitCode = 1;
}
