import type { PlanarPose } from "@robot-control/geometry";
import { along, movedBy } from "./planar.ts";
import type { Velocity } from "./velocity.ts";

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
