import { gapBetween, type Outline } from "./outline.ts";

export interface Bounds {
  readonly minX: number;
  readonly maxX: number;
  readonly minY: number;
  readonly maxY: number;
}

export function boundsOf({ corners, radius }: Outline): Bounds {
  let [minX, maxX, minY, maxY] = [Infinity, -Infinity, Infinity, -Infinity];
  for (const corner of corners) {
    minX = Math.min(minX, corner[0] - radius);
    maxX = Math.max(maxX, corner[0] + radius);
    minY = Math.min(minY, corner[1] - radius);
    maxY = Math.max(maxY, corner[1] + radius);
  }
  return { minX, maxX, minY, maxY };
}

/** Outlines with the boxes around them, which spare most exact checks. */
export class Obstacles {
  readonly #bounds: Bounds[];

  constructor(readonly outlines: readonly Outline[]) {
    this.#bounds = outlines.map(boundsOf);
  }

  /** To the nearest one, or `limitM` if that is less. Zero for a contact. */
  gapTo(outline: Outline, limitM = Number.POSITIVE_INFINITY): number {
    const own = boundsOf(outline);
    let gap = limitM;
    for (let index = 0; index < this.#bounds.length; index++) {
      const { minX, maxX, minY, maxY } = this.#bounds[index]!;
      const dx = Math.max(minX - own.maxX, own.minX - maxX, 0);
      const dy = Math.max(minY - own.maxY, own.minY - maxY, 0);
      if (dx * dx + dy * dy < gap * gap) gap = Math.min(gap, gapBetween(outline, this.outlines[index]!));
    }
    return gap;
  }
}
