import { apart, type Footprint, frontOf, type Goal, goalsFacing } from "@robot-control/kinematics";

type Spot = { readonly x: number; readonly y: number };

/** A thing in the trip's frame. */
export interface Outlined {
  readonly centre: Spot & { readonly z: number };
  readonly outline: readonly Spot[];
}

/** Where something is in the way, such as the table that it lies on, the base may end this much farther off. */
const FARTHER_M = [0, 0.03, 0.06, 0.1, 0.14, 0.18, 0.22, 0.27, 0.33, 0.4, 0.5, 0.6, 0.8];
/** A metre farther off weighs as this many of driving. Any at all weighs a little more. */
const [FARTHER_COST, INEXACT_COST] = [12, 1];
/** For coming from the side that was not seen, where the thing may reach farther than its outline. */
const UNSEEN_SIDE_COST = 1;

/** How far the thing reaches from its centre towards a base that faces it along `yaw`. */
const nearSideOf = ({ centre, outline }: Outlined, yaw: number): number =>
  Math.max(0, ...outline.map(({ x, y }) => (centre.x - x) * Math.cos(yaw) + (centre.y - y) * Math.sin(yaw)));

/** From the body's front to the thing's near side. */
export function gapTo(thing: Outlined, pose: Spot & { yaw: number }, footprint: Footprint): number {
  const aheadM = (thing.centre.x - pose.x) * Math.cos(pose.yaw) + (thing.centre.y - pose.y) * Math.sin(pose.yaw);
  return aheadM - nearSideOf(thing, pose.yaw) - frontOf(footprint);
}

/** Poses that face a thing with a gap to it, and others farther off in case none of those is free. */
export function standOffGoals(thing: Outlined, from: Spot, gapM: number, footprint: Footprint): Goal[] {
  const { centre } = thing;
  const rangeM = apart(from, centre) || 1;
  return FARTHER_M.flatMap((fartherM) =>
    goalsFacing(centre, from, (yaw) => nearSideOf(thing, yaw) + gapM + fartherM + frontOf(footprint)).map((goal) => {
      const alike = ((centre.x - from.x) * Math.cos(goal.yaw!) + (centre.y - from.y) * Math.sin(goal.yaw!)) / rangeM;
      return {
        ...goal,
        penaltyM:
          FARTHER_COST * fartherM +
          (fartherM > 0 ? INEXACT_COST : 0) +
          (UNSEEN_SIDE_COST * (1 - Math.min(alike, 1))) / 2,
      };
    }),
  );
}
