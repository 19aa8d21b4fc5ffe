import { FailureCode } from "@robot-control/contracts/common";
import { ZERO } from "@robot-control/kinematics";
import type { OdometrySample } from "../senses/odometer.ts";
import type { Achieved, Behaviour, Situation, Step } from "./behaviour.ts";
import type { MotionSettings, Plan } from "./plan.ts";
import { SpeedProfile } from "./speed-profile.ts";
import { Steering } from "./steering.ts";
import { Tracker, trackAlong } from "./tracker.ts";

const MAX_HEADING_ERROR_RAD = 0.5;
const MAX_TRACK_ERROR_M = 0.2;
export const OFF_COURSE = {
  code: FailureCode.STALLED,
  reason: "The base was stopped, as it left its course. A wheel may be caught: look before moving again.",
};

/** One straight drive, or one turn on the spot. */
export class AxisMove implements Behaviour {
  #tracker!: Tracker;
  #profile!: SpeedProfile;
  #steering!: Steering;
  /** Positive towards the goal. */
  #wanted = 0;

  constructor(
    private readonly plan: Plan,
    private readonly settings: MotionSettings,
  ) {}

  start(odometry: OdometrySample): void {
    this.#tracker = new Tracker(this.plan, trackAlong(this.plan), odometry);
    this.#profile = new SpeedProfile(this.plan, this.#tracker);
    this.#steering = new Steering(this.plan, this.settings, this.#tracker);
  }

  step({ nowS, periodS, odometry, sent, ending }: Situation): Step {
    const [tracker, profile] = [this.#tracker, this.#profile];
    const { axis, sign, goal, acceleration } = this.plan;
    const sentSpeed = sent.share * this.#wanted;
    tracker.commands.add(sent.timeS, sentSpeed);
    this.#steering.noteSent(sent.velocity, sent.timeS);
    for (const sample of odometry) tracker.observe(sample);
    const failure = ending ?? (this.#isOffCourse() ? OFF_COURSE : undefined);
    if (failure) profile.abort(failure, nowS);

    this.#wanted = profile.step(nowS, periodS, sentSpeed);
    const way = Math.sign(this.#wanted) || 1;
    return {
      velocity: this.#steering.velocity(this.#wanted, nowS, periodS),
      course: { ...ZERO, [axis]: way * sign },
      speed: Math.abs(this.#wanted),
      toGo: way * (goal - tracker.restingPoint(nowS)),
      brakes: { slowest: profile.slowest, acceleration },
      response: tracker.response,
      achieved: this.#achievedAt(tracker.progress),
      fraction: Math.min(Math.max(tracker.progress / goal, 0), 1),
      achievedIfStoppedAt: (timeS) => this.#achievedAt(tracker.restingPoint(timeS)),
      end: profile.end,
    };
  }

  #isOffCourse(): boolean {
    const { x, y, yaw } = this.#tracker.pose;
    if (this.plan.axis === "yaw") return Math.hypot(x, y) > 2 * MAX_TRACK_ERROR_M;
    return Math.abs(yaw) > MAX_HEADING_ERROR_RAD || Math.abs(this.plan.axis === "x" ? y : x) > MAX_TRACK_ERROR_M;
  }

  #achievedAt(progress: number): Achieved {
    const { x, y, yaw } = this.#tracker.pose;
    return this.plan.axis === "yaw"
      ? { distanceM: Math.hypot(x, y), angleRad: progress }
      : { distanceM: progress, angleRad: yaw };
  }
}
