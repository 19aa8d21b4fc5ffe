import { describe, expect, it } from "vitest";
import { cellsInBox, gridFor } from "./grid.ts";
import { cellsInMask, maskCovers, maskOf, maskProblem } from "./mask.ts";

const grid = gridFor({ width: 640, height: 480 });
const BOX = { x1: 100, y1: 60, x2: 142, y2: 90 };
const AN_L = [...new Set([{ x2: 110 }, { y1: 80 }].flatMap((cut) => cellsInBox(grid, { ...BOX, ...cut })))];

describe("a mask", () => {
  it("gives back the cells that it was made of, in a bit each", () => {
    const mask = maskOf(grid, AN_L, BOX)!;
    expect(new Set(cellsInMask(grid, mask, BOX))).toEqual(new Set(AN_L));
    expect(mask.bits).toHaveLength(Math.ceil((21 * 15) / 8));
    expect(maskProblem(mask)).toBeUndefined();
  });

  it("keeps only what is in its box, also where the box cuts through cells", () => {
    const part = { x1: 105, y1: 71, x2: 126, y2: 88 };
    const mask = maskOf(grid, AN_L, part)!;
    const covers = (x: number, y: number): boolean => maskCovers(mask, part, x, y);
    expect([covers(106, 72), covers(124, 86)]).toEqual([true, true]);
    expect([covers(120, 73), covers(104, 72), covers(126, 86), covers(106, 88)]).not.toContain(true);
    expect(maskOf(grid, AN_L, { ...part, x1: 115, y2: 78 })).toBeUndefined();
  });

  it("can be read on another grid", () => {
    const pixels = cellsInMask({ width: 640, height: 480, step: 1 }, maskOf(grid, AN_L, BOX)!, BOX);
    expect(pixels).toHaveLength(4 * AN_L.length);
  });

  it("is refused when its bytes do not fit its size", () => {
    expect(maskProblem({ columns: 9, rows: 9, bits: new Uint8Array(3) })).toContain("9×9 cells need 11");
  });
});
