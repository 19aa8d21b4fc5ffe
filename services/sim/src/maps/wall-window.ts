// The camera gets each scene from another process as JSON, which a whole map would swamp.
import type { PlanarPose } from "@robot-control/geometry";
import { ahead } from "../base/outline.ts";
import type { WallGrid } from "../world.ts";
import { inCells } from "./walls.ts";

/** The camera shows a wall here at the latest. The default lens meets the floor before that. */
export const HORIZON_M = 11;
/** The window moves in such steps, so that it is seldom cut anew. */
const TILE_M = 2;

export interface WallWindow extends Omit<WallGrid, "cells"> {
  /** The lengths of floor and of wall in turn, row after row. */
  readonly runs: readonly number[];
}

const latest = new WeakMap<WallGrid, { key: string; window: WallWindow }>();

/** The walls within the horizon. */
export function windowOf(walls: WallGrid, { x, y }: PlanarPose): WallWindow {
  const { resolutionM, cells } = walls;
  const [tile, reach] = [Math.ceil(TILE_M / resolutionM), Math.ceil((HORIZON_M + TILE_M) / resolutionM)];
  const [column, row] = inCells(walls, x, y).map((it) => tile * Math.round(it / tile)) as [number, number];
  const key = `${column},${row}`;
  const known = latest.get(walls);
  if (known?.key === key) return known.window;
  const [left, right] = [Math.max(column - reach, 0), Math.min(column + reach, walls.columns)];
  const [bottom, top] = [Math.max(row - reach, 0), Math.min(row + reach, walls.rows)];
  const runs = [0];
  for (let v = bottom; v < top; v++) {
    for (let u = left; u < right; u++) {
      if (cells[v * walls.columns + u] === runs.length % 2) runs.push(0);
      runs[runs.length - 1]!++;
    }
  }
  const origin = ahead(walls.origin, left * resolutionM, bottom * resolutionM);
  const window = { origin, resolutionM, columns: Math.max(right - left, 0), rows: Math.max(top - bottom, 0), runs };
  latest.set(walls, { key, window });
  return window;
}

export function wallsIn({ runs, ...grid }: WallWindow): WallGrid {
  const cells = new Uint8Array(grid.columns * grid.rows);
  let at = 0;
  for (const [index, length] of runs.entries()) {
    cells.fill(index % 2, at, at + length);
    at += length;
  }
  return { ...grid, cells };
}
