import { into, outOf, seenFrom } from "@robot-control/kinematics";
import type { Scan } from "./scan.ts";
import { runsOf } from "./scan-view.ts";

/** An edge that should have shifted this far has really had to. In a turn, a scan's time leaves more doubt. */
const [SHIFT_RAD, TURNING_SHIFT_RAD, TURNING_RAD] = [0.07, 0.25, 0.03];
/** A farther edge may be where a wall runs out of range, which does go along with the base. */
const NEAR_M = 3;
const FEWEST_BEAMS = 4;

/**
 * Finds the beams that say "nothing in range" because they are broken or covered.
 * The edges of a real opening stay where they are in the room. Those of a dead sector stay on their beams.
 */
export class DeadBeams {
  readonly #beams = new Set<number>();
  /** For each empty run, by its two edges, the scan since which it has had them. */
  #since = new Map<string, Scan>();

  /** Turns the dead beams of a new scan into beams with no reading. */
  strikeOut(scan: Scan): void {
    const { ranges } = scan.view;
    for (const beam of this.#beams) if (Number.isFinite(ranges[beam])) this.#beams.delete(beam);
    const since = new Map<string, Scan>();
    for (const run of runsOf(ranges.length, true, (beam) => !Number.isFinite(ranges[beam]))) {
      if (run.length < FEWEST_BEAMS || !scan.isPlaced) continue;
      const edges = [run[0]! - 1, run.at(-1)! + 1].map((beam) => (beam + ranges.length) % ranges.length);
      const first = this.#since.get(edges.join()) ?? scan;
      since.set(edges.join(), first);
      if (edges.some((beam) => shouldHaveShifted(beam, first, scan))) for (const beam of run) this.#beams.add(beam);
    }
    this.#since = since;
    for (const beam of this.#beams) ranges[beam] = Number.NaN;
  }
}

function shouldHaveShifted(beam: number, first: Scan, { view, measuredFrom }: Scan): boolean {
  const hit = first.view.hits[beam];
  if (!hit || first.view.ranges[beam]! > Math.min(NEAR_M, view.maxRangeM / 2)) return false;
  const beams = Math.abs((view.beamTowards(into(measuredFrom)(outOf(first.measuredFrom)(hit))) ?? beam) - beam);
  const isTurning = Math.abs(seenFrom(first.measuredFrom, measuredFrom).yaw) > TURNING_RAD;
  const shiftRad = (Math.min(beams, view.ranges.length - beams) - 1) * view.stepRad;
  return shiftRad >= (isTurning ? TURNING_SHIFT_RAD : SHIFT_RAD);
}
