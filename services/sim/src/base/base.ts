import { gaussian, type PlanarPose, type Random, seededRandom } from "@robot-control/geometry";
import { gapToWalls } from "../maps/walls.ts";
import type { WallGrid, World } from "../world.ts";
import { Obstacles } from "./obstacles.ts";
import { dropOutlinesOf, outlinesOf } from "./outline.ts";
import { bodyAt, type RobotShape, swingOf } from "./robot-shape.ts";
import { Steering, type SteeringTraits } from "./steering.ts";

/** In the base's own frame: metres a second forward and to the left, and radians a second to the left. */
export interface BaseVelocity {
  readonly x: number;
  readonly y: number;
  readonly yaw: number;
}

export interface BaseTraits extends RobotShape, SteeringTraits {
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
  /** What odometry reports for each true metre and each true radian, as when the wheels' size is set wrongly. */
  readonly odometryDistanceScale: number;
  readonly odometryAngleScale: number;
}

export const DEFAULT_BASE: BaseTraits = {
  drive: "differential",
  lengthM: 0.3,
  widthM: 0.24,
  offsetM: 0,
  heightM: 0.25,
  minTurnRadiusM: 0.5,
  wheelbaseM: 0.22,
  steeringLagS: 0.08,
  steeringRateRadS: 2,
  commandLagS: 0.1,
  inertiaS: 0.06,
  deadBandMS: 0.02,
  deadBandRadS: 0.1,
  gain: 0.97,
  veerRadPerM: 0.03,
  odometryNoise: 0.002,
  odometryDistanceScale: 1,
  odometryAngleScale: 1,
};

export interface BaseOptions extends Partial<BaseTraits> {
  /** Short for `drive: "holonomic"`. */
  readonly holonomic?: boolean | undefined;
  /** Without one there is nothing to hit. */
  readonly world?: World | undefined;
  readonly start?: PlanarPose | undefined;
  /** What odometry reports at the start. By default that is the true pose. */
  readonly odometryStart?: PlanarPose | undefined;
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
  /** Ground truth: whether any of the body has been over a drop. It never moves again. */
  hasFallen = false;
  timeS = 0;
  #target = STILL;
  readonly #pending: { readonly dueS: number; readonly velocity: BaseVelocity }[] = [];
  readonly #steering: Steering | undefined;
  #obstacles = new Obstacles([]);
  #walls: WallGrid | undefined;
  #drops = new Obstacles([]);
  /** How far the footprint can go before a contact or a fall is possible, which spares most checks. */
  #freeTravelM = 0;
  readonly #random: Random;

  constructor({
    world,
    start = { x: 0, y: 0, yaw: 0 },
    odometryStart,
    seed = 1,
    holonomic,
    ...traits
  }: BaseOptions = {}) {
    this.traits = { ...DEFAULT_BASE, ...traits, ...(holonomic && { drive: "holonomic" }) };
    this.#steering = this.traits.drive === "ackermann" ? new Steering(this.traits) : undefined;
    this.pose = start;
    this.odometry = odometryStart ?? start;
    this.#random = seededRandom(seed);
    if (world) this.setWorld(world);
  }

  setWorld(world: World): void {
    this.#obstacles = new Obstacles(outlinesOf(world, 0, this.traits.heightM));
    this.#walls = world.walls;
    this.#drops = new Obstacles(dropOutlinesOf(world));
    this.#freeTravelM = 0;
  }

  command(velocity: BaseVelocity): void {
    if (!Number.isFinite(velocity.x + velocity.y + velocity.yaw)) return;
    this.#pending.push({ dueS: this.timeS + this.traits.commandLagS, velocity });
  }

  /** Ground truth: the gap between the footprint and the nearest thing. */
  clearanceM(pose = this.pose): number {
    const body = bodyAt(this.traits, pose);
    return this.#obstacles.gapTo(body, this.#walls && gapToWalls(this.#walls, body));
  }

  /** Ground truth: the gap between the footprint and the nearest drop. */
  dropClearanceM(pose = this.pose): number {
    return this.#drops.gapTo(bodyAt(this.traits, pose));
  }

  advanceTo(timeS: number): void {
    while (this.timeS < timeS) {
      while (this.#pending[0] && this.#pending[0].dueS <= this.timeS) this.#obey(this.#pending.shift()!.velocity);
      const nextS = Math.min(timeS, this.#pending[0]?.dueS ?? timeS);
      const isAtRest = this.hasFallen || (this.#target === STILL && this.velocity === STILL);
      const untilS = isAtRest ? nextS : Math.min(nextS, this.timeS + MAX_STEP_S);
      if (!isAtRest) this.#step(untilS - this.timeS);
      this.timeS = untilS;
    }
  }

  #obey({ x, y, yaw }: BaseVelocity): void {
    const { drive, deadBandMS, deadBandRadS, gain, veerRadPerM } = this.traits;
    const left = drive === "holonomic" ? y : 0;
    const speed = Math.hypot(x, left);
    const isTooWeak = speed <= deadBandMS && (drive === "ackermann" || Math.abs(yaw) <= deadBandRadS);
    if (!isTooWeak) this.#steering?.aim(yaw / x + veerRadPerM);
    this.#target = isTooWeak ? STILL : { x: gain * x, y: gain * left, yaw: gain * (yaw + veerRadPerM * (x + left)) };
  }

  #step(stepS: number): void {
    const { inertiaS, odometryNoise, odometryDistanceScale, odometryAngleScale } = this.traits;
    const follow = (axis: keyof BaseVelocity, limit: number): number => {
      const change = (this.#target[axis] - this.velocity[axis]) * (1 - Math.exp(-stepS / inertiaS));
      return this.velocity[axis] + Math.min(Math.max(change, -limit * stepS), limit * stepS);
    };
    const x = follow("x", MAX_ACCELERATION_M_S2);
    const y = follow("y", MAX_ACCELERATION_M_S2);
    this.#steering?.step(stepS);
    const yaw = this.#steering ? x * this.#steering.curvature : follow("yaw", MAX_ACCELERATION_RAD_S2);
    this.velocity = this.#target === STILL && Math.hypot(x, y, yaw) < 1e-5 ? STILL : { x, y, yaw };

    const pose = advanced(this.pose, x * stepS, y * stepS, yaw * stepS);
    const travelM = Math.hypot(x, y) * stepS;
    this.#freeTravelM -= travelM + Math.abs(yaw) * stepS * swingOf(this.traits);
    if (this.#freeTravelM <= 0) {
      const [toThing, toDrop] = [this.clearanceM(pose), this.dropClearanceM(pose)];
      this.#freeTravelM = Math.min(toThing, toDrop);
      this.hasTouched ||= toThing <= 0;
      this.hasFallen ||= toDrop <= 0;
    }
    if (this.#freeTravelM <= 0) {
      this.velocity = STILL;
      return;
    }
    this.pose = pose;
    const slip = (travel: number): number => odometryNoise * Math.sqrt(Math.abs(travel)) * gaussian(this.#random);
    const [forward, left, turn] = [x * stepS, y * stepS, yaw * stepS];
    this.odometry = advanced(
      this.odometry,
      forward * odometryDistanceScale + slip(forward),
      left * odometryDistanceScale + slip(left),
      turn * odometryAngleScale + slip(turn) + slip(travelM),
    );
  }
}
