import type { PlanarPose } from "@robot-control/geometry";
import { outOf, type Point } from "@robot-control/kinematics";
import type { ScanView } from "./scan-view.ts";

/** A surface's slant is taken over this much on each side, since over less, noise would tilt a corridor's walls. */
const SPAN_M = 0.1;
const FLAT_M = 0.025;
/** A step must move a surface this far along its normal to show above the noise. */
const TELLING_M = 0.035;
/** A beam that meets its surface more shallowly than this cosine is too noisy. */
const LEAST_FACING = 0.4;
/** A surface that moved by less than this share of what it should have stood still. */
const STILL_SHARE = 0.3;
/** Fewer beams than this could be one person who walks along. */
const FEWEST_BEAMS = 15;

const across = (normal: Point, from: Point, to: Point): number =>
  Math.abs(normal[0] * (to[0] - from[0]) + normal[1] * (to[1] - from[1]));

/**
 * Of the beams that `step` would change, the share that did not change between two scans of one lidar.
 * Undefined if too few would: a corridor looks the same from all along it.
 */
export function stillShare(before: ScanView, after: ScanView, step: PlanarPose): number | undefined {
  const { hits, origin, ranges, stepRad } = before;
  const moved = outOf(step);
  let [telling, still] = [0, 0];
  for (const [beam, hit] of hits.entries()) {
    if (!hit) continue;
    const aside = Math.min(Math.max(Math.round(SPAN_M / (ranges[beam]! * stepRad)), 2), hits.length >> 4);
    const [left, right] = [hits[beam - aside], hits[beam + aside]];
    const now = after.hits[after.beamTowards(hit) ?? -1];
    if (!left || !right || !now) continue;
    const length = Math.sqrt((right[0] - left[0]) ** 2 + (right[1] - left[1]) ** 2);
    const normal: Point = [(left[1] - right[1]) / length, (right[0] - left[0]) / length];
    const expectedM = across(normal, hit, moved(hit));
    const isFacing = across(normal, origin, hit) > LEAST_FACING * ranges[beam]!;
    if (across(normal, left, hit) > FLAT_M || !isFacing || expectedM < TELLING_M) continue;
    telling++;
    if (across(normal, hit, now) < STILL_SHARE * expectedM) still++;
  }
  return telling < FEWEST_BEAMS ? undefined : still / telling;
}
