import type { Cloud } from "./cloud.ts";
import { vecAt } from "./grid.ts";
import { heightAbove, noiseM } from "./planes.ts";
import type { Structure } from "./structure.ts";
import type { Palette } from "./tones.ts";

const WIDEST_CELLS = 12;
const SAME_COLOUR = 0.1;

/**
 * A stereo camera smears each thing's foot over the table, which joins neighbours and swells boxes.
 * This gives back to the table the low cells that have the colour of the table beside them.
 */
export function trimSkirts(cloud: Cloud, palette: Palette, { surfaces, loose }: Structure): void {
  const { depthM, width } = cloud;
  const steps = [-1, 1, -width, width];
  for (const { plane } of surfaces.filter(({ level }) => level)) {
    const isLow = (cell: number, limitM: number): boolean =>
      Math.abs(heightAbove(plane, vecAt(cloud.points, cell))) <
      limitM + Math.min(4, 1.5 + 3 * plane.roughness) * noiseM(depthM[cell]!);
    /** Pairs of a cell, and the cell of the table that it was reached from. */
    let front: number[] = [];
    for (let cell = width; cell < loose.length - width; cell++) {
      if (loose[cell] || !depthM[cell]) continue;
      const touches = loose[cell - 1] || loose[cell + 1] || loose[cell - width] || loose[cell + width];
      if (touches && isLow(cell, 0)) front.push(cell, cell);
    }
    for (let round = 0; round < WIDEST_CELLS; round++) {
      const next: number[] = [];
      for (let at = 0; at < front.length; at += 2) {
        const table = front[at + 1]!;
        for (const step of steps) {
          const cell = front[at]! + step;
          if (!loose[cell] || palette.contrast(cell, table) > SAME_COLOUR) continue;
          // Some depth has the table's colour and no fault, so a thing must never lose more than its foot.
          if (!isLow(cell, 0.016 * Math.min(1, plane.roughness) ** 2)) continue;
          loose[cell] = 0;
          next.push(cell, table);
        }
      }
      front = next;
    }
  }
}
