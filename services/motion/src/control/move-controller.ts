import { FailureCode } from "@robot-control/contracts/common";
import { type Failure, rounded } from "../failure.ts";
import { blockedBy, Guard, type Obstacle } from "../guard/guard.ts";
import type { ScanView } from "../guard/scan-view.ts";
import { Approach } from "./approach.ts";
import type { MotionSettings, Plan, Velocity } from "./plan.ts";
import { Steering } from "./steering.ts";
import { type OdometrySample, Tracker } from "./tracker.ts";

export const CONTROL_PERIOD_S = 0.02;

export interface Achieved {
  readonly distanceM: number;
  readonly angleRad: number;
}

export interface Outcome {
  readonly achieved: Achieved;
  readonly failure?: Failure | undefined;
  readonly obstacle?: Obstacle | undefined;
  readonly unguarded: boolean;
}

const MAX_HEADING_ERROR_RAD = 0.5;
const MAX_TRACK_ERROR_M = 0.2;

/** One move, with no clock and no I/O: it is told what the sensors read, and `step` gives each next velocity. */
export class MoveController {
  /** Set once the move is over. */
  outcome: Outcome | undefined;
  readonly #tracker: Tracker;
  readonly #approach: Approach;
  readonly #steering: Steering;
  readonly #guard: Guard;
  #scannedAtS: number | undefined;
  #startS: number | undefined;
  #lastStepS: number | undefined;

  constructor(
    private readonly plan: Plan,
    private readonly settings: MotionSettings,
    start: OdometrySample,
  ) {
    this.#tracker = new Tracker(plan, settings, start);
    this.#approach = new Approach(plan, this.#tracker);
    this.#steering = new Steering(plan, settings, this.#tracker);
    this.#guard = new Guard(plan, settings);
  }

  get achieved(): Achieved {
    return this.#achievedAt(this.#tracker.progress);
  }

  get fraction(): number {
    return Math.min(Math.max(this.#tracker.progress / this.plan.goal, 0), 1);
  }

  /** Where the base will come to rest if it holds its last command until then. */
  achievedIfStoppedAt(timeS: number): Achieved {
    return this.#achievedAt(this.#tracker.restingPoint(timeS));
  }

  /** Every later step gives zero. The outcome follows once the base is at rest. */
  abort(failure: Failure, nowS: number): void {
    this.#approach.abort(failure, nowS);
  }

  observeOdometry(sample: OdometrySample): void {
    if (this.#tracker.observe(sample)) return;
    const reason = `Odometry on ${this.settings.odom_topic} jumped, so the base was stopped. Its driver may have restarted: look around before moving again.`;
    this.abort({ code: FailureCode.STALE_ODOMETRY, reason }, sample.timeS);
  }

  /** From its first scan on, a move depends on the lidar. */
  observeScan(view: ScanView, timeS: number): void {
    this.#scannedAtS = timeS;
    this.#guard.observe(view, this.#tracker.progressAt(timeS));
  }

  step(nowS: number): Velocity {
    this.#startS ??= nowS;
    const sinceLastS = nowS - (this.#lastStepS ?? nowS - CONTROL_PERIOD_S);
    this.#lastStepS = nowS;
    const fault = this.#fault(nowS, sinceLastS, nowS - this.#startS);
    if (fault) this.abort(fault, nowS);

    const periodS = Math.min(sinceLastS, 3 * CONTROL_PERIOD_S);
    const speed = this.#approach.step(nowS, periodS, (wanted) => this.#guarded(wanted, nowS, periodS));
    this.#tracker.commands.add(nowS, speed);
    this.#conclude(nowS);
    return this.#steering.velocity(speed, nowS, periodS);
  }

  /** The last stage. It may brake harder than the acceleration limit. */
  #guarded(speed: number, nowS: number, periodS: number): number {
    const way = Math.sign(speed);
    const stopAt = way === 0 ? undefined : this.#guard.stoppingPoint(way);
    if (stopAt === undefined) return speed;
    const allowed = this.#approach.speedToStopWithin(way * (stopAt - this.#tracker.restingPoint(nowS)), periodS);
    if (allowed > 0) return way * Math.min(Math.abs(speed), allowed);
    this.abort({ code: FailureCode.BLOCKED, reason: "" }, nowS);
    return 0;
  }

  #fault(nowS: number, sinceLastS: number, elapsedS: number): Failure | undefined {
    const { watchdog_timeout_s, max_duration_s, odom_topic, scan_topic, scan_timeout_s } = this.settings;
    if (sinceLastS > watchdog_timeout_s) {
      const reason = `The motion service was frozen for ${rounded(sinceLastS, 1)} s, so the move was given up. Check the robot's computer for overload, and look around before moving again.`;
      return { code: FailureCode.TIMEOUT, reason };
    }
    if (this.#isOdometryStale(nowS)) {
      const reason = `Odometry on ${odom_topic} went silent or fell behind, so the base was stopped, and what it achieved is partly an estimate. Check the base's driver, and that the computer is not overloaded.`;
      return { code: FailureCode.STALE_ODOMETRY, reason };
    }
    if (nowS - (this.#scannedAtS ?? nowS) > scan_timeout_s) {
      const reason = `The lidar on ${scan_topic} stopped giving usable scans, so the base was stopped. Check the lidar.`;
      return { code: FailureCode.STALE_SCAN, reason };
    }
    if (elapsedS > max_duration_s) {
      const reason = `The move was stopped at its time limit of ${max_duration_s} s, as the base is slower than commanded. Try a shorter move.`;
      return { code: FailureCode.TIMEOUT, reason };
    }
    if (this.#isOffCourse()) {
      const reason = "The base was stopped, as it left its course. A wheel may be caught: look before moving again.";
      return { code: FailureCode.STALLED, reason };
    }
    return undefined;
  }

  #isOdometryStale(nowS: number): boolean {
    return nowS - this.#tracker.measuredAtS > this.settings.odom_timeout_s;
  }

  #isOffCourse(): boolean {
    const { x, y, yaw } = this.#tracker.pose;
    if (this.plan.axis === "yaw") return Math.hypot(x, y) > 2 * MAX_TRACK_ERROR_M;
    return Math.abs(yaw) > MAX_HEADING_ERROR_RAD || Math.abs(this.plan.axis === "x" ? y : x) > MAX_TRACK_ERROR_M;
  }

  #conclude(nowS: number): void {
    const { end, failure: cause } = this.#approach;
    // Without odometry nothing can show that the base is at rest, so its commands stand in.
    const isBlind = this.#isOdometryStale(nowS) && this.#approach.stoppedForS(nowS) > this.settings.odom_timeout_s;
    if (!end && !isBlind) return;
    const failure = end ? end.failure : cause;
    const obstacle = failure?.code === FailureCode.BLOCKED ? this.#guard.obstacle : undefined;
    this.outcome ??= {
      // The last millimetre of settling is predicted, but not for a base that ignores its commands.
      achieved: failure?.code === FailureCode.STALLED ? this.achieved : this.achievedIfStoppedAt(nowS),
      failure: obstacle ? { code: FailureCode.BLOCKED, reason: blockedBy(obstacle) + failure?.reason } : failure,
      obstacle,
      unguarded: !this.#guard.isWatching,
    };
  }

  #achievedAt(progress: number): Achieved {
    const { x, y, yaw } = this.#tracker.pose;
    return this.plan.axis === "yaw"
      ? { distanceM: Math.hypot(x, y), angleRad: progress }
      : { distanceM: progress, angleRad: yaw };
  }
}
