import { gridRegions } from "../grid-regions.ts";
import { distanceTransform } from "./distance-transform.ts";
import { DROP, FLAT, OCCUPIED, type SurfaceMap } from "./surface-map.ts";

export interface FreeSpaceRules {
  /** Whether a place is known to be on the wanted surface. What is not joined to one merely shares its plane. */
  readonly isOnSurface: (x: number, y: number) => boolean;
  /** What to do with a flat area that has walls all round, such as the floor of a bowl. */
  readonly hollows: "skip-small" | "skip" | "only";
}

/** A larger walled area is a tray or a shelf, and so a surface in its own right. */
const MAX_BOWL_AREA_M2 = 0.04;
const MAX_BOWL_WALL_M = 0.12;
const WALL_RAYS = 16;
/** Depth is missing for about this far around the foot of a thing. */
const FOOT_GAP_M = 0.025;

function isHollow(map: SurfaceMap, cells: readonly number[]): boolean {
  const centreX = cells.reduce((sum, cell) => sum + map.xOf(cell), 0) / cells.length;
  const centreY = cells.reduce((sum, cell) => sum + map.yOf(cell), 0) / cells.length;
  const reachM = Math.sqrt(cells.length) * map.cellM + MAX_BOWL_WALL_M;
  let openRays = 0;
  for (let ray = 0; ray < WALL_RAYS; ray++) {
    const [cos, sin] = [Math.cos((2 * Math.PI * ray) / WALL_RAYS), Math.sin((2 * Math.PI * ray) / WALL_RAYS)];
    let isWalled = false;
    for (let alongM = 0; alongM < reachM && !isWalled; alongM += map.cellM / 2) {
      // A thin rim has gaps between its readings, so the ray is three cells wide.
      isWalled = [-map.cellM, 0, map.cellM].some(
        (asideM) =>
          map.states[map.cellAt(centreX + cos * alongM - sin * asideM, centreY + sin * alongM + cos * asideM)] ===
          OCCUPIED,
      );
    }
    if (!isWalled) openRays++;
  }
  return openRays <= 1;
}

/** The cells that can be got to from the surface itself, over flat ground and the things that stand on it. */
function joinedToSurface(map: SurfaceMap, isOnSurface: FreeSpaceRules["isOnSurface"]): Uint8Array {
  const { side, states, cellM } = map;
  const toThings = distanceTransform(
    states.map((state) => (state === OCCUPIED ? 0 : 1)),
    side,
  );
  const isInland = (cell: number): boolean =>
    Math.min(cell % side, side - 1 - (cell % side), cell / side, side - cell / side) * cellM > FOOT_GAP_M;
  const isPassable = (cell: number): boolean =>
    states[cell] === FLAT || (states[cell] !== DROP && toThings[cell]! * cellM < FOOT_GAP_M && isInland(cell));
  const isJoined = new Uint8Array(states.length);
  for (const cells of gridRegions(side, side, isPassable)) {
    if (cells.some((cell) => isOnSurface(map.xOf(cell), map.yOf(cell)))) for (const cell of cells) isJoined[cell] = 1;
  }
  return isJoined;
}

/** 1 for each cell that is seen to be a free part of the wanted surface. */
export function freeCells(map: SurfaceMap, { isOnSurface, hollows }: FreeSpaceRules): Uint8Array {
  const { side, states, cellM } = map;
  const isJoined = joinedToSurface(map, isOnSurface);
  const isFree = new Uint8Array(states.length);
  for (const cells of gridRegions(side, side, (cell) => states[cell] === FLAT && isJoined[cell] === 1)) {
    if (cells.length < 9) continue;
    const isLarge = hollows === "skip-small" && cells.length * cellM ** 2 > MAX_BOWL_AREA_M2;
    if (isLarge || isHollow(map, cells) === (hollows === "only")) for (const cell of cells) isFree[cell] = 1;
  }
  return isFree;
}
