import { type Velocity, ZERO } from "@robot-control/kinematics";
import { CommandLog } from "./command-log.ts";
import type { MotionSettings, Plan } from "./plan.ts";
import type { Tracker } from "./tracker.ts";

/** Errors decay with the distance driven, and not with time, so that a car-like base can follow too. */
const HEADING_GAIN_PER_M = 15;
const TRACK_GAIN_PER_M = 4;
/** Above this speed the gains shrink, as odometry would be too slow for them. */
const FULL_GAIN_SPEED_M_S = 0.2;
const MAX_CURVATURE_PER_M = 1.5;
/** Over this last stretch the base gives up regaining its line, so as to end on its heading. */
const STRAIGHTEN_M = 0.3;
/** Keeps the first noisy millimetres from being read as veer. */
const VEER_PRIOR_M = 0.04;

const clamp = (value: number, limit: number): number => Math.min(Math.max(value, -limit), limit);

/** Turns a speed towards the goal into a velocity that keeps a drive on its line and heading. */
export class Steering {
  readonly #turns = new CommandLog();
  #turnSpeed = 0;

  constructor(
    private readonly plan: Plan,
    private readonly settings: MotionSettings,
    private readonly tracker: Tracker,
  ) {}

  velocity(speed: number, nowS: number, periodS: number): Velocity {
    return speed === 0 ? ZERO : this.#steered(this.plan.sign * speed, nowS, periodS);
  }

  noteSent({ yaw }: Velocity, timeS: number): void {
    this.#turnSpeed = yaw;
    this.#turns.add(timeS, yaw);
  }

  #steered(speed: number, nowS: number, periodS: number): Velocity {
    const { axis, sign, goal } = this.plan;
    if (axis === "yaw") return { ...ZERO, yaw: speed };
    const { pose, progress, response, measuredAtS } = this.tracker;
    const restingPoint = this.tracker.restingPoint(nowS);
    const turnedOnCommand = this.#turns.travelAt(measuredAtS, response);
    const veerPerM = ((pose.yaw - turnedOnCommand) * progress) / (progress ** 2 + VEER_PRIOR_M ** 2);
    const heading = pose.yaw + this.#turns.totalAt(nowS) - turnedOnCommand + veerPerM * (restingPoint - progress);

    const pace = Math.min(Math.abs(speed), FULL_GAIN_SPEED_M_S);
    const regaining = Math.min(Math.max((goal - restingPoint) / STRAIGHTEN_M - 0.3, 0), 1);
    const trackGain = (TRACK_GAIN_PER_M * pace * regaining) / speed;
    const wantedHeading = axis === "x" ? clamp(-trackGain * pose.y, 0.1) : 0;
    const wanted = HEADING_GAIN_PER_M * pace * (wantedHeading - heading) - veerPerM * sign * speed;
    const allowed = clamp(wanted, Math.min(MAX_CURVATURE_PER_M * Math.abs(speed), this.settings.turn_speed_rad_s));
    const yaw = this.#turnSpeed + clamp(allowed - this.#turnSpeed, this.settings.turn_acceleration_rad_s2 * periodS);
    if (axis === "x") return { x: speed, y: 0, yaw };

    // Mecanum wheels creep forward or back as they go sideways, which needs no turn to undo.
    const slant = clamp(2 * TRACK_GAIN_PER_M * pose.x, 0.2);
    return { x: -pace * Math.sin(slant), y: speed * Math.cos(slant), yaw };
  }
}
