import type { Box } from "@robot-control/geometry";
import { cellsInBox, type Grid } from "./grid.ts";

/** Which parts of a box show one thing. It is the contracts' `BoxMask`, and means nothing without its box. */
export interface BoxMask {
  columns: number;
  rows: number;
  bits: Uint8Array;
}

/** The mask of those of `cells` that lie in `box`. Undefined if none does. */
export function maskOf({ width, step }: Grid, cells: readonly number[], box: Box): BoxMask | undefined {
  const [wide, high] = [box.x2 - box.x1, box.y2 - box.y1];
  const [columns, rows] = [Math.ceil(wide / step), Math.ceil(high / step)];
  const own = new Set(cells);
  const bits = new Uint8Array(Math.ceil((columns * rows) / 8));
  for (let row = 0, bit = 0; row < rows; row++) {
    const gridRow = Math.floor((box.y1 + ((row + 0.5) * high) / rows) / step);
    for (let column = 0; column < columns; column++, bit++) {
      const gridColumn = Math.floor((box.x1 + ((column + 0.5) * wide) / columns) / step);
      if (gridColumn < width && own.has(gridRow * width + gridColumn)) bits[bit >> 3]! |= 1 << (bit & 7);
    }
  }
  return bits.some(Boolean) ? { columns, rows, bits } : undefined;
}

/** Whether the pixel (x, y) shows the thing. */
export function maskCovers({ columns, rows, bits }: BoxMask, box: Box, x: number, y: number): boolean {
  const column = Math.floor(((x + 0.5 - box.x1) * columns) / (box.x2 - box.x1));
  const row = Math.floor(((y + 0.5 - box.y1) * rows) / (box.y2 - box.y1));
  if (!(column >= 0 && column < columns && row >= 0 && row < rows)) return false;
  const bit = row * columns + column;
  return Boolean(bits[bit >> 3]! & (1 << (bit & 7)));
}

/** The cells of a grid whose middles show the thing. The grid need not be the one that the mask was made on. */
export function cellsInMask(grid: Grid, mask: BoxMask, box: Box): number[] {
  const { width, step } = grid;
  const middle = (index: number): number => (index + 0.5) * step - 0.5;
  return cellsInBox(grid, box).filter((cell) =>
    maskCovers(mask, box, middle(cell % width), middle(Math.floor(cell / width))),
  );
}

/** Why a mask cannot be read, if it cannot. It may come from any gRPC client. */
export function maskProblem({ columns, rows, bits }: BoxMask): string | undefined {
  const bytes = Math.ceil((columns * rows) / 8);
  return bits.length === bytes ? undefined : `has ${bits.length} bytes, and ${columns}×${rows} cells need ${bytes}`;
}
