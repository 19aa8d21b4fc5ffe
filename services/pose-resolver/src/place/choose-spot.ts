import { distanceTransform, type Transform, transformPoint } from "@robot-control/geometry";
import { planReachMoves } from "../reach-moves.ts";
import type { Surroundings } from "../surroundings.ts";
import { isWithinReach, type Workspace } from "../workspace.ts";
import { NO_FIT, type Search } from "./search.ts";
import type { SurfaceMap } from "./surface-map.ts";

export interface Needs {
  readonly radiusM: number;
  readonly workspace: Workspace;
  /** base_link at the capture, in base_link as it stands now. */
  readonly nowFromCapture: Transform;
  readonly surroundings: Surroundings;
}

interface Option {
  readonly x: number;
  readonly y: number;
  readonly clearanceM: number;
  readonly cost: number;
}

/** Beyond the footprint, for the error of depth at the edges of things. */
const SAFETY_MARGIN_M = 0.002;
const REACH_MARGIN_M = 0.002;
const PATCH_CELLS = 3;
/** Planning a drive is slow, so it is done for a few spots that lie this far apart. */
const [MAX_PLANS, PLAN_SPACING_M] = [8, 0.03];
const STEPS_PER_CELL = 6;

function costOf(search: Search, radiusM: number, misfit: number, clearanceM: number): number {
  const spareM = clearanceM - SAFETY_MARGIN_M - radiusM;
  return spareM < 0 ? NO_FIT : misfit + 2 * Math.max(0, search.wantedRoomM - spareM);
}

/** The best cell of each patch that has room, the best first; and the most room that any fitting cell has. */
function rankCells(map: SurfaceMap, isFree: Uint8Array, search: Search, radiusM: number): [Option[], number] {
  const { side, cellM } = map;
  const distances = distanceTransform(isFree, side);
  const bestByPatch = new Map<number, Option>();
  let mostRoomM = 0;
  for (let cell = 0; cell < distances.length; cell++) {
    // A cell is judged at its centre, so what blocks it may begin a whole cell sooner.
    const clearanceM = (distances[cell]! - 1) * cellM;
    if (clearanceM - SAFETY_MARGIN_M <= Math.min(radiusM, mostRoomM)) continue;
    const x = map.xOf(cell);
    const y = map.yOf(cell);
    const misfit = search.misfit(x, y);
    if (misfit === NO_FIT) continue;
    mostRoomM = Math.max(mostRoomM, clearanceM - SAFETY_MARGIN_M);
    const cost = costOf(search, radiusM, misfit, clearanceM);
    const patch = Math.floor(cell / side / PATCH_CELLS) * side + Math.floor((cell % side) / PATCH_CELLS);
    if (cost < (bestByPatch.get(patch)?.cost ?? NO_FIT)) bestByPatch.set(patch, { x, y, clearanceM, cost });
  }
  return [[...bestByPatch.values()].sort((a, b) => a.cost - b.cost), mostRoomM];
}

/** The spot that best fits the words. One within reach is preferred, and then one that the base can drive up to. */
export function chooseSpot(
  map: SurfaceMap,
  isFree: Uint8Array,
  search: Search,
  { radiusM, workspace, nowFromCapture, surroundings }: Needs,
): { best: Option | undefined; mostRoomM: number } {
  const [options, mostRoomM] = rankCells(map, isFree, search, radiusM);
  const isReachable = (x: number, y: number): boolean =>
    isWithinReach(workspace, transformPoint(nowFromCapture, map.pointAt(x, y)), REACH_MARGIN_M);
  let chosen: Option | undefined;
  let leastCost = NO_FIT;
  const planned: Option[] = [];
  for (const option of options) {
    const { x, y } = option;
    let { cost } = option;
    if (cost >= leastCost) break;
    if (!isReachable(x, y)) {
      cost += search.reachWorthM;
      const isNearPlanned = (other: Option): boolean => Math.hypot(other.x - x, other.y - y) < PLAN_SPACING_M;
      if (cost >= leastCost || planned.length >= MAX_PLANS || planned.some(isNearPlanned)) continue;
      planned.push(option);
      const gapM =
        planReachMoves(workspace, transformPoint(nowFromCapture, map.pointAt(x, y)), surroundings.obstacles().xy)
          ?.gapM ?? 0;
      if (gapM < workspace.base.obstacle_gap_m) cost += search.reachWorthM * (gapM > 0 ? 0.25 : 0.5);
    }
    if (cost < leastCost) [chosen, leastCost] = [option, cost];
  }
  if (!chosen) return { best: undefined, mostRoomM };

  // Between the cells too, so that the grid's size does not show in the answer.
  let best = chosen;
  const mustReach = isReachable(chosen.x, chosen.y);
  const steps = Array.from({ length: 2 * STEPS_PER_CELL + 1 }, (_, step) => (step / STEPS_PER_CELL - 1) * map.cellM);
  for (const dx of steps) {
    for (const dy of steps) {
      const [x, y, clearanceM] = [chosen.x + dx, chosen.y + dy, chosen.clearanceM - Math.hypot(dx, dy)];
      const cost = costOf(search, radiusM, search.misfit(x, y), clearanceM);
      if (cost < best.cost && (!mustReach || isReachable(x, y))) best = { x, y, clearanceM, cost };
    }
  }
  return { best, mostRoomM };
}
