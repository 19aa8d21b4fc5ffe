import { connectedGroups } from "@robot-control/depth";
import { OCCUPIED, type SurfaceMap } from "./surface-map.ts";

/** For each occupied cell, a number from 1 that it shares with the rest of its thing. */
function labelThings({ side, states }: SurfaceMap): Int32Array {
  // Readings are sparse on a thin rim, so cells count as joined across a gap of two.
  const isNear = new Uint8Array(states.length);
  for (let cell = side; cell < states.length - side; cell++) {
    if (states[cell] !== OCCUPIED) continue;
    isNear[cell] = isNear[cell - 1] = isNear[cell + 1] = isNear[cell - side] = isNear[cell + side] = 1;
  }
  const labels = new Int32Array(states.length);
  for (const [index, cells] of connectedGroups({ width: side }, isNear, 1).entries()) {
    for (const cell of cells) if (states[cell] === OCCUPIED) labels[cell] = index + 1;
  }
  return labels;
}

/**
 * 1 for each cell that has one and the same thing on two opposite sides, as the floor of a bowl has.
 * Walls all round cannot be asked for: the near wall is seen edge on, and a depth camera misses it.
 */
export function hollowCells(map: SurfaceMap, maxWidthM: number): Uint8Array {
  const { side, cellM } = map;
  const labels = labelThings(map);
  const isHollow = new Uint8Array(labels.length);
  const lastStepOf = new Map<number, number>();
  const sweep = (start: number, stride: number, steps: number, stepM: number): void => {
    lastStepOf.clear();
    for (let step = 0; step < steps; step++) {
      const label = labels[start + step * stride]!;
      if (label === 0) continue;
      const last = lastStepOf.get(label) ?? step;
      if ((step - last) * stepM <= maxWidthM)
        for (let at = last + 1; at < step; at++) isHollow[start + at * stride] = 1;
      lastStepOf.set(label, step);
    }
  };
  const diagonalM = Math.SQRT2 * cellM;
  for (let line = 0; line < side; line++) {
    sweep(line * side, 1, side, cellM);
    sweep(line, side, side, cellM);
    sweep(line, side + 1, side - line, diagonalM);
    sweep(line * side, side + 1, side - line, diagonalM);
    sweep(line, side - 1, line + 1, diagonalM);
    sweep(line * side + side - 1, side - 1, side - line, diagonalM);
  }
  return isHollow;
}
