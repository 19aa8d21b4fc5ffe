import { connectedGroups } from "@robot-control/depth";
import { distanceTransform } from "@robot-control/geometry";
import { hollowCells } from "./hollows.ts";
import { cellsWithinRims } from "./rims.ts";
import { DROP, FLAT, OCCUPIED, type SurfaceMap } from "./surface-map.ts";

export interface FreeSpaceRules {
  /** Whether a place is known to be on the wanted surface. What is not joined to one merely shares its plane. */
  readonly isOnSurface: (x: number, y: number) => boolean;
  /** What to do with a flat area between walls, such as the floor of a bowl. */
  readonly hollows: "skip-small" | "skip" | "only";
}

/** A wider walled area is a tray or a shelf, and so a surface in its own right. */
const MAX_BOWL_WIDTH_M = 0.25;
/** Depth is missing for about this far around the foot of a thing. */
const FOOT_GAP_M = 0.025;

/** 1 for each cell that is seen to be a free part of the wanted surface. */
export function freeCells(map: SurfaceMap, { isOnSurface, hollows }: FreeSpaceRules): Uint8Array {
  const { side, states, cellM } = map;
  const isPassable = new Uint8Array(states.length);
  for (let cell = 0; cell < states.length; cell++) isPassable[cell] = states[cell] === OCCUPIED ? 0 : 1;
  const toThings = distanceTransform(isPassable, side);
  // The surface is what can be got to from a known part of it, over flat ground and the things that stand on it.
  for (let cell = 0; cell < states.length; cell++) {
    isPassable[cell] = states[cell] === FLAT || (states[cell] !== DROP && toThings[cell]! * cellM < FOOT_GAP_M) ? 1 : 0;
  }
  const isHollow = hollowCells(map, hollows === "skip-small" ? MAX_BOWL_WIDTH_M : Number.POSITIVE_INFINITY);
  const isInBowl = hollows === "only" ? undefined : cellsWithinRims(map, isHollow, MAX_BOWL_WIDTH_M);
  const wanted = hollows === "only" ? 1 : 0;
  const isFree = new Uint8Array(states.length);
  for (const cells of connectedGroups({ width: side }, isPassable, 1)) {
    if (!cells.some((cell) => isOnSurface(map.xOf(cell), map.yOf(cell)))) continue;
    for (let at = 0; at < cells.length; at++) {
      const cell = cells[at]!;
      if (isInBowl?.[cell]) continue;
      // A round thing bulges a little past its last reading, over ground that is seen to be flat.
      if (states[cell] === FLAT && isHollow[cell] === wanted && toThings[cell]! > 1) isFree[cell] = 1;
    }
  }
  // Nothing is known beyond the map.
  isFree.fill(0, 0, side).fill(0, -side);
  for (let cell = 0; cell < isFree.length; cell += side) isFree[cell] = isFree[cell + side - 1] = 0;
  return isFree;
}
