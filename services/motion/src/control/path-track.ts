import { type PlanarPose, wrapAngle } from "@robot-control/geometry";
import { along, type Leg, lengthOf, ORIGIN, seenFrom, type Velocity, walkerOf } from "@robot-control/kinematics";
import type { Track } from "./tracker.ts";

/** A radian of heading weighs as much as this many metres, so that on a tight arc the heading tells the progress. */
const HEADING_WEIGHT_M = 0.2;

/** Progress along legs that all go the same way. It does not jump when the path is shifted. */
export class PathTrack implements Track {
  readonly lengthM: number;
  /** Where on the path the base was last measured. */
  atM = 0;
  /** Progress less `atM`. */
  offsetM = 0;
  #walk: ReturnType<typeof walkerOf>;

  constructor(private readonly legs: readonly Leg[]) {
    this.lengthM = lengthOf({ start: ORIGIN, legs });
    this.#walk = walkerOf({ start: ORIGIN, legs });
  }

  /** Lays the path from `start`, while the base stands at `pose`. */
  anchor(start: PlanarPose, pose: PlanarPose): void {
    const progress = this.atM + this.offsetM;
    this.#walk = walkerOf({ start, legs: this.legs });
    this.progressAt(pose);
    this.offsetM = progress - this.atM;
  }

  progressAt(pose: PlanarPose): number {
    for (let round = 0; round < 3; round++) {
      const { pose: onPath, course } = this.#walk(this.atM);
      const { x, y, yaw } = seenFrom(onPath, pose);
      const weight = HEADING_WEIGHT_M ** 2 * course.yaw;
      this.atM += (x * course.x + y * course.y + weight * yaw) / (1 + weight * course.yaw);
    }
    return this.atM + this.offsetM;
  }

  stepFor(amount: number): PlanarPose {
    return along(this.courseAt(this.atM), amount);
  }

  courseAt(atM: number): Velocity {
    return this.#walk(atM).course;
  }

  /** The mean over a span. */
  curvature(fromM: number, toM: number): number {
    return (this.#walk(toM).pose.yaw - this.#walk(fromM).pose.yaw) / (toM - fromM);
  }

  /** How far a pose is to the left of the way of travel, and turned from the path. */
  errorOf(pose: PlanarPose, atM: number): { asideM: number; headingRad: number } {
    const { pose: onPath, course } = this.#walk(atM);
    const { x, y, yaw } = seenFrom(onPath, pose);
    return { asideM: y * course.x - x * course.y, headingRad: wrapAngle(yaw) };
  }
}
