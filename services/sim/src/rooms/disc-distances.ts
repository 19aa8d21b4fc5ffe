import { boundsOf } from "../base/obstacles.ts";
import { gapBetween, type Outline } from "../base/outline.ts";
import type { World } from "../world.ts";

interface Place {
  readonly x: number;
  readonly y: number;
}

const CELL_M = 0.04;
const DIAGONAL_M = Math.SQRT2 * CELL_M;

/**
 * Gives about how far a disc must go to the goal from any place, or Infinity. A cell is shut only if the disc fits
 * nowhere in it, so Infinity proves that nothing which holds that disc gets there.
 */
export function discDistances(
  { minX, maxX, minY, maxY }: World["room"],
  outlines: readonly Outline[],
  radiusM: number,
  goal: Place,
): (from: Place) => number {
  const [columns, rows] = [Math.ceil((maxX - minX) / CELL_M), Math.ceil((maxY - minY) / CELL_M)];
  const columnOf = (x: number): number => Math.min(Math.max(Math.floor((x - minX) / CELL_M), 0), columns - 1);
  const rowOf = (y: number): number => Math.min(Math.max(Math.floor((y - minY) / CELL_M), 0), rows - 1);
  const isShut = new Uint8Array(columns * rows);
  const reachM = Math.max(radiusM - DIAGONAL_M / 2, 0);
  const centre: [number, number] = [0, 0];
  const probe = { corners: [centre], radius: 0 };
  for (const outline of outlines) {
    const box = boundsOf(outline);
    for (let row = rowOf(box.minY - reachM); row <= rowOf(box.maxY + reachM); row++) {
      for (let column = columnOf(box.minX - reachM); column <= columnOf(box.maxX + reachM); column++) {
        centre[0] = minX + (column + 0.5) * CELL_M;
        centre[1] = minY + (row + 0.5) * CELL_M;
        isShut[row * columns + column] ||= Number(gapBetween(probe, outline) < reachM);
      }
    }
  }

  const cellOf = ({ x, y }: Place): number => rowOf(y) * columns + columnOf(x);
  const distances = new Float32Array(isShut.length).fill(Number.POSITIVE_INFINITY);
  const queue = isShut[cellOf(goal)] ? [] : [cellOf(goal)];
  distances[cellOf(goal)] = 0;
  for (const cell of queue) {
    const [column, row] = [cell % columns, Math.floor(cell / columns)];
    for (let nextRow = Math.max(row - 1, 0); nextRow <= Math.min(row + 1, rows - 1); nextRow++) {
      for (let nextColumn = Math.max(column - 1, 0); nextColumn <= Math.min(column + 1, columns - 1); nextColumn++) {
        const next = nextRow * columns + nextColumn;
        if (isShut[next]) continue;
        if (distances[next] === Number.POSITIVE_INFINITY) queue.push(next);
        const step = nextRow === row || nextColumn === column ? CELL_M : DIAGONAL_M;
        distances[next] = Math.min(distances[next]!, distances[cell]! + step);
      }
    }
  }
  return (from) => distances[cellOf(from)]!;
}
