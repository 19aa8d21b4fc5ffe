import { type PlanarPose, wrapAngle } from "@robot-control/geometry";
import { apart, driveBy, type Leg, movedBy, spinBy } from "@robot-control/kinematics";
import type { CostField } from "./cost-field.ts";
import type { Space, Way } from "./space.ts";

type Spot = { readonly x: number; readonly y: number };

const SAMPLE_M = 0.05;
/** A straight line is worth this share more than the bends that it replaces. */
const STRAIGHT_WORTH = 0.015;
/** A corner is rounded with the first of these that fits. With none, the base stops and turns. */
const RADII_M = [0.8, 0.5, 0.3, 0.2];

function lineCost(space: Space, from: Spot, to: Spot): number {
  const lengthM = apart(from, to);
  const samples = Math.ceil(lengthM / SAMPLE_M);
  let sum = 0;
  for (let at = 0.5; at < samples && sum < Infinity; at++) {
    sum += space.weightAt(from.x + ((to.x - from.x) * at) / samples, from.y + ((to.y - from.y) * at) / samples);
  }
  return (sum * lengthM) / (samples || 1);
}

/** Leaves out each spot that a straight line can skip at no more cost. */
function straightened(space: Space, spots: readonly Spot[]): Spot[] {
  const costs = [0];
  // The ends may be tighter than a route is, which must not make every line look cheap.
  for (let at = 1; at < spots.length; at++)
    costs.push(costs[at - 1]! + Math.min(lineCost(space, spots[at - 1]!, spots[at]!), 1));
  const corners = [spots[0]!];
  for (let from = 0; from < spots.length - 1; ) {
    const skips = (to: number): boolean =>
      lineCost(space, spots[from]!, spots[to]!) <= (1 + STRAIGHT_WORTH) * (costs[to]! - costs[from]!) + 0.01;
    let [to, stride] = [from + 1, 1];
    for (let isGrowing = true; stride >= 1; stride = isGrowing ? 2 * stride : stride / 2) {
      const next = Math.min(to + stride, spots.length - 1);
      if (next > to && skips(next)) to = next;
      else isGrowing = false;
    }
    corners.push(spots[to]!);
    from = to;
  }
  return corners;
}

/** For a base that turns on the spot: straight lines down the field, with rounded corners. They are not checked. */
export function roundedLines(space: Space, field: CostField, start: PlanarPose): Way | undefined {
  const descent = field.descend(start);
  if (!descent) return undefined;
  const { spots, goal } = descent;
  const corners = straightened(space, [start, ...spots.slice(1, -1), goal]);
  const headings = corners.slice(1).map(({ x, y }, at) => Math.atan2(y - corners[at]!.y, x - corners[at]!.x));
  const legs: Leg[] = spinBy(wrapAngle(headings[0]! - start.yaw));
  let cutM = 0;
  for (const [at, yaw] of headings.entries()) {
    const [corner, after] = [corners[at + 1]!, corners[at + 2]];
    const leftM = apart(corners[at]!, corner) - cutM;
    const turn = wrapAngle((headings[at + 1] ?? goal.yaw ?? yaw) - yaw);
    const cutOf = (radiusM: number): number => radiusM * Math.tan(Math.abs(turn) / 2);
    const arcOf = (radiusM: number): Leg[] => driveBy(radiusM * Math.abs(turn), Math.sign(turn) / radiusM);
    const roomM = after ? Math.min(leftM, apart(corner, after) / (corners[at + 3] ? 2 : 1)) : -1;
    const costOf = (radiusM: number, by: Leg[]): number =>
      space.costOf(movedBy({ x: corner.x, y: corner.y, yaw }, { x: -cutOf(radiusM), y: 0, yaw: 0 }), by);
    const radiusM = RADII_M.find((it) => {
      if (cutOf(it) > roomM) return false;
      const cost = costOf(it, arcOf(it));
      return (
        cost < Infinity && cost <= costOf(it, [...driveBy(cutOf(it)), ...spinBy(turn), ...driveBy(cutOf(it))]) + 0.05
      );
    });
    cutM = radiusM ? cutOf(radiusM) : 0;
    legs.push(...driveBy(leftM - cutM), ...(radiusM ? arcOf(radiusM) : spinBy(turn)));
  }
  return { legs, goal };
}
