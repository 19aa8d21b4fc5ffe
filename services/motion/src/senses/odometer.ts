import { type PlanarPose, wrapAngle } from "@robot-control/geometry";
import { seenFrom } from "@robot-control/kinematics";
import type { MotionSettings } from "../control/plan.ts";
import { FaultLog } from "./fault-log.ts";
import { StampClock, type Timed } from "./stamp-clock.ts";

export interface OdometrySample {
  /** When it was measured, on our clock. */
  readonly timeS: number;
  readonly pose: PlanarPose;
  /** No base could have come here from the last pose. */
  readonly hasJumped?: boolean;
}

/** A step is a jump if it is this many times what the speed limits allow, and then some. */
const JUMP_SPEED_FACTOR = 2;
const [JUMP_SLACK_M, JUMP_SLACK_RAD] = [0.05, 0.2];
/** As far back as the latest scan that is used. */
const KEPT_S = 4;
/** Past its last sample a pose is carried on at its pace for this long, which covers odometry at 5 Hz. */
const CARRIED_S = 0.3;

/** Odometry in order, on our clock. */
export class Odometer {
  readonly clock: StampClock;
  readonly faults = new FaultLog();
  /** Since the last jump. */
  #samples: OdometrySample[] = [];

  constructor(
    private readonly settings: MotionSettings,
    isSimTime: boolean,
  ) {
    this.clock = new StampClock(isSimTime);
  }

  get latest(): OdometrySample | undefined {
    return this.#samples.at(-1);
  }

  /** The sample is unset for a message that is no news. */
  hear(pose: PlanarPose, stampS: number, arrivalS: number): Timed & { sample?: OdometrySample } {
    const timed = this.clock.read(stampS, arrivalS);
    this.faults.noteOrder(timed, arrivalS);
    if (timed.order === "older" || timed.order === "repeated") return timed;
    const last = this.latest;
    const timeS = Math.max(timed.timeS, last?.timeS ?? -Infinity);
    const hasJumped = last && !this.#isPossible(seenFrom(last.pose, pose), timeS - last.timeS);
    if (hasJumped) this.faults.note("jumped. Its driver may have restarted, or two nodes may publish it.", arrivalS);
    const sample = { timeS, pose, hasJumped: Boolean(hasJumped) };
    this.#samples = [...(hasJumped ? [] : this.#samples.filter((it) => it.timeS > timeS - KEPT_S)), sample];
    return { ...timed, sample };
  }

  /** Past this, `poseAt` is only the last pose that was heard of. */
  get knownUntilS(): number {
    return (this.latest?.timeS ?? -Infinity) + CARRIED_S;
  }

  poseAt(timeS: number): PlanarPose | undefined {
    const samples = this.#samples;
    const next = samples.findIndex((it) => it.timeS >= timeS);
    const to = samples.at(next);
    // Two samples that came in one burst say nothing of the pace.
    const from = next < 0 ? samples.findLast((it) => it.timeS < to!.timeS - 0.04) : samples[next - 1];
    if (!to || !from) return to?.pose;
    const share = (Math.min(timeS, to.timeS + CARRIED_S) - from.timeS) / (to.timeS - from.timeS);
    const [a, b] = [from.pose, to.pose];
    return {
      x: a.x + share * (b.x - a.x),
      y: a.y + share * (b.y - a.y),
      yaw: a.yaw + share * wrapAngle(b.yaw - a.yaw),
    };
  }

  #isPossible(step: PlanarPose, elapsedS: number): boolean {
    return (
      Math.hypot(step.x, step.y) <= JUMP_SPEED_FACTOR * this.settings.speed_m_s * elapsedS + JUMP_SLACK_M &&
      Math.abs(step.yaw) <= JUMP_SPEED_FACTOR * this.settings.turn_speed_rad_s * elapsedS + JUMP_SLACK_RAD
    );
  }
}
