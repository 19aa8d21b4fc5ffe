import { readFile } from "node:fs/promises";
import { dirname } from "node:path";
import type { Picture } from "@robot-control/frames";
import { type Box, bestFirst, iou, type Size, wholePixels } from "@robot-control/geometry";
import sharp from "sharp";
import { type OnnxOptions, type Outputs, openOnnx } from "../onnx/session.ts";
import type { ClassModel, Detection } from "./model.ts";
import { readYoloMetadata } from "./yolo-metadata.ts";

/** On the letterboxed input. */
export interface YoloHit {
  box: Box;
  classId: number;
  score: number;
}

// Ultralytics' own defaults, so that a file gives the boxes that its owner is used to.
const LEAST_SCORE = 0.25;
const SAME_THING_IOU = 0.7;
const MOST_HITS = 300;
const PADDING = 114 / 255;

export async function openYolo(path: string, options: OnnxOptions): Promise<ClassModel> {
  const graph = await readFile(path);
  const { classes, ...input } = readYoloMetadata(graph);
  const session = await openOnnx({ cpu: graph }, dirname(path), options);
  const run = async (data: Float32Array): Promise<YoloHit[]> =>
    readYoloOutput((await session.run({ data, dims: [1, 3, input.height, input.width] }))[0]!, classes.length);
  // A file that cannot be used should say so now, and not at each query.
  await run(new Float32Array(3 * input.width * input.height)).catch(async (error) => {
    await session.close();
    throw error;
  });

  async function detect(picture: Picture): Promise<Detection[]> {
    const zoom = Math.min(input.width / picture.width, input.height / picture.height);
    const [width, height] = [Math.round(picture.width * zoom), Math.round(picture.height * zoom)];
    const [left, top] = [(input.width - width) >> 1, (input.height - height) >> 1];
    const rgb = await sharp(picture.jpeg).removeAlpha().raw().toBuffer();
    const hits = await run(letterbox(rgb, picture, input, { x1: left, y1: top, x2: left + width, y2: top + height }));
    return hits.map(({ box: { x1, y1, x2, y2 }, classId, score }) => ({
      box: wholePixels(
        { x1: (x1 - left) / zoom, y1: (y1 - top) / zoom, x2: (x2 - left) / zoom, y2: (y2 - top) / zoom },
        picture,
      ),
      scores: new Map([[classes[classId]!, score]]),
    }));
  }

  return { classes, device: session.device, detect, close: session.close };
}

/** Planes of red, green and blue. It samples as OpenCV does in training; sharp would also smooth, and move the boxes. */
function letterbox(rgb: Uint8Array, from: Size, to: Size, into: Box): Float32Array {
  const planes = new Float32Array(3 * to.width * to.height).fill(PADDING);
  const source = (at: number, start: number, end: number, size: number): number =>
    Math.min(size - 1, Math.max(0, ((at - start + 0.5) * size) / (end - start) - 0.5));
  for (let row = into.y1; row < into.y2; row++) {
    const y = source(row, into.y1, into.y2, from.height);
    const [above, below, down] = [Math.floor(y) * from.width, Math.ceil(y) * from.width, y % 1];
    for (let column = into.x1; column < into.x2; column++) {
      const x = source(column, into.x1, into.x2, from.width);
      const before = Math.floor(x);
      const after = Math.ceil(x);
      const along = x - before;
      for (let plane = 0; plane < 3; plane++) {
        const upper = rgb[3 * (above + before) + plane]! * (1 - along) + rgb[3 * (above + after) + plane]! * along;
        const lower = rgb[3 * (below + before) + plane]! * (1 - along) + rgb[3 * (below + after) + plane]! * along;
        planes[(plane * to.height + row) * to.width + column] = Math.round(upper * (1 - down) + lower * down) / 255;
      }
    }
  }
  return planes;
}

/** Reads either layout: [1, hits, 6] of finished hits, or [1, 4 + classes, anchors], which still holds duplicates. */
export function readYoloOutput({ data, dims }: Outputs[number], classCount: number): YoloHit[] {
  const [, rows = 0, columns = 0] = dims;
  if (dims.length === 3 && columns === 6) {
    return Array.from({ length: rows }, (_, row): YoloHit => {
      const [x1 = 0, y1 = 0, x2 = 0, y2 = 0, score = 0, classId = 0] = data.subarray(6 * row, 6 * row + 6);
      return { box: { x1, y1, x2, y2 }, score, classId };
    }).filter(({ score }) => score > LEAST_SCORE);
  }
  if (dims.length !== 3 || rows !== 4 + classCount) {
    throw new Error(`its output is [${dims.join(", ")}], and neither [1, ${4 + classCount}, N] nor [1, N, 6]`);
  }
  const hits: YoloHit[] = [];
  for (let anchor = 0; anchor < columns; anchor++) {
    const value = (row: number): number => data[row * columns + anchor]!;
    let classId = 0;
    for (let other = 1; other < classCount; other++) if (value(4 + other) > value(4 + classId)) classId = other;
    if (!(value(4 + classId) > LEAST_SCORE)) continue;
    const [x, y, wide, high] = [value(0), value(1), value(2) / 2, value(3) / 2];
    hits.push({ box: { x1: x - wide, y1: y - high, x2: x + wide, y2: y + high }, classId, score: value(4 + classId) });
  }
  const kept: YoloHit[] = [];
  for (const hit of bestFirst(hits, ({ score }) => score)) {
    if (kept.length === MOST_HITS) break;
    if (!kept.some(({ box, classId }) => classId === hit.classId && iou(box, hit.box) > SAME_THING_IOU)) kept.push(hit);
  }
  return kept;
}
