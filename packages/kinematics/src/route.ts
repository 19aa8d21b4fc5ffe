import type { PlanarPose } from "@robot-control/geometry";
import { along, movedBy } from "./planar.ts";
import { isOnTheSpot, type Velocity } from "./velocity.ts";

/** One course, held for a while: a line, an arc, a slide to the side or a turn on the spot. */
export interface Leg {
  /** For one metre, or for one radian on the spot. So (-1, 0, 2) reverses along an arc of radius 0.5 m. */
  readonly course: Velocity;
  /** Above zero, in metres or radians. */
  readonly amount: number;
}

/** Each leg begins where the last one ends. */
export interface Route {
  readonly start: PlanarPose;
  readonly legs: readonly Leg[];
}

export const endOf = ({ start, legs }: Route): PlanarPose =>
  legs.reduce((pose, { course, amount }) => movedBy(pose, along(course, amount)), start);

/** Turns on the spot add nothing. */
export const lengthOf = ({ legs }: Route): number =>
  legs.reduce((sum, { course, amount }) => sum + Math.hypot(course.x, course.y) * amount, 0);

/** Whether the base passes from one course to the other without a stop. */
export const isSameWay = (a: Velocity, b: Velocity): boolean =>
  !isOnTheSpot(a) && Math.abs(a.x - b.x) < 1e-6 && Math.abs(a.y - b.y) < 1e-6;

/** The stretches between two stops: each is one turn on the spot, or legs that all go the same way. */
export function stretchesOf({ start, legs }: Route): Route[] {
  const stretches: { start: PlanarPose; legs: Leg[] }[] = [];
  for (const leg of legs) {
    const last = stretches.at(-1);
    if (last && isSameWay(last.legs[0]!.course, leg.course)) last.legs.push(leg);
    else stretches.push({ start: last ? endOf(last) : start, legs: [leg] });
  }
  return stretches;
}

/** Gives the pose and the course at any amount along one stretch. Its first and last legs go on past its ends. */
export function walkerOf({ start, legs }: Route): (amount: number) => { pose: PlanarPose; course: Velocity } {
  let [pose, from] = [start, 0];
  const placed = legs.map(({ course, amount }) => {
    const leg = { pose, from, course };
    [pose, from] = [movedBy(pose, along(course, amount)), from + amount];
    return leg;
  });
  return (amount) => {
    const leg = placed.findLast(({ from }) => from <= amount) ?? placed[0]!;
    return { pose: movedBy(leg.pose, along(leg.course, amount - leg.from)), course: leg.course };
  };
}

export const spinBy = (angleRad: number): Leg[] =>
  Math.abs(angleRad) < 1e-4 ? [] : [{ course: { x: 0, y: 0, yaw: Math.sign(angleRad) }, amount: Math.abs(angleRad) }];

/** `way` is 1 forward and -1 backward. Nothing for an amount that is only rounding. */
export const driveBy = (amount: number, curvature = 0, way = 1): Leg[] =>
  amount < 1e-4 ? [] : [{ course: { x: way, y: 0, yaw: curvature }, amount }];
