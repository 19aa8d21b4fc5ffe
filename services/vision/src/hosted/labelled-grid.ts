import { Canvas, type Picture, type Rgb, toJpeg } from "@robot-control/frames";
import type { Size } from "@robot-control/geometry";
import sharp from "sharp";
import { ModelError } from "./model-error.ts";
import { expectAbsence, finalText } from "./reply.ts";

type Kind = "box" | "point";

export const CELL_PX = { box: 30, point: 20 };
export const MARGIN_PX = 28;
/** A larger picture is shrunk first, since servers would shrink it past the point where its labels can be read. */
const LONGEST_SIDE_PX = 1280;
const TEXT_SIZE_PX = 12;
const WHITE: Rgb = [255, 255, 255];
const LINE: Rgb = [255, 0, 255];

const columnName = (index: number): string =>
  (index < 26 ? "" : columnName(Math.floor(index / 26) - 1)) + String.fromCharCode(65 + (index % 26));

const columnIndex = (name: string): number =>
  [...name].reduce((index, letter) => 26 * (index + 1) + letter.charCodeAt(0) - 65, -1);

function shownSize({ width, height }: Size): Size {
  const zoom = Math.min(1, LONGEST_SIDE_PX / Math.max(width, height));
  return { width: Math.ceil(width * zoom), height: Math.ceil(height * zoom) };
}

/** The picture under a grid, with letters for columns and numbers for rows on all four margins. */
export async function drawGrid(picture: Picture, kind: Kind): Promise<Uint8Array> {
  const { width, height } = shownSize(picture);
  const framed = sharp(picture.jpeg)
    .resize(width, height, { fit: "fill" })
    .extend({ top: MARGIN_PX, bottom: MARGIN_PX, left: MARGIN_PX, right: MARGIN_PX, background: "white" });
  const [right, bottom] = [MARGIN_PX + width, MARGIN_PX + height];
  const whole = { width: right + MARGIN_PX, height: bottom + MARGIN_PX, jpeg: await toJpeg(framed) };
  const canvas = await Canvas.open(whole, undefined, TEXT_SIZE_PX);
  const cell = CELL_PX[kind];
  const write = (text: string, x: number, y: number): void => {
    const { x2, y2 } = canvas.labelRect(text, { x: 0, y: 0 });
    canvas.label(text, { x: x - x2 / 2, y: y - y2 / 2 }, WHITE);
  };
  for (let index = 0, x = MARGIN_PX; x < right; index++, x += cell) {
    for (const y of [MARGIN_PX / 2, bottom + MARGIN_PX / 2]) write(columnName(index), x + cell / 2, y);
    canvas.fill({ x1: x, y1: 0, x2: x + 1, y2: whole.height }, LINE);
  }
  for (let index = 0, y = MARGIN_PX; y < bottom; index++, y += cell) {
    for (const x of [MARGIN_PX / 2, right + MARGIN_PX / 2]) write(String(index + 1), x, y + cell / 2);
    canvas.fill({ x1: 0, y1: y, x2: whole.width, y2: y + 1 }, LINE);
  }
  return canvas.toJpeg();
}

export function gridFormat(kind: Kind): string {
  const fields = kind === "box" ? '"top_left": CELL, "bottom_right": CELL' : '"cell": CELL';
  return `{${fields}}, where CELL names a cell of the grid by its column letter and then its row number`;
}

/** A box's corners or a point, as shares of the width and height. Undefined if the model says that there is none. */
export function readCells(reply: string, kind: Kind, picture: Size): number[] | undefined {
  const text = finalText(reply);
  const names = [...(/\{[^{}]*\}/.exec(text)?.[0] ?? text).matchAll(/\b([A-Z]{1,2})-?(\d{1,3})\b/g)];
  if (!names.length) return void expectAbsence(text, "cell of the grid");
  const { width, height } = shownSize(picture);
  const cell = CELL_PX[kind];
  const xs = names.map((name) => columnIndex(name[1]!) * cell);
  const ys = names.map((name) => (Number(name[2]) - 1) * cell);
  const stray = names.find((_, at) => xs[at]! >= width || ys[at]! < 0 || ys[at]! >= height);
  if (stray) throw new ModelError(`The model named the cell ${stray[0]}, which the grid does not have. Try again.`);
  const [x1, y1] = [Math.min(...xs) / width, Math.min(...ys) / height];
  const [x2, y2] = [Math.min(1, (Math.max(...xs) + cell) / width), Math.min(1, (Math.max(...ys) + cell) / height)];
  return kind === "box" ? [x1, y1, x2, y2] : [(x1 + x2) / 2, (y1 + y2) / 2];
}
