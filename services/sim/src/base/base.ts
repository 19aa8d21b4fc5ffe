import { gaussian, type PlanarPose, type Random, seededRandom } from "@robot-control/geometry";
import type { World } from "../world.ts";
import { gapBetween, type Outline, outlinesOf, rectangle } from "./outline.ts";

/** In the base's own frame: metres a second forward and to the left, and radians a second to the left. */
export interface BaseVelocity {
  readonly x: number;
  readonly y: number;
  readonly yaw: number;
}

export interface BaseTraits {
  /** A base that is not holonomic ignores a sideways command. */
  readonly holonomic: boolean;
  readonly lengthM: number;
  readonly widthM: number;
  readonly heightM: number;
  /** From a command's arrival until the motors act on it. */
  readonly commandLagS: number;
  /** The time constant with which the speed follows. */
  readonly inertiaS: number;
  /** Below this speed, and the next, the motors do not overcome friction. */
  readonly deadBandMS: number;
  readonly deadBandRadS: number;
  /** The real speed for each unit that was commanded. */
  readonly gain: number;
  /** How much it turns by itself, as its wheels are unequal. */
  readonly veerRadPerM: number;
  /** The standard deviation of odometry's error after a metre or a radian, which grows with the root of the travel. */
  readonly odometryNoise: number;
}

export const DEFAULT_BASE: BaseTraits = {
  holonomic: false,
  lengthM: 0.3,
  widthM: 0.24,
  heightM: 0.25,
  commandLagS: 0.1,
  inertiaS: 0.06,
  deadBandMS: 0.02,
  deadBandRadS: 0.1,
  gain: 0.97,
  veerRadPerM: 0.03,
  odometryNoise: 0.002,
};

export interface BaseOptions extends Partial<BaseTraits> {
  /** Without one there is nothing to hit. */
  readonly world?: World | undefined;
  readonly start?: PlanarPose | undefined;
  readonly seed?: number | undefined;
}

const STILL: BaseVelocity = { x: 0, y: 0, yaw: 0 };
const MAX_STEP_S = 0.005;
const MAX_ACCELERATION_M_S2 = 1.5;
const MAX_ACCELERATION_RAD_S2 = 8;

function advanced({ x, y, yaw }: PlanarPose, forward: number, left: number, turn: number): PlanarPose {
  const [cos, sin] = [Math.cos(yaw + turn / 2), Math.sin(yaw + turn / 2)];
  return { x: x + cos * forward - sin * left, y: y + sin * forward + cos * left, yaw: yaw + turn };
}

/** A wheeled base in simulated time. Like most real ones, it keeps its last command for ever. Its yaws are not wrapped. */
export class SimulatedBase {
  readonly traits: BaseTraits;
  /** Ground truth, in the world. */
  pose: PlanarPose;
  /** What its wheels report. */
  odometry: PlanarPose;
  velocity = STILL;
  /** Ground truth: whether it has ever run into something. A contact stops it. */
  hasTouched = false;
  timeS = 0;
  #target = STILL;
  readonly #pending: { readonly dueS: number; readonly velocity: BaseVelocity }[] = [];
  #obstacles: Outline[] = [];
  /** How far the footprint can go before a contact is possible, which spares most checks. */
  #freeTravelM = 0;
  readonly #random: Random;

  constructor({ world, start = { x: 0, y: 0, yaw: 0 }, seed = 1, ...traits }: BaseOptions = {}) {
    this.traits = { ...DEFAULT_BASE, ...traits };
    this.pose = this.odometry = start;
    this.#random = seededRandom(seed);
    if (world) this.setWorld(world);
  }

  setWorld(world: World): void {
    this.#obstacles = outlinesOf(world, 0, this.traits.heightM);
    this.#freeTravelM = 0;
  }

  command(velocity: BaseVelocity): void {
    if (!Number.isFinite(velocity.x + velocity.y + velocity.yaw)) return;
    this.#pending.push({ dueS: this.timeS + this.traits.commandLagS, velocity });
  }

  /** Ground truth: the gap between the footprint and the nearest thing. */
  clearanceM(pose = this.pose): number {
    const footprint = rectangle(pose, this.traits.lengthM, this.traits.widthM);
    return Math.min(...this.#obstacles.map((obstacle) => gapBetween(footprint, obstacle)));
  }

  advanceTo(timeS: number): void {
    while (this.timeS < timeS) {
      while (this.#pending[0] && this.#pending[0].dueS <= this.timeS) this.#obey(this.#pending.shift()!.velocity);
      const nextS = Math.min(timeS, this.#pending[0]?.dueS ?? timeS);
      const isAtRest = this.#target === STILL && this.velocity === STILL;
      const untilS = isAtRest ? nextS : Math.min(nextS, this.timeS + MAX_STEP_S);
      if (!isAtRest) this.#step(untilS - this.timeS);
      this.timeS = untilS;
    }
  }

  #obey({ x, y, yaw }: BaseVelocity): void {
    const { holonomic, deadBandMS, deadBandRadS, gain, veerRadPerM } = this.traits;
    const left = holonomic ? y : 0;
    const speed = Math.hypot(x, left);
    const isTooWeak = speed <= deadBandMS && Math.abs(yaw) <= deadBandRadS;
    this.#target = isTooWeak ? STILL : { x: gain * x, y: gain * left, yaw: gain * (yaw + veerRadPerM * (x + left)) };
  }

  #step(stepS: number): void {
    const { inertiaS, odometryNoise, lengthM, widthM } = this.traits;
    const follow = (axis: keyof BaseVelocity, limit: number): number => {
      const change = (this.#target[axis] - this.velocity[axis]) * (1 - Math.exp(-stepS / inertiaS));
      return this.velocity[axis] + Math.min(Math.max(change, -limit * stepS), limit * stepS);
    };
    const x = follow("x", MAX_ACCELERATION_M_S2);
    const y = follow("y", MAX_ACCELERATION_M_S2);
    const yaw = follow("yaw", MAX_ACCELERATION_RAD_S2);
    this.velocity = this.#target === STILL && Math.hypot(x, y, yaw) < 1e-5 ? STILL : { x, y, yaw };

    const pose = advanced(this.pose, x * stepS, y * stepS, yaw * stepS);
    const travelM = Math.hypot(x, y) * stepS;
    this.#freeTravelM -= travelM + (Math.abs(yaw) * stepS * Math.hypot(lengthM, widthM)) / 2;
    if (this.#freeTravelM <= 0) this.#freeTravelM = this.clearanceM(pose);
    if (this.#freeTravelM <= 0) {
      this.hasTouched = true;
      this.velocity = STILL;
      return;
    }
    this.pose = pose;
    const slip = (travel: number): number => odometryNoise * Math.sqrt(Math.abs(travel)) * gaussian(this.#random);
    const [forward, left, turn] = [x * stepS, y * stepS, yaw * stepS];
    this.odometry = advanced(
      this.odometry,
      forward + slip(forward),
      left + slip(left),
      turn + slip(turn) + slip(travelM),
    );
  }
}
