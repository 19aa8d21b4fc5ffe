import { wrapAngle } from "@robot-control/geometry";
import { endOf, isOnTheSpot, lengthOf, type Route, seenFrom } from "@robot-control/kinematics";
import type { Review, Steering, TripPorts } from "./ports.ts";

/** A smaller turn is left to the steering of the drive that follows it. */
const STEERED_RAD = 0.05;
const LEAST_TURN_RAD = 0.008;
const LEAST_DRIVE_M = 0.004;
/** A drive that ends this near its stretch's end has made it. */
const ENDED_M = 0.03;

/** `unseen` where no sensor has cleared the way. */
export type Ending =
  { readonly kind: "done" | "unseen" } | { readonly kind: "blocked"; readonly reason?: string | undefined };

interface Setting {
  readonly next?: Route | undefined;
  /** It was planned from far off, in the hope that depth would have shown the floor behind by now. */
  readonly isStale?: boolean;
  onProgress?(doneM: number): void;
}

/** Drives one stretch at a time, as far as the sensors have cleared it, and keeps count. */
export class Driver {
  travelledM = 0;
  /** The part of that over floor that no depth had shown. */
  unwatchedM = 0;

  constructor(readonly ports: TripPorts) {}

  async drive(stretch: Route, { next, onProgress, isStale }: Setting = {}): Promise<Ending> {
    const review = await this.ports.review(stretch, 0);
    if (review.isBlocked) return { kind: "blocked" };
    if (isOnTheSpot(stretch.legs[0]!.course)) return this.#spin(stretch, review, next);
    const lengthM = lengthOf(stretch);
    if (lengthM < LEAST_DRIVE_M) return { kind: "done" };
    if (review.clearM < Math.min(lengthM, ENDED_M) || (review.isBlind && isStale)) return { kind: "unseen" };

    let [last, lastM] = [review, 0];
    let haltAtM: number | undefined;
    const count = (atM: number): void => {
      if (!last.isWatched) this.unwatchedM += Math.max(atM - lastM, 0);
      lastM = atM;
    };
    const steering = ({ odometry, clearM }: Review): Steering => ({
      start: seenFrom(odometry, stretch.start),
      allowedM: clearM,
    });
    const { start, allowedM } = steering(review);
    const { distanceM, hindrance } = await this.ports.follow({ ...stretch, start }, allowedM, async (fromM) => {
      count(fromM);
      onProgress?.(fromM);
      const wasBlocked = last.isBlocked;
      last = await this.ports.review(stretch, fromM);
      // Once may be somebody who passes, or a stray mark.
      if (wasBlocked && last.isBlocked && last.clearM - fromM < 1) haltAtM ??= fromM;
      return steering({ ...last, clearM: haltAtM ?? last.clearM });
    });
    count(distanceM);
    this.travelledM += Math.abs(distanceM);
    if (hindrance || haltAtM !== undefined || last.isBlocked) return { kind: "blocked", reason: hindrance };
    return { kind: last.clearM > lengthM - ENDED_M ? "done" : "unseen" };
  }

  /** To the planned heading, from the one that the base really has. */
  async #spin(stretch: Route, { pose }: Review, next: Route | undefined): Promise<Ending> {
    const angleRad = endOf(stretch).yaw - stretch.start.yaw - wrapAngle(pose.yaw - stretch.start.yaw);
    if (Math.abs(angleRad) < (next && lengthOf(next) > 0.5 ? STEERED_RAD : LEAST_TURN_RAD)) return { kind: "done" };
    const { hindrance } = await this.ports.turn(angleRad);
    return hindrance ? { kind: "blocked", reason: hindrance } : { kind: "done" };
  }
}
