import type { Box, Size } from "../box.ts";
import type { Vec } from "./vectors.ts";

/** The work does not grow with the camera: a larger image gets larger cells. */
const CELLS = 320 * 240;

/** An image cut into square cells of `step` pixels. A cell's index is row * width + column. */
export interface Grid extends Size {
  step: number;
}

export function gridFor(image: Size): Grid {
  const step = Math.max(1, Math.round(Math.sqrt((image.width * image.height) / CELLS)));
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

/** The groups of marked cells that touch along a side. */
export function connectedGroups({ width }: Size, marked: Uint8Array): number[][] {
  const waiting = marked.slice();
  const groups: number[][] = [];
  let group: number[] = [];
  const visit = (cell: number): void => {
    if (!waiting[cell]) return;
    waiting[cell] = 0;
    group.push(cell);
  };
  for (let seed = waiting.indexOf(1); seed >= 0; seed = waiting.indexOf(1, seed)) {
    group = [];
    visit(seed);
    for (let next = 0; next < group.length; next++) {
      const cell = group[next]!;
      const column = cell % width;
      if (column > 0) visit(cell - 1);
      if (column < width - 1) visit(cell + 1);
      if (cell >= width) visit(cell - width);
      if (cell + width < waiting.length) visit(cell + width);
    }
    groups.push(group);
  }
  return groups;
}

/** One cell's entry in an array that holds three numbers a cell. */
export const vecAt = (triples: Float32Array, cell: number): Vec => [
  triples[3 * cell]!,
  triples[3 * cell + 1]!,
  triples[3 * cell + 2]!,
];
