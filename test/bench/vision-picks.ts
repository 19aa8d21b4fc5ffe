// Can a model that sees only a phrase and the numbered picture pick the right box?
//   npm run bench -- vision-picks FOLDER           writes N.png and phrases.txt there, and the key beside the folder
//   npm run bench -- vision-picks FOLDER ANSWERS   scores a JSON file such as {"1": 3, "2": 5}
// The numbers are shuffled, since vision puts the likeliest first, and that alone would mostly be right.
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { settingsWith, silentLogger } from "@robot-control/config";
import { Canvas, drawCandidates, readFrame } from "@robot-control/frames";
import { bestFirst, iou, seededRandom } from "@robot-control/geometry";
import sharp from "sharp";
import { MOST_CANDIDATES } from "../../services/vision/src/answer.ts";
import { Detector } from "../../services/vision/src/detector/detector.ts";
import { readCases } from "../../services/vision/src/evaluation/cases.ts";
import { LocalFinder } from "../../services/vision/src/local/local-finder.ts";
import { SHARED_DATA } from "../support/shared-data.ts";

const [folder, answersFile] = process.argv.slice(2).map((path) => resolve(path));
if (!folder) throw new Error("Name a folder for the pictures.");
const keyFile = `${folder}-key.json`;

async function writePictures(into: string): Promise<void> {
  const detector = new Detector(settingsWith().vision, silentLogger);
  const finder = new LocalFinder(detector);
  const random = seededRandom(1);
  const questions: { phrase: string; jpeg: Buffer; right: number[] }[] = [];
  for (const { path, phrases } of await readCases([join(SHARED_DATA, "rgbd")])) {
    const frame = await readFrame(path);
    for (const { phrase, boxes } of phrases) {
      const { ranked } = await finder.consider(frame, phrase);
      const shown = bestFirst(ranked.slice(0, MOST_CANDIDATES), random).map(({ box }) => box);
      const right = shown.flatMap((box, index) => (boxes.some((it) => iou(it, box) >= 0.5) ? [index + 1] : []));
      const canvas = await Canvas.open(frame);
      drawCandidates(canvas, shown);
      if (right.length) questions.push({ phrase, right, jpeg: await canvas.toJpeg() });
    }
  }
  await detector.close();
  const shuffled = bestFirst(questions, random);
  await mkdir(into, { recursive: true });
  for (const [index, { jpeg }] of shuffled.entries()) await sharp(jpeg).toFile(join(into, `${index + 1}.png`));
  await writeFile(join(into, "phrases.txt"), shuffled.map(({ phrase }, index) => `${index + 1}: ${phrase}\n`).join(""));
  await writeFile(keyFile, JSON.stringify(shuffled.map(({ right }) => right)));
  console.log(`${shuffled.length} pictures are in ${into}.`);
}

if (answersFile) {
  const key = JSON.parse(await readFile(keyFile, "utf8")) as number[][];
  const answers = JSON.parse(await readFile(answersFile, "utf8")) as Record<string, number>;
  const missed = key.flatMap((right, index) => (right.includes(answers[index + 1]!) ? [] : [index + 1]));
  console.log(`${key.length - missed.length} of ${key.length} are right. Missed: ${missed.join(", ") || "none"}.`);
} else await writePictures(folder);
