import type { PlanarPose } from "@robot-control/geometry";
import { CELL_M, cellOf, MARK, type SensedMap } from "./sensed-map.ts";

export interface PlacedScan {
  /** Its heading is the first beam's. */
  readonly origin: PlanarPose;
  readonly stepRad: number;
  /** Infinity is nothing in range, and NaN no reading. */
  readonly rangesM: readonly number[];
  readonly maxRangeM: number;
}

/** Farther returns are too far apart, and too much off by the heading's error, to draw a wall. */
const RANGE_M = 5;
/** A return is left out where a turn moves it faster than this, as the time of each beam is unknown. */
const SMEAR_M_S = 0.6;
/** Beams must end this far past a mark to show that it has gone. */
const PAST_M = 0.04;
/** Beams farther apart than this pass on both sides of a chair's leg, so only those that end far past it count. */
const [THINNEST_M, FAR_PAST_M] = [0.025, 0.3];
export const ECHO_CELLS = 3;

function clearGone(map: SensedMap, { origin, stepRad, rangesM }: PlacedScan, reachM: number): void {
  const perTurn = (2 * Math.PI) / Math.abs(stepRad);
  const isRound = rangesM.length + 1.5 > perTurn;
  const rangeOf = (beam: number): number => (isRound ? rangesM.at(beam % rangesM.length) : rangesM[beam]) ?? Number.NaN;
  map.forEachMarked(MARK.lidar | MARK.echo, origin.x, origin.y, reachM, (column, row, has) => {
    const x = column * CELL_M - origin.x;
    const y = row * CELL_M - origin.y;
    const rangeM = Math.sqrt(x * x + y * y);
    if (rangeM > reachM) return;
    const turns = (Math.atan2(y, x) - origin.yaw) / stepRad + 0.5;
    const beam = Math.floor(turns - perTurn * Math.floor(turns / perTurn));
    const pastM = Math.min(rangeOf(beam - 1), rangeOf(beam), rangeOf(beam + 1)) - rangeM;
    if (!(pastM > (rangeM * Math.abs(stepRad) < THINNEST_M ? PAST_M : FAR_PAST_M))) return;
    map.change(column, row, 0, MARK.lidar);
    if (has & MARK.echo && !map.hasMarkNear(column, row, MARK.lidar, ECHO_CELLS))
      map.change(column, row, 0, MARK.raised | MARK.echo);
  });
}

/** Marks a scan's returns, clears what it sees past, and notes where it has shown free space. */
export function markScan(map: SensedMap, scan: PlacedScan, turnRadS: number, nowS: number): void {
  const { origin, stepRad, rangesM, maxRangeM } = scan;
  const seenM = Math.min(RANGE_M, maxRangeM);
  const sharpM = Math.min(seenM, SMEAR_M_S / Math.abs(turnRadS));
  clearGone(map, scan, sharpM);
  for (const [beam, rangeM] of rangesM.entries()) {
    if (!(rangeM > 0)) continue;
    const headingRad = origin.yaw + beam * stepRad;
    map.clearAlong(origin.x, origin.y, headingRad, Math.min(rangeM, seenM, Math.max(sharpM, 1)), nowS);
    if (rangeM <= sharpM)
      map.change(
        cellOf(origin.x + Math.cos(headingRad) * rangeM),
        cellOf(origin.y + Math.sin(headingRad) * rangeM),
        MARK.lidar,
      );
  }
}
