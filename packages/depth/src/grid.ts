import type { Box, Size, Vec3 } from "@robot-control/geometry";

/** The work does not grow with the camera: a larger image gets larger cells. */
const CELLS = 320 * 240;

/** An image cut into square cells of `step` pixels. A cell's index is row * width + column. */
export interface Grid extends Size {
  step: number;
}

export function gridFor(image: Size): Grid {
  const step = Math.max(1, Math.floor(0.6 + Math.sqrt((image.width * image.height) / CELLS)));
  const cells = (pixels: number): number => Math.max(1, Math.floor(pixels / step));
  return { step, width: cells(image.width), height: cells(image.height) };
}

/** The pixels that these cells span. */
export function boxOfCells({ width, step }: Grid, cells: readonly number[]): Box {
  let [x1, y1, x2, y2] = [Infinity, Infinity, 0, 0];
  for (const cell of cells) {
    const column = cell % width;
    const row = (cell - column) / width;
    x1 = Math.min(x1, column);
    y1 = Math.min(y1, row);
    x2 = Math.max(x2, column + 1);
    y2 = Math.max(y2, row + 1);
  }
  return { x1: x1 * step, y1: y1 * step, x2: x2 * step, y2: y2 * step };
}

export function cellsInBox({ width, height, step }: Grid, box: Box): number[] {
  const cells: number[] = [];
  for (let row = Math.floor(box.y1 / step); row < Math.min(height, box.y2 / step); row++) {
    for (let column = Math.floor(box.x1 / step); column < Math.min(width, box.x2 / step); column++) {
      cells.push(row * width + column);
    }
  }
  return cells;
}

/** Whether the middle of a cell lies in a box. */
export function showsInBox({ width, step }: Grid, cell: number, { x1, y1, x2, y2 }: Box): boolean {
  const x = ((cell % width) + 0.5) * step;
  const y = (Math.floor(cell / width) + 0.5) * step;
  return x >= x1 && x < x2 && y >= y1 && y < y2;
}

/**
 * The groups of `fewest` or more cells that touch along a side and have the same mark. Zero is no mark.
 * @param areJoined Whether two such neighbours belong together. By default they do.
 */
export function connectedGroups(
  { width }: Pick<Size, "width">,
  marks: Uint8Array,
  fewest: number,
  areJoined?: (a: number, b: number) => boolean,
): number[][] {
  const waiting = marks.slice();
  const queue = new Int32Array(marks.length);
  const groups: number[][] = [];
  for (let seed = 0; seed < waiting.length; seed++) {
    const mark = waiting[seed];
    if (!mark) continue;
    let count = 1;
    queue[0] = seed;
    waiting[seed] = 0;
    for (let next = 0; next < count; next++) {
      const cell = queue[next]!;
      const column = cell % width;
      for (let side = 0; side < 4; side++) {
        const other = side === 0 ? cell - 1 : side === 1 ? cell + 1 : side === 2 ? cell - width : cell + width;
        if (other < 0 || other >= waiting.length || waiting[other] !== mark) continue;
        if ((side === 0 && column === 0) || (side === 1 && column === width - 1)) continue;
        if (areJoined && !areJoined(cell, other)) continue;
        waiting[other] = 0;
        queue[count++] = other;
      }
    }
    if (count < fewest) continue;
    const group = new Array<number>(count);
    for (let at = 0; at < count; at++) group[at] = queue[at]!;
    groups.push(group);
  }
  return groups;
}

/** One cell's entry in an array that holds three numbers a cell. */
export const vecAt = (triples: Float32Array, cell: number): Vec3 => [
  triples[3 * cell]!,
  triples[3 * cell + 1]!,
  triples[3 * cell + 2]!,
];
