import type { PlanarPose } from "@robot-control/geometry";
import { movedBy, ORIGIN, seenFrom } from "@robot-control/kinematics";
import type { OdometrySample } from "../senses/odometer.ts";
import { CommandLog } from "./command-log.ts";
import type { Pace, Plan } from "./plan.ts";
import { type Response, ResponseFit } from "./response-fit.ts";

interface Reading {
  readonly timeS: number;
  readonly progress: number;
}

/** What counts as progress. Its poses are relative to the start of the move. */
export interface Track {
  progressAt(pose: PlanarPose): number;
  /** The step that makes this much progress from here. */
  stepFor(amount: number): PlanarPose;
}

export const trackAlong = ({ axis, sign }: Plan): Track => ({
  progressAt: (pose) => sign * pose[axis],
  stepFor: (amount) => ({ ...ORIGIN, [axis]: sign * amount }),
});

/** Where the base is, and where the commands that are still on their way will take it. */
export class Tracker {
  /** Relative to the start of the move, with a yaw that is not wrapped. */
  pose: PlanarPose = { x: 0, y: 0, yaw: 0 };
  /** As last measured. */
  progress = 0;
  /** The speeds towards the goal. */
  readonly commands = new CommandLog();
  #fit: ResponseFit;
  #last: OdometrySample;
  readonly #readings: Reading[];

  constructor(
    private readonly plan: Pace,
    private readonly track: Track,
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

  /** The commands stand in for a step in which the pose jumped, so that the progress stays true. */
  observe(sample: OdometrySample): void {
    const expected = this.track.stepFor(this.#expected(this.#last.timeS, sample.timeS));
    const before = this.progress;
    this.pose = movedBy(this.pose, sample.hasJumped ? expected : seenFrom(this.#last.pose, sample.pose));
    this.progress = this.track.progressAt(this.pose);
    this.#last = sample;
    this.#readings.push({ timeS: sample.timeS, progress: this.progress });
    this.#fit.add(sample.timeS, this.progress - before);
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
