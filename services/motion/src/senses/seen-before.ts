import { into, outOf, type Point } from "@robot-control/kinematics";
import type { Scan } from "./scan.ts";

interface Trace {
  /** In the odometry frame. */
  readonly point: Point;
  readonly seenAtS: number;
  /** Since when scans have put it a little farther away, as late scans would. */
  doubtedAtS: number | undefined;
}

/** A return this near a trace is the same thing, and takes its place. */
const SAME_THING_M = 0.04;
/** Scans that see this far past a trace show that it has gone. */
const GONE_M = 0.25;
/** Longer than scans can be late unnoticed, and so the thing has really moved back. */
const DOUBT_S = 2.5;
/** Beams farther apart than this can pass on both sides of a chair's leg. */
const THINNEST_M = 0.015;
/** Longer than a move, so that the next one still knows what this one saw. */
const KEPT_S = 40;
/** A scan's time is known to about this, so in a turn its far returns are smeared. */
const TIMING_S = 0.1;
const CELL_M = 0.02;
const MOST_BEAMS_ASIDE = 6;

/** Every return, until a later scan shows what is there now. Only a return can show that: an empty beam proves nothing. */
export class SeenBefore {
  #traces: Trace[] = [];
  #last: Scan | undefined;

  /** The returns from before `scan` that it does not show, in its frame. */
  hiddenFrom(scan: Scan): Point[] {
    const toScan = into(scan.pose);
    const earlier = this.#traces.filter(({ seenAtS }) => seenAtS !== scan.timeS);
    return earlier.map(({ point }) => toScan(point));
  }

  /** Only the newest scan of a lidar may show that something has gone. */
  add(scan: Scan, isNewest: boolean): void {
    const { timeS, view, measuredFrom } = scan;
    if (isNewest) {
      const toScan = into(measuredFrom);
      const cells = new Set<number>();
      // Of those in one cell the newest stays, which bounds their number.
      this.#traces = this.#traces
        .toReversed()
        .filter((trace) => {
          if (timeS - trace.seenAtS > KEPT_S || isOutdated(trace, toScan(trace.point), scan)) return false;
          const cell = Math.round(trace.point[0] / CELL_M) * 2 ** 20 + Math.round(trace.point[1] / CELL_M);
          return !cells.has(cell) && cells.add(cell);
        })
        .reverse();
    }
    const last = this.#last ?? scan;
    const turn = Math.abs(Math.sin(scan.pose.yaw - last.pose.yaw)) / Math.max(Math.abs(timeS - last.timeS), TIMING_S);
    const toOdometry = outOf(measuredFrom);
    for (const seen of view.points) {
      if (Math.sqrt(seen[0] ** 2 + seen[1] ** 2) * turn * TIMING_S > SAME_THING_M) continue;
      this.#traces.push({ point: toOdometry(seen), seenAtS: timeS, doubtedAtS: undefined });
    }
    this.#last = scan;
  }

  forget(): void {
    [this.#traces, this.#last] = [[], undefined];
  }
}

function isOutdated(trace: Trace, point: Point, { view, timeS }: Scan): boolean {
  const beam = view.beamTowards(point);
  if (beam === undefined) return false;
  const { ranges, hits, origin, stepRad } = view;
  const rangeM = Math.sqrt((point[0] - origin[0]) ** 2 + (point[1] - origin[1]) ** 2);
  const aside = Math.min(Math.ceil(SAME_THING_M / (rangeM * stepRad)), MOST_BEAMS_ASIDE);
  for (let other = beam - aside; other <= beam + aside; other++) {
    const at = (other + hits.length) % hits.length;
    if (hits[at] && Math.abs(ranges[at]! - rangeM) < SAME_THING_M) return true;
  }
  const around = [-1, 0, 1].map((side) => ranges.at((beam + side) % ranges.length)!);
  const [nearest, farthest] = [Math.min(...around), Math.max(...around)];
  if (!Number.isFinite(farthest)) return false;
  // A wall at a shallow angle.
  if (nearest < rangeM) return rangeM < farthest && farthest - nearest < 0.3 * rangeM;
  if (rangeM * stepRad > THINNEST_M) return false;
  trace.doubtedAtS ??= timeS;
  return nearest - rangeM > GONE_M || timeS - trace.doubtedAtS > DOUBT_S;
}
