/** In the base's own frame: metres a second forward and to the left, and radians a second to the left. */
export interface Velocity {
  readonly x: number;
  readonly y: number;
  readonly yaw: number;
}

export const ZERO: Velocity = { x: 0, y: 0, yaw: 0 };

export const scaled = ({ x, y, yaw }: Velocity, by: number): Velocity =>
  by === 0 ? ZERO : { x: x * by + 0, y: y * by + 0, yaw: yaw * by + 0 };

/** A course is the velocity for one metre of a path, or for one radian of a turn on the spot. */
export const isOnTheSpot = ({ x, y }: Velocity): boolean => x === 0 && y === 0;
