// Rays and gaps among a map's walls. Their cost depends on how far they reach, and not on the map's size.
import { boundsOf } from "../base/obstacles.ts";
import { gapBetween, type Outline, type Point, rectangle } from "../base/outline.ts";
import type { WallGrid } from "../world.ts";

/** In cells from the grid's origin. */
export function inCells({ origin, resolutionM }: WallGrid, x: number, y: number): Point {
  const [cos, sin] = [Math.cos(origin.yaw) / resolutionM, Math.sin(origin.yaw) / resolutionM];
  return [cos * (x - origin.x) + sin * (y - origin.y), cos * (y - origin.y) - sin * (x - origin.x)];
}

export const isWall = ({ columns, rows, cells }: WallGrid, column: number, row: number): boolean =>
  column < 0 || row < 0 || column >= columns || row >= rows || cells[row * columns + column] === 1;

export function isWallAt(walls: WallGrid, x: number, y: number): boolean {
  const [u, v] = inCells(walls, x, y);
  return isWall(walls, Math.floor(u), Math.floor(v));
}

/** Infinity beyond the limit. */
export function rangeToWall(walls: WallGrid, x: number, y: number, bearingRad: number, limitM: number): number {
  const [u, v] = inCells(walls, x, y);
  const du = Math.cos(bearingRad - walls.origin.yaw) || 1e-12;
  const dv = Math.sin(bearingRad - walls.origin.yaw) || 1e-12;
  let [column, row] = [Math.floor(u), Math.floor(v)];
  let toColumn = (column + Number(du > 0) - u) / du;
  let toRow = (row + Number(dv > 0) - v) / dv;
  for (let cells = 0; cells * walls.resolutionM <= limitM; ) {
    if (isWall(walls, column, row)) return cells * walls.resolutionM;
    cells = Math.min(toColumn, toRow);
    if (toColumn < toRow) {
      column += Math.sign(du);
      toColumn += 1 / Math.abs(du);
    } else {
      row += Math.sign(dv);
      toRow += 1 / Math.abs(dv);
    }
  }
  return Number.POSITIVE_INFINITY;
}

/** To the nearest wall. Zero for a contact. */
export function gapToWalls(walls: WallGrid, { corners, radius }: Outline): number {
  const outline = { corners: corners.map(([x, y]) => inCells(walls, x, y)), radius: radius / walls.resolutionM };
  const { minX, maxX, minY, maxY } = boundsOf(outline);
  for (let reach = 4; ; reach *= 2) {
    let gap = reach;
    for (let row = Math.floor(minY - reach); row <= maxY + reach; row++) {
      for (let column = Math.floor(minX - reach); column <= maxX + reach; column++) {
        if (!isWall(walls, column, row)) continue;
        const dx = Math.max(column - maxX, minX - column - 1, 0);
        const dy = Math.max(row - maxY, minY - row - 1, 0);
        if (dx * dx + dy * dy >= gap * gap) continue;
        gap = Math.min(gap, gapBetween(outline, rectangle({ x: column + 0.5, y: row + 0.5, yaw: 0 }, 1, 1)));
      }
    }
    if (gap < reach) return gap * walls.resolutionM;
  }
}
