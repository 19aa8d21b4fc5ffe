import { type PlanarPose, wrapAngle } from "@robot-control/geometry";

/** On the floor. */
export type Point = readonly [x: number, y: number];

export const ORIGIN: PlanarPose = { x: 0, y: 0, yaw: 0 };

export function seenFrom(from: PlanarPose, to: PlanarPose): PlanarPose {
  const [cos, sin, dx, dy] = [Math.cos(from.yaw), Math.sin(from.yaw), to.x - from.x, to.y - from.y];
  return { x: cos * dx + sin * dy, y: cos * dy - sin * dx, yaw: wrapAngle(to.yaw - from.yaw) };
}

export function movedBy({ x, y, yaw }: PlanarPose, step: PlanarPose): PlanarPose {
  const [cos, sin] = [Math.cos(yaw), Math.sin(yaw)];
  return { x: x + cos * step.x - sin * step.y, y: y + sin * step.x + cos * step.y, yaw: yaw + step.yaw };
}

export const apart = (a: { x: number; y: number }, b: { x: number; y: number }): number =>
  Math.sqrt((a.x - b.x) ** 2 + (a.y - b.y) ** 2);

/** Takes points out of the frame that stands at `pose`. */
export function outOf({ x, y, yaw }: PlanarPose): (point: Point) => Point {
  const [cos, sin] = [Math.cos(yaw), Math.sin(yaw)];
  return (point) => [x + cos * point[0] - sin * point[1], y + sin * point[0] + cos * point[1]];
}

/** Takes points into the frame that stands at `pose`. */
export const into = (pose: PlanarPose): ((point: Point) => Point) => outOf(seenFrom(pose, ORIGIN));

/** Where a base ends that holds a twist for `amount` units of time. */
export function along({ x, y, yaw }: PlanarPose, amount: number): PlanarPose {
  const turn = yaw * amount;
  const [ahead, aside] = yaw === 0 ? [amount, 0] : [Math.sin(turn) / yaw, (1 - Math.cos(turn)) / yaw];
  return { x: x * ahead - y * aside, y: x * aside + y * ahead, yaw: turn };
}
