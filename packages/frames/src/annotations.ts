import { type Box, sharedArea } from "@robot-control/geometry";
import type { Canvas, Point, Rgb } from "./canvas.ts";

export const MATCH_COLOR: Rgb = [0, 230, 90];
const OUTLINE_COLOR: Rgb = [0, 0, 0];

/** Far apart in hue, so that a number's plate tells which box it belongs to. */
const CANDIDATE_COLORS: readonly Rgb[] = [
  [230, 25, 45],
  [0, 230, 90],
  [30, 90, 255],
  [255, 225, 0],
  [240, 40, 230],
  [0, 230, 240],
  [255, 140, 0],
  [255, 255, 255],
];

/** Corners that touch the box: above it, inside it, and below it. */
function labelCorners(canvas: Canvas, text: string, box: Box): Point[] {
  const { x2: width, y2: height } = canvas.labelRect(text, { x: 0, y: 0 });
  return [box.y1 - height, box.y1, box.y2 - height, box.y2].flatMap((y) =>
    [box.x1, box.x2 - width].map((x) => ({ x, y })),
  );
}

/** A box that shows on any background, with a label above it if one is given. */
export function drawBox(canvas: Canvas, box: Box, color: Rgb = MATCH_COLOR, label?: string): void {
  canvas.rectangle(box, OUTLINE_COLOR, canvas.stroke * 1.5);
  canvas.rectangle(box, color);
  if (label) canvas.label(label, labelCorners(canvas, label, box)[0]!, color);
}

/** Numbers the boxes from `firstNumber`, each in its own colour, with no number hiding another. */
export function drawCandidates(canvas: Canvas, boxes: readonly Box[], firstNumber = 1): void {
  const colorOf = (index: number): Rgb => CANDIDATE_COLORS[index % CANDIDATE_COLORS.length]!;
  for (const [index, box] of [...boxes.entries()].reverse()) drawBox(canvas, box, colorOf(index));
  const taken: Box[] = [];
  for (const [index, box] of boxes.entries()) {
    const text = String(firstNumber + index);
    const cost = (rect: Box): number =>
      taken.reduce((sum, other) => sum + 10 * sharedArea(rect, other), 0) +
      boxes.reduce((sum, other) => sum + (other === box ? 0.1 : 1) * sharedArea(rect, other), 0);
    const rects = labelCorners(canvas, text, box).map((corner) => canvas.labelRect(text, corner));
    const best = rects.reduce((least, rect) => (cost(rect) < cost(least) ? rect : least));
    taken.push(best);
    canvas.label(text, { x: best.x1, y: best.y1 }, colorOf(index));
  }
}
