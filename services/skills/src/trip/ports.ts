import type { PlanarPose } from "@robot-control/geometry";
import type { Goal, Route } from "@robot-control/kinematics";

/** Where the base is, in the trip's frame of reference. */
export interface Fix {
  readonly pose: PlanarPose;
  /** The odometry frame's origin. */
  readonly odometry: PlanarPose;
}

export interface Review extends Fix {
  readonly clearM: number;
  readonly isBlocked: boolean;
  readonly isWatched: boolean;
  readonly isBlind: boolean;
}

export interface Steering {
  /** In the odometry frame. */
  readonly start: PlanarPose;
  readonly allowedM: number;
}

export interface Made {
  readonly distanceM: number;
  /** Set if the guard, or the base's leaving its course, cut it short. Another way may still do. */
  readonly hindrance?: string | undefined;
}

/** All that a trip does to the world. Each throws a `ToolFailure` for what no other way can cure, such as a stop. */
export interface TripPorts {
  /** From sensors that were read after the last move. */
  fix(): Promise<Fix>;
  /** With `doubt`, what the lidar showed far from here is forgotten first. */
  plan(goals: readonly Goal[], doubt: boolean): Promise<{ route: Route; goal: Goal } | { noRoute: string }>;
  review(stretch: Route, fromM: number): Promise<Review>;
  turn(angleRad: number): Promise<Made>;
  /** Calls `steer` a few times a second, with how far it has come. */
  follow(stretch: Route, allowedM: number, steer: (fromM: number) => Promise<Steering>): Promise<Made>;
  pause(seconds: number): Promise<void>;
  report(fraction: number, message: string): void;
}
