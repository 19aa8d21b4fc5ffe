import { type PlanarPose, wrapAngle } from "@robot-control/geometry";
import { CommandLog } from "./command-log.ts";
import type { MotionSettings, Plan } from "./plan.ts";
import { type Response, ResponseFit } from "./response-fit.ts";

export interface OdometrySample {
  /** When it was measured, on the controller's clock. */
  readonly timeS: number;
  readonly pose: PlanarPose;
}

interface Reading {
  readonly timeS: number;
  readonly progress: number;
}

/** A step is a jump if it is this many times what the speed limits allow, and then some. */
const JUMP_SPEED_FACTOR = 2;
const [JUMP_SLACK_M, JUMP_SLACK_RAD] = [0.05, 0.2];

/** Where the base is, and where the commands that are still on their way will take it. */
export class Tracker {
  /** Relative to the start of the move, with a yaw that is not wrapped. */
  pose: PlanarPose = { x: 0, y: 0, yaw: 0 };
  /** The speeds towards the goal. */
  readonly commands = new CommandLog();
  #fit: ResponseFit;
  #last: OdometrySample;
  readonly #readings: Reading[];

  constructor(
    private readonly plan: Plan,
    private readonly settings: MotionSettings,
    start: OdometrySample,
  ) {
    this.#last = start;
    this.#readings = [{ timeS: start.timeS, progress: 0 }];
    this.#fit = this.#newFit();
  }

  get response(): Response {
    return this.#fit.best;
  }

  get measuredAtS(): number {
    return this.#last.timeS;
  }

  /** As last measured. */
  get progress(): number {
    return this.plan.sign * this.pose[this.plan.axis];
  }

  /** False if the pose jumped. The commands then stand in for that step, so that the progress stays true. */
  observe(sample: OdometrySample): boolean {
    const { axis, sign } = this.plan;
    const elapsedS = sample.timeS - this.#last.timeS;
    const step = seenFrom(this.#last.pose, sample.pose);
    const expected = sign * this.#expected(this.#last.timeS, sample.timeS);
    const isPossible =
      Math.hypot(step.x, step.y) <= JUMP_SPEED_FACTOR * this.settings.speed_m_s * elapsedS + JUMP_SLACK_M &&
      Math.abs(step.yaw) <= JUMP_SPEED_FACTOR * this.settings.turn_speed_rad_s * elapsedS + JUMP_SLACK_RAD;
    const before = this.progress;
    this.pose = movedBy(this.pose, isPossible ? step : { x: 0, y: 0, yaw: 0, [axis]: expected });
    this.#last = sample;
    this.#readings.push({ timeS: sample.timeS, progress: this.progress });
    this.#fit.add(sample.timeS, this.progress - before);
    return isPossible;
  }

  /** For a time near the last measurement, before or after it. */
  progressAt(timeS: number): number {
    return this.progress + this.#expected(this.measuredAtS, timeS);
  }

  /** Where the base will come to rest, if zero is commanded at this time. */
  restingPoint(nowS: number): number {
    const onTheWay = this.commands.totalAt(nowS) - this.commands.travelAt(this.measuredAtS, this.response);
    return this.progress + this.response.gain * onTheWay;
  }

  /** The travel over at least the last `spanS` of odometry, and what an exact base would have made. */
  recentTravel(spanS: number): { readonly measured: number; readonly commanded: number; readonly spanS: number } {
    const from = this.#readings.findLast(({ timeS }) => timeS <= this.measuredAtS - spanS) ?? this.#readings[0]!;
    return {
      measured: this.progress - from.progress,
      commanded: this.#expected(from.timeS, this.measuredAtS) / this.response.gain,
      spanS: this.measuredAtS - from.timeS,
    };
  }

  /** For a base at rest: forgets commands that it did not follow, which say nothing of its lag. */
  forgetResponse(): void {
    this.#fit = this.#newFit();
    this.#readings.splice(0, this.#readings.length - 1);
  }

  #newFit(): ResponseFit {
    return new ResponseFit(this.commands, this.plan.tolerance / 10, this.measuredAtS);
  }

  #expected(fromS: number, toS: number): number {
    const { commands, response } = this;
    return response.gain * (commands.travelAt(toS, response) - commands.travelAt(fromS, response));
  }
}

function seenFrom(from: PlanarPose, to: PlanarPose): PlanarPose {
  const [cos, sin, dx, dy] = [Math.cos(from.yaw), Math.sin(from.yaw), to.x - from.x, to.y - from.y];
  return { x: cos * dx + sin * dy, y: cos * dy - sin * dx, yaw: wrapAngle(to.yaw - from.yaw) };
}

function movedBy({ x, y, yaw }: PlanarPose, step: PlanarPose): PlanarPose {
  const [cos, sin] = [Math.cos(yaw), Math.sin(yaw)];
  return { x: x + cos * step.x - sin * step.y, y: y + sin * step.x + cos * step.y, yaw: yaw + step.yaw };
}
